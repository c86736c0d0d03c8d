"""Paints all of a plot's traces as one item, since an item for each would cost more than its painting."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QLinearGradient, QPainter, QPen, QPixmap, QPolygonF
from PySide6.QtWidgets import QApplication, QGraphicsItem, QStyleOptionGraphicsItem, QWidget

from workbench.ui.widgets.colours import faded

# isort: split
import pyqtgraph as pg

from workbench.analysis.curves.shapes import Outline
from workbench.analysis.statistics.estimates import Array
from workbench.ui.plots.trace import Rule, Trace
from workbench.ui.widgets.painting import sized
from workbench.ui.widgets.theme import theme

_FEW_POINTS = 25
_FEW_ENOUGH_TO_DASH = 150
# Wide, antialiased lines cost by their length. Past this many pixels of it, hairlines are drawn.
_MOST_FINE_INK = 14_000
_FAR = 1e6


@dataclass(frozen=True)
class Stroke:
    """A trace in the plot's own units, which on a log scale are powers of ten."""

    trace: Trace
    outline: Outline
    branch: int = 0
    """How many of the outline's points a fork inherited."""
    is_path: bool = False

    @property
    def is_in_front(self) -> bool:
        return self.trace.bold and self.trace.role == "line"

    def heights(self) -> Array:
        outline = self.outline
        raw = [outline.raw] if outline.raw is not None and self.is_in_front else []
        return np.concatenate([outline.line, *raw, *(outline.band or ()), *(y for _, y in outline.strands)])


