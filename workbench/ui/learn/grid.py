"""The step-by-step table's world: each cell is cut into four triangles, one for each action's value."""

from PySide6.QtCore import QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen, QPolygonF
from PySide6.QtWidgets import QWidget

from workbench.control.worked_table import (
    CELLS,
    COLUMNS,
    ENDINGS,
    GOAL,
    MOVES,
    ROWS,
    Cell,
    WorkedTable,
    move,
)
from workbench.system.translation import tr
from workbench.ui.learn.working import figure
from workbench.ui.widgets.colours import mixed
from workbench.ui.widgets.painting import outline_focus, painting, write
from workbench.ui.widgets.theme import theme

_KEYS = (Qt.Key.Key_Left, Qt.Key.Key_Down, Qt.Key.Key_Right, Qt.Key.Key_Up)
_MARGIN = 20
"""For the names of the rows and columns."""


def shade(value: float) -> QColor:
    """Green for a gain and red for a loss, stronger as it nears the goal's reward."""
    colours = theme().colours
    strength = 0.45 * min(1.0, abs(value) / ENDINGS[GOAL]) ** 0.6
    return mixed(colours.surface, colours.success if value > 0 else colours.danger, strength)


class WorldGrid(QWidget):
    action_chosen = Signal(int)

    def __init__(self, table: WorkedTable) -> None:
        super().__init__()
        self._table = table
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAccessibleName(tr("The grid. The arrow keys move the agent."))
        self.setMinimumSize(_MARGIN + 79 * COLUMNS, _MARGIN + 79 * ROWS)

    def sizeHint(self) -> QSize:
        return self.minimumSize()

    def box_of(self, cell: Cell) -> QRectF:
        side = min((self.width() - _MARGIN - 3) // COLUMNS, (self.height() - _MARGIN - 3) // ROWS)
        left = (self.width() - side * COLUMNS + _MARGIN - 3) // 2
        top = (self.height() - side * ROWS + _MARGIN - 3) // 2
        return QRectF(left + cell.column * side, top + cell.row * side, side, side)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _KEYS:
            self.action_chosen.emit(_KEYS.index(Qt.Key(event.key())))
        else:
            super().keyPressEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        """A click on a neighbouring cell, or on a triangle of the agent's own, takes that action."""
        state, point = self._table.state, event.position()
        for action in range(len(MOVES)):
            after, _ = move(state, action)
            is_on_triangle = self._triangle(state, action).containsPoint(point, Qt.FillRule.OddEvenFill)
            if is_on_triangle or (after != state and self.box_of(after).contains(point)):
                self.action_chosen.emit(action)
                return

    def paintEvent(self, event: QPaintEvent) -> None:
        colours = theme().colours
        with painting(self, font_size=12) as painter:
            for cell in CELLS:
                (self._paint_ending if cell in ENDINGS else self._paint_values)(painter, cell)
                box = self.box_of(cell)
                painter.setPen(QColor(colours.faint))
                painter.setBrush(Qt.BrushStyle.NoBrush)
                painter.drawRect(box.translated(0.5, 0.5))
                if cell.row == 0:
                    above = QRectF(box.left(), box.top() - _MARGIN, box.width(), _MARGIN)
                    write(painter, above, cell.name[0], colours.muted)
                if cell.column == 0:
                    beside = QRectF(box.left() - _MARGIN, box.top(), _MARGIN, box.height())
                    write(painter, beside, cell.name[1], colours.muted)
            self._paint_agent(painter)
            outline_focus(self, painter)

    def _triangle(self, cell: Cell, action: int) -> QPolygonF:
        box, (down, right) = self.box_of(cell), MOVES[action]
        out, across = QPointF(right, down) * (box.width() / 2), QPointF(down, right) * (box.width() / 2)
        return QPolygonF([box.center(), box.center() + out + across, box.center() + out - across])

    def _paint_values(self, painter: QPainter, cell: Cell) -> None:
        box, colours, values = self.box_of(cell), theme().colours, self._table.values[cell]
        for action, value in enumerate(values):
            painter.setPen(QColor(colours.border))
            painter.setBrush(shade(value))
            painter.drawPolygon(self._triangle(cell, action))
        for value, (down, right) in zip(values, MOVES, strict=True):
            place = box.translated(QPointF(right, down) * (0.31 * box.width()))
            write(painter, place, figure(value, 1), colours.text if value else colours.hint)

    def _paint_ending(self, painter: QPainter, cell: Cell) -> None:
        ink, wash = theme().colours.of_tone("success" if cell == GOAL else "danger")
        box, name = self.box_of(cell), tr("goal") if cell == GOAL else tr("hole")
        painter.fillRect(box, QColor(wash))
        write(painter, box.translated(0, -0.3 * box.height()), name, ink)
        write(painter, box.translated(0, 0.3 * box.height()), f"{ENDINGS[cell]:+g}".replace("-", "−"), ink)

    def _paint_agent(self, painter: QPainter) -> None:
        """It also outlines the entry that changed last. After an episode's end, it is back at the start."""
        colours = theme().colours
        for update in self._table.updates[-1:]:
            pen = QPen(QColor(colours.accent_text), 2.5)
            pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
            painter.setPen(pen)
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawPolygon(self._triangle(update.state, update.action))
        painter.setPen(QPen(QColor(colours.surface), 2))
        painter.setBrush(QColor(colours.accent))
        box = self.box_of(self._table.state)
        painter.drawEllipse(box.center(), 0.11 * box.width(), 0.11 * box.width())
