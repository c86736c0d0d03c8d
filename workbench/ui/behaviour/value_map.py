"""A grid world's values as shades, with the greedy actions as arrows."""

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QHelpEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from workbench.runs.behaviour.samples import GridCell, GridMap
from workbench.system.translation import marked, tr
from workbench.ui.widgets import formatting
from workbench.ui.widgets.basic import tooltip
from workbench.ui.widgets.colours import faded
from workbench.ui.widgets.painting import painting
from workbench.ui.widgets.theme import theme

_DIRECTIONS = {"up": QPointF(0, -1), "down": QPointF(0, 1), "left": QPointF(-1, 0), "right": QPointF(1, 0)}
_MARKS = (marked("start"), marked("goal"), marked("hole"), marked("cliff"))
_CAPTION_HEIGHT = 70
_ROOM_FOR_TEXT = 44


class ValueMap(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.grid: GridMap | None = None
        self._boxes: list[tuple[QRectF, GridCell]] = []
        self.setAccessibleName(tr("Map of values and greedy actions"))

    def show_grid(self, grid: GridMap | None) -> None:
        if grid is not self.grid:
            self.grid = grid
            self.update()

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            cell = next((cell for box, cell in self._boxes if box.contains(event.pos())), None)
            self.setToolTip(tooltip(_describe(cell)) if cell else "")
        return super().event(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        if (grid := self.grid) is None:
            return
        values = [cell.value for cell in grid.cells if cell.value is not None] or [0.0]
        low, high = min(values), max(values)
        side = min(self.width() / grid.columns, (self.height() - _CAPTION_HEIGHT) / grid.rows, 96)
        left = (self.width() - side * grid.columns) / 2
        with painting(self, font_size=12) as painter:
            self._boxes = []
            for cell in grid.cells:
                box = QRectF(left + cell.column * side, cell.row * side, side, side).adjusted(1, 1, -1, -1)
                self._boxes.append((box, cell))
                _paint_cell(painter, box, cell, ((cell.value or 0) - low) / ((high - low) or 1))
            painter.setPen(QPen(QColor(theme().colours.text), 3))
            for box in (box.adjusted(0, 0, 1, 0) for box, cell in self._boxes if cell.wall_on_right):
                painter.drawLine(box.topRight(), box.bottomRight())
            painter.setPen(QColor(theme().colours.muted))
            lowest, highest = formatting.number(low), formatting.number(high)
            scale = tr("Stronger colour is higher value, from {low} to {high}", low=lowest, high=highest)
            caption = tr(
                "{scale}, at step {step:,}. {caption} Point at a cell for its value.",
                scale=scale,
                step=grid.step,
                caption=tr(grid.caption),
            )
            below = QRectF(0, side * grid.rows + 6, self.width(), _CAPTION_HEIGHT)
            painter.drawText(below, Qt.AlignmentFlag.AlignHCenter | Qt.TextFlag.TextWordWrap, caption)


def _mark(cell: GridCell) -> str:
    return tr(cell.mark) if cell.mark in _MARKS else cell.mark


def _describe(cell: GridCell) -> str:
    value = "" if cell.value is None else tr("value {value}", value=formatting.number(cell.value))
    return ", ".join(filter(None, [_mark(cell), value, tr(" or ").join(cell.arrows)]))


def _paint_cell(painter: QPainter, box: QRectF, cell: GridCell, height: float) -> None:
    colours = theme().colours
    roomy = box.width() >= _ROOM_FOR_TEXT
    if cell.value is None:
        is_goal = cell.mark == "goal"
        fill = QColor(colours.success_wash if is_goal else colours.sunken)
        ink = colours.success if is_goal else colours.muted
    else:
        fill, ink = faded(colours.accent, 0.1 + 0.9 * height), "#ffffff" if height > 0.65 else colours.text
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(fill)
    painter.drawRoundedRect(box, 5, 5)
    painter.setPen(QPen(QColor(ink), 1.7, Qt.PenStyle.SolidLine, Qt.PenCapStyle.RoundCap))
    words = [arrow for arrow in cell.arrows if arrow not in _DIRECTIONS]
    if cell.value is None or (words and len(words) == len(cell.arrows)):
        text = _mark(cell) if cell.value is None else words[0]
        painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text if roomy else text[:1].upper())
    for direction in (_DIRECTIONS[arrow] for arrow in cell.arrows if arrow in _DIRECTIONS):
        reach = box.width() * (0.15 if roomy else 0.27)
        tip, across = box.center() + direction * reach, QPointF(direction.y(), direction.x())
        painter.drawLine(box.center() - direction * reach, tip)
        for turn in (1, -1):
            painter.drawLine(tip, tip - direction * 0.6 * reach + across * 0.6 * turn * reach)
    if cell.mark and cell.value is not None and not roomy:
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRoundedRect(box.adjusted(1, 1, -1, -1), 4, 4)
    if cell.value is not None and roomy:
        inner = box.adjusted(5, 2, -5, -2)
        painter.drawText(
            inner, Qt.AlignmentFlag.AlignBottom | Qt.AlignmentFlag.AlignRight, formatting.number(cell.value)
        )
        painter.drawText(inner, Qt.AlignmentFlag.AlignTop, _mark(cell))
