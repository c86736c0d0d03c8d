"""How the players and the values look, the same on the board and beside it."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPaintEvent
from PySide6.QtWidgets import QWidget

from workbench.ui.widgets.painting import painting
from workbench.ui.widgets.theme import theme


class Stone(QWidget):
    """The colour of the player to move, or of the winner."""

    def __init__(self) -> None:
        super().__init__()
        self._player: int | None = None
        self.setFixedSize(10, 10)
        theme().changed.connect(self.update)

    def show_player(self, player: int | None) -> None:
        self._player = player
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with painting(self) as painter:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(
                QColor(theme().colours.faint if self._player is None else player_colour(self._player))
            )
            painter.drawEllipse(self.rect())


def player_colour(player: int) -> str:
    return theme().colours.runs[player]


def signed(value: float | None) -> str:
    if value is None:
        return ""
    return f"{value:+.2f}".replace("-", "−") if round(value, 2) else "0.00"
