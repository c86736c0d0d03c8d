"""One band from the curves of several seeds. Each of its points rests on all of them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from workbench.analysis.statistics.estimates import LARGEST, Array, Centre, bootstrap

Points = tuple[Array, Array]
"""Rising x, and values."""


@dataclass(frozen=True)
class Tenure:
    """How far a seed trained, which may be further than it logged one metric. Its last value holds so far."""

    step: float = math.inf
    seconds: float = math.inf
    is_lost: bool = False
    """It diverged or failed there, and counts with the worst value from then on."""


@dataclass(frozen=True)
class Membership:
    """How the seeds of a group count in one metric's band."""

    tenures: tuple[Tenure, ...] = ()
    """One for each curve. Without them, every seed trained to the end."""
    worst: float = math.nan
    """What a lost seed counts as. NaN where the metric has no better end, and then the band stops."""
    absent: tuple[Tenure, ...] = ()
    """Of the seeds that have no curve of this metric."""


@dataclass(frozen=True)
class Band:
    """The centre of the seeds at each place, and its bootstrap interval. NaN where a seed is missing."""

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


def aligned(curve: Points, places: Array, until: float = math.inf, after: float = math.nan) -> Array:
    """A seed's value at each place: NaN before its first point, its last value to `until`, then `after`."""
    x, values = curve
    own = np.interp(places, x, values, left=np.nan) if len(x) else np.full(len(places), np.nan)
    return np.clip(np.where(places <= until, own, after), -LARGEST, LARGEST)


def band(seeds: Sequence[Array], centre: Centre, resamples: int) -> Band:
    """`seeds` are aligned to the same places."""
    ordered = np.sort(np.stack(seeds, axis=1), axis=1)
    is_whole = np.isfinite(ordered).all(axis=1)
    found = np.full((3, len(ordered)), np.nan)
    found[:, is_whole] = bootstrap(ordered[is_whole], centre, resamples)
    return Band(*found)
