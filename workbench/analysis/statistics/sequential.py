"""A test that may look again after every seed, and still gives at most 5% false verdicts.

It decides at the first look at which the Mann-Whitney z passes a constant boundary, as Pocock's (1977) test
does for means. Ranks make the risk the same for any shape of scores. docs/methods.md has the equations.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from workbench.analysis.statistics.difference import risk_of_verdict
from workbench.analysis.statistics.estimates import TAIL, Array

MOST_SEEDS = 50
"""The last look, which the boundaries allow for whatever the budget is. So a budget can be raised later."""
_FIRST_LOOK = 4
_RISKS = {2.7: 0.045, 3.1: 0.012, 3.3: 0.006, 3.5: 0.0023}
"""For each boundary, the chance that two groups which are alike pass it at any look, by simulation."""

Counts = tuple[int, int]
"""Of seeds in the two groups."""


@dataclass(frozen=True)
class Decision:
    sign: int
    """1 or -1 if the first is clearly higher or lower, and 0 while that is open."""
    seeds: Counts
    """At the look that decided, or else at the last one."""


def boundary_after(began: Counts) -> float | None:
    """The lowest that fits the risk which the verdict on the first seeds has left. None if it left none."""
    left = 2 * TAIL - risk_of_verdict(*began)
    return next((boundary for boundary, risk in _RISKS.items() if risk <= left), None)


def looks(began: Counts, available: Counts) -> Iterator[Counts]:
    """The smaller group catches up, and then both grow by one seed at a time."""
    for count in range(max(_FIRST_LOOK, min(began)), MOST_SEEDS + 1):
        first, second = max(count, began[0]), max(count, began[1])
        if first <= available[0] and second <= available[1]:
            yield first, second


def decide(first: ArrayLike, second: ArrayLike, began: Counts) -> Decision:
    """The scores are in the order in which their seeds were started. An infinite one is ranked as such."""
    a, b = np.asarray(first, float), np.asarray(second, float)
    boundary, seen = boundary_after(began), began
    for seen in looks(began, (len(a), len(b))):
        z = float(rank_statistic(a[: seen[0]], b[: seen[1]]))
        if boundary and abs(z) >= boundary:
            return Decision(1 if z > 0 else -1, seen)
    return Decision(0, seen)


def rank_statistic(first: Array, second: Array) -> Array:
    """The Mann-Whitney z along the last axis, which is 0 if all the scores are equal.

    Its variance is that under relabelling, which allows for ties. Where Brunner and Munzel's (2000) is
    larger, that is used, so that a group which only varies more is seldom taken for a better one.
    """
    n, m = first.shape[-1], second.shape[-1]
    pooled = np.concatenate([first, second], axis=-1)
    above = pooled[..., None, :] > pooled[..., :, None]
    signs = above.astype(np.int8) - above.swapaxes(-1, -2)
    # How many of a group each score is above, less how many it is below.
    over_first, over_second = (part.sum(axis=-2, dtype=np.int32) for part in np.split(signs, [n], axis=-2))
    relabelled = n * m * np.square(over_first + over_second).mean(axis=-1) / (n + m - 1)
    unequal = n * over_second[..., :n].var(axis=-1, ddof=1) + m * over_first[..., n:].var(axis=-1, ddof=1)
    deviation = np.sqrt(np.maximum(relabelled, unequal))
    return np.asarray(over_second[..., :n].sum(axis=-1) / np.where(deviation, deviation, 1))
