"""The rules of falling blocks, and what an agent and a person see of it."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from workbench.control.envs.arcade.canvas import BACKGROUND, CELLS, WHITE, Canvas, Colour, blend
from workbench.control.envs.arcade.pieces import PIECES, Shape
from workbench.control.playback.records import Picture

WIDTH, HEIGHT = 6, 12
ROTATIONS = 4
ABOVE = 4
"""The rows over the well, where a piece waits."""


class Placement(NamedTuple):
    """A shape, and where its bottom left corner is. Row 0 is the floor."""

    shape: Shape
    row: int
    column: int


class FallingBlocks:
    """An action drops the piece straight down, and is `rotation * width + column`. Each full row pays 1.

    The game ends when the piece fits nowhere in the well.
    """

    is_cut = False

    def __init__(self, random: np.random.Generator, width: int = WIDTH, height: int = HEIGHT) -> None:
        self._random, self.width, self.height = random, width, height
        self.cells = np.zeros((height, width), np.uint8)
        """From the floor up: 0 if it is empty, or else 1 + the index of the piece that filled it."""
        self.score = 0
        self._next_piece()

    def landing(self, action: int) -> Placement:
        """Any action means something: rotations repeat, and a piece is pushed in from the right wall."""
        rotation, column = divmod(action, self.width)
        rotations = PIECES[self.piece].rotations
        shape = rotations[rotation % len(rotations)]
        return self._dropped(shape, min(column, self.width - shape.width))

    def step(self, action: int) -> float:
        shape, row, column = self.landing(action)
        if row + shape.height > self.height:  # Only a player who ignores the mask gets here.
            self.is_over = True
            return 0.0
        for up, right in shape.cells:
            self.cells[row + up, column + right] = 1 + self.piece
        is_full = self.cells.all(axis=1)
        if lines := int(is_full.sum()):
            self.cells = np.concatenate([self.cells[~is_full], np.zeros((lines, self.width), np.uint8)])
        self.score += lines
        self._next_piece()
        return float(lines)

    def allowed(self) -> NDArray[np.bool_]:
        """Each different placement that fits in the well."""
        mask = np.zeros(ROTATIONS * self.width, bool)
        mask[list(self.placements)] = True
        return mask

    def image(self) -> NDArray[np.uint8]:
        """Red is the piece, in two rows over the well. Green is a filled cell, and blue an empty one."""
        image = np.zeros((self.height + 2, self.width, 3), np.uint8)
        image[: self.height, :, 1] = 255 * (self.cells > 0)
        image[: self.height, :, 2] = 255 * (self.cells == 0)
        for up, right in PIECES[self.piece].rotations[0].cells:
            image[self.height + up, right, 0] = 255
        return image[::-1].copy()

    def features(self) -> NDArray[np.float32]:
        """The piece, one-hot; each column's height; and the `_outcome` of each action. All are -1 to 1."""
        piece = [float(index == self.piece) for index in range(len(PIECES))]
        heights = [height / self.height for height in self.heights]
        outcomes = [0.0] * (4 * ROTATIONS * self.width)
        rows = ((self.cells > 0) @ (1 << np.arange(self.width))).tolist()
        roughness = _roughness(self.heights)
        for action, placement in self.placements.items():
            outcomes[4 * action : 4 * action + 4] = self._outcome(placement, rows, roughness)
        return np.array(piece + heights + outcomes, np.float32)

    def picture(self, falling: Placement | None = None) -> Picture:
        """With `falling`, the piece is drawn there, and its shadow where it would land."""
        canvas, colour = Canvas(self.height + ABOVE, self.width), PIECES[self.piece].colour
        canvas.checker(range(ABOVE, ABOVE + self.height), range(self.width))
        for row, column in np.argwhere(self.cells).tolist():
            settled = PIECES[self.cells[row, column] - 1].colour
            self._draw_cell(canvas, row, column, blend(settled, CELLS[0], 0.55 * self.is_over))
        if falling:
            self._draw_piece(
                canvas, self._dropped(falling.shape, falling.column), blend(colour, CELLS[0], 0.75)
            )
        self._draw_piece(canvas, falling or self.waiting(), colour)
        return canvas.finish(self.score)

    def waiting(self) -> Placement:
        """Where a new piece appears."""
        shape = PIECES[self.piece].rotations[0]
        return Placement(shape, self.height, (self.width - shape.width) // 2)

    def _next_piece(self) -> None:
        self.piece = int(self._random.integers(len(PIECES)))
        self.heights: list[int] = ((self.cells > 0).T * np.arange(1, self.height + 1)).max(axis=1).tolist()
        self.placements: dict[int, Placement] = {}
        """Of the actions that are allowed."""
        for rotation, shape in enumerate(PIECES[self.piece].rotations):
            for column in range(self.width - shape.width + 1):
                if (placement := self._dropped(shape, column)).row + shape.height <= self.height:
                    self.placements[rotation * self.width + column] = placement
        self.is_over = not self.placements

    def _dropped(self, shape: Shape, column: int) -> Placement:
        under = zip(self.heights[column:], shape.bottoms, strict=False)
        return Placement(shape, max([height - bottom for height, bottom in under]), column)

    def _outcome(self, placement: Placement, rows: list[int], roughness: int) -> list[float]:
        """The lines that it clears, the holes that it covers, its top, and the change in roughness."""
        shape, row, column = placement
        full, end = (1 << self.width) - 1, column + shape.width
        lines = [rows[row + up] | bits << column for up, bits in enumerate(shape.rows)].count(full)
        holes = row * shape.width + sum(shape.bottoms) - sum(self.heights[column:end])
        heights = [*self.heights[:column], *[row + top for top in shape.tops], *self.heights[end:]]
        rougher = max(-8, min(_roughness(heights) - roughness, 8))
        return [lines / 4, min(holes, 4) / 4, (row + shape.height) / self.height, rougher / 8]

    def _draw_piece(self, canvas: Canvas, placement: Placement, colour: Colour) -> None:
        for up, right in placement.shape.cells:
            self._draw_cell(canvas, placement.row + up, placement.column + right, colour)

    def _draw_cell(self, canvas: Canvas, row: int, column: int, colour: Colour) -> None:
        top, left = ABOVE + self.height - 1 - row + 0.04, column + 0.04
        canvas.rectangle((top, left), (top + 0.92, left + 0.92), blend(colour, BACKGROUND, 0.3), radius=0.18)
        canvas.rectangle((top, left), (top + 0.8, left + 0.92), colour, radius=0.18)
        canvas.rectangle((top + 0.13, left + 0.16), (top + 0.23, left + 0.5), blend(colour, WHITE, 0.3), 0.05)


def _roughness(heights: list[int]) -> int:
    return sum([abs(left - right) for left, right in pairwise(heights)])
