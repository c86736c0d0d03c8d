"""What a rule is given: a run's condensed curves, and what is known of how it was trained."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from workbench.analysis.diagnosis.series import Mask, Series
from workbench.analysis.diagnosis.solved_scores import SOLVED_AT
from workbench.experiment.capabilities import Capabilities
from workbench.experiment.registry import capabilities_of
from workbench.runs.metrics.log import Array


@dataclass(frozen=True)
class History:
    kind: str
    algorithm: str
    """Empty where an imported log does not say."""
    series: Mapping[str, Series]
    settings: Mapping[str, Any] = field(default_factory=dict)
    """By dotted key. An imported run has none."""
    gaps: Mapping[str, float] = field(default_factory=dict)
    """The first step at which each metric was not finite."""
    steps: float = math.inf
    """How many it will have taken when it ends."""
    task: str = ""

    def __getitem__(self, metric: str) -> Series:
        return self.series.get(metric, Series())

    def number(self, key: str, otherwise: float = 0.0) -> float:
        value = self.settings.get(key)
        return float(value) if isinstance(value, int | float) else otherwise

    def is_solved(self, steps: Array) -> Mask:
        correct, returns = self["reward/correct"], self["reward/mean"]
        level = np.fmax(self["eval/return"].at(steps), returns.at(steps, returns.mean(5)))
        return (
            (correct.at(steps, correct.mean_so_far(5, fewest=1)) > 0.8)
            | (self["eval/success"].at(steps) > 0.9)
            | (level >= self.solved_at)
        )

    @property
    def solved_at(self) -> float:
        """The return that solves its task, or NaN if that is not known."""
        is_changed = self.number("task.max_episode_steps") or any(
            value != {} for key, value in self.settings.items() if key.startswith("task.env_args")
        )
        return math.nan if is_changed else SOLVED_AT.get(self.task, math.nan)

    @property
    def empty_responses(self) -> Series:
        """Their share. Where it was not logged, responses of one token that end by themselves are empty."""
        if "response/empty" in self.series:
            return self["response/empty"]
        length = self["response/length"]
        return length.with_values((length.values < 1.2) & (self["response/ended"].at(length.steps) > 0.9))

    @property
    def capabilities(self) -> Capabilities:
        return capabilities_of(self.kind, self.algorithm)

    @property
    def learns_q_values(self) -> bool:
        if self.capabilities.needs_transitions:  # Its values are computed, and cannot overestimate.
            return False
        return self.capabilities.learns_q_values or "exploration/epsilon" in self.series

    @property
    def is_off_policy(self) -> bool:
        """It can learn from any policy's steps, so neither a large update nor a certain policy is a fault."""
        return self.learns_q_values or self.capabilities.replays

    @property
    def learns_from_pairs(self) -> bool:
        return self.capabilities.learns_from_pairs or "reward/chosen" in self.series

    @property
    def learns_from_rewards(self) -> bool:
        return not (
            self.learns_from_pairs or self.capabilities.imitates or self.capabilities.needs_transitions
        )

    @property
    def has_moving_curriculum(self) -> bool:
        """Whether a curriculum makes the task harder as the run goes on."""
        return self.settings.get("algorithm.curriculum") in ("staged", "cccs")
