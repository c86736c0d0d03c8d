"""Exponential smoothing that does not cling to the first point."""

import math

import numpy as np
from numpy.typing import NDArray


def smooth(values: NDArray[np.float64], weight: float) -> NDArray[np.float64]:
    """At each point, the mean of the finite values so far, weighted by `weight ** age`.

    A value that is not finite stays NaN and adds nothing to its neighbours.
    """
    finite = np.isfinite(values)
    smoothed = np.where(finite, values, np.nan)
    if weight > 0:
        kept = values[finite]
        total_weight = -np.expm1(np.arange(1, len(kept) + 1) * math.log(weight)) / (1 - weight)
        smoothed[finite] = _discounted_sums(kept, weight) / total_weight
    return smoothed


def _discounted_sums(values: NDArray[np.float64], weight: float) -> NDArray[np.float64]:
    """`s[t] = values[t] + weight * s[t - 1]`, by doubling the span that each sum covers."""
    sums, span = values.copy(), 1
    while span < len(sums) and (factor := weight**span) > 1e-30:
        sums[span:] += factor * sums[:-span]
        span *= 2
    return sums
