"""A win rate and its interval on a line from "A always wins" to "B always wins"."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from workbench.evaluation.blind_test.results import Tally
from workbench.system.translation import tr
from workbench.ui.widgets.colours import faded
from workbench.ui.widgets.theme import theme

_RADIUS = 7


class IntervalBar(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._tally = Tally.of(())
        self.setFixedHeight(50)
        self.setAccessibleName(tr("Win rate with its interval"))

    def show_tally(self, tally: Tally) -> None:
        self._tally = tally
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, tally, align = theme().colours, self._tally, Qt.AlignmentFlag
        track = QRectF(_RADIUS, 10, self.width() - 2 * _RADIUS, 10)
        low, rate, high, middle = (
            track.left() + share * track.width()
            for share in (tally.interval[0], tally.win_rate, tally.interval[1], 0.5)
        )
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(colours.sunken))
            painter.drawRoundedRect(track, 5, 5)
            if tally.judged:
                painter.setBrush(faded(colours.accent, 0.45))
                painter.drawRoundedRect(QRectF(low, track.top(), high - low, track.height()), 5, 5)
                painter.setBrush(QColor(colours.accent))
                painter.drawEllipse(QPointF(rate, track.center().y()), _RADIUS, _RADIUS)
            painter.setPen(QPen(QColor(colours.muted), 1))
            painter.drawLine(QPointF(middle, 2), QPointF(middle, 28))
            for side, text in (
                (align.AlignLeft, tr("A always wins")),
                (align.AlignHCenter, "50%"),
                (align.AlignRight, tr("B always wins")),
            ):
                painter.drawText(self.rect(), side | align.AlignBottom, text)
