"""The rules of Snake, and what an agent and a person see of it."""

from collections import deque
from itertools import pairwise, product

import numpy as np
from numpy.typing import NDArray

from workbench.control.envs.arcade.canvas import BACKGROUND, RED, WHITE, Canvas, Colour, Point, blend
from workbench.control.playback.records import Picture

Cell = tuple[int, int]
"""A row and a column, from the top left."""

UP, RIGHT, DOWN, LEFT = range(4)
SIZE = 8
_MOVES = ((-1, 0), (0, 1), (1, 0), (0, -1))
_HEAD: Colour = (110, 231, 150)
_TAIL: Colour = (24, 148, 140)


def opposite(direction: int) -> int:
    return (direction + 2) % 4


class Snake:
    """Food pays 1 and adds a cell. Hitting a wall or the body pays -1 and ends the game."""

    def __init__(self, random: np.random.Generator, size: int = SIZE) -> None:
        self._random, self.size = random, size
        self.heading = int(random.integers(4))
        # The middle of its body is never at a wall, so its head and its tail are on the board.
        row, column = random.integers(1, size - 1, 2).tolist()
        middle = (row, column)
        self.body = deque([_next_to(middle, self.heading), middle, _next_to(middle, opposite(self.heading))])
        """From the head to the tail."""
        self.food = self._free_cell()
        self.score = self.steps_without_food = 0
        self.is_over = False

    @property
    def is_cut(self) -> bool:
        """Whether it has gone without food for long enough to visit every cell twice."""
        return self.steps_without_food >= 2 * self.size**2

    def step(self, action: int) -> float:
        if action != opposite(self.heading):  # It cannot turn back, and goes straight on instead.
            self.heading = action
        head = _next_to(self.body[0], self.heading)
        if self._is_deadly(head):
            self.is_over = True
            return -1.0
        self.body.appendleft(head)
        if head != self.food:
            self.body.pop()
            self.steps_without_food += 1
            return 0.0
        self.score, self.steps_without_food, self.food = self.score + 1, 0, self._free_cell()
        self.is_over = self.food is None
        return 1.0

    def allowed(self) -> NDArray[np.bool_]:
        """Only turning back is masked. Avoiding walls and the body is for the agent to learn."""
        return np.arange(4) != opposite(self.heading)

    def image(self) -> NDArray[np.uint8]:
        """Red is the food, blue the head, and green the whole snake, fading towards its tail."""
        image = np.zeros((self.size, self.size, 3), np.uint8)
        for index, (row, column) in enumerate(self.body):
            image[row, column, 1] = 255 - 128 * index // (len(self.body) - 1)
        image[*self.body[0], 2] = 255
        if self.food:
            image[*self.food, 0] = 255
        return image

    def features(self) -> NDArray[np.int8]:
        """For up, right, down and left: whether a move kills, then the heading, then where the food is."""
        head = row, column = self.body[0]
        food_row, food_column = self.food or head
        deadly = [self._is_deadly(_next_to(head, direction)) for direction in range(4)]
        heading = [direction == self.heading for direction in range(4)]
        food = [food_row < row, food_column > column, food_row > row, food_column < column]
        return np.array(deadly + heading + food, np.int8)

    def picture(self) -> Picture:
        canvas = Canvas(self.size, self.size)
        canvas.checker(range(self.size), range(self.size))
        if self.food:
            _draw_apple(canvas, _centre(self.food))
        has_crashed = self.is_over and self.food is not None
        _draw_body(canvas, [_centre(cell) for cell in self.body])
        _draw_head(canvas, _centre(self.body[0]), self.heading, RED if has_crashed else _HEAD)
        return canvas.finish(self.score)

    def _is_deadly(self, cell: Cell) -> bool:
        """The tail's cell is safe, because the tail leaves it in the same step."""
        is_inside = 0 <= cell[0] < self.size and 0 <= cell[1] < self.size
        return not is_inside or (cell in self.body and cell != self.body[-1])

    def _free_cell(self) -> Cell | None:
        """None when the snake fills the board."""
        taken = set(self.body)
        free = [cell for cell in product(range(self.size), range(self.size)) if cell not in taken]
        return free[self._random.integers(len(free))] if free else None


def _next_to(cell: Cell, direction: int) -> Cell:
    return cell[0] + _MOVES[direction][0], cell[1] + _MOVES[direction][1]


def _centre(cell: Cell) -> Point:
    return cell[0] + 0.5, cell[1] + 0.5


def _draw_apple(canvas: Canvas, centre: Point) -> None:
    row, column = centre
    canvas.disc((row + 0.05, column), 0.31, RED)
    canvas.disc((row - 0.05, column - 0.11), 0.07, blend(RED, WHITE, 0.6))
    canvas.rectangle((row - 0.38, column), (row - 0.24, column + 0.22), _HEAD, radius=0.07)


def _draw_body(canvas: Canvas, centres: list[Point]) -> None:
    """From the tail forwards, as overlapping discs that grow and brighten."""
    path = [
        (start[0] + (end[0] - start[0]) * share, start[1] + (end[1] - start[1]) * share)
        for start, end in pairwise(reversed(centres))
        for share in np.arange(0, 1, 1 / 8).tolist()
    ]
    for index, point in enumerate(path):
        along = index / len(path)
        canvas.disc(point, 0.22 + 0.14 * along**0.5, blend(_TAIL, _HEAD, along))


def _draw_head(canvas: Canvas, centre: Point, heading: int, colour: Colour) -> None:
    (row, column), (down, right) = centre, _MOVES[heading]
    canvas.disc(centre, 0.4, colour)
    for side in (-0.18, 0.18):
        for ahead, radius, ink in ((0.1, 0.115, WHITE), (0.14, 0.06, BACKGROUND)):
            canvas.disc(
                (row + ahead * down + side * right, column + ahead * right + side * down), radius, ink
            )
