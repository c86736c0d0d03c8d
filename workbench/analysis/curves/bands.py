"""One band from the curves of several seeds, which may differ in steps and length."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from workbench.analysis.statistics.estimates import LARGEST, Array, Centre, bootstrap

Points = tuple[Array, Array]
"""Rising x, and values."""


@dataclass(frozen=True)
class Band:
    """The centre of the seeds at each place, and its 95% bootstrap interval. NaN where there is no seed."""

    centre: Array
    low: Array
    high: Array


def common_places(xs: Sequence[Array], low: float, high: float, most: int) -> Array:
    """Every curve's own x in view, or where those are more than `most`, even steps and each curve's ends."""
    views = [x[max(0, x.searchsorted(low) - 1) : x.searchsorted(high, "right") + 1] for x in xs]
    if max(map(len, views)) <= most and len(own := np.unique(np.concatenate(views))) <= most:
        return own
    ends = [end for view in views for end in (view[0], view[-1])]
    # Multiples of a power of two stay where they are while the view moves and the curves grow.
    spacing = 2.0 ** math.ceil(math.log2(2 * (high - low or 1) / most))
    even = spacing * np.arange(math.floor(low / spacing), math.ceil(high / spacing) + 1, dtype=float)
    return np.unique(np.concatenate([even[(even > min(ends)) & (even < max(ends))], ends]))


def aligned(curves: Sequence[Points], places: Array) -> Array:
    """(places, curves). Each counts between its own first and last x, and is NaN beyond."""
    columns = [np.interp(places, x, values, left=np.nan, right=np.nan) for x, values in curves]
    return np.clip(np.stack(columns, axis=1), -LARGEST, LARGEST)


def band(curves: Sequence[Points], places: Array, centre: Centre, resamples: int) -> Band:
    ordered = np.sort(aligned(curves, places), axis=1)
    counts = np.isfinite(ordered).sum(axis=1)
    found = np.full((3, len(places)), np.nan)
    for count in np.unique(counts[counts > 0]):
        found[:, counts == count] = bootstrap(ordered[counts == count, :count], centre, resamples)
    return Band(*found)
