"""Each run's final score as a dot, or a cross if it was lost, over its group's centre and interval."""

import math

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from workbench.analysis.comparison.verdicts import Comparison
from workbench.analysis.statistics.estimates import finite_scores
from workbench.system.translation import tr
from workbench.ui.compare.styles import curve_styles
from workbench.ui.widgets import formatting
from workbench.ui.widgets.colours import faded
from workbench.ui.widgets.painting import CENTRE, LEFT, RIGHT, painting, write
from workbench.ui.widgets.theme import theme

_ROW, _NAME, _AXIS, _EDGE = 64, 20, 22, 6
_MOST_ROWS = 100


class Strips(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName(tr("Each run's final score"))
        self._comparison: Comparison | None = None

    def show_comparison(self, comparison: Comparison) -> None:
        self._comparison = comparison
        self.setFixedHeight(_ROW * min(_MOST_ROWS, len(comparison.cohort_scores)) + _AXIS)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        rows = self._comparison.cohort_scores[:_MOST_ROWS] if self._comparison else []
        if not len(scores := finite_scores([score for each in rows for score in each.scores])):
            return
        low, high, colours = float(scores.min()), float(scores.max()), theme().colours

        def place(score: float) -> float:
            share = (score - low) / (high - low) if high > low else 0.5
            return _EDGE + min(1, max(0, share)) * (self.width() - 2 * _EDGE)

        with painting(self) as painter:
            styles = curve_styles([scored.cohort for scored in rows])
            for row, (scored, style) in enumerate(zip(rows, styles, strict=True)):
                top, height = row * _ROW + _NAME, _ROW - _NAME - 8
                name = self.fontMetrics().elidedText(
                    scored.cohort.label, Qt.TextElideMode.ElideMiddle, self.width()
                )
                painter.setPen(QColor(colours.text))
                painter.drawText(QRectF(0, top - _NAME, self.width(), _NAME), name)
                painter.fillRect(QRectF(0, top + height // 2, self.width(), 1), QColor(colours.sunken))
                if interval := scored.estimate.interval:
                    left, right, middle = map(place, (*interval, scored.estimate.value))
                    painter.fillRect(QRectF(left, top, right - left, height), faded(style.colour, 0.22))
                    painter.setPen(QPen(style.colour, 2))
                    painter.drawLine(QLineF(middle, top, middle, top + height))
                for index, score in enumerate(scored.scores):
                    if math.isfinite(score):
                        y = top + 2 + (height - 4) * (index + 0.5) / len(scored.scores)
                        _mark(painter, QPointF(place(score), y), style.colour, scored.lost[index])
            axis = QRectF(0, len(rows) * _ROW, self.width(), _AXIS)
            painter.fillRect(QRectF(0, axis.top(), self.width(), 1), QColor(colours.outline))
            ticks = {CENTRE: (low + high) / 2} | ({LEFT: low, RIGHT: high} if high > low else {})
            for side, value in ticks.items():
                write(painter, axis, formatting.number(value), colours.muted, side)


def _mark(painter: QPainter, at: QPointF, colour: QColor, is_lost: bool) -> None:
    if is_lost:
        painter.setPen(QPen(colour, 1.6))
        painter.drawLines([QLineF(at - arm, at + arm) for arm in (QPointF(3, 3), QPointF(3, -3))])
    else:
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(colour)
        painter.drawEllipse(at, 2.8, 2.8)
