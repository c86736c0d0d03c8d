"""Exponential smoothing that does not cling to the first point."""

import math

import numpy as np
from numpy.typing import NDArray


class Smoother:
    """At each point, the mean of the finite values so far, weighted by `weight ** age`.

    A value that is not finite stays NaN and adds nothing to its neighbours.
    """

    def __init__(self, weight: float) -> None:
        self._weight = weight
        self._average = 0.0
        self._count = 0

    def add(self, values: NDArray[np.float64]) -> NDArray[np.float64]:
        """These values smoothed, as the continuation of all that were added before."""
        finite = np.isfinite(values)
        smoothed = np.where(finite, values, np.nan)
        if self._weight > 0 and finite.any():
            terms = (1 - self._weight) * values[finite]
            terms[0] += self._weight * self._average
            averages = _discounted_sums(terms, self._weight)
            counts = self._count + np.arange(1, len(terms) + 1)
            smoothed[finite] = averages / -np.expm1(counts * math.log(self._weight))
            self._average, self._count = float(averages[-1]), int(counts[-1])
        return smoothed


def smoothing_for(metric: str, weight: float) -> float:
    """Evaluations are few and each is a mean already, so smoothing would only make them lag."""
    return 0.0 if metric.startswith("eval/") else weight


def _discounted_sums(sums: NDArray[np.float64], weight: float) -> NDArray[np.float64]:
    """`s[t] += weight * s[t - 1]`, in place, by doubling the span that each sum covers."""
    span = 1
    while span < len(sums) and (factor := weight**span) > 1e-30:
        sums[span:] += factor * sums[:-span]
        span *= 2
    return sums