class Layer(QGraphicsItem):
    def __init__(self, view: pg.ViewBox) -> None:
        super().__init__(view)
        self.strokes: Sequence[Stroke] = ()
        self._flags: Sequence[tuple[float, str]] = ()
        self.rules: Sequence[Rule] = ()
        self._is_filled = False
        self._view = view
        self._bounds = QRectF()
        self._segments = pg.Qt.internals.PrimitiveArray(QLineF, 4)
        self.setZValue(-1)
        self._picture: QPixmap | None = None
        """Kept so that a crosshair paints no curve again, and stretched if the view moves before a redraw."""
        self._left = self._right = self._top = 0.0
        self._scale = (1.0, 1.0)

    def show_strokes(
        self,
        strokes: Sequence[Stroke],
        flags: Sequence[tuple[float, str]],
        rules: Sequence[Rule],
        filled: bool,
    ) -> None:
        """`flags` are each marker's x and tone."""
        self.strokes, self._flags, self.rules, self._is_filled = strokes, flags, rules, filled
        if self._bounds != self._view.rect():
            self.prepareGeometryChange()
            self._bounds = self._view.rect()
        self.outdate()

    def outdate(self) -> None:
        self._picture = None
        self.update()

    def boundingRect(self) -> QRectF:
        return self._bounds

    def paint(
        self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None
    ) -> None:
        (left, right), (bottom, top) = self._view.viewRange()
        size, ratio = self._bounds.size(), painter.device().devicePixelRatioF()
        if size.isEmpty():
            return
        if self._picture is None or self._picture.devicePixelRatio() != ratio:
            self._left, self._right, self._top = left, right, top
            self._scale = size.width() / (right - left), size.height() / (bottom - top)
            self._picture = QPixmap((size * ratio).toSize())
            self._picture.setDevicePixelRatio(ratio)
            self._picture.fill(Qt.GlobalColor.transparent)
            with QPainter(self._picture) as own:
                self._paint_all(own)
        if (left, right) == (self._left, self._right):
            painter.drawPixmap(0, 0, self._picture)
        else:
            start, end = (size.width() * (x - left) / (right - left) for x in (self._left, self._right))
            painter.drawPixmap(
                QRectF(start, 0, end - start, size.height()), self._picture, self._picture.rect()
            )

    def _paint_all(self, painter: QPainter) -> None:
        lines = [self._pixels(stroke.outline.x, stroke.outline.line) for stroke in self.strokes]
        bold = [points for stroke, points in zip(self.strokes, lines, strict=True) if stroke.trace.bold]
        inks = accumulate(np.nansum(np.abs(np.diff(points, axis=0))) for points in bold)
        is_fine = all(ink < _MOST_FINE_INK for ink in inks)
        drawn = sorted(
            zip(self.strokes, lines, strict=True),
            key=lambda each: (each[0].trace.role != "behind", each[0].trace.bold),
        )
        joined = [(stroke, points) for stroke, points in drawn if stroke.trace.role != "dots"]
        for stroke, points in joined:
            self._paint_background(painter, stroke, points, is_fine)
        self._paint_rules(painter)
        for stroke, points in joined:
            self._paint_line(painter, stroke, points[max(0, stroke.branch - 1) :], is_fine)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for stroke, points in joined:
            self._paint_marks(painter, stroke, points)
        for stroke, points in drawn:
            if stroke.trace.role == "dots":
                painter.setPen(QPen(stroke.trace.colour, 1.5))
                _dot(painter, points, 3 if len(points) <= 60 else 1, QColor(theme().colours.surface))
        self._paint_flags(painter)

    def _pixels(self, x: Array, y: Array) -> Array:
        """(points, 2)."""
        points = np.empty((len(x), 2))
        points[:, 0] = (x - self._left) * self._scale[0]
        points[:, 1] = (y - self._top) * self._scale[1]
        return points.clip(-_FAR, _FAR, out=points)

    def _paint_background(self, painter: QPainter, stroke: Stroke, line: Array, is_fine: bool) -> None:
        outline, colour = stroke.outline, stroke.trace.colour
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, is_fine)
        if outline.band is not None:
            low, high = (self._pixels(outline.x, edge) for edge in outline.band)
            # On a log scale, a band that reaches zero runs off the foot of the plot.
            low[:, 1] = np.nan_to_num(low[:, 1], nan=self._bounds.height())
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(faded(colour, 0.18))
            for piece in _pieces(high):
                if piece.stop - piece.start == 1:
                    painter.drawRect(
                        QRectF(QPointF(*high[piece.start] - (4, 0)), QPointF(*low[piece.start] + (4, 0)))
                    )
                painter.drawPolygon(_polygon(np.concatenate([low[piece], high[piece][::-1]])))
        for strand in outline.strands:
            pen = QPen(faded(colour, 0.25 if stroke.is_path else 0.5), 1)
            self._draw_segments(painter, self._pixels(*strand), pen)
        if stroke.branch:
            self._draw_segments(painter, line[: stroke.branch], QPen(faded(colour, 0.45), 1))
        if self._is_filled and is_fine and stroke.is_in_front:
            self._tint_under(painter, line, colour)
        if outline.raw is not None and stroke.is_in_front:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
            raw = self._pixels(outline.x, outline.raw)[max(0, stroke.branch - 1) :]
            self._draw_segments(painter, raw, QPen(faded(colour, 0.28), 0))

    def _tint_under(self, painter: QPainter, line: Array, colour: QColor) -> None:
        foot = self._bounds.height()
        fading = QLinearGradient(0, 0, 0, foot)
        fading.setStops([(0, faded(colour, 0.16)), (1, faded(colour, 0.01))])
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(fading)
        for piece in _pieces(line):
            points = line[piece]
            painter.drawPolygon(_polygon(np.vstack([(points[0, 0], foot), points, (points[-1, 0], foot)])))

    def _paint_line(self, painter: QPainter, stroke: Stroke, points: Array, is_fine: bool) -> None:
        trace = stroke.trace
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, is_fine and trace.bold)
        if not trace.bold:
            self._draw_segments(painter, points, QPen(faded(trace.colour, 0.6), 0))
        elif trace.dashed and (len(points) <= _FEW_ENOUGH_TO_DASH or stroke.is_path):
            painter.setPen(QPen(trace.colour, 2, Qt.PenStyle.DashLine))
            for piece in _pieces(points):
                painter.drawPolyline(_polygon(points[piece]))
        elif is_fine:
            pen = QPen(trace.colour, 2, c=Qt.PenCapStyle.RoundCap)
            self._draw_segments(painter, points if trace.dashed else _corners(points), pen, trace.dashed)
        else:
            # A line that is no solid scribble is drawn twice, a pixel apart, to stand out from a raw one.
            is_scribble = np.abs(np.diff(points[:40, 1])).sum() > 6 * 40
            for shift in (0,) if is_scribble else (0, 1):
                self._draw_segments(
                    painter, points + np.array([0, shift]), QPen(trace.colour, 0), trace.dashed
                )

    def _draw_segments(self, painter: QPainter, points: Array, pen: QPen, dashed: bool = False) -> None:
        """For a wide pen, separate segments are many times faster than one path."""
        painter.setPen(pen)
        if not pen.width() and not dashed and np.isfinite(points.sum()):
            painter.drawPolyline(_polygon(points))
            return
        segments = np.concatenate([points[:-1], points[1:]], axis=1)
        kept = np.isfinite(segments @ np.ones(4))
        if dashed:
            # A dashed pen would restart its pattern on every short segment.
            kept &= segments[:, 0] % 14 < 8
        if count := np.count_nonzero(kept):
            self._segments.resize(count)
            self._segments.ndarray()[:] = segments[kept]
            painter.drawLines(*self._segments.drawargs())

    def _paint_marks(self, painter: QPainter, stroke: Stroke, line: Array) -> None:
        outline, colour = stroke.outline, stroke.trace.colour
        if len(line) > _FEW_POINTS and not (stroke.is_path or stroke.branch or outline.has_marks):
            return
        foot = self._bounds.height() - 5
        painter.setPen(Qt.PenStyle.NoPen)
        # Dots stand for measurements, so they go on the raw line where there is one.
        is_raw = outline.raw is not None and stroke.is_in_front
        if len(line) <= _FEW_POINTS:
            dots = self._pixels(outline.x, outline.raw) if outline.raw is not None and is_raw else line
            _dot(painter, dots[max(0, stroke.branch - 1) :], 2.5, faded(colour, 0.4 if is_raw else 1))
        if stroke.is_path:
            _dot(painter, line[np.isfinite(line[:, 1])][-1:], 4, colour)
        painter.setBrush(colour)
        for x, y in self._pixels(*outline.spikes)[:200] if len(outline.spikes[0]) else ():
            if np.isfinite(y) and np.isfinite(line[:, 1]).any():
                tip = min(max(0, y), self._bounds.height())
                base = tip - 6 if y > np.nanmedian(line[:, 1]) else tip + 6
                painter.drawPolygon([QPointF(x, tip), QPointF(x - 3.5, base), QPointF(x + 3.5, base)])
        painter.setPen(QPen(colour, 1.6))
        if 0 < stroke.branch <= len(line):
            _dot(painter, line[stroke.branch - 1 : stroke.branch], 3.5, QColor(theme().colours.surface))
        for x in np.unique(self._pixels(outline.gaps, outline.gaps)[:, 0]) if len(outline.gaps) else ():
            painter.drawLines(
                [QLineF(x - 3, foot - 3, x + 3, foot + 3), QLineF(x - 3, foot + 3, x + 3, foot - 3)]
            )

    def _paint_rules(self, painter: QPainter) -> None:
        """A rising curve leaves room at the left of its goal, and at the right of where it began."""
        width, height = self._bounds.width(), self._bounds.height()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.setFont(sized(QApplication.font(), 11))
        left = 4
        for rule in self.rules:
            y = round(self._pixels(np.zeros(1), np.array([rule.height]))[0, 1])
            ink = QColor(theme().colours.of_tone(rule.tone)[0])
            painter.setPen(QPen(faded(ink, 0.7), 1, Qt.PenStyle.DashLine))
            painter.drawLine(QLineF(0, y, width, y))
            text = rule.text and rule.text + (" ↓" if y > height else " ↑" if y < 0 else "")
            length = painter.fontMetrics().horizontalAdvance(text)
            baseline = min(y, height) - 5 if y > 16 else max(y, 0) + 14
            painter.setPen(ink)
            painter.drawText(QPointF(left if rule.is_goal else width - length - 4, baseline), text)
            left += length + 12 if rule.is_goal else 0

    def _paint_flags(self, painter: QPainter) -> None:
        colours = theme().colours
        for place, tone in self._flags:
            x = round(self._pixels(np.array([place]), np.zeros(1))[0, 0]) + 0.5
            colour = QColor(colours.of_tone(tone)[0])
            painter.setPen(QPen(faded(colour, 0.6), 1))
            painter.drawLine(QLineF(x, 0, x, self._bounds.height()))
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(colour)
            towards = -9 if x > self._bounds.width() - 9 else 9
            painter.drawPolygon([QPointF(x, 0), QPointF(x + towards, 4.5), QPointF(x, 9)])


def _pieces(points: Array) -> list[slice]:
    """The stretches of finite points."""
    edges = np.flatnonzero(np.diff(np.isfinite(points.sum(axis=1)), prepend=False, append=False))
    return [slice(start, end) for start, end in edges.reshape(-1, 2)]


def _corners(points: Array) -> Array:
    """Without the points inside a level stretch, where overlapping ends would make the line look dashed."""
    is_level = np.abs(np.diff(points[:, 1])) < 0.002
    return np.delete(points, 1 + np.flatnonzero(is_level[:-1] & is_level[1:]), axis=0)


def _polygon(points: Array) -> QPolygonF:
    polygon: QPolygonF = pg.functions.create_qpolygonf(len(points))
    pg.functions.ndarray_from_qpolygonf(polygon)[:] = points
    return polygon


def _dot(painter: QPainter, points: Array, radius: float, colour: QColor) -> None:
    painter.setBrush(colour)
    for x, y in points[np.isfinite(points.sum(axis=1))]:
        painter.drawEllipse(QPointF(x, y), radius, radius)
