"""A board that is played by mouse or keyboard, with a search's visits and the value drawn on it."""

import math

from PySide6.QtCore import QEvent, QLineF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QFont, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from workbench.games.playing.records import Candidate, Turn
from workbench.games.playing.session import column_letter, move_name
from workbench.games.rules.game import Board
from workbench.system.translation import tr
from workbench.ui.playground.game.marks import player_colour, signed
from workbench.ui.widgets.colours import faded, mixed
from workbench.ui.widgets.painting import painting, sized, write
from workbench.ui.widgets.theme import theme

_MARGIN = 30
"""Round the cells, for the frame and the names of the rows and columns."""
_FRAME = 8
_STRIP = 66
"""Above a board whose stones drop, for each column's visits."""
_LARGEST_CELL = 150
_FEW_MOVES, _LEAST_SHARE_SHOWN = 9, 0.1
"""Among many moves, those with few visits would only clutter the board."""
_STEPS = {Qt.Key.Key_Left: (0, -1), Qt.Key.Key_Right: (0, 1), Qt.Key.Key_Up: (-1, 0), Qt.Key.Key_Down: (1, 0)}


class BoardView(QWidget):
    move_chosen = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.board = Board(3, (0,) * 9, drops=False)
        self._turn: Turn | None = None
        self._open_moves: tuple[int, ...] = ()
        self._last_move: int | None = None
        self.search: Turn | None = None
        self._hovered: int | None = None
        self._cursor, self._shows_cursor = 4, True
        self.setAccessibleName(tr("Board"))
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMouseTracking(True)
        self.setMinimumSize(260, 260)
        theme().changed.connect(self.update)

    def show_turn(
        self, turn: Turn, open_moves: tuple[int, ...], last_move: int | None, search: Turn | None
    ) -> None:
        """`search` is the position whose analysis is drawn, which may be an earlier one."""
        board = turn.scene
        assert isinstance(board, Board)
        if (board.columns, board.drops) != (self.board.columns, self.board.drops):
            self._cursor = board.columns // 2 + (0 if board.drops else board.rows // 2 * board.columns)
            self._hovered = None
        self.board, self._turn, self._open_moves = board, turn, open_moves
        self._last_move, self.search = last_move, search
        self.update()

    def place_of(self, move: int) -> QPointF:
        """Where a click plays it."""
        return self._cell(move).center()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._hovered = self._move_at(event.position())
        is_open = self._hovered in self._open_moves
        self.setCursor(Qt.CursorShape.PointingHandCursor if is_open else Qt.CursorShape.ArrowCursor)
        self.update()

    def leaveEvent(self, event: QEvent) -> None:
        self._hovered = None
        self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if (
            event.button() == Qt.MouseButton.LeftButton
            and (move := self._move_at(event.position())) is not None
        ):
            self._cursor, self._shows_cursor = move, False
            self._choose(move)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        board, key = self.board, Qt.Key(event.key())
        if key in _STEPS:
            (row, column), (down, across) = divmod(self._cursor, board.columns), _STEPS[key]
            row = 0 if board.drops else (row + down) % board.rows
            self._cursor = row * board.columns + (column + across) % board.columns
        elif board.drops and event.text().isdecimal() and 1 <= int(event.text()) <= board.columns:
            self._cursor = int(event.text()) - 1
            self._choose(self._cursor)
        elif key in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space):
            self._choose(self._cursor)
        else:
            super().keyPressEvent(event)
            return
        self._shows_cursor, self._hovered = True, None
        self.setAccessibleDescription(move_name(self._turn, self._cursor) if self._turn else "")
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with painting(self, font_size=12) as painter:
            self._draw_cells(painter)
            self._draw_names(painter)
            self._draw_stones(painter)
            if self.search and self.search.analysis:
                self._draw_search(painter, self.search.analysis.candidates, self.search.player)
            if self.hasFocus() and self._shows_cursor:
                below = self._cursor + self.board.columns * (self.board.rows - 1) * self.board.drops
                painter.setPen(QPen(QColor(theme().colours.accent_text), 2))
                painter.setBrush(Qt.BrushStyle.NoBrush)
                painter.drawRoundedRect(_inset(self._cell(self._cursor).united(self._cell(below)), 2), 10, 10)

    def _choose(self, move: int) -> None:
        if move in self._open_moves:
            self.move_chosen.emit(move)

    def _area(self) -> QRectF:
        """That of the cells."""
        board = self.board
        room = QRectF(self.rect()).adjusted(_MARGIN, _FRAME + _STRIP * board.drops, -_MARGIN, -_MARGIN)
        side = min(room.width() // board.columns, room.height() // board.rows, _LARGEST_CELL)
        area = QRectF(0, 0, side * board.columns, side * board.rows)
        area.moveCenter(room.center())
        return area

    def _cell(self, cell: int) -> QRectF:
        area, (row, column) = self._area(), divmod(cell, self.board.columns)
        side = area.width() / self.board.columns
        return QRectF(area.left() + column * side, area.top() + row * side, side, side)

    def _move_at(self, point: QPointF) -> int | None:
        area, board = self._area(), self.board
        side = area.width() / board.columns
        row, column = int((point.y() - area.top()) // side), int((point.x() - area.left()) // side)
        if not (0 <= column < board.columns and -board.drops <= row < board.rows):
            return None
        return column if board.drops else row * board.columns + column

    def _cell_of(self, move: int, is_made: bool) -> int:
        """Where its stone lies, or would come to lie."""
        if not self.board.drops:
            return move
        free = self.board.cells[move :: self.board.columns].count(0)
        return move + self.board.columns * (free if is_made else free - 1)

    def _draw_cells(self, painter: QPainter) -> None:
        colours, board = theme().colours, self.board
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(colours.sunken))
        painter.drawRoundedRect(_inset(self._area(), -_FRAME), 16, 16)
        painter.setBrush(QColor(colours.surface))
        for cell in map(self._cell, range(len(board.cells))):
            if board.drops:
                painter.drawEllipse(_inset(cell, 0.1 * cell.width()))
            else:
                radius = min(10, 0.14 * cell.width())
                painter.drawRoundedRect(_inset(cell, max(1, 0.03 * cell.width())), radius, radius)

    def _draw_names(self, painter: QPainter) -> None:
        board, area, colour = self.board, self._area(), theme().colours.muted
        for column in range(board.columns):
            cell = self._cell(column)
            box = QRectF(cell.left(), area.bottom() + _FRAME + 2, cell.width(), 18)
            write(painter, box, str(column + 1) if board.drops else column_letter(column), colour)
        for row in range(0 if board.drops else board.rows):
            cell = self._cell(row * board.columns)
            write(painter, QRectF(area.left() - _MARGIN, cell.top(), 20, cell.height()), str(row + 1), colour)

    def _draw_stones(self, painter: QPainter) -> None:
        board = self.board
        for cell, stone in enumerate(board.cells):
            if stone:
                is_dimmed = board.line and cell not in board.line
                self._draw_stone(painter, cell, stone - 1, 0.35 if is_dimmed else 1.0)
        if self._last_move is not None and not self._has_crosses:
            last = self._cell(self._cell_of(self._last_move, is_made=True))
            painter.setPen(QPen(faded("#ffffff", 0.9), max(1.5, 0.035 * last.width())))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawEllipse(_inset(last, 0.17 * last.width()))
        aimed = (
            self._cursor
            if self._hovered is None and self.hasFocus() and self._shows_cursor
            else self._hovered
        )
        if self._turn and aimed is not None and aimed in self._open_moves:
            self._draw_stone(painter, self._cell_of(aimed, is_made=False), self._turn.player, 0.22)

    @property
    def _has_crosses(self) -> bool:
        return len(self.board.cells) == 9 and not self.board.drops

    def _draw_stone(self, painter: QPainter, cell: int, player: int, strength: float) -> None:
        box, colour = self._cell(cell), mixed(theme().colours.surface, player_colour(player), strength)
        if not self._has_crosses:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(colour)
            painter.drawEllipse(_inset(box, 0.1 * box.width()))
            return
        painter.setPen(QPen(colour, 0.085 * box.width(), c=Qt.PenCapStyle.RoundCap))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        if player:
            painter.drawEllipse(_inset(box, 0.27 * box.width()))
        else:
            cross = _inset(box, 0.3 * box.width())
            painter.drawLine(QLineF(cross.topLeft(), cross.bottomRight()))
            painter.drawLine(QLineF(cross.topRight(), cross.bottomLeft()))

    def _draw_search(self, painter: QPainter, candidates: tuple[Candidate, ...], player: int) -> None:
        """Each move's visits, and under them its value. Without search, the network's probabilities."""
        most = max(each.visits for each in candidates)
        top = most or max(each.prior for each in candidates)
        for each in candidates:
            weight = each.visits if most else each.prior
            if weight and (len(candidates) <= _FEW_MOVES or weight / top >= _LEAST_SHARE_SHOWN):
                figure = f"{each.visits:,}" if most else f"{each.prior:.0%}"
                draw = self._draw_over_column if self.board.drops else self._draw_in_cell
                draw(painter, each, figure, weight / top, player_colour(player), each is candidates[0])

    def _draw_over_column(
        self, painter: QPainter, each: Candidate, figure: str, share: float, colour: str, is_best: bool
    ) -> None:
        cell, colours = self._cell(each.move), theme().colours
        floor = cell.top() - _FRAME - 20
        bar = QRectF(cell.center().x() - 0.2 * cell.width(), floor, 0.4 * cell.width(), -max(2, 28 * share))
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(faded(colour, 1.0 if is_best else 0.35))
        painter.drawRoundedRect(bar := bar.normalized(), 3, 3)
        _use_font(painter, 12, is_best)
        write(painter, QRectF(cell.left(), bar.top() - 17, cell.width(), 16), figure, colours.text)
        _use_font(painter, 11, is_bold=False)
        write(painter, QRectF(cell.left(), floor + 2, cell.width(), 16), signed(each.value), colours.muted)

    def _draw_in_cell(
        self, painter: QPainter, each: Candidate, figure: str, share: float, colour: str, is_best: bool
    ) -> None:
        cell, colours = self._cell(each.move), theme().colours
        side, is_taken = cell.width(), bool(self.board.cells[each.move])
        if is_taken and self._has_crosses:
            _use_font(painter, 12, is_best)
            foot = QRectF(cell.left(), cell.bottom() - 0.2 * side, side, 0.15 * side)
            write(painter, foot, f"{figure}   {signed(each.value)}".strip(), colours.muted)
            return
        if not is_taken:
            radius = side * (0.2 + 0.16 * math.sqrt(share))
            painter.setPen(QPen(QColor(colour), 1.5) if is_best else Qt.PenStyle.NoPen)
            painter.setBrush(faded(colour, 0.07 + 0.15 * share))
            painter.drawEllipse(cell.center(), radius, radius)
        has_value = side >= 80 and each.value is not None
        _use_font(painter, round(min(15, max(9, 0.22 * side))), is_best)
        write(painter, cell.translated(0, -8 * has_value), figure, "#ffffff" if is_taken else colours.text)
        if has_value:
            _use_font(painter, 11, is_bold=False)
            write(
                painter, cell.translated(0, 9), signed(each.value), "#ffffff" if is_taken else colours.muted
            )


def _inset(box: QRectF, by: float) -> QRectF:
    return box.adjusted(by, by, -by, -by)


def _use_font(painter: QPainter, pixels: int, is_bold: bool) -> None:
    font = sized(painter.font(), pixels)
    font.setWeight(QFont.Weight.DemiBold if is_bold else QFont.Weight.Normal)
    painter.setFont(font)
