"""Snake and falling blocks as Gymnasium environments."""

from typing import Any, ClassVar, Generic, TypeVar, get_args

import gymnasium as gym
import numpy as np
from numpy.typing import NDArray

from workbench.control.envs.arcade import blocks, snake
from workbench.control.envs.arcade.game import (
    BLOCKS,
    BLOCKS_STEPS,
    SNAKE,
    SNAKE_STEPS,
    Game,
    Observation,
    observe,
)
from workbench.control.playback.records import Picture
from workbench.system.errors import InputError

GameT = TypeVar("GameT", bound=Game)
_SIDES = range(4, 33)


class ArcadeEnv(gym.Env, Generic[GameT]):
    """Each episode is a new game, which draws from `np_random`. That is why it resumes exactly."""

    score_name: ClassVar[str]
    """The key of the score in `info`, and so the name of its curve."""

    def __init__(self, observation: Observation, render_mode: str | None) -> None:
        if observation not in get_args(Observation):
            raise InputError(
                "The argument observation must be 'image' or 'features', and it is {value}.",
                "task.env_args",
                value=repr(observation),
            )
        self.observation, self.render_mode = observation, render_mode
        self.game = self.new_game(np.random.default_rng(0))
        self.action_space = gym.spaces.Discrete(len(self.game.allowed()))
        first = observe(self.game, observation)
        if observation == "image":
            self.observation_space = gym.spaces.Box(0, 255, first.shape, np.uint8)
        else:
            self.observation_space = self.feature_space(len(first))

    def new_game(self, random: np.random.Generator) -> GameT:
        raise NotImplementedError

    def feature_space(self, size: int) -> gym.Space:
        raise NotImplementedError

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> Any:
        super().reset(seed=seed)
        self.game = self.new_game(self.np_random)
        return observe(self.game, self.observation), {self.score_name: 0}

    def step(self, action: Any) -> Any:
        if action not in self.action_space:
            raise ValueError(f"{action!r} is not in {self.action_space}")
        game = self.game
        reward = 0.0 if game.is_over else game.step(int(action))
        return (
            observe(game, self.observation),
            reward,
            game.is_over,
            game.is_cut,
            {self.score_name: game.score},
        )

    def action_masks(self) -> NDArray[np.bool_]:
        return self.game.allowed()

    def render(self) -> Picture | None:
        return self.game.picture() if self.render_mode == "rgb_array" else None


class SnakeEnv(ArcadeEnv[snake.Snake]):
    metadata = {  # noqa: RUF012 - Gymnasium declares it so
        "render_modes": ["rgb_array"],
        "render_fps": 8,
        "action_names": ["up", "right", "down", "left"],
    }
    score_name = "food_eaten"

    def __init__(
        self, observation: Observation = "image", size: int = snake.SIZE, render_mode: str | None = None
    ) -> None:
        self.size = _side("size", size)
        super().__init__(observation, render_mode)

    def new_game(self, random: np.random.Generator) -> snake.Snake:
        return snake.Snake(random, self.size)

    def feature_space(self, size: int) -> gym.Space:
        return gym.spaces.MultiBinary(size)


class FallingBlocksEnv(ArcadeEnv[blocks.FallingBlocks]):
    metadata = {"render_modes": ["rgb_array"], "render_fps": 4}  # noqa: RUF012 - Gymnasium declares it so
    score_name = "lines_cleared"

    def __init__(
        self,
        observation: Observation = "image",
        width: int = blocks.WIDTH,
        height: int = blocks.HEIGHT,
        render_mode: str | None = None,
    ) -> None:
        self.width, self.height = _side("width", width), _side("height", height)
        names = [
            f"column {column}, {90 * turns}°" for turns in range(blocks.ROTATIONS) for column in range(width)
        ]
        self.metadata = self.metadata | {"action_names": names}
        super().__init__(observation, render_mode)

    def new_game(self, random: np.random.Generator) -> blocks.FallingBlocks:
        return blocks.FallingBlocks(random, self.width, self.height)

    def feature_space(self, size: int) -> gym.Space:
        return gym.spaces.Box(-1.0, 1.0, (size,), np.float32)


def register_arcade_games() -> list[str]:
    """Returns their ids."""
    for ids, kind, limit in ((SNAKE, SnakeEnv, SNAKE_STEPS), (BLOCKS, FallingBlocksEnv, BLOCKS_STEPS)):
        for observation, name in ids.items():
            if name not in gym.registry:
                entry_point = f"{__name__}:{kind.__name__}"
                gym.register(name, entry_point, max_episode_steps=limit, kwargs={"observation": observation})
    return [*SNAKE.values(), *BLOCKS.values()]


def _side(name: str, cells: object) -> int:
    if not isinstance(cells, int | np.integer) or cells not in _SIDES:
        raise InputError(
            "The argument {name} must be a whole number from {least} to {most}, and it is {value}.",
            "task.env_args",
            name=name,
            least=_SIDES[0],
            most=_SIDES[-1],
            value=repr(cells),
        )
    return int(cells)
