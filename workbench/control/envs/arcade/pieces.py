"""The seven falling pieces, and their rotations."""

from dataclasses import dataclass

import numpy as np

from workbench.control.envs.arcade.canvas import Colour


@dataclass(frozen=True)
class Shape:
    """A piece in one rotation. Its rows count from the bottom, and its columns from the left."""

    cells: tuple[tuple[int, int], ...]
    rows: tuple[int, ...]
    """The cells of each row as bits, with column 0 the lowest."""
    bottoms: tuple[int, ...]
    """The lowest cell of each column."""
    tops: tuple[int, ...]
    """The row above the highest cell of each column."""

    @classmethod
    def of(cls, drawn: np.ndarray) -> "Shape":
        grid = drawn[::-1]
        columns = [np.flatnonzero(column).tolist() for column in grid.T]
        return cls(
            cells=tuple((row, column) for row, column in np.argwhere(grid).tolist()),
            rows=tuple(sum(1 << column for column in np.flatnonzero(row).tolist()) for row in grid),
            bottoms=tuple(column[0] for column in columns),
            tops=tuple(column[-1] + 1 for column in columns),
        )

    @property
    def width(self) -> int:
        return len(self.bottoms)

    @property
    def height(self) -> int:
        return len(self.rows)


@dataclass(frozen=True)
class Piece:
    colour: Colour
    rotations: tuple[Shape, ...]
    """Clockwise, and only those that differ."""

    @classmethod
    def of(cls, colour: Colour, *rows: str) -> "Piece":
        drawn = np.array([[mark == "#" for mark in row] for row in rows])
        return cls(colour, tuple(dict.fromkeys(Shape.of(np.rot90(drawn, -turns)) for turns in range(4))))


PIECES = (
    Piece.of((240, 128, 100), "####"),
    Piece.of((120, 150, 250), "##", "##"),
    Piece.of((245, 200, 90), ".#.", "###"),
    Piece.of((190, 135, 245), ".##", "##."),
    Piece.of((80, 205, 220), "##.", ".##"),
    Piece.of((120, 215, 130), "#..", "###"),
    Piece.of((240, 125, 180), "..#", "###"),
)
