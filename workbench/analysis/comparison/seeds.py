"""How one run counts in its group: for how long, and with what final score."""

import math
from dataclasses import dataclass

import numpy as np

from workbench.analysis.curves.bands import Tenure
from workbench.runs.following import Contents
from workbench.runs.metrics.completeness import lacks_last_point, last_step
from workbench.runs.metrics.log import Curve
from workbench.runs.record import Record

UNEQUAL_LENGTHS = 1.1
"""Finished runs whose steps differ by less than this factor trained equally long."""


@dataclass(frozen=True)
class Seed:
    record: Record
    contents: Contents

    def score(self, metric: str) -> float:
        """Its last value, or NaN if it has none or is lost."""
        if self.is_lost(metric):
            return math.nan
        last = self._last(metric)
        return math.nan if last is None else last

    def is_lost(self, metric: str) -> bool:
        """Whether it diverged or failed. Leaving it out would flatter its group."""
        if self.record.status == "failed":
            return True
        if self.record.status == "interrupted" and self._last(metric) is None:
            return True
        return any(math.isnan(self._last(name) or 0) for name in (metric, *self._vital_signs()))

    def tenure(self, metric: str, longest: float) -> Tenure:
        """`longest` is the most steps that a run of its group trained for."""
        curves = self.contents.curves
        step = last_step(curves)
        if self.is_lost(metric):
            # A curve counts up to its own last number, and up to the step at which another diverged.
            ends = [_first_of_final_gap(curves[name]) for name in self._vital_signs() if name in curves]
            if metric in curves and not math.isfinite(curves[metric].values[-1]):
                numbers = curves[metric].steps[np.isfinite(curves[metric].values)]
                ends.append(float(numbers.max(initial=-math.inf)))
            step = min([step, *ends])
            own = curves.get(metric)
            return Tenure(step, float(np.interp(step, own.steps, own.seconds)) if own else 0.0, is_lost=True)
        is_whole = self.record.status == "finished" and not self.contents.is_cut_short
        # A seed that stopped at its target keeps that score. Dropping it would leave only the slow ones.
        if is_whole and (self.record.reached_target or UNEQUAL_LENGTHS * step >= longest):
            return Tenure()
        return Tenure(step, max((float(curve.seconds[-1]) for curve in curves.values()), default=0.0))

    def _vital_signs(self) -> list[str]:
        """The curves that end in NaN only if the run diverged. One that never had a number says nothing."""
        curves = self.contents.curves
        return [
            name
            for name in (self.record.score, "reward/mean", "loss/total", "loss/policy", "loss/value")
            if name in curves
            and not math.isfinite(curves[name].values[-1])
            and np.isfinite(curves[name].values).any()
        ]

    def _last(self, metric: str) -> float | None:
        record, curves = self.record, self.contents.curves
        if metric in curves and not (self.contents.is_cut_short and lacks_last_point(record, curves, metric)):
            return float(curves[metric].values[-1])
        if metric not in record.summary:
            return None
        return math.nan if (final := record.summary[metric]) is None else final


def _first_of_final_gap(curve: Curve) -> float:
    return float(curve.steps[np.flatnonzero(np.isfinite(curve.values))[-1] + 1])
