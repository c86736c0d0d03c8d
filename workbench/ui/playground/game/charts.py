"""What the agent thinks, beside the board: the moves that its search weighed, and who is ahead."""

from collections.abc import Sequence

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainterPath, QPaintEvent, QPen, QPolygonF
from PySide6.QtWidgets import QWidget

from workbench.games.playing.records import Turn
from workbench.games.playing.session import move_name
from workbench.system.translation import tr
from workbench.ui.playground.game.marks import player_colour, signed
from workbench.ui.widgets.colours import faded
from workbench.ui.widgets.painting import LEFT, RIGHT, painting, write
from workbench.ui.widgets.theme import theme

_ROW = 24
_NAME, _FIGURE = 72, 50
_FEWEST_MOVES_DRAWN = 9


class SearchTable(QWidget):
    """As many of the best moves as there is room for."""

    def __init__(self) -> None:
        super().__init__()
        self.turn: Turn | None = None
        self._blank = ""
        self.setMinimumHeight(4 * _ROW)
        theme().changed.connect(self.update)

    def show_search(self, turn: Turn | None, blank: str) -> None:
        self.turn, self._blank = turn, blank
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, turn = theme().colours, self.turn
        with painting(self, font_size=12) as painter:
            if not (turn and turn.analysis):
                painter.setPen(QColor(colours.muted))
                painter.drawText(
                    self.rect(), Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap, self._blank
                )
                return
            right = self.width() - 2 * _FIGURE
            name, bar = QRectF(0, 0, _NAME, _ROW), QRectF(_NAME, 0, right - _NAME, _ROW)
            prior, value = QRectF(right, 0, _FIGURE, _ROW), QRectF(right + _FIGURE, 0, _FIGURE, _ROW)
            for box, title in (
                (name, tr("Move")),
                (bar, tr("Visits")),
                (prior, tr("Prior")),
                (value, tr("Value")),
            ):
                write(painter, box, title, colours.muted, RIGHT if box.left() >= right else LEFT)
            candidates = turn.analysis.candidates[: self.height() // _ROW - 1]
            most = max(1, *(each.visits for each in candidates))
            for place, each in enumerate(candidates):
                painter.translate(0, _ROW)
                length = max(2, (bar.width() - 40) * each.visits / most)
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(faded(player_colour(turn.player), 0.35 if place else 1.0))
                painter.drawRoundedRect(QRectF(bar.left(), 7, length, _ROW - 14), 3, 3)
                write(painter, name, move_name(turn, each.move), colours.text, LEFT)
                write(painter, bar.adjusted(length + 6, 0, 8, 0), f"{each.visits:,}", colours.text, LEFT)
                write(painter, prior, f"{each.prior:.0%}", colours.muted, RIGHT)
                write(painter, value, signed(each.value), colours.text, RIGHT)


class ValueChart(QWidget):
    """The value for the first player, before each move of the game."""

    def __init__(self) -> None:
        super().__init__()
        self.values: list[tuple[int, float]] = []
        self._names = ("", "")
        self.setMinimumHeight(72)
        theme().changed.connect(self.update)

    def show_values(self, values: Sequence[float | None], names: tuple[str, str]) -> None:
        self.values = [(made, value) for made, value in enumerate(values) if value is not None]
        self._names = names
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, area = theme().colours, QRectF(self.rect()).adjusted(4, 4, -4, -4)
        middle, span = area.center().y(), max(_FEWEST_MOVES_DRAWN, self.values[-1][0] if self.values else 0)
        points = [
            QPointF(area.left() + area.width() * made / span, middle - value * area.height() / 2)
            for made, value in self.values
        ]
        with painting(self, font_size=11) as painter:
            painter.setPen(QColor(colours.outline))
            painter.drawLine(QLineF(area.left(), middle, area.right(), middle))
            if points:
                under = QPainterPath()
                under.addPolygon(
                    QPolygonF([QPointF(points[0].x(), middle), *points, QPointF(points[-1].x(), middle)])
                )
                for player in (0, 1):
                    painter.setClipRect(QRectF(0, middle * player, self.width(), middle))
                    painter.fillPath(under, faded(player_colour(player), 0.3))
                painter.setClipping(False)
                painter.setPen(QPen(QColor(colours.muted), 1.5))
                painter.drawPolyline(points)
                painter.setBrush(QColor(colours.muted))
                painter.drawEllipse(points[-1], 2.5, 2.5)
            for name, top in zip(self._names, (area.top(), area.bottom() - 14), strict=True):
                write(painter, QRectF(area.left(), top, area.width(), 14), name, colours.muted, LEFT)


class ValueBar(QWidget):
    """The first player's colour fills as much of it, from the top, as the score that they can expect."""

    def __init__(self) -> None:
        super().__init__()
        self.value = 0.0
        self.setFixedWidth(10)
        theme().changed.connect(self.update)

    def show_value(self, value: float) -> None:
        self.value = value
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        whole, shape = QRectF(self.rect()), QPainterPath()
        shape.addRoundedRect(whole, 5, 5)
        edge = whole.height() * (1 + self.value) / 2
        with painting(self) as painter:
            for player, (top, bottom) in enumerate(((0, edge - 1), (edge + 1, whole.height()))):
                painter.setClipRect(QRectF(0, top, whole.width(), max(0, bottom - top)))
                painter.fillPath(shape, QColor(player_colour(player)))
