"""Putting an environment back where it stood, by playing its unfinished episode again.

Gymnasium cannot save an environment, and pickling one would let a run folder execute code. But an
episode follows from the random state at its reset and the actions since, even in a physics engine.
"""

import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import Any

import gymnasium as gym
import numpy as np
from pydantic import BaseModel

from workbench.control.envs.spaces import Array, Observations
from workbench.control.trainers.state import SavedState, State, as_array
from workbench.runs import stored_names
from workbench.system.translation import tr

RandomState = dict[str, Any]


class EpisodeState(BaseModel):
    """Where an episode began, and what shows that playing it again has led to the same place."""

    beginning: RandomState | None
    """None for the first episode, which the seed begins."""
    observation: int
    earned: float
    attributes: dict[str, int]

    @classmethod
    def of(
        cls, environment: gym.Env, beginning: RandomState | None, packed: Array, earned: float
    ) -> "EpisodeState":
        observation, attributes = zlib.crc32(packed.tobytes()), dict(_checksums(environment))
        return cls(beginning=beginning, observation=observation, earned=earned, attributes=attributes)

    @classmethod
    def read(cls, saved: SavedState) -> "EpisodeState":
        return cls.model_validate(saved.plain(stored_names.EPISODE_STATE))

    def arrays(self) -> State:
        return {stored_names.EPISODE_STATE: as_array(self.model_dump())}


class Replayer:
    """Plays episodes again, and tells the user of whatever did not come out the same."""

    def __init__(self, observations: Observations, title: str, notify: Callable[[str], None]) -> None:
        self._observations, self._title, self._notify = observations, title, notify

    def replay(self, environment: gym.Env, seed: int, episode: EpisodeState, actions: Iterable[Any]) -> Any:
        """`seed` began its first episode. Returns the last observation, or None if it now needs a reset."""
        observation, earned, ended = environment.reset(seed=seed)[0], 0.0, False
        if episode.beginning is not None:
            with suppress(ValueError, TypeError, KeyError):  # It has another kind of generator now.
                environment.unwrapped.np_random.bit_generator.state = episode.beginning
            observation = environment.reset()[0]
        for action in actions:
            observation, reward, terminated, truncated, _ = environment.step(action)
            earned += float(reward)
            if ended := terminated or truncated:
                break
        now = EpisodeState.of(environment, None, self._observations.pack([observation])[0], earned)
        if ended or (now.observation, now.earned) != (episode.observation, episode.earned):
            self._notify(
                tr(
                    "The state of {title} could not be restored, so the episode was restarted. All that was "
                    "learnt is kept, but the numbers will differ from an unbroken run's.",
                    title=self._title,
                )
            )
            return None
        if lost := [name for name, value in episode.attributes.items() if now.attributes.get(name) != value]:
            self._notify(
                tr(
                    "{title} keeps state between episodes that could not be restored ({lost}). All that was "
                    "learnt is kept, but the numbers may differ from an unbroken run's.",
                    title=self._title,
                    lost=", ".join(lost[:5]),
                )
            )
        return observation


def random_state(environment: gym.Env) -> RandomState:
    return dict(environment.unwrapped.np_random.bit_generator.state)


def _checksums(environment: gym.Env) -> Iterator[tuple[str, int]]:
    """Of the numbers that the environment and its wrappers hold, and of its generator."""
    yield "np_random", zlib.crc32(repr(random_state(environment)).encode())
    layer: Any = environment
    while layer is not None:
        for name, value in vars(layer).items():
            if isinstance(value, int | float | np.number | np.ndarray) and np.asarray(value).dtype != object:
                yield name, zlib.crc32(np.asarray(value).tobytes())
        layer = layer.env if isinstance(layer, gym.Wrapper) else None
