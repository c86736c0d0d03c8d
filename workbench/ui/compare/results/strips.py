"""A strip for each group: its centre and interval, under each run as a dot, or a cross if it was lost."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from workbench.analysis.statistics.estimates import Estimate, finite_scores
from workbench.ui.compare.results.axis import AXIS_HEIGHT, Axis
from workbench.ui.compare.styles import colour_at
from workbench.ui.widgets import formatting
from workbench.ui.widgets.colours import faded
from workbench.ui.widgets.painting import LEFT, RIGHT, painting, sized, write
from workbench.ui.widgets.theme import theme

_ROW, _TALLEST_ROW, _NAME, _BAR, _EDGE, _VALUE = 40, 56, 18, 16, 12, 56


@dataclass(frozen=True)
class Strip:
    name: str
    colour: int
    estimate: Estimate
    scores: Sequence[float] = ()
    lost: Sequence[bool] = ()


class Strips(QWidget):
    """They share one axis, so their scores must be on one scale."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.strips: Sequence[Strip] = ()
        self._in_view: Sequence[float] = ()
        self._decimals = 0

    def show_strips(self, strips: Sequence[Strip], in_view: Sequence[float] = (), decimals: int = 0) -> None:
        """The axis also reaches the values of `in_view`. Without `decimals`, each has those it needs."""
        self.strips, self._in_view, self._decimals = strips, in_view, decimals
        self.setMinimumHeight(_ROW * len(strips) + AXIS_HEIGHT)
        described = (f"{each.name} {formatting.number(each.estimate.value)}" for each in strips)
        self.setAccessibleDescription("; ".join(described))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        ends = [(it.estimate.value, *(it.estimate.interval or ()), *it.scores) for it in self.strips]
        if not len(values := finite_scores([*self._in_view, *(value for own in ends for value in own)])):
            return
        height = min(_TALLEST_ROW, (self.height() - AXIS_HEIGHT) / len(self.strips))
        area = QRectF(_EDGE, 0, self.width() - 2 * _EDGE, height * len(self.strips))
        axis = Axis(float(values.min()), float(values.max()), area)
        with painting(self) as painter:
            for place, strip in enumerate(self.strips):
                if event.rect().top() - height <= place * height <= event.rect().bottom():
                    self._draw(painter, strip, axis, place * height)
            painter.setFont(sized(self.font(), 11))
            axis.draw(painter)

    def _draw(self, painter: QPainter, strip: Strip, axis: Axis, top: float) -> None:
        colours, colour, middle = theme().colours, colour_at(strip.colour), top + _NAME + _BAR / 2
        name = self.fontMetrics().elidedText(strip.name, Qt.TextElideMode.ElideMiddle, self.width() - _VALUE)
        write(painter, QRectF(0, top, self.width(), _NAME), name, colours.text, LEFT)
        centre = strip.estimate.value
        value = f"{centre:z.{self._decimals}f}" if self._decimals else formatting.number(centre)
        write(painter, QRectF(0, top, self.width(), _NAME), value, colours.muted, RIGHT)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(colours.sunken))
        painter.drawRoundedRect(QRectF(axis.area.left(), middle - 1.5, axis.area.width(), 3), 1.5, 1.5)
        if strip.estimate.interval:
            left, right = map(axis.place, strip.estimate.interval)
            painter.setBrush(faded(colour, 0.22 if strip.scores else 0.4))
            painter.drawRoundedRect(QRectF(left, middle - _BAR / 2, right - left, _BAR), 4, 4)
        if strip.estimate.count:
            x = axis.place(strip.estimate.value)
            painter.setPen(QPen(colour, 2.5, c=Qt.PenCapStyle.RoundCap))
            painter.drawLine(QLineF(x, middle - _BAR / 2, x, middle + _BAR / 2))
        for index, score in enumerate(strip.scores):
            if math.isfinite(score):
                y = middle + (_BAR - 4) * ((index + 0.5) / len(strip.scores) - 0.5)
                _mark(painter, QPointF(axis.place(score), y), colour, strip.lost[index])


def _mark(painter: QPainter, at: QPointF, colour: QColor, is_lost: bool) -> None:
    if is_lost:
        painter.setPen(QPen(colour, 1.6))
        painter.drawLines([QLineF(at - arm, at + arm) for arm in (QPointF(3, 3), QPointF(3, -3))])
    else:
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(colour)
        painter.drawEllipse(at, 2.6, 2.6)
