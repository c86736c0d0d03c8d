"""The untrained model's responses, and what they would be or score under other settings."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from workbench.experiment.language.rewards import RewardPart
from workbench.language.episodes import Episode, ShuffledPrompts, Start
from workbench.language.generation.rollouts import Collector
from workbench.language.generation.thinking import sampled_attempt
from workbench.language.trainers.online import OnlineTrainer
from workbench.models.sampling import row_seeds
from workbench.rewards.loading import load_reward
from workbench.rewards.scores import Attempt, Scorer
from workbench.system.translation import marked

_GROUP_WITHOUT_GROUPS = 4
"""Responses to each prompt, for an algorithm that samples only one."""
_STREAM = 7  # keeps these random numbers apart from training's


@dataclass(frozen=True)
class Sampled:
    trainer: OnlineTrainer[Any]
    groups: list[list[Episode]]
    """For each prompt."""

    @classmethod
    def of(cls, trainer: OnlineTrainer[Any], prompts: int) -> "Sampled":
        """From the prompts that training would begin with, and from its curriculum's starts if it has one."""
        curriculum = getattr(trainer, "curriculum", None) or ShuffledPrompts(trainer.prompts, trainer.seed)
        size = getattr(trainer.settings, "group_size", _GROUP_WITHOUT_GROUPS)
        starts = [start for start in curriculum.starts(0, prompts) for _ in range(size)]
        episodes = cls(trainer, []).sample(starts, marked("Sampling responses"))
        return cls(trainer, [episodes[first : first + size] for first in range(0, len(starts), size)])

    @property
    def episodes(self) -> list[Episode]:
        return [episode for group in self.groups for episode in group]

    @property
    def reward(self) -> tuple[RewardPart, ...]:
        return self.trainer.experiment.task.reward

    def sample(
        self, starts: Sequence[Start], activity: str, collector: Collector | None = None
    ) -> list[Episode]:
        trainer, episodes = self.trainer, list[Episode]()
        seeds = row_seeds((trainer.seed, _STREAM, len(self.groups)), len(starts))
        size = min(trainer.settings.batch_size, trainer.settings.sampling_batch_size)
        for first in range(0, len(starts), size):
            trainer.context.announce(activity, first / len(starts))
            some = slice(first, first + size)
            episodes += (collector or trainer.collector).collect(starts[some], seeds[some])
        return episodes

    def attempt(self, start: Start, tokens: Sequence[int]) -> Attempt:
        return sampled_attempt(self.trainer.policy.renderer, start, tokens, (0, 1))

    def scorer(self, reward: Sequence[RewardPart]) -> Scorer:
        trainer, task = self.trainer, self.trainer.experiment.task
        return load_reward(
            reward, trainer.context.store, trainer.device.torch, trust_remote_code=task.trust_remote_code
        )

    def rescored(self, scorer: Scorer) -> "Sampled":
        """The same responses under another reward."""
        collector = replace(self.trainer.collector, reward=scorer)
        return replace(self, groups=[collector.rescore(group) for group in self.groups])


def changed_parts(reward: Sequence[RewardPart], kinds: Sequence[str], **values: Any) -> list[RewardPart]:
    return [part.model_copy(update=values) if part.kind in kinds else part for part in reward]


def reward_change(reward: Sequence[RewardPart]) -> dict[str, Any]:
    return {"task.reward": [part.model_dump(mode="json", exclude_none=True) for part in reward]}
