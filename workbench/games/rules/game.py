"""What search and self-play need of a game: two players, who take turns and see everything."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


@dataclass(frozen=True)
class Positions:
    """The first axis of each array is the position."""

    states: Array
    """What the rules need to play on from here."""
    observations: Array
    """What the player to move sees."""
    legal: Array
    """[positions, moves], of flags."""
    players: Array
    """Who is to move: 0 for the first player, 1 for the second. One may move several times in a row."""
    over: Array
    results: Array
    """For the first player: 1 for a win, -1 for a loss, and 0 for a draw or a game that is not over."""

    @property
    def signs(self) -> Array:
        """Times a value for the first player, it gives that for the player to move, and the reverse."""
        return 1.0 - 2.0 * self.players

    def __len__(self) -> int:
        return len(self.over)

    def __getitem__(self, rows: Array) -> "Positions":
        return Positions(*(getattr(self, each.name)[rows] for each in fields(self)))

    def __setitem__(self, rows: Array, others: "Positions") -> None:
        for each in fields(self):
            getattr(self, each.name)[rows] = getattr(others, each.name)


class Symmetry(NamedTuple):
    """In the transformed position, cell i holds what `cells[i]` held, and move i is what `moves[i]` was."""

    cells: Array
    moves: Array


@dataclass(frozen=True)
class GameSpec:
    """All that a network needs to know of a game."""

    shape: tuple[int, ...]
    """Of an observation: [rows, columns, planes] for a board, and otherwise [numbers]."""
    moves: int
    low: float = 0.0
    high: float = 1.0
    """The bounds of an observation's numbers. They are equal where there are none."""
    first_move: int = 0
    """What users call move 0. Their action space may begin at another number."""


@dataclass(frozen=True)
class Board:
    columns: int
    cells: tuple[int, ...]
    """By rows from the top left: 0 if empty, 1 for the first player and 2 for the second."""
    drops: bool
    """Whether a move names a column, and not a cell."""
    line: tuple[int, ...] = ()
    """The cells that won the game."""

    @property
    def rows(self) -> int:
        return len(self.cells) // self.columns


Scene = Board | str | Array
"""A position as a person sees it. An array is a picture of [height, width, 3] bytes."""


class Game(Protocol):
    spec: GameSpec
    symmetries: Sequence[Symmetry]
    notices: Sequence[str]
    """What may surprise the user about it."""

    def start(self, seeds: Array) -> Positions:
        """One for each seed, which matters only where the game begins in a random position."""

    def play(self, states: Array, moves: Array) -> Positions:
        """After one legal move in each state. The states are left as they were."""

    def scene(self, state: Any) -> Scene: ...


def random_moves(legal: Array, random: np.random.Generator) -> Array:
    return np.where(legal, random.random(legal.shape), -1.0).argmax(1)


def random_openings(game: Game, count: int, most_moves: int, random: np.random.Generator) -> Positions:
    """Each is up to `most_moves` random moves into a game. A move that would end the game is not made."""
    positions = game.start(random.integers(2**31, size=count))
    lengths = random.integers(most_moves + 1, size=count)
    for made in range(lengths.max()):
        rows = np.flatnonzero(lengths > made)
        after = game.play(positions.states[rows], random_moves(positions.legal[rows], random))
        positions[rows[~after.over]] = after[~after.over]
    return positions
