"""One line on a plot, from one run or a group of seeds, and the items that draw it."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPen
from PySide6.QtWidgets import QGraphicsItem, QGraphicsPathItem

# isort: split
import pyqtgraph as pg

from workbench.analysis.bands import band
from workbench.analysis.smoothing import smooth
from workbench.analysis.thinning import Array, thin
from workbench.runs.metric_log import Curve

_FEW_POINTS = 25


@dataclass(frozen=True, eq=False)
class Trace:
    label: str
    colour: QColor
    curves: tuple[Curve, ...]
    """One is drawn over its faint raw line; several as their mean over a band from least to greatest."""
    bold: bool = True
    dashed: bool = False

    def same_points(self, other: "Trace") -> bool:
        return list(map(id, self.curves)) == list(map(id, other.curves))

    def same_as(self, other: "Trace") -> bool:
        looks = [(each.label, each.colour, each.bold, each.dashed) for each in (self, other)]
        return looks[0] == looks[1] and self.same_points(other)


@dataclass(frozen=True)
class Shape:
    """A trace's numbers, smoothed but not yet thinned."""

    steps: Array
    line: Array
    raw: Array | None
    band: tuple[Array, Array] | None

    @classmethod
    def of(cls, trace: Trace, smoothing: float) -> "Shape":
        smoothed = [(curve.steps, smooth(curve.values, smoothing)) for curve in trace.curves]
        if len(smoothed) == 1:
            return cls(*smoothed[0], trace.curves[0].values if smoothing and trace.bold else None, None)
        merged = band(smoothed)
        return cls(merged.steps, merged.mean, None, (merged.least, merged.greatest))

    def value_at(self, step: float) -> float | None:
        """The nearest point's value, or None beyond the curve's ends."""
        margin = 0.02 * self.steps[-1]
        if not self.steps[0] - margin <= step <= self.steps[-1] + margin:
            return None
        after = min(int(np.searchsorted(self.steps, step)), len(self.steps) - 1)
        before = max(0, after - 1)
        return float(self.line[before if step - self.steps[before] < self.steps[after] - step else after])


@dataclass(frozen=True)
class Viewport:
    low: float
    high: float
    pixels: int
    logarithmic: bool

    def fit(self, steps: Array, values: Array, coarseness: int = 1) -> tuple[Array, Array]:
        x, y = thin(steps, values, self.low, self.high, max(8, self.pixels // coarseness))
        return x, np.log10(np.where(y > 0, y, np.nan)) if self.logarithmic else y


class _Line(pg.PlotCurveItem):
    def boundingRect(self) -> QRectF:
        """The whole view, because working out the points' own bounds costs as much as painting them."""
        view = self.getViewBox()
        return view.viewRect() if isinstance(view, pg.ViewBox) else QRectF()


class TraceItems:
    def __init__(self, view: pg.ViewBox) -> None:
        self._view = view
        self.band = QGraphicsPathItem()
        self.band.setPen(QPen(Qt.PenStyle.NoPen))
        self.raw, self.line = _Line(connect="finite"), _Line(connect="finite")
        # Separate segments are many times faster than one wide, antialiased path.
        self.line.setSegmentedLineMode("on")
        self.dots, self.gaps = (
            pg.ScatterPlotItem(size=5, pen=None),
            pg.ScatterPlotItem(size=8, symbol="x", pen=None),
        )
        self._items: list[QGraphicsItem] = [self.band, self.raw, self.line, self.dots, self.gaps]
        for depth, item in enumerate(self._items):
            item.setZValue(depth)
            view.addItem(item, ignoreBounds=True)

    def remove(self) -> None:
        for item in self._items:
            self._view.removeItem(item)

    def draw(self, trace: Trace, shape: Shape, viewport: Viewport, smooth_edges: bool) -> Array:
        """Returns the heights that it drew, for the plot to fit its range to."""
        x, y = viewport.fit(shape.steps, shape.line, coarseness=3 if trace.bold else 6)
        pen = pg.mkPen(_faded(trace.colour, 1 if trace.bold else 0.6), width=2 if trace.bold else 1)
        smooth_edges = smooth_edges and trace.bold
        pen.setCapStyle(Qt.PenCapStyle.RoundCap if smooth_edges else Qt.PenCapStyle.FlatCap)
        self.line.setData(
            x,
            y,
            pen=pen,
            antialias=smooth_edges,
            connect=_dashes(x, y, viewport) if trace.dashed else "finite",
        )
        self.line.setZValue(2.5 if trace.bold else 2)
        heights = [y]
        self.raw.setVisible(shape.raw is not None)
        if shape.raw is not None:
            raw = viewport.fit(shape.steps, shape.raw)
            self.raw.setData(*raw, pen=pg.mkPen(_faded(trace.colour, 0.28), width=1), antialias=False)
            heights.append(raw[1])
            x, y = raw
        # Dots stand for measurements, so they go on the raw line where there is one.
        few = np.isfinite(y) & (len(shape.steps) <= _FEW_POINTS)
        _place(self.dots, x[few], y[few], _faded(trace.colour, 1 if shape.raw is None else 0.4))
        self.band.setVisible(shape.band is not None)
        if shape.band is not None:
            (x_low, low), (x_high, high) = (
                viewport.fit(shape.steps, edge, coarseness=4) for edge in shape.band
            )
            around, outline = np.concatenate([x_low, x_high[::-1]]), np.concatenate([low, high[::-1]])
            self.band.setPath(pg.arrayToQPath(around[np.isfinite(outline)], outline[np.isfinite(outline)]))
            self.band.setBrush(_faded(trace.colour, 0.16))
            heights.append(outline)
        return np.concatenate(heights)

    def mark_gaps(self, trace: Trace, viewport: Viewport, height: float) -> None:
        """A cross along the foot of the plot wherever a value was not finite, or not one for a log scale."""
        least = 0 if viewport.logarithmic else -np.inf
        steps = np.concatenate(
            [curve.steps[~(np.isfinite(curve.values) & (curve.values > least))] for curve in trace.curves]
        )
        spacing = 6 * (viewport.high - viewport.low) / viewport.pixels
        steps = steps[(steps >= viewport.low) & (steps <= viewport.high)]
        steps = steps[np.diff(steps // spacing, prepend=-np.inf) != 0]
        _place(self.gaps, steps, np.full(len(steps), height), trace.colour)


def _dashes(x: Array, y: Array, viewport: Viewport) -> np.ndarray:
    """Which points join the next. A dashed pen would restart its pattern on every short segment."""
    pixels = x * viewport.pixels / (viewport.high - viewport.low)
    long = np.diff(pixels, append=np.inf) > 5
    return ((pixels % 14 < 8) | long) & np.isfinite(y) & np.isfinite(np.roll(y, -1))


def _place(item: pg.ScatterPlotItem, x: Array, y: Array, colour: QColor) -> None:
    item.setVisible(bool(len(x)))
    if len(x) or len(item.data):
        item.setData(x, y, brush=colour)


def _faded(colour: QColor, opacity: float) -> QColor:
    faded = QColor(colour)
    faded.setAlphaF(opacity)
    return faded
