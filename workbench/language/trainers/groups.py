"""What GRPO and RLOO share: several responses to each prompt, and an update that needs no critic."""

from abc import abstractmethod
from collections.abc import Sequence
from itertools import chain, compress
from math import ceil
from pathlib import Path
from typing import NamedTuple, TypeVar

import orjson
import torch
from torch import Tensor, nn
from transformers.trainer_pt_utils import get_parameter_names

from workbench.experiment.language.online import GroupAlgorithm
from workbench.language.context import LanguageContext
from workbench.language.episodes import Episode, ShuffledPrompts, Start
from workbench.language.generation.rollouts import episode_metrics
from workbench.language.recording.online import GroupRecorder
from workbench.language.trainers.online import MINIBATCHES, RESAMPLING, SAMPLING, OnlineTrainer
from workbench.language.trainers.rollout import Pass, Rollout, RolloutScorer
from workbench.language.trainers.update_loop import Losses, Step
from workbench.models.sampling import row_seeds
from workbench.models.sources import read_json
from workbench.objectives.group_relative import tied
from workbench.runs.checkpoints.store import Checkpoint
from workbench.runs.metrics.log import Metrics
from workbench.system.translation import tr

S = TypeVar("S", bound=GroupAlgorithm, covariant=True)
Group = Sequence[Episode]

_FILE = "groups.json"
_NUMBERED_LAST = [r"bias", r"layernorm", r"rmsnorm", r"(?:^|\.)norm(?:$|\.)", r"_norm(?:$|\.)"]


class Terms(NamedTuple):
    """Each is [rows, actions], or [rows, 1] where a response counts as a whole."""

    losses: Tensor
    log_ratios: Tensor
    """Of the ratios to which the clip applies."""


