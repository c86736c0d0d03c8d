"""What PPO and GRPO share: their policy, prompts and reward, and the collector that joins them."""

from collections.abc import Sequence
from pathlib import Path
from typing import cast

from workbench.experiment.language.experiment import LanguageExperiment
from workbench.experiment.language.online import OnlineAlgorithm
from workbench.language.episodes import Problem, Start, attempt_at
from workbench.language.examples import load_examples, split_rows
from workbench.language.generation.held_out import evaluate_policy
from workbench.language.generation.judge import check_judge, with_judge
from workbench.language.generation.rollouts import Collector
from workbench.language.generation.tool_turns import ToolTurns
from workbench.language.trainers.base import LanguageTrainer
from workbench.language.trainers.policy import Policy, load_policy
from workbench.models.sampling import Decoding
from workbench.rewards.loading import check_reward, load_reward
from workbench.rewards.tools.toolbox import load_tools
from workbench.runs.metrics.log import Metrics
from workbench.system.errors import InputError
from workbench.system.translation import tr
from workbench.training.protocol import Context, Evaluation

# Tags that keep a seed's random streams apart.
SAMPLING, MINIBATCHES, EVALUATION = 1, 2, 3


class OnlineTrainer(LanguageTrainer):
    def __init__(self, context: Context) -> None:
        self.experiment = cast(LanguageExperiment, context.experiment)
        self.seed = context.seeds[0]
        self.policy = load_policy(context)
        self.device = self.policy.device
        self.collector = _collector(context, self.policy)
        self.prompts, self.held_out = _load_prompts(context, self.collector)

    @classmethod
    def check(cls, context: Context) -> None:
        task = cast(LanguageExperiment, context.experiment).task
        split = split_rows(task, "prompt")
        attempts = [attempt_at(cast(Problem, row), "") for row in (*split.train, *split.held_out)]
        check_reward(task.reward, context.store, *attempts)
        check_judge(context, attempts[0])
        load_tools(cast(OnlineAlgorithm, context.experiment.algorithm).tools)

    def evaluate(self, members: Sequence[int], final: bool) -> Sequence[Evaluation]:
        return [evaluate_policy(self.collector, self.held_out, self.experiment, (self.seed, EVALUATION))]

    @classmethod
    def evaluate_saved(cls, context: Context, folder: Path, rows: int | None) -> Metrics:
        collector = _collector(context, load_policy(context, saved=folder))
        _, held_out = _load_prompts(context, collector, held_out_only=True)
        experiment = cast(LanguageExperiment, context.experiment)
        return evaluate_policy(collector, held_out[:rows], experiment, (context.seeds[0], EVALUATION)).metrics

    def save(self, member: int, folder: Path) -> None:
        self.policy.save(folder)


def _load_prompts(
    context: Context, collector: Collector, held_out_only: bool = False
) -> tuple[list[Start], list[Start]]:
    """Those to train on and those held out, each short enough to leave room for a whole response."""
    settings, policy = cast(OnlineAlgorithm, context.experiment.algorithm), collector.policy
    if (longest := policy.max_length - settings.max_new_tokens) < 1:
        message = tr(
            "This model reads at most {max_length} tokens, prompt included. Ask for fewer.",
            max_length=policy.max_length,
        )
        raise InputError(message, "algorithm.max_new_tokens")
    examples = load_examples(context, "prompt", policy.renderer, longest, held_out_only)
    train, held_out = (
        [Start(cast(Problem, example.row), example.prompt) for example in side]
        for side in (examples.train, examples.held_out)
    )
    if isinstance(collector.tools, ToolTurns):
        return collector.tools.introduce(train, longest), collector.tools.introduce(held_out, longest)
    return train, held_out


def _collector(context: Context, policy: Policy) -> Collector:
    task = cast(LanguageExperiment, context.experiment).task
    settings = cast(OnlineAlgorithm, context.experiment.algorithm)
    device, tools = policy.device.torch, None
    reward = load_reward(task.reward, context.store, device, context.announce, task.trust_remote_code)
    if settings.tools:
        context.announce("Loading the tools", None)
        tools = ToolTurns(load_tools(settings.tools), policy.renderer, settings)
    return Collector(
        policy,
        Decoding(settings.max_new_tokens, policy.renderer.stop_ids, settings.temperature, policy.max_length),
        with_judge(reward, context, device),
        settings.unfinished_penalty,
        settings.sampling_batch_size,
        tools,
    )
