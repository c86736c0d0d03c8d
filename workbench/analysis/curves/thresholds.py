"""The steps and time that runs take to reach a value."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from statistics import median

import numpy as np

from workbench.runs.metrics.log import Curve


@dataclass(frozen=True)
class Reach:
    """Medians over the runs, of which one that never got there counts as the slowest.

    So they are None unless more than half did. `seconds` is also None where a log has no times.
    """

    reached: int
    count: int
    steps: float | None
    seconds: float | None


def reach(curves: Sequence[Curve], threshold: float, rising: bool, unlogged: int = 0) -> Reach:
    """A run gets there at its first logged value that is at or past the threshold.

    `unlogged` more runs failed before they logged any.
    """
    found = [(curve, _search(curve.lineage, threshold, rising).advance(curve)) for curve in curves]
    steps = [math.inf if at is None else float(curve.steps[at]) for curve, at in found]
    seconds = [math.inf if at is None else float(curve.seconds[at]) for curve, at in found]
    steps, seconds = ([*own, *[math.inf] * unlogged] for own in (steps, seconds))
    is_timed = all(curve.seconds[-1] for curve in curves)
    reached = sum(at is not None for _, at in found)
    if 2 * reached <= len(steps):
        return Reach(reached, len(steps), None, None)
    return Reach(reached, len(steps), median(steps), median(seconds) if is_timed else None)


class _Search:
    """Remembers how far it has looked, so that a growing curve costs only its new points."""

    def __init__(self, threshold: float, rising: bool) -> None:
        self._threshold, self._rising = threshold, rising
        self._short_of_it = 0

    def advance(self, curve: Curve) -> int | None:
        start = self._short_of_it
        for values in (curve.values[start : start + 1], curve.values[start:]):
            there = values >= self._threshold if self._rising else values <= self._threshold
            if there.any():
                self._short_of_it = start + int(np.argmax(there))
                return self._short_of_it
        self._short_of_it = max(start, len(curve.values))
        return None


@lru_cache(maxsize=4096)
def _search(lineage: object, threshold: float, rising: bool) -> _Search:
    return _Search(threshold, rising)
