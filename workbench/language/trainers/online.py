"""What PPO and GRPO share: their policy, prompts and reward, and the collector that joins them."""

from collections.abc import Sequence
from pathlib import Path
from typing import TypeVar, cast

from workbench.data.solutions.demonstrations import demonstration
from workbench.experiment.language.online import OnlineAlgorithm
from workbench.language.context import LanguageContext
from workbench.language.episodes import Problem, Start
from workbench.language.examples import bare_starts, load_examples
from workbench.language.generation.held_out import evaluate_policy
from workbench.language.generation.judge import check_judge, with_judge
from workbench.language.generation.rollouts import Collector
from workbench.language.generation.tool_turns import ToolTurns
from workbench.language.split_planning import DATA_SETTINGS
from workbench.language.splits import split_rows
from workbench.language.trainers.base import LanguageTrainer
from workbench.language.trainers.policy import Policy, load_policy
from workbench.models.sampling import Decoding
from workbench.rewards.attempts import attempt_at
from workbench.rewards.gold_check import check_gold_answers
from workbench.rewards.loading import check_reward, load_reward
from workbench.rewards.tools.toolbox import load_tools
from workbench.runs.metrics.log import Metrics
from workbench.system.errors import InputError
from workbench.system.translation import tr
from workbench.training.protocol import Evaluation

S = TypeVar("S", bound=OnlineAlgorithm, covariant=True)

# Tags that keep a seed's random streams apart.
SAMPLING, MINIBATCHES, EVALUATION = 1, 2, 3
_SOLUTIONS_MEASURED = 200


class OnlineTrainer(LanguageTrainer[S]):
    def __init__(self, context: LanguageContext[S]) -> None:
        super().__init__(context)
        self.collector = _collector(context, self.policy)
        self.prompts, self.held_out = _load_prompts(context, self.collector)
        _mention_long_solutions(context, self.prompts, self.policy)

    @classmethod
    def check(cls, context: LanguageContext[S]) -> None:
        task = context.experiment.task
        split = split_rows(context.experiment, context.run)
        rows = [*split.train, *split.held_out]
        attempts = [attempt_at(cast(Problem, row), "") for row in rows]
        check_reward(task.reward, context.store, *attempts)
        if not context.checkpoints or any(key.startswith(DATA_SETTINGS) for key in context.changed):
            context.announce("Checking the gold answers", None)
            check_gold_answers(task.reward, rows, context.notify)
        check_judge(context, attempts[0])
        load_tools(context.settings.tools)

    def evaluate(self, members: Sequence[int], final: bool) -> Sequence[Evaluation]:
        return [evaluate_policy(self.collector, self.held_out, self.context, (self.seed, EVALUATION))]

    @classmethod
    def evaluate_saved(cls, context: LanguageContext[S], folder: Path, rows: int | None) -> Metrics:
        collector = _collector(context, load_policy(context, saved=folder))
        _, held_out = _load_prompts(context, collector, held_out_only=True)
        return evaluate_policy(collector, held_out[:rows], context, (context.seeds[0], EVALUATION)).metrics


def _load_prompts(
    context: LanguageContext[S], collector: Collector, held_out_only: bool = False
) -> tuple[list[Start], list[Start]]:
    """Those to train on and those held out, each short enough to leave room for a whole response."""
    settings, policy = context.settings, collector.policy
    if (longest := policy.max_length - settings.response_length) < 1:
        raise InputError(
            "This model reads at most {max_length} tokens, prompt included. Ask for fewer.",
            "algorithm.max_new_tokens",
            max_length=policy.max_length,
        )
    train, held_out = map(bare_starts, load_examples(context, policy.renderer, longest, held_out_only))
    return train, held_out


def _mention_long_solutions(context: LanguageContext[S], starts: Sequence[Start], policy: Policy) -> None:
    """With tools, a solution is several turns, and each has the whole response length."""
    settings, sample = context.settings, starts[:: max(1, len(starts) // _SOLUTIONS_MEASURED)]
    texts = [] if settings.tools else [text for start in sample if (text := demonstration(start.row))]
    longer = sum(len(policy.renderer.tool_output_ids(text)) >= settings.response_length for text in texts)
    if 10 * longer > len(texts):
        context.notify(
            tr(
                "About {share:.0%} of the dataset's solutions are longer than the response length of "
                "{tokens:,} tokens. Raise algorithm.max_new_tokens, or leave it to the data.",
                share=longer / len(texts),
                tokens=settings.response_length,
            )
        )


def _collector(context: LanguageContext[S], policy: Policy) -> Collector:
    task, settings = context.experiment.task, context.settings
    device, tools = policy.device.torch, None
    reward = load_reward(task.reward, context.store, device, context.announce, task.trust_remote_code)
    if settings.tools:
        context.announce("Loading the tools", None)
        tools = ToolTurns(load_tools(settings.tools), policy.renderer, settings)
    return Collector(
        policy,
        Decoding(settings.response_length, policy.renderer.stop_ids, settings.temperature, policy.max_length),
        with_judge(reward, context, device),
        settings.unfinished_penalty or 0.0,
        settings.sampling_batch_size,
        tools,
        verify_cut_off=settings.verify_cut_off,
    )
