"""What PPO, GRPO and RLOO share: playing a batch, the price of KL, and what a checkpoint holds of both."""

from abc import abstractmethod
from collections.abc import Sequence
from pathlib import Path
from typing import TypeVar, cast

import torch
from accelerate.utils import gather_object
from torch import nn

from workbench.data.solutions.demonstrations import demonstration
from workbench.experiment.language.online import OnlineAlgorithm
from workbench.language.context import LanguageContext
from workbench.language.episodes import Episode, Problem, Start
from workbench.language.examples import bare_starts, load_examples
from workbench.language.generation.held_out import evaluate_policy
from workbench.language.generation.judge import check_judge, with_judge
from workbench.language.generation.rollouts import Collector
from workbench.language.generation.tool_turns import ToolTurns
from workbench.language.split_planning import DATA_SETTINGS
from workbench.language.splits import split_rows
from workbench.language.trainers.accumulation import my_share
from workbench.language.trainers.base import LanguageTrainer
from workbench.language.trainers.optimizer_state import restore_optimizer, save_optimizer
from workbench.language.trainers.policy import Policy, load_policy
from workbench.language.trainers.rollout import Rollout, RolloutScorer
from workbench.language.trainers.update_loop import UpdateLoop
from workbench.models.sampling import Decoding, row_seeds
from workbench.objectives.token_rewards import adapted_beta
from workbench.rewards.attempts import attempt_at
from workbench.rewards.gold_check import check_gold_answers
from workbench.rewards.loading import check_reward, load_reward
from workbench.rewards.tools.toolbox import load_tools
from workbench.runs.checkpoints.store import Checkpoint
from workbench.runs.metrics.log import Metrics
from workbench.system.errors import InputError
from workbench.system.translation import tr
from workbench.training.protocol import Evaluation, Report, Update

S = TypeVar("S", bound=OnlineAlgorithm, covariant=True)

# Tags that keep a seed's random streams apart. Each round of resampling has the next one.
SAMPLING, MINIBATCHES, EVALUATION, RESAMPLING = 1, 2, 3, 4
_SOLUTIONS_MEASURED = 200


class OnlineTrainer(LanguageTrainer[S]):
    def __init__(self, context: LanguageContext[S]) -> None:
        super().__init__(context)
        self.collector = _collector(context, self.policy)
        self.prompts, self.held_out = _load_prompts(context, self.collector)
        _mention_long_solutions(context, self.prompts, self.policy)
        self.loop = UpdateLoop(self.policy, self.settings, self.experiment.training, self.parameters())
        assert self.settings.kl_coefficient is not None, "It is filled in before a run trains."
        self.beta = self.settings.kl_coefficient
        self.updates = 0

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

    def parameters(self) -> list[nn.Parameter]:
        return self.policy.trainable()

    def train(self, report: Report) -> None:
        while True:
            metrics = self.iterate()
            if not report({0: Update(self.updates, metrics)}):
                return

    @abstractmethod
    def iterate(self) -> Metrics:
        """One update: `play` a batch, learn from it, and `finish`."""

    def play(self, starts: Sequence[Start], stream: int = SAMPLING) -> list[Episode]:
        """Each process plays its share, and all end up with the whole."""
        seeds = my_share(row_seeds((self.seed, stream, self.updates), len(starts)))
        # A model's routers or a user's reward may draw from torch's generator, which then needs no saving.
        torch.manual_seed(seeds[0] if seeds else self.updates)
        progress = (self.updates, self.experiment.training.steps)
        return gather_object(self.collector.collect(my_share(starts), seeds, progress))

    def scorer(self, episodes: Sequence[Episode], value_head: nn.Module | None = None) -> RolloutScorer:
        return RolloutScorer(
            self.policy, episodes, self.settings.temperature, self.loop.pass_size, value_head
        )

    def finish(self, rollout: Rollout) -> Metrics:
        """Counts the update, and moves beta towards the KL target."""
        settings, kl = self.settings, rollout.exact_kl.sum(1).mean().item()
        entropy = (rollout.entropy.sum() / rollout.action_mask.sum()).item()
        metrics = {"kl/reference": kl, "kl/coefficient": self.beta, "entropy": entropy}
        if settings.kl_control == "adaptive":
            self.beta = adapted_beta(
                self.beta, kl, settings.kl_target, settings.batch_size, settings.kl_horizon
            )
        self.tokens += sum(len(each.start.prompt) + len(each.response) for each in rollout.episodes)
        self.updates += 1
        return metrics

    def save(self, member: int, folder: Path) -> None:
        """Every random stream derives from the seed and the count of updates, so none needs saving."""
        super().save(member, folder)
        save_optimizer(folder, self.loop.adam, self.loop.scaler)

    def restore(self, member: int, checkpoint: Checkpoint) -> None:
        super().restore(member, checkpoint)
        restore_optimizer(checkpoint.path, self.loop.adam, self.loop.scaler)

    def restore_beta(self, saved: float) -> None:
        """A fork that changes beta starts it afresh."""
        if not self.context.changed & {"algorithm.kl_coefficient", "algorithm.kl_control"}:
            self.beta = saved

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
