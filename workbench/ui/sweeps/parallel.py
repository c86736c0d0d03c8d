"""Each trial as a line through its settings to its score. Dragging along an axis picks out some."""

from itertools import pairwise

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPen

from workbench.jobs.sweeps.chart_data import Scale
from workbench.jobs.sweeps.folder import Dimension
from workbench.jobs.sweeps.results import Outcome, by_task
from workbench.runs.metrics.catalogue import label_of
from workbench.system.translation import tr
from workbench.ui.sweeps.chart import LINE, TrialChart, merit_colour
from workbench.ui.widgets.colours import faded
from workbench.ui.widgets.painting import LEFT, RIGHT, write
from workbench.ui.widgets.theme import theme

_MARGIN = 62
_REACH = 8
"""Pixels within which the pointer is on a line or an axis."""


class ParallelChart(TrialChart):
    def __init__(self) -> None:
        super().__init__(tr("Parallel coordinates"))
        self.brushes: dict[int, tuple[float, float]] = {}
        """The part of each axis that the user has marked."""
        self._scales: list[Scale] = []
        self._places: dict[int, list[float | None]] = {}
        self._pressed = QPointF()
        self._widest_first_tick = 0

    def lay_out(self) -> None:
        if not self.log:
            return
        heights, title = {each.number: each.score for each in self.outcomes}, label_of(self.log.metric)
        if len(by_task(self.outcomes)) > 1:
            heights, title = dict(self.merits), tr("Within its task")
        scores = Scale.spanning(Dimension(key="", label=title), list(heights.values()))
        self._scales = [Scale.of(dimension, self.outcomes) for dimension in self.log.dimensions]
        self._places = {
            each.number: [
                *(scale.place(each) for scale in self._scales),
                scores.position(heights.get(each.number)),
            ]
            for each in self.outcomes
        }
        self._scales.append(scores)
        self._widest_first_tick = max(
            self.fontMetrics().horizontalAdvance(text) for _, text in self._scales[0].ticks()
        )

    def point(self, axis: int, place: float) -> QPointF:
        top, bottom = LINE + 14, self.height() - 10
        left = max(_MARGIN, min(self._widest_first_tick + 11, self.width() / 4))
        across = left + axis * (self.width() - left - _MARGIN) / max(1, len(self._scales) - 1)
        return QPointF(across, bottom - place * (bottom - top))

    def is_marked(self, outcome: Outcome) -> bool:
        places = self._places[outcome.number]
        return all(
            (place := places[axis]) is not None and low <= place <= high
            for axis, (low, high) in self.brushes.items()
        )

    def trial_at(self, point: QPointF) -> Outcome | None:
        def distance(outcome: Outcome) -> float:
            for start, end in pairwise(self._line(outcome)):
                if start.x() - _REACH <= point.x() <= end.x() + _REACH:
                    share = min(1, max(0, (point.x() - start.x()) / (end.x() - start.x())))
                    return abs(start.y() + share * (end.y() - start.y()) - point.y())
            return _REACH

        nearest = min(filter(self.is_marked, self.outcomes), key=distance, default=None)
        return nearest if nearest and distance(nearest) < _REACH else None

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed = event.position()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if (axis := self._pressed_axis()) is not None and abs(event.position().y() - self._pressed.y()) > 4:
            bottom, top = self.point(0, 0).y(), self.point(0, 1).y()
            low, high = sorted(
                (bottom - each.y()) / (bottom - top) for each in (self._pressed, event.position())
            )
            self.brushes[axis] = max(low, -0.02), min(high, 1.02)
            self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if abs(event.position().y() - self._pressed.y()) > 4:
            return
        if (axis := self._pressed_axis()) in self.brushes:
            del self.brushes[axis]
            self.update()
        else:
            self.pick_at(event.position())

    def draw(self, painter: QPainter) -> None:
        colours = theme().colours
        for axis in range(len(self._scales)):
            painter.setPen(QColor(colours.outline))
            painter.drawLine(self.point(axis, 0), self.point(axis, 1))
        # The worst first, so that the best lie on top, and those selected above all.
        worst_first = self.outcomes[::-1]
        for outcome in sorted(worst_first, key=lambda each: each.number in self.selected):
            line, pen = self._line(outcome), self._pen(outcome)
            painter.setPen(pen)
            painter.drawPolyline(line)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(pen.color())
            for point in line[-1:]:
                painter.drawEllipse(point, 3, 3)
        for axis in range(len(self._scales)):
            self._label_axis(painter, axis)

    def _pressed_axis(self) -> int | None:
        near = (
            at for at in range(len(self._scales)) if abs(self.point(at, 0).x() - self._pressed.x()) <= _REACH
        )
        return next(near, None)

    def _line(self, outcome: Outcome) -> list[QPointF]:
        places = enumerate(self._places[outcome.number])
        return [self.point(axis, place) for axis, place in places if place is not None]

    def _pen(self, outcome: Outcome) -> QPen:
        colours, merit = theme().colours, self.merits.get(outcome.number)
        if outcome.number in self.selected:
            return QPen(QColor(colours.runs[1]), 2.5)
        if not self.is_marked(outcome):
            return QPen(QColor(colours.border), 1)
        if merit is None:
            return QPen(QColor(colours.faint), 1, Qt.PenStyle.DashLine)
        # Qt draws lines wider than a pixel many times more slowly.
        return QPen(merit_colour(merit, faintest=0.2), 1.2 + merit if len(self.outcomes) <= 100 else 1)

    def _label_axis(self, painter: QPainter, axis: int) -> None:
        colours, scale, top = theme().colours, self._scales[axis], self.point(axis, 1)
        is_score = axis == len(self._scales) - 1
        apart = min(self.point(1, 0).x() - self.point(0, 0).x(), 2 * _MARGIN)
        title = scale.dimension.label if is_score else tr(scale.dimension.label)
        write(painter, QRectF(top.x() - apart / 2, 0, apart, LINE), title, colours.text)
        if axis in self.brushes:
            low, high = (self.point(axis, end) for end in self.brushes[axis])
            painter.fillRect(
                QRectF(high.x() - 5, high.y(), 10, low.y() - high.y()), faded(colours.accent, 0.27)
            )
        # Ticks stand to the left of their axis, and the score's to its right.
        room = _MARGIN if is_score else top.x() - (self.point(axis - 1, 0).x() if axis else 0)
        last = float("inf")
        for place, text in scale.ticks() if self.outcomes else ():
            if last - (at := self.point(axis, place)).y() < LINE:
                continue
            last, width = at.y(), min(painter.fontMetrics().horizontalAdvance(text) + 4, room - 7)
            box = QRectF(at.x() + 6 if is_score else at.x() - 6 - width, last - LINE / 2, width, LINE)
            painter.fillRect(box, faded(colours.surface, 0.84))
            write(painter, box, text, colours.muted, LEFT if is_score else RIGHT)
