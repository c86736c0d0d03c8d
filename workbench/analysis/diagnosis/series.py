"""Curves cut down to a size that rules can reread at will, and arithmetic that never looks ahead."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from workbench.runs.metrics.log import Array, Curve

Mask = NDArray[np.bool_]

_BLOCKS_OF_A_SIZE = 256


@dataclass(frozen=True)
class Series:
    """Finite points. What is derived from them is NaN until there are enough, and NaN compares as false."""

    steps: Array = field(default_factory=lambda: np.empty(0))
    values: Array = field(default_factory=lambda: np.empty(0))

    def __len__(self) -> int:
        return len(self.steps)

    def with_values(self, values: NDArray[Any]) -> "Series":
        return Series(self.steps, values.astype(float))

    def mean(self, width: int | NDArray[np.int64]) -> Array:
        """Of the last `width` points, which may differ from point to point."""
        ends = np.arange(1, len(self) + 1)
        sums = np.concatenate([[0.0], np.cumsum(self.values)])
        return np.where(ends >= width, (sums[ends] - sums[np.maximum(ends - width, 0)]) / width, np.nan)

    def mean_so_far(self, width: int, fewest: int) -> Array:
        """As `mean`, but it begins with the mean of the first `fewest` points."""
        return self.mean(np.clip(np.arange(1, len(self) + 1), fewest, width))

    def median(self, width: int) -> Array:
        medians = np.full(len(self), np.nan)
        if len(self) >= width:
            medians[width - 1 :] = np.median(sliding_window_view(self.values, width), axis=1)
        return medians

    def start(self, width: int = 3) -> float:
        return float(self.values[:width].mean()) if len(self) else np.nan

    def noise(self) -> Array:
        """A point's standard deviation about the trend, from the differences between neighbours so far."""
        squares = np.diff(self.values, prepend=self.values[:1]) ** 2
        return np.sqrt(np.cumsum(squares) / (2 * np.maximum(1, np.arange(len(self)))))

    def at(self, steps: Array, values: NDArray[Any] | None = None) -> Array:
        """The latest of its values, or of `values` derived from them, at or before each step."""
        known = np.concatenate([[np.nan], self.values if values is None else values])
        return known[np.searchsorted(self.steps, steps, side="right")]


def peak(values: Array) -> Array:
    return np.fmax.accumulate(values)


def lasting(holds: Mask, points: int) -> Mask:
    """Where it has held for this many points in a row."""
    places = np.arange(len(holds))
    return places - np.maximum.accumulate(np.where(holds, -1, places)) >= points


class Condenser:
    """Follows one curve. Its first 512 points stay; then come 256 means of 2, 256 means of 4, and so on.

    A million points become about 3,300. A block never changes once it is full, so a finding stays where
    it was made, and each point is read only once.
    """

    def __init__(self) -> None:
        self._begin(None)

    def _begin(self, lineage: object) -> None:
        self.series = Series()
        self.first_gap: float | None = None
        """The first step whose value was not finite."""
        self._lineage = lineage
        self._condensed = self._seen = 0

    def take(self, curve: Curve) -> bool:
        """Returns whether anything changed."""
        before = self.series, self.first_gap
        if curve.lineage is not self._lineage:
            self._begin(curve.lineage)
        count = len(curve.steps)
        if self.first_gap is None and not (finite := np.isfinite(curve.values[self._seen :])).all():
            self.first_gap = float(curve.steps[self._seen + finite.argmin()])
        self._seen = count
        while True:
            size = 1 << max(0, (self._condensed // _BLOCKS_OF_A_SIZE).bit_length() - 1)
            blocks = (min(count, 2 * size * _BLOCKS_OF_A_SIZE) - self._condensed) // size
            if blocks < 1:
                return before[0] is not self.series or before[1] != self.first_gap
            self._add(curve, blocks, size)

    def _add(self, curve: Curve, blocks: int, size: int) -> None:
        span = slice(self._condensed, self._condensed + blocks * size)
        values = curve.values[span].reshape(blocks, size)
        finite = np.isfinite(values)
        kept = finite.any(1)
        means = (np.where(finite, values, 0)[kept] / finite.sum(1)[kept, None]).sum(1)
        self.series = Series(
            np.concatenate([self.series.steps, curve.steps[span][size - 1 :: size][kept]]),
            np.concatenate([self.series.values, means]),
        )
        self._condensed = span.stop
