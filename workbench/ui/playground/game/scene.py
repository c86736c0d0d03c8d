"""A position of any game: a board, or else the game's own text or picture with a list of the legal moves."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import (
    QListWidget,
    QListWidgetItem,
    QPlainTextEdit,
    QSizePolicy,
    QStackedWidget,
    QWidget,
)

from workbench.games.playing.records import Turn
from workbench.games.playing.session import Session, move_name
from workbench.games.rules.game import Board
from workbench.system.translation import tr
from workbench.ui.playground.game.board import BoardView
from workbench.ui.widgets.basic import label, named, shortcut
from workbench.ui.widgets.layouts import column, holding, stacked
from workbench.ui.widgets.painting import fixed_font, sized
from workbench.ui.widgets.picture import Picture

_LONGEST_TEXT = 20_000


class SceneView(QStackedWidget):
    move_chosen = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.board = BoardView()
        self.board.move_chosen.connect(self.move_chosen)
        self.message = label(role="muted", wrap=True)
        self.message.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.text = named(QPlainTextEdit(readOnly=True, tabChangesFocus=True), tr("Position"))
        self.text.document().setDefaultFont(sized(fixed_font(), 16))
        self._picture = Picture()
        self._picture.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._drawing = stacked(self.text, self._picture)
        self.moves = named(QListWidget(), tr("Legal moves"))
        self.moves.setFlow(QListWidget.Flow.LeftToRight)
        self.moves.setWrapping(True)
        self.moves.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.moves.setFixedHeight(104)
        self.moves.itemClicked.connect(self._choose)
        for keys in ("Return", "Enter", "Space"):
            shortcut(keys, self.moves, lambda: self._choose(self.moves.currentItem()))
        self._listed: tuple[int, ...] = ()
        self._other = holding(column((self._drawing, 1), label(tr("Legal moves"), "section"), self.moves))
        for view in (self.message, self.board, self._other):
            self.addWidget(view)

    def show_message(self, message: str) -> None:
        self.message.setText(message)
        self.setCurrentWidget(self.message)

    def show_session(self, session: Session, search: Turn | None) -> None:
        """Until the position after the last move has come, it shows the one before."""
        turn, made = session.turns[-1], session.moves[: len(session.turns) - 1]
        if isinstance(turn.scene, Board):
            self.board.show_turn(turn, session.open_moves, made[-1] if made else None, search)
        elif isinstance(turn.scene, str):
            self.text.setPlainText(turn.scene[:_LONGEST_TEXT])
            self._drawing.setCurrentWidget(self.text)
        else:
            self._picture.show_pixels(turn.scene)
            self._drawing.setCurrentWidget(self._picture)
        self.setCurrentWidget(self.board if isinstance(turn.scene, Board) else self._other)
        if session.open_moves != self._listed:
            self._listed = session.open_moves
            self.moves.clear()
            self.moves.addItems([move_name(turn, move) for move in self._listed])
            self.moves.setCurrentRow(0)

    def playing_field(self) -> QWidget:
        return self.moves if self.currentWidget() is self._other else self.board

    def _choose(self, item: QListWidgetItem | None) -> None:
        if item:
            self.move_chosen.emit(self._listed[self.moves.row(item)])
