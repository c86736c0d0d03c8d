"""What the rules of an arcade game provide, and the ids of its environments."""

from typing import Any, Literal, Protocol

import numpy as np
from numpy.typing import NDArray

from workbench.control.playback.records import Picture

Observation = Literal["image", "features"]

SNAKE: dict[Observation, str] = {"image": "Snake-v0", "features": "SnakeFeatures-v0"}
BLOCKS: dict[Observation, str] = {"image": "FallingBlocks-v0", "features": "FallingBlocksFeatures-v0"}
SNAKE_STEPS, BLOCKS_STEPS = 10_000, 500
"""The longest episodes."""


class Game(Protocol):
    """One episode. All of its chance comes from the generator that it was made with."""

    score: int
    is_over: bool

    @property
    def is_cut(self) -> bool:
        """Whether it is going nowhere, so that an environment truncates it."""

    def step(self, action: int) -> float:
        """Returns the reward."""

    def allowed(self) -> NDArray[np.bool_]:
        """The action mask, [actions]."""

    def image(self) -> NDArray[np.uint8]:
        """The board for an agent: a pixel for each cell, [rows, columns, RGB]."""

    def features(self) -> NDArray[Any]: ...

    def picture(self) -> Picture:
        """The board for a person."""


def observe(game: Game, observation: Observation) -> NDArray[Any]:
    return game.image() if observation == "image" else game.features()
