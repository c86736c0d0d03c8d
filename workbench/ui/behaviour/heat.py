"""The colour of a token's number, and the scale that explains it."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QLinearGradient, QPaintEvent
from PySide6.QtWidgets import QWidget

from workbench.analysis.inspection.token_quantities import QUANTITIES
from workbench.ui.widgets import formatting
from workbench.ui.widgets.colours import faded
from workbench.ui.widgets.painting import LEFT, RIGHT, painting, write
from workbench.ui.widgets.theme import theme

_STRONGEST = 0.62
"""The opacity at which text can still be read."""


def heat(quantity: str, strength: float) -> QColor:
    """Blue above zero and orange below, which colour-blind readers can tell apart."""
    colours = theme().colours
    colour = colours.runs[strength < 0] if QUANTITIES[quantity].is_signed else colours.accent
    return faded(colour, _STRONGEST * abs(strength))


class HeatScale(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._quantity, self._extent = "", 0.0
        self.setMinimumWidth(130)
        self.setMaximumWidth(260)

    def show_scale(self, quantity: str, extent: float) -> None:
        """Without a quantity, it is blank."""
        self._quantity, self._extent = quantity, extent
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self._quantity:
            return
        low, high = (-1, 1) if QUANTITIES[self._quantity].is_signed else (0, 1)
        if self._quantity == "logprob":
            low, high = -1, 0
        left, right = (formatting.number(end * self._extent + 0.0) for end in (low, high))
        with painting(self) as painter:
            write(painter, self.rect(), left, theme().colours.muted, LEFT)
            write(painter, self.rect(), right, theme().colours.muted, RIGHT)
            before, after = (painter.fontMetrics().horizontalAdvance(text) + 6 for text in (left, right))
            bar = QRectF(before, self.height() / 2 - 5, self.width() - before - after, 10)
            gradient = QLinearGradient(bar.topLeft(), bar.topRight())
            for place in (0.0, 0.5, 1.0):
                gradient.setColorAt(place, heat(self._quantity, low + place * (high - low)))
            painter.setPen(QColor(theme().colours.border))
            painter.setBrush(gradient)
            painter.drawRoundedRect(bar, 3, 3)
