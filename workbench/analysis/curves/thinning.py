"""Reducing a curve to what a given number of pixels can show, without losing a spike.

The least and greatest of every 8, 64, 512... points are kept as the curve grows. A view reads the level
that has a few blocks to a pixel, so its cost follows pixels, not points.
"""

import numpy as np
from numpy.typing import NDArray

from workbench.analysis.curves.smoothing import Smoother
from workbench.runs.metrics.log import Array, Curve

Indices = NDArray[np.intp]

_FAN_OUT = 8
_MOST_LEVELS = 8


class _Growing:
    """Rows in a buffer that doubles, so that adding to them costs the same however long they are."""

    def __init__(self, rows: int) -> None:
        self._buffer = self.rows = np.empty((rows, 0))

    def write(self, start: int, new: Array) -> None:
        end = start + new.shape[-1]
        if end > self._buffer.shape[1]:
            self._buffer = np.empty((len(self._buffer), 2 * end))
            self._buffer[:, :start] = self.rows[:, :start]
        self._buffer[:, start:end] = new
        self.rows = self._buffer[:, :end]

    def append(self, new: Array) -> None:
        self.write(self.rows.shape[1], new)


class Series:
    """One curve, smoothed and ready to draw. Following a longer one costs only its new points."""

    def __init__(self, smoothing: float, by_seconds: bool = False) -> None:
        self._smoothing, self._by_seconds = smoothing, by_seconds
        self._start(None)

    def _start(self, lineage: object) -> None:
        self._lineage = lineage
        self._smoother = Smoother(self._smoothing)
        self._line, self._clock, self._gaps = _Growing(1), _Growing(1), _Growing(1)
        self._levels: list[_Growing] = []
        self._finite, self._sifted = _Growing(2), 0
        self.steps = self.x = self.raw = self.line = np.empty(0)

    def follow(self, curve: Curve, most: int | None = None) -> int:
        """Take in the curve's new points, or the first `most` of them, and return how many that was."""
        if curve.lineage is not self._lineage or len(curve.steps) < len(self.x):
            self._start(curve.lineage)
        start = len(self.x)
        end = len(curve.steps) if most is None else min(len(curve.steps), start + most)
        if end == start:
            return 0
        self.steps = self.x = curve.steps[:end]
        self.raw = self.line = curve.values[:end]
        if self._by_seconds:
            # A clock that was set back, or an imported log's, must not make the curve double back.
            seconds = np.append(self._clock.rows[0, -1:], curve.seconds[start:end])
            self._clock.append(np.maximum.accumulate(seconds)[start - end :])
            self.x = self._clock.rows[0]
        if self._smoothing:
            self._line.append(self._smoother.add(self.raw[start:]))
            self.line = self._line.rows[0]
        self._gaps.append(self.x[start:][~np.isfinite(self.raw[start:])])
        self._summarise(start, end)
        return end - start

    def finite(self) -> tuple[Array, Array]:
        """x and smoothed values, without the gaps."""
        if not self._gaps.rows.size:
            return self.x, self.line
        new = np.array([self.x[self._sifted :], self.line[self._sifted :]])
        self._finite.append(new[:, np.isfinite(new[1])])
        self._sifted = len(self.x)
        return self._finite.rows[0], self._finite.rows[1]

    def thinned(self, low: float, high: float, bins: int) -> tuple[Array, Array, Array]:
        """x, smoothed and raw values: the least and greatest in each of `bins` equal spans of [low, high].

        The point just outside each end stays, so that the line runs off the edge. A span is NaN only if
        all its values are.
        """
        first, last = self.within(low, high)
        if last - first <= 2 * bins:
            return self.x[first:last], self.line[first:last], self.raw[first:last]
        width = (high - low) / bins or 1.0
        starts, ends, extremes = self._cover(first, last, bins, width)
        # Spans are counted from zero, not from the edge, so that panning does not make the curve shimmer.
        spans = np.floor(self.x[starts] / width)
        openings = np.flatnonzero(np.append(True, spans[1:] != spans[:-1]))
        least_line, least_raw, *negated = np.fmin.reduceat(extremes, openings, axis=1)
        points = np.empty((3, len(openings), 2))
        starts, ends = starts[openings], ends[np.append(openings[1:], 0) - 1]
        points[0, :, 0], points[0, :, 1] = self.x[starts], self.x[ends]
        falling = self.line[starts] > self.line[ends]
        for pairs, least, greatest in zip(points[1:], (least_line, least_raw), negated, strict=True):
            pairs[:, 0] = np.where(falling, -greatest, least)
            pairs[:, 1] = np.where(falling, least, -greatest)
        x, line, raw = points.reshape(3, -1)
        return x, line, raw

    def within(self, low: float, high: float) -> tuple[int, int]:
        """The range of points from the last before `low` to the first after `high`."""
        first = max(0, int(self.x.searchsorted(low)) - 1)
        return first, min(len(self.x), int(self.x.searchsorted(high, "right")) + 1)

    def gaps(self, low: float, high: float, bins: int) -> Array:
        """Where values were not finite: the first such place in each span."""
        if not len(places := self._gaps.rows[0]):
            return places
        firsts = places.searchsorted(np.linspace(low, np.nextafter(high, np.inf), bins + 1))
        return np.asarray(places[firsts[:-1][np.diff(firsts) > 0]])

    def has_positive(self) -> bool:
        return bool((self._extremes(len(self._levels), slice(None))[3] < 0).any())

    def _extremes(self, level: int, blocks: Indices | slice) -> Array:
        """(4, blocks): the least smoothed and raw value, then the greatest of each, negated."""
        if level:
            return self._levels[level - 1].rows[:, blocks]
        line, raw = self.line[blocks], self.raw[blocks]
        return np.array([line, raw, -line, -raw])

    def _summarise(self, start: int, end: int) -> None:
        level = 0
        while end > _FAN_OUT**2 and level < _MOST_LEVELS:
            if level == len(self._levels):
                self._levels.append(_Growing(4))
                start = 0
            start //= _FAN_OUT
            finer = self._extremes(level, slice(start * _FAN_OUT, end))
            blocks = np.fmin.reduceat(finer, np.arange(0, finer.shape[1], _FAN_OUT), axis=1)
            self._levels[level].write(start, blocks)
            level, end = level + 1, start + blocks.shape[1]

    def _cover(self, first: int, last: int, bins: int, width: float) -> tuple[Indices, Indices, Array]:
        """Blocks no wider than `width` that hold these points: their first and last points, and extremes."""
        level = 0
        while level < len(self._levels) and _FAN_OUT ** (level + 1) * bins < last - first:
            level += 1
        size = _FAN_OUT**level
        blocks = np.arange(first // size, (last - 1) // size + 1)
        parts: list[tuple[Indices, Indices, Array]] = []
        while True:
            starts, ends = blocks * size, np.minimum(blocks * size + size, len(self.x)) - 1
            wide = self.x[ends] - self.x[starts] > width
            if not parts and not wide.any():
                return starts, ends, self._extremes(level, slice(blocks[0], blocks[-1] + 1))
            parts.append((starts[~wide], ends[~wide], self._extremes(level, blocks[~wide])))
            if not wide.any():
                break
            # Where the points are sparse, a block gives way to its parts.
            level, size = level - 1, size // _FAN_OUT
            blocks = (blocks[wide, None] * _FAN_OUT + np.arange(_FAN_OUT)).ravel()
            blocks = blocks[(blocks >= first // size) & (blocks * size < last)]
        starts, ends, extremes = (np.concatenate(part, axis=-1) for part in zip(*parts, strict=True))
        order = np.argsort(starts)
        return starts[order], ends[order], extremes[:, order]
