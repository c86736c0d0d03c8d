"""What a rule reports, and the span of steps over which its condition held."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np

from workbench.analysis.diagnosis.series import Mask, Series

Severity = Literal["info", "warning", "error"]


@dataclass(frozen=True)
class Cure:
    advice: str
    changes: Mapping[str, Any] = field(default_factory=dict)
    """By dotted key. Empty where no setting is known to help, as for an imported run."""


@dataclass(frozen=True)
class StepRange:
    place: int
    """The index of the point at which there was first enough evidence."""
    step: int
    end: int | None = None
    """The step by which the run had recovered."""


@dataclass(frozen=True)
class Finding:
    rule: str
    peak_severity: Severity
    """Its severity for as long as it lasts."""
    step_range: StepRange
    metrics: tuple[str, ...]
    """The curves that hold the evidence, the main one first."""
    title: str
    evidence: str
    cause: str
    cures: Sequence[Cure]
    """The likeliest to help comes first."""
    good_until: int | None = None
    """The last step at which the model was still worth keeping."""
    clear_until: int = 0
    """The last step with no sign of the fault, from which a cure can be tried."""

    @property
    def cure(self) -> Cure:
        return self.cures[0]

    @property
    def step(self) -> int:
        return self.step_range.step

    @property
    def severity(self) -> Severity:
        return self.peak_severity if self.step_range.end is None else "info"


def find_step_range(series: Series, holds: Mask, is_over: Mask | None = None) -> StepRange | None:
    """The latest range of steps that began where `holds` and lasted until `is_over`."""
    step_range, searched = None, 0
    while holds[searched:].any():
        place = searched + int(holds[searched:].argmax())
        if is_over is None or not is_over[place + 1 :].any():
            return StepRange(place, int(series.steps[place]))
        searched = place + 1 + int(is_over[place + 1 :].argmax())
        step_range = StepRange(place, int(series.steps[place]), int(series.steps[searched]))
    return step_range


def step_before(series: Series, shows: Mask) -> int:
    """The step of the point before the first at which a sign `shows`, or 0."""
    first = int(shows.argmax())
    return int(series.steps[first - 1]) if first else 0


def figure(value: float | np.floating[Any]) -> str:
    """Three significant digits."""
    value = float(value)
    if not math.isfinite(value):
        return "–"
    return f"{value:,.0f}" if 1000 <= abs(value) < 1e9 else f"{value:.3g}".replace("e-0", "e-")
