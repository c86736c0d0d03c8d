"""Reducing a curve to what a given number of pixels can show, without losing a spike."""

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]


def thin(steps: Array, values: Array, low: float, high: float, bins: int) -> tuple[Array, Array]:
    """At most about two points for each of `bins` equal spans of [low, high]: its least and greatest.

    The point just outside each end stays, so that the line runs off the edge. A span is NaN only if
    all its values are.
    """
    first = max(0, int(np.searchsorted(steps, low)) - 1)
    last = int(np.searchsorted(steps, high, "right")) + 1
    steps, values = steps[first:last], values[first:last]
    if len(steps) <= 2 * bins:
        return steps, values
    edges = np.searchsorted(steps, np.linspace(low, high, bins, endpoint=False))
    starts = np.minimum(np.concatenate([[0], edges, [len(steps)]]), len(steps) - 1)
    starts = starts[np.append(True, starts[1:] > starts[:-1])]
    ends = np.append(starts[1:], len(steps)) - 1
    least, greatest = np.fmin.reduceat(values, starts), np.fmax.reduceat(values, starts)
    falling = values[starts] > values[ends]
    pairs = np.stack([np.where(falling, greatest, least), np.where(falling, least, greatest)], axis=1)
    return np.stack([steps[starts], steps[ends]], axis=1).ravel(), pairs.ravel()
