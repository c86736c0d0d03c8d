"""Turning a person's keys, and the passing of time, into the actions that an agent would give."""

from collections import deque
from typing import Literal, Protocol

import numpy as np

from workbench.control.envs.arcade import snake
from workbench.control.envs.arcade.blocks import FallingBlocks, Placement
from workbench.control.envs.arcade.game import Game
from workbench.control.envs.arcade.pieces import PIECES
from workbench.control.playback.records import Picture

Key = Literal["up", "right", "down", "left", "space"]

_DIRECTIONS = {"up": snake.UP, "right": snake.RIGHT, "down": snake.DOWN, "left": snake.LEFT}
_TURNS_AHEAD = 2


class Controls(Protocol):
    """`press` and `tick` return an action if there is one to take now. The caller then steps the game."""

    @property
    def game(self) -> Game: ...

    def press(self, key: Key, has_clock: bool) -> int | None: ...

    def tick(self) -> int | None: ...

    def picture(self) -> Picture: ...


class SnakeControls:
    """With a clock, a key turns the snake at the next tick. Without one, a key moves it at once."""

    def __init__(self, random: np.random.Generator) -> None:
        self.game = snake.Snake(random)
        self._turns: deque[int] = deque()
        """Two quick keys make a U-turn, so the second must wait for a tick of its own."""

    def press(self, key: Key, has_clock: bool) -> int | None:
        if not has_clock:
            self._turns.clear()
        last = self._turns[-1] if self._turns else self.game.heading
        direction = _DIRECTIONS.get(key, last)
        if direction == snake.opposite(last):
            return None
        if not has_clock:
            return direction
        if direction != last and len(self._turns) < _TURNS_AHEAD:
            self._turns.append(direction)
        return None

    def tick(self) -> int | None:
        return self._turns.popleft() if self._turns else self.game.heading

    def picture(self) -> Picture:
        return self.game.picture()


class BlocksControls:
    """The piece falls a row at each tick. Where it lands is one action, however many keys took it there."""

    def __init__(self, random: np.random.Generator) -> None:
        self.game = FallingBlocks(random)
        self._falling: Placement | None = None
        self._rotation = 0

    def press(self, key: Key, has_clock: bool) -> int | None:
        if key == "space":
            return self._land()
        if key == "down":
            return self.tick()
        if key == "up":
            self._move(turns=1, columns=0)
        else:
            self._move(turns=0, columns=1 if key == "right" else -1)
        return None

    def tick(self) -> int | None:
        falling = self.falling
        if falling.row == self.game.landing(self._action()).row:
            return self._land()
        self._falling = falling._replace(row=falling.row - 1)
        return None

    def picture(self) -> Picture:
        return self.game.picture(None if self.game.is_over else self.falling)

    @property
    def falling(self) -> Placement:
        return self._falling or self.game.waiting()

    def _action(self) -> int:
        return self._rotation * self.game.width + self.falling.column

    def _land(self) -> int:
        action, self._falling, self._rotation = self._action(), None, 0
        return action

    def _move(self, turns: int, columns: int) -> None:
        """Only to where a straight drop passes: no action slides a piece under an overhang."""
        rotation = (self._rotation + turns) % len(PIECES[self.game.piece].rotations)
        column = min(max(self.falling.column + columns, 0), self.game.width - 1)
        landing = self.game.landing(rotation * self.game.width + column)
        if landing.row <= self.falling.row:
            self._falling, self._rotation = landing._replace(row=self.falling.row), rotation
