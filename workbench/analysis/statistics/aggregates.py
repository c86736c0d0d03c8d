"""Normalised scores over several tasks: aggregates and performance profiles (Agarwal et al., 2021).

With as many runs on each task, these are the figures of their library, rliable. Otherwise every task still
weighs the same, however many runs it has. The bootstrap draws each task's runs from that task alone.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from workbench.analysis.statistics.estimates import TAIL, Array, Estimate

Aggregate = Literal["iqm", "mean", "median", "optimality_gap"]

_RESAMPLES = 10_000
_PROFILE_RESAMPLES = 2000


@dataclass(frozen=True, eq=False)
class Profile:
    """The share of runs that score above each threshold. Without an interval, `band` is None."""

    thresholds: Array
    shares: Array
    band: tuple[Array, Array] | None


def aggregates(tasks: Sequence[Array]) -> dict[Aggregate, Estimate]:
    """`tasks` holds each task's scores. There is an interval only if each has at least two."""
    count, values = sum(map(len, tasks)), _aggregates([scores[None] for scores in tasks])
    resampled = _aggregates(_resampled(tasks)) if _can_resample(tasks) else {}
    found = {}
    for name, value in values.items():
        low, high = _percentiles(resampled[name]) if resampled else (None, None)
        interval = None if low is None or high is None else (float(low), float(high))
        found[name] = Estimate(float(value[0]), interval, count)
    return found


def profile(tasks: Sequence[Array], thresholds: Array) -> Profile:
    chance, shares = np.random.default_rng(0), []
    resampled = np.zeros((_PROFILE_RESAMPLES, len(thresholds)))
    for scores in tasks:
        count, is_above = len(scores), np.sort(scores)[:, None] > thresholds
        shares.append(is_above.mean(axis=0))
        # How often each run is drawn in each resample.
        drawn = chance.multinomial(count, np.full(count, 1 / count), _PROFILE_RESAMPLES)
        resampled += drawn / count @ is_above
    band = _percentiles(resampled / len(tasks)) if _can_resample(tasks) else None
    return Profile(thresholds, np.mean(shares, axis=0), band)


def _aggregates(tasks: Sequence[Array]) -> dict[Aggregate, Array]:
    """Each task's scores are (resamples, runs)."""
    means = np.stack([scores.mean(axis=1) for scores in tasks])
    capped = np.stack([np.minimum(scores, 1).mean(axis=1) for scores in tasks])
    return {
        "iqm": _weighted_iqm(tasks),
        "mean": means.mean(axis=0),
        "median": np.median(means, axis=0),
        "optimality_gap": 1 - capped.mean(axis=0),
    }


def _weighted_iqm(tasks: Sequence[Array]) -> Array:
    """The sorted scores lie along a line, each as long as its weight, and the line's ends are cut off."""
    pooled = np.concatenate(tasks, axis=1)
    count = pooled.shape[1]
    weights = np.concatenate([np.full(own.shape[1], count / len(tasks) / own.shape[1]) for own in tasks])
    order = pooled.argsort(axis=1)
    ends = np.clip(weights[order].cumsum(axis=1), count // 4, count - count // 4)
    kept = np.diff(ends, axis=1, prepend=count // 4)
    return np.asarray(np.average(np.take_along_axis(pooled, order, axis=1), axis=1, weights=kept))


def _can_resample(tasks: Sequence[Array]) -> bool:
    return min(map(len, tasks)) > 1


def _resampled(tasks: Sequence[Array]) -> list[Array]:
    chance = np.random.default_rng(0)
    return [chance.choice(np.sort(scores), (_RESAMPLES, len(scores))) for scores in tasks]


def _percentiles(resampled: Array) -> tuple[Array, Array]:
    low, high = np.quantile(resampled, [TAIL, 1 - TAIL], axis=0)
    return low, high
