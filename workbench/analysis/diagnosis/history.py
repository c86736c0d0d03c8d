"""What a rule is given: a run's condensed curves, and what is known of how it was trained."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from workbench.analysis.diagnosis.series import Mask, Series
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

    def __getitem__(self, metric: str) -> Series:
        return self.series.get(metric, Series())

    def number(self, key: str, otherwise: float = 0.0) -> float:
        value = self.settings.get(key)
        return float(value) if isinstance(value, int | float) else otherwise

    def is_solved(self, steps: Array) -> Mask:
        return self["reward/correct"].at(steps) > 0.8

    @property
    def capabilities(self) -> Capabilities:
        return capabilities_of(self.kind, self.algorithm)

    @property
    def learns_q_values(self) -> bool:
        return self.capabilities.learns_q_values or "exploration/epsilon" in self.series

    @property
    def learns_from_pairs(self) -> bool:
        return self.capabilities.learns_from_pairs or "reward/chosen" in self.series

    @property
    def learns_from_rewards(self) -> bool:
        return not self.learns_from_pairs and not self.capabilities.imitates

    @property
    def has_moving_curriculum(self) -> bool:
        """Whether a curriculum makes the task harder as the run goes on."""
        return self.settings.get("algorithm.curriculum") in ("staged", "cccs")
