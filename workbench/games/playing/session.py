"""One game between a person and an agent: whose turn it is, taking moves back, and what is said of it."""

from workbench.games.playing.records import Turn
from workbench.games.rules.game import Board
from workbench.system.translation import tr


class Session:
    def __init__(self, side: int | None, seed: int = 0) -> None:
        self.side, self.seed = side, seed
        """The person is player 0 or 1. With None, the agent plays both sides."""
        self.moves: list[int] = []
        self.turns: list[Turn] = []
        """The position before each move, and after the last one as soon as that is known."""

    @property
    def turn(self) -> Turn | None:
        return self.turns[-1] if len(self.turns) > len(self.moves) else None

    @property
    def open_moves(self) -> tuple[int, ...]:
        """Those that the person can make now."""
        return self.turn.legal if self.turn and self.turn.player == self.side else ()

    @property
    def agents_move(self) -> int | None:
        """Once it is the agent's turn and it has decided."""
        turn = self.turn
        return turn.analysis.move if turn and turn.analysis and turn.player != self.side else None

    @property
    def last_search(self) -> Turn | None:
        """The position in which the agent made its latest move."""
        made = reversed(self.turns[: len(self.moves)])
        return next((turn for turn in made if turn.player != self.side), None)

    @property
    def can_take_back(self) -> bool:
        return self._last_own_move() is not None

    def take(self, turn: Turn) -> None:
        """The position after all of `moves`."""
        self.turns[len(self.moves) :] = [turn]

    def take_back(self) -> None:
        """The person's last move, and the agent's replies to it."""
        if (made := self._last_own_move()) is not None:
            del self.moves[made:], self.turns[made + 1 :]

    def status(self) -> str:
        if self.turn is None or not self.turn.is_over:
            return tr("Your move") if self.open_moves else tr("It is thinking…")
        if (winner := self.turn.winner) is None:
            return tr("A draw")
        if self.side is None:
            return tr("The second player wins") if winner else tr("The first player wins")
        return tr("You win") if winner == self.side else tr("The agent wins")

    def _last_own_move(self) -> int | None:
        own = [made for made in range(len(self.moves)) if self.turns[made].player == self.side]
        return own[-1] if own else None


def move_name(turn: Turn, move: int) -> str:
    """In the window, a board's columns have letters or numbers, and its rows count from 1 at the top."""
    if not isinstance(board := turn.scene, Board):
        return tr("Move {move}", move=move)
    if board.drops:
        return tr("Column {number}", number=move + 1)
    return f"{column_letter(move % board.columns)}{move // board.columns + 1}"


def column_letter(column: int) -> str:
    return chr(ord("a") + column)
