"""Estimates with intervals: the centre of seeds' scores (Agarwal et al., 2021), and a share.

With few seeds, a bootstrap interval covers the true centre less often than its nominal 95%, so it is never
labelled with that figure. docs/benchmarks.md has the measured rates.
"""

import math
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[np.float64]
Centre = Literal["iqm", "mean", "median"]

TAIL = 0.025
"""The share left outside each end of an interval."""
LARGEST = 1e150
"""Values are held within this, so that their sums and squares stay finite."""
_RESAMPLES = 10_000
_Z = 1.959964  # standard deviations, beyond which TAIL lies


@dataclass(frozen=True)
class Estimate:
    """Of the finite scores. `value` is NaN with none, and `interval` None with fewer than two."""

    value: float
    interval: tuple[float, float] | None
    count: int


def finite_scores(scores: ArrayLike) -> Array:
    values = np.asarray(scores, dtype=float)
    return np.clip(values[np.isfinite(values)], -LARGEST, LARGEST)


def kept(count: int, centre: Centre) -> slice:
    """Every centre is the mean of a middle part of the sorted scores: this part."""
    cut = {"iqm": count // 4, "mean": 0, "median": (count - 1) // 2}[centre]
    return slice(cut, count - cut)


def centre_of(scores: Array, centre: Centre = "iqm") -> Array:
    """Along the last axis."""
    return np.asarray(np.sort(scores, axis=-1)[..., kept(scores.shape[-1], centre)].mean(axis=-1))


def iqm(scores: ArrayLike) -> float:
    """The mean of the finite scores without the lowest and highest quarter, or NaN if there is none."""
    values = finite_scores(scores)
    return float(centre_of(values)) if len(values) else float("nan")


def estimate(scores: ArrayLike, centre: Centre = "iqm") -> Estimate:
    values = finite_scores(scores)
    if len(values) < 2:
        return Estimate(float(values[0]) if len(values) else float("nan"), None, len(values))
    (middle,), (low,), (high,) = bootstrap(np.sort(values)[None], centre, _RESAMPLES)
    return Estimate(float(middle), (float(low), float(high)), len(values))


def bootstrap(ordered: Array, centre: Centre, resamples: int) -> tuple[Array, Array, Array]:
    """The centre of each sorted row of (rows, seeds), and its 2.5th and 97.5th percentile over resamples.

    Plots call this for every frame, for which `scipy.stats.bootstrap` is too slow.
    """
    middle = ordered[:, kept(ordered.shape[1], centre)].mean(axis=1)
    # Resampling the deviations keeps the interval of equal scores exactly at that score.
    resampled = (ordered - middle[:, None]) @ _resampling_weights(ordered.shape[1], centre, resamples)
    resampled.sort(axis=1)
    outside = int(TAIL * resamples)
    return middle, middle + resampled[:, outside], middle + resampled[:, -1 - outside]


def wilson_interval(share: float, count: int) -> tuple[float, float]:
    centre = share + _Z**2 / (2 * count)
    spread = _Z * math.sqrt(share * (1 - share) / count + (_Z / (2 * count)) ** 2)
    scale = 1 + _Z**2 / count
    return max(0.0, (centre - spread) / scale), min(1.0, (centre + spread) / scale)


@lru_cache(maxsize=64)
def _resampling_weights(count: int, centre: Centre, resamples: int) -> Array:
    """(count, resamples). A resample's centre is a weighted sum of the sorted scores, whatever they are."""
    ranks = np.sort(np.random.default_rng(0).integers(count, size=(resamples, count)))[:, kept(count, centre)]
    cells = ranks * resamples + np.arange(resamples)[:, None]
    return np.bincount(cells.ravel(), minlength=count * resamples).reshape(count, resamples) / ranks.shape[1]
