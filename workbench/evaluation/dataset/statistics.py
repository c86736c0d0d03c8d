"""Estimates over a dataset's rows: pass@k, and the intervals of a mean and of a paired difference."""

from math import comb

import numpy as np

from workbench.analysis.statistics.estimates import TAIL, Array, wilson_interval
from workbench.evaluation.dataset.records import Interval

FEWEST_CHANGES = 6
"""With fewer rows that differ, a fair coin puts them all on one side more than one time in twenty."""
_RESAMPLES = 10_000
_DRAWS_AT_ONCE = 200_000


def pass_at_k(samples: int, correct: int, k: int) -> float:
    """The chance that k of the samples, drawn without replacement, hold a right one (Chen et al., 2021)."""
    return 1 - comb(samples - correct, k) / comb(samples, k)


def mean_interval(values: Array) -> Interval:
    """Wilson's for a share, since a bootstrap would be certain of a model that gets all or none right."""
    if len(values) > 1 and np.isin(values, (0, 1)).all():
        low, high = wilson_interval(share := float(values.mean()), len(values))
        return min(low, share), max(high, share)  # Rounding must not leave 0 or 1 outside.
    return bootstrap_interval(values)


def bootstrap_interval(values: Array) -> Interval:
    """Percentiles of the mean over resampled rows. Of rows' differences, it is the paired bootstrap."""
    if len(values) < 2:
        return None
    random, at_once = np.random.default_rng(0), max(1, _DRAWS_AT_ONCE // len(values))
    means = [
        random.choice(values, (min(at_once, _RESAMPLES - done), len(values))).mean(axis=1)
        for done in range(0, _RESAMPLES, at_once)
    ]
    low, high = np.quantile(np.concatenate(means), (TAIL, 1 - TAIL))
    return float(low), float(high)
