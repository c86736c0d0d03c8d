"""The horizontal axis of the charts that Compare paints for itself."""

import math
from dataclasses import dataclass

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter

from workbench.ui.widgets import formatting
from workbench.ui.widgets.painting import write
from workbench.ui.widgets.theme import theme

AXIS_HEIGHT = 20
_PIXELS_TO_A_TICK = 64


@dataclass(frozen=True)
class Axis:
    low: float
    high: float
    area: QRectF

    def place(self, value: float) -> float:
        share = (value - self.low) / (self.high - self.low) if self.high > self.low else 0.5
        return self.area.left() + min(1, max(0, share)) * self.area.width()

    def ticks(self) -> list[float]:
        """At multiples of 1, 2 or 5 times a power of ten."""
        if self.high - self.low <= 1e-9 * abs(self.high):
            return [self.low]
        least = (self.high - self.low) / max(2, self.area.width() / _PIXELS_TO_A_TICK)
        power = 10 ** math.floor(math.log10(least))
        step = next(each * power for each in (1, 2, 5, 10) if each * power >= least)
        return [step * count for count in range(math.ceil(self.low / step), math.floor(self.high / step) + 1)]

    def draw(self, painter: QPainter) -> None:
        """Its numbers stand under `area`."""
        colours, bottom = theme().colours, self.area.bottom()
        painter.fillRect(QRectF(self.area.left(), bottom, self.area.width(), 1), QColor(colours.outline))
        for value in self.ticks():
            x = round(self.place(value))
            painter.fillRect(QRectF(x, bottom, 1, 4), QColor(colours.outline))
            box = QRectF(x - _PIXELS_TO_A_TICK / 2, bottom + 4, _PIXELS_TO_A_TICK, AXIS_HEIGHT - 4)
            write(painter, box, formatting.number(value), colours.muted)
