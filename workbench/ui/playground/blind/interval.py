"""A win rate and its interval on a line from "A always wins" to "B always wins"."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from workbench.evaluation.blind_test.results import Tally
from workbench.system.translation import tr
from workbench.ui.widgets.colours import faded
from workbench.ui.widgets.painting import CENTRE, LEFT, RIGHT, painting, write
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
        colours, tally = theme().colours, self._tally
        track = QRectF(_RADIUS, 10, self.width() - 2 * _RADIUS, 10)
        low, rate, high, middle = (
            track.left() + share * track.width()
            for share in (tally.interval[0], tally.win_rate, tally.interval[1], 0.5)
        )
        with painting(self) as painter:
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
            below = QRectF(0, 32, self.width(), 18)
            for side, text in ((LEFT, tr("A always wins")), (CENTRE, "50%"), (RIGHT, tr("B always wins"))):
                write(painter, below, text, colours.muted, side)