class GroupTrainer(OnlineTrainer[S]):
    def __init__(self, context: LanguageContext[S]) -> None:
        super().__init__(context)
        self.batch_recorder: GroupRecorder = GroupRecorder(self)
        if self.settings.kl_control == "adaptive" and not self.beta:
            context.notify(
                tr("The KL coefficient is 0, so there is no penalty, and the KL target is not used.")
            )
        if self.settings.steps_per_batch == 1 and self.settings.shapes_the_ratio:
            context.notify(
                tr(
                    "With one optimizer step on each batch, every probability ratio is 1, so the settings of "
                    "the clip and the ratio change nothing. Raise algorithm.epochs, or lower "
                    "algorithm.minibatch_size."
                )
            )

    @abstractmethod
    def advantages(self, scores: Tensor, scorer: RolloutScorer) -> Tensor:
        """From [groups, responses in a group], to the same."""

    @abstractmethod
    def loss_weights(self, loss_mask: Tensor) -> Tensor:
        """Each term's share of the loss of a minibatch with this mask."""

    @abstractmethod
    def losses(self, now: Pass, rollout: Rollout, advantages: Tensor) -> Terms:
        """`advantages` is [rows, 1]."""

    def needs_gradient(self, advantage: float) -> bool:
        return advantage != 0

    def iterate(self) -> Metrics:
        groups, metrics = self.collect()
        scorer = self.scorer([*chain(*groups)])
        advantages = self.advantages(_scores(groups), scorer).flatten()
        metrics |= self.improve(scorer, advantages)
        self.batch_recorder.see(rollout := scorer.shared(), advantages)
        return metrics | {"optimiser/learning_rate": self.settings.learning_rate} | self.finish(rollout)

    def collect(self) -> tuple[list[Group], Metrics]:
        """The metrics describe the first draw, because replacing tied groups would bias the mean reward."""
        settings, count = self.settings, self.settings.rows_per_update
        groups = self._play_groups(
            ShuffledPrompts(self.prompts, self.seed).starts(self.updates, count), SAMPLING
        )
        waiting = [*compress(range(count), tied(_scores(groups)).tolist())]
        metrics = episode_metrics([*chain(*groups)]) | {"reward/tied_groups": len(waiting) / count}
        if not settings.resample_tied:
            return groups, metrics
        # DAPO's dynamic sampling. A round draws as many as should give enough groups that are not tied.
        draws_for_one = count / max(1, count - len(waiting))
        for number in range(settings.resample_tied):
            if not waiting:
                break
            order = ShuffledPrompts(self.prompts, row_seeds((self.seed, RESAMPLING, number), 1)[0])
            prompts = order.starts(self.updates, count)[: ceil(len(waiting) * draws_for_one)]
            drawn = self._play_groups(prompts, RESAMPLING + number)
            for group in [*compress(drawn, (~tied(_scores(drawn))).tolist())][: len(waiting)]:
                groups[waiting.pop()] = group
        return groups, metrics | {"reward/tied_after_resampling": len(waiting) / count}

    def _play_groups(self, prompts: Sequence[Start], stream: int) -> list[Group]:
        size = self.settings.group_size
        episodes = self.play([start for start in prompts for _ in range(size)], stream)
        return [episodes[first : first + size] for first in range(0, len(episodes), size)]

    def improve(self, scorer: RolloutScorer, advantages: Tensor) -> Metrics:
        settings, rollout = self.settings, scorer.rollout
        learning = [self.needs_gradient(advantage) for advantage in advantages.tolist()]
        if settings.step_size < settings.batch_size:  # Later steps must know the policy that sampled.
            scorer.measure_all(for_one_step=False)
        scorer.measure([row for row, learns in enumerate(learning) if not learns])
        advantages = advantages.to(self.device.torch)[:, None]

        def step(minibatch: list[int]) -> Step:
            weights = self.loss_weights(rollout.loss_mask[minibatch])
            trained = [row for row in minibatch if learning[row]]
            tokens = sum(sum(rollout.episodes[row].loss_mask) for row in trained)

            def losses(rows: Sequence[int]) -> Losses:
                own = weights[[minibatch.index(row) for row in rows]]
                now = scorer.score(rows)
                terms = self.losses(now, rollout, advantages[now.rows])
                return {"loss/total": (own * terms.losses).sum()} | self._moves(now, rollout, terms, tokens)

            return Step(trained, losses)

        minibatches = self.loop.minibatches((self.seed, MINIBATCHES, self.updates), settings.group_size)
        return self.loop.descend([step(minibatch) for minibatch in minibatches])

    @torch.no_grad()
    def _moves(self, now: Pass, rollout: Rollout, terms: Terms, tokens: int) -> Losses:
        """How far the policy has moved. As in PPO, each is a mean over the minibatch's trained `tokens`."""
        settings = self.settings
        if settings.steps_per_batch == 1:  # Every ratio is 1.
            return {}
        change, log_ratios = terms.log_ratios.expm1(), now.logprobs - rollout.logprobs[now.rows]
        highest = settings.clip_range_high or settings.clip_range
        per_token = {
            "policy/clip_fraction": (change < -settings.clip_range) | (change > highest),
            "kl/update": log_ratios.expm1() - log_ratios,
        }
        loss_mask = rollout.loss_mask[now.rows]
        return {name: (each * loss_mask).sum() / tokens for name, each in per_token.items()}

    def parameters(self) -> list[nn.Parameter]:
        """In the order in which checkpoints number their optimizer's state: biases and norms come last."""
        network = self.policy.network
        first = set(get_parameter_names(network, [nn.LayerNorm], _NUMBERED_LAST))
        named = sorted(network.named_parameters(), key=lambda each: each[0] not in first)
        return [parameter for _, parameter in named if parameter.requires_grad]

    def save(self, member: int, folder: Path) -> None:
        super().save(member, folder)
        if self.settings.kl_control == "adaptive":
            (folder / _FILE).write_bytes(orjson.dumps({"kl_coefficient": self.beta}))

    def restore(self, member: int, checkpoint: Checkpoint) -> None:
        super().restore(member, checkpoint)
        self.updates = checkpoint.step
        self.restore_beta(read_json(checkpoint.path / _FILE).get("kl_coefficient", self.beta))


def _scores(groups: Sequence[Group]) -> Tensor:
    return torch.tensor([[float(episode.score.total) for episode in group] for group in groups])
