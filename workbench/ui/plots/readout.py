"""The values under the crosshair. They stand in the plot's heading, so they hide no curve."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPaintEvent
from PySide6.QtWidgets import QWidget

from workbench.ui.widgets.painting import LEFT, painting, sized, write
from workbench.ui.widgets.theme import theme

_LINES = 2
_LINE_HEIGHT = 15
_DOT = 10
_GAP = 10


class Value(NamedTuple):
    figure: str
    name: str = ""
    colour: QColor | None = None


class Readout(QWidget):
    def __init__(self, plot: QWidget) -> None:
        super().__init__(plot)
        self._lines: list[list[Value]] = []
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.hide()

    def text(self) -> str:
        return ", ".join(f"{each.figure} {each.name}".strip() for line in self._lines for each in line)

    def show_values(self, values: Sequence[Value], note: str = "") -> None:
        """Where room is short the names go first, since the colours tell them, and then the last values."""
        notes = [[Value("", note)]] if note else []
        room, lines = _LINES - len(notes), self._wrapped(values)
        bare = [each._replace(name="") for each in values]
        for count in range(len(bare), 0, -1):
            if len(lines) <= room:
                break
            more = [Value("", f"+{len(bare) - count}")] if count < len(bare) else []
            lines = self._wrapped([*bare[:count], *more])
        self._lines = [*notes, *lines[:room]]
        self.setVisible(bool(self._lines))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        colours = theme().colours
        with painting(self) as painter:
            painter.fillRect(self.rect(), QColor(colours.surface))
            top = (self.height() - _LINE_HEIGHT * len(self._lines)) / 2
            for number, line in enumerate(self._lines):
                left = max(0, self.width() + _GAP - sum(map(self._width, line)))
                box = QRectF(left, top + number * _LINE_HEIGHT, self.width() - left + 1, _LINE_HEIGHT)
                for value in line:
                    figure, name = self._widths(value)
                    if value.colour:
                        painter.setPen(Qt.PenStyle.NoPen)
                        painter.setBrush(value.colour)
                        painter.drawEllipse(QPointF(box.left() + 3.5, box.center().y()), 3.5, 3.5)
                        box.adjust(_DOT, 0, 0, 0)
                    painter.setFont(self._font(bold=True))
                    write(painter, box, value.figure, colours.text, LEFT)
                    painter.setFont(self._font(bold=False))
                    write(painter, box.adjusted(figure, 0, 0, 0), value.name, colours.muted, LEFT)
                    box.adjust(figure + name + _GAP, 0, 0, 0)

    def _wrapped(self, values: Sequence[Value]) -> list[list[Value]]:
        lines: list[list[Value]] = []
        for value in values:
            if not lines or sum(map(self._width, [*lines[-1], value])) - _GAP > self.width():
                lines.append([])
            lines[-1].append(value)
        return lines

    def _width(self, value: Value) -> int:
        return (_DOT if value.colour else 0) + sum(self._widths(value)) + _GAP

    def _widths(self, value: Value) -> tuple[int, int]:
        """Of its figure and of its name."""
        figure = QFontMetrics(self._font(bold=True)).horizontalAdvance(value.figure)
        name = QFontMetrics(self._font(bold=False)).horizontalAdvance(value.name)
        return figure + (4 if figure and name else 0), name

    def _font(self, bold: bool) -> QFont:
        font = sized(QFont(self.font()), 12)
        font.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
        return font
