"""Whether two groups of seeds differ: an interval with at most 5% false positives, even at three seeds.

A percentile bootstrap does not. The interval here is every shift that a permutation test does not reject,
so the groups differ exactly when it leaves out zero. docs/methods.md has the equations.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations

import numpy as np
from numpy.typing import ArrayLike, NDArray

from workbench.analysis.statistics.estimates import TAIL, Array, Centre, centre_of, finite_scores

FEWEST_SEEDS = 3
_MOST_RELABELLINGS = 2000
# Scores at a ceiling give many relabellings the same trimmed centre. The plain mean ranks those.
_TIE_BREAK = 1e-6
_ROUNDING = 1e-13
_BISECTIONS = 24
# With too few relabellings for the permutation test, Welch's decides. This is above its measured rates.
_RISK_WITH_FEWEST = 0.043


@dataclass(frozen=True)
class Difference:
    """The first group's centre less the second's."""

    value: float
    interval: tuple[float, float] | None
    """At 95%, or None with too few seeds to tell."""
    probability: float
    """That a run of the first scores higher than a run of the second, with a tie counted as half."""

    @property
    def sign(self) -> int:
        """1 or -1 if the first is clearly higher or lower, and otherwise 0."""
        low, high = self.interval or (0, 0)
        return (low > 0) - (high < 0)


def difference(first: ArrayLike, second: ArrayLike, centre: Centre = "iqm") -> Difference:
    """Scores that are not finite are left out."""
    a, b = finite_scores(first), finite_scores(second)
    if not len(a) or not len(b):
        return Difference(math.nan, None, math.nan)
    value = float(centre_of(a, centre) - centre_of(b, centre))
    probability = probability_of_higher(a, b)
    if min(len(a), len(b)) < FEWEST_SEEDS:
        return Difference(value, None, probability)
    margin = _welch_margin(a, b)
    low = min(_least_shift(a, b, centre), value - margin)
    high = max(-_least_shift(b, a, centre), value + margin)
    return Difference(value, (low + 0.0, high + 0.0), probability)


def risk_of_verdict(first: int, second: int) -> float:
    """At most how often groups of these sizes, drawn alike, are called different."""
    if min(first, second) < FEWEST_SEEDS:
        return 0.0
    relabellings = min(math.comb(first + second, first), _MOST_RELABELLINGS)
    return 2 * math.floor(TAIL * relabellings) / relabellings or _RISK_WITH_FEWEST


def probability_of_higher(first: ArrayLike, second: ArrayLike) -> float:
    a, b = np.asarray(first, float)[:, None], np.asarray(second, float)
    return float(np.mean((a > b) + (a == b) / 2))


def fails_more_often(first: Sequence[bool], second: Sequence[bool]) -> bool:
    """Fisher's exact test on which runs were lost, one-sided at 2.5%."""
    lost, runs = sum(first) + sum(second), len(first) + len(second)
    as_extreme = sum(
        math.comb(lost, own) * math.comb(runs - lost, len(first) - own)
        for own in range(sum(first), len(first) + 1)
    )
    return as_extreme <= max(1, TAIL * math.comb(runs, len(first)))


def _rejects(a: Array, b: Array, centre: Centre) -> bool:
    """The one-sided permutation test: few enough relabellings put `a` as far above `b` as it is."""
    pooled = np.concatenate([a, b])
    if not (spread := np.ptp(pooled)):
        return False
    relabelled = ((pooled - pooled.min()) / spread)[_relabellings(len(a), len(b))]
    left, right = relabelled[:, : len(a)], relabelled[:, len(a) :]
    gaps = centre_of(left, centre) - centre_of(right, centre) + _TIE_BREAK * left.mean(axis=1)
    # Three seeds a side have only 20 relabellings. The most extreme is then accepted, and Welch decides.
    return bool(np.count_nonzero(gaps >= gaps[0] - _ROUNDING) <= max(1, TAIL * len(gaps)))


def _least_shift(a: Array, b: Array, centre: Centre) -> float:
    """The least `shift` for which `a - shift` is not clearly above `b`. Rejection only falls as it rises."""
    rejected, accepted = float(a.min() - b.max()), float(a.max() - b.min())
    # Trying zero first makes the end's sign that of the test, however the bisection rounds.
    above_zero = _rejects(a, b, centre)
    rejected, accepted = (max(rejected, 0), accepted) if above_zero else (rejected, min(accepted, 0))
    for _ in range(_BISECTIONS):
        shift = (rejected + accepted) / 2
        rejected, accepted = (shift, accepted) if _rejects(a - shift, b, centre) else (rejected, shift)
    return accepted


def _welch_margin(a: Array, b: Array) -> float:
    """The least half-width. With few seeds or unequal groups, the permutation interval is too narrow."""
    fewer, more = sorted((len(a), len(b)))
    variances = np.array([a.var(ddof=1) / len(a), b.var(ddof=1) / len(b)])
    if (fewer >= 5 and more <= 1.5 * fewer) or not variances.sum():
        return 0.0
    from scipy.special import stdtrit

    freedom = 1 / np.sum((variances / variances.sum()) ** 2 / [len(a) - 1, len(b) - 1])
    return float(stdtrit(freedom, 1 - TAIL) * math.sqrt(variances.sum()))


@lru_cache(maxsize=32)
def _relabellings(first: int, second: int) -> NDArray[np.intp]:
    """Orders of the pooled scores, beginning with the true one: all the splits, or a seeded sample."""
    indices = range(first + second)
    if math.comb(first + second, first) <= _MOST_RELABELLINGS:
        return np.array([[*left, *set(indices).difference(left)] for left in combinations(indices, first)])
    orders = np.tile(indices, (_MOST_RELABELLINGS, 1))
    orders[1:] = np.random.default_rng(0).permuted(orders[1:], axis=1)
    return orders
