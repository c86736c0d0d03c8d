"""Games in which a line of stones wins: tic-tac-toe, Connect Four and Gomoku."""

from collections.abc import Sequence
from itertools import product

import numpy as np

from workbench.games.rules.game import Array, Board, GameSpec, Positions, Symmetry

_DIRECTIONS = ((0, 1), (1, 0), (1, 1), (1, -1))


class InARow:
    """A state is the cells by rows from the top left: 1 for the first player, -1 for the second, or 0."""

    notices: Sequence[str] = ()

    def __init__(self, rows: int, columns: int, length: int, drops: bool, max_moves: int) -> None:
        """Where stones are dropped, a move names a column, and its stone falls to the lowest free cell."""
        self._rows, self._columns, self._length, self._drops = rows, columns, length, drops
        self._max_moves = min(max_moves, rows * columns)
        self.spec = GameSpec((rows, columns, 2), columns if drops else rows * columns)
        self._lines = _lines(rows, columns, length)
        through = [self._lines[(self._lines == cell).any(1)] for cell in range(rows * columns)]
        # [length, cells, lines]. Lines are repeated, so that every cell has as many.
        most = max(map(len, through))
        self._through = np.array([np.resize(each, (most, length)) for each in through]).transpose(2, 0, 1)

        grid = np.arange(rows * columns).reshape(rows, columns)
        turned = [grid] if drops else [np.rot90(grid, turns) for turns in range(4)]
        images = [*turned, *map(np.fliplr, turned)]
        self.symmetries: Sequence[Symmetry] = [
            Symmetry(each.ravel(), each[0] if drops else each.ravel()) for each in images
        ]

    def start(self, seeds: Array) -> Positions:
        boards = np.zeros((len(seeds), self._rows * self._columns), np.int8)
        return self._positions(boards, np.zeros(len(seeds), np.int64), np.zeros(len(seeds), np.int8))

    def play(self, states: Array, moves: Array) -> Positions:
        boards, each = states.copy(), np.arange(len(states))
        made = np.count_nonzero(boards, axis=1)
        stones, cells = (1 - 2 * (made % 2)).astype(np.int8), moves
        if self._drops:
            free = (boards.reshape(-1, self._rows, self._columns)[each, :, moves] == 0).sum(1)
            cells = (free - 1) * self._columns + moves
        boards[each, cells] = stones
        # Only a line through the new stone can have won.
        sums = boards.take(self._through[:, cells] + boards.shape[1] * each[:, None]).sum(0, dtype=np.int8)
        has_won = (np.abs(sums) == self._length).any(1)
        return self._positions(boards, made + 1, stones * has_won)

    def scene(self, state: Array) -> Board:
        won = self._lines[np.abs(state[self._lines].sum(1)) == self._length]
        return Board(self._columns, tuple((state % 3).tolist()), self._drops, tuple(np.unique(won).tolist()))

    def _positions(self, boards: Array, made: Array, results: Array) -> Positions:
        players, over = made % 2, (results != 0) | (made >= self._max_moves)
        mine = (1 - 2 * players[:, None]).astype(np.int8)
        planes = np.stack([boards == mine, boards == -mine], axis=-1).view(np.int8)
        # The top row's cells come first, and a column is open while its top cell is.
        legal = (boards[:, : self.spec.moves] == 0) & ~over[:, None]
        return Positions(boards, planes.reshape(-1, *self.spec.shape), legal, players, over, results)


def _lines(rows: int, columns: int, length: int) -> Array:
    """[lines, length]: the cells of every line on the board."""
    return np.array(
        [
            [(row + down * step) * columns + column + across * step for step in range(length)]
            for row, column, (down, across) in product(range(rows), range(columns), _DIRECTIONS)
            if row + down * (length - 1) < rows and 0 <= column + across * (length - 1) < columns
        ]
    )
