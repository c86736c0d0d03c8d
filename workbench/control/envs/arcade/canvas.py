"""Drawing a board of square cells, with smooth edges and a score above it."""

from functools import cache

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from workbench.control.playback.records import Picture

Colour = tuple[int, int, int]
Point = tuple[float, float]
"""A row and a column, in cells. (0.5, 0.5) is the centre of the top left cell."""

BACKGROUND: Colour = (17, 22, 33)
CELLS: tuple[Colour, Colour] = ((30, 38, 54), (35, 44, 62))
WHITE: Colour = (240, 244, 250)
RED: Colour = (244, 91, 91)

_BOARD, _MARGIN, _HEADING = 384, 16, 32
"""In pixels: the board's longer side, the space around it, and the line for the score."""
_FINER = 2
"""Shapes are drawn this many times too large. Averaging the pixels then smooths their edges."""


class Canvas:
    def __init__(self, rows: int, columns: int) -> None:
        self._cell = _FINER * max(4, _BOARD // max(rows, columns))
        self._left, self._top = _FINER * _MARGIN, _FINER * (_MARGIN + _HEADING)
        size = (2 * self._left + columns * self._cell, self._top + self._left + rows * self._cell)
        self._image = Image.new("RGB", size, BACKGROUND)
        self._draw = ImageDraw.Draw(self._image)

    def checker(self, rows: range, columns: range) -> None:
        for row in rows:
            for column in columns:
                box = self._box((row, column), (row + 1, column + 1))
                self._draw.rectangle(box, CELLS[(row + column) % 2])

    def rectangle(self, start: Point, end: Point, colour: Colour, radius: float = 0.0) -> None:
        self._draw.rounded_rectangle(self._box(start, end), radius * self._cell, colour)

    def disc(self, centre: Point, radius: float, colour: Colour) -> None:
        row, column = centre
        self._draw.ellipse(
            self._box((row - radius, column - radius), (row + radius, column + radius)), colour
        )

    def finish(self, score: int) -> Picture:
        """The score is a bare number, which needs no translation."""
        self._draw.text((self._image.width / 2, self._top / 2), str(score), WHITE, _font(), anchor="mm")
        return np.array(self._image.reduce(_FINER))

    def _box(self, start: Point, end: Point) -> tuple[int, int, int, int]:
        """Pillow's boxes include their last pixel."""
        top, bottom = sorted(round(self._top + point[0] * self._cell) for point in (start, end))
        left, right = sorted(round(self._left + point[1] * self._cell) for point in (start, end))
        return left, top, max(left, right - 1), max(top, bottom - 1)


def blend(first: Colour, second: Colour, share: float) -> Colour:
    """`share` of the way from the first to the second."""
    red, green, blue = (round(a + (b - a) * share) for a, b in zip(first, second, strict=True))
    return red, green, blue


@cache
def _font() -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(_FINER * 24)
