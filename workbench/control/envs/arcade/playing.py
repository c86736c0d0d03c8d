"""A person's episodes of an arcade game, and saving them as demonstrations to clone."""

import gzip
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import orjson

from workbench.control.envs.arcade.controls import BlocksControls, Controls, Key, SnakeControls
from workbench.control.envs.arcade.game import BLOCKS, BLOCKS_STEPS, SNAKE, SNAKE_STEPS, Observation, observe
from workbench.experiment.base import Experiment
from workbench.experiment.recommended.choosing import recommended_document
from workbench.experiment.recommended.facts import Facts
from workbench.experiment.validation import validate
from workbench.system.atomic import replace_file
from workbench.system.errors import InputError


@dataclass(frozen=True)
class Arcade:
    controls: Callable[[np.random.Generator], Controls]
    environments: Mapping[Observation, str]
    episode_limit: int
    tick_ms: int
    """At the normal speed."""


SNAKE_ARCADE = Arcade(SnakeControls, SNAKE, SNAKE_STEPS, tick_ms=220)
BLOCKS_ARCADE = Arcade(BlocksControls, BLOCKS, BLOCKS_STEPS, tick_ms=450)


class Episode:
    """It is the episode that the environment gives after `reset(seed=seed)`, so its actions say it all."""

    def __init__(self, arcade: Arcade, seed: int) -> None:
        self.arcade, self.seed = arcade, seed
        self.controls = arcade.controls(np.random.default_rng(seed))
        self.actions: list[int] = []

    @property
    def has_ended(self) -> bool:
        game = self.controls.game
        return game.is_over or game.is_cut or len(self.actions) == self.arcade.episode_limit

    def press(self, key: Key, has_clock: bool) -> None:
        if not self.has_ended:
            self._take(self.controls.press(key, has_clock))

    def tick(self) -> None:
        if not self.has_ended:
            self._take(self.controls.tick())

    def _take(self, action: int | None) -> None:
        if action is None:
            return
        game = self.controls.game
        # A piece that sticks out of the well ends the game. An agent is never offered that action.
        if game.allowed()[action]:
            self.actions.append(action)
        game.step(action)


def demonstration_lines(episodes: Sequence[Episode], observation: Observation) -> Iterator[bytes]:
    """In the form that `workbench record` writes. Each game is played again from its seed."""
    for number, episode in enumerate(episodes):
        game = episode.arcade.controls(np.random.default_rng(episode.seed)).game
        for action in episode.actions:
            step = {
                "episode": number,
                "observation": observe(game, observation).tolist(),
                "action": action,
                "action_mask": game.allowed().astype(int).tolist(),
            }
            yield orjson.dumps(step | {"reward": game.step(action)}, option=orjson.OPT_APPEND_NEWLINE)


def save_demonstrations(episodes: Sequence[Episode], observation: Observation, path: Path) -> None:
    content = b"".join(demonstration_lines(episodes, observation))
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        replace_file(path, gzip.compress(content) if path.suffix == ".gz" else content)
    except OSError as error:
        raise InputError(
            "{path} cannot be written: {error}. Choose another place.", path=path, error=error.strerror
        ) from None


def cloning_experiment(name: str, environment: str, demonstrations: Path) -> Experiment:
    """With the recommended settings."""
    algorithm = {"name": "bc", "demonstrations": str(demonstrations)}
    document = {"name": name, "task": {"kind": "control", "env": environment}, "algorithm": algorithm}
    return validate(recommended_document(document, ["algorithm.demonstrations"], Facts()))
