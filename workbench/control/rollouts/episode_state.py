"""What a checkpoint keeps of an unfinished episode, so that it can be played again.

Gymnasium cannot save an environment, and pickling one would let a run folder execute code. But an
episode follows from the random state at its reset and the actions since, even in a physics engine.
"""

import math
import zlib
from collections.abc import Iterator
from typing import Any, Protocol

import gymnasium as gym
import numpy as np
from numpy.typing import ArrayLike
from pydantic import BaseModel

from workbench.control.envs.spaces import Actions, Array, Spaces
from workbench.control.envs.wrappers.layers import wrappers_of
from workbench.control.envs.wrappers.monitor import Monitor
from workbench.control.trainers.state import SavedState, State, as_array
from workbench.experiment.control.experiment import ControlTask
from workbench.runs import stored_names
from workbench.system.translation import tr

RandomState = dict[str, Any]


class EpisodeSetup(Protocol):
    """The part of a `Setup` that playing an episode needs, and that another process can have too."""

    @property
    def task(self) -> ControlTask: ...

    @property
    def spaces(self) -> Spaces: ...

    @property
    def saved_tensors(self) -> State: ...

    @property
    def first_step(self) -> int: ...

    def notify(self, notice: str) -> None: ...


class EpisodeState(BaseModel):
    """Where an episode began, and what shows that playing it again has led to the same place."""

    beginning: RandomState | None
    """None for the first episode, which the seed begins."""
    observation: int
    earned: float
    attributes: dict[str, int]
    """The `checksums` of the environment. A compiled twin has none."""

    @classmethod
    def of(
        cls, beginning: RandomState | None, packed: Array, earned: float, attributes: dict[str, int]
    ) -> "EpisodeState":
        observation = zlib.crc32(packed.tobytes())
        return cls(beginning=beginning, observation=observation, earned=earned, attributes=attributes)

    @classmethod
    def read(cls, saved: SavedState) -> "EpisodeState":
        return cls.model_validate(saved.plain(stored_names.EPISODE_STATE))

    def arrays(self, taken: ArrayLike, space: Actions) -> State:
        """With the actions that were taken since it began."""
        actions = np.array(taken, space.dtype).reshape(-1, *space.stored_shape)
        return {"actions": actions, stored_names.EPISODE_STATE: as_array(self.model_dump())}

    def is_restored(self, replayed: "EpisodeState | None", setup: EpisodeSetup) -> bool:
        """Tells the user of whatever did not come out the same. `replayed` is None if it ended early."""
        notify, title = setup.notify, setup.task.title()
        if (
            replayed is None
            or replayed.observation != self.observation
            or not math.isclose(replayed.earned, self.earned)
        ):
            notify(
                tr(
                    "The state of {title} could not be restored, so the episode was restarted. All that was "
                    "learnt is kept, but the numbers will differ from an unbroken run's.",
                    title=title,
                )
            )
            return False
        lost = [name for name, value in self.attributes.items() if replayed.attributes.get(name) != value]
        if lost and replayed.attributes:
            notify(
                tr(
                    "{title} keeps state between episodes that could not be restored ({lost}). All that was "
                    "learnt is kept, but the numbers may differ from an unbroken run's.",
                    title=title,
                    lost=", ".join(lost[:5]),
                )
            )
        return True


def random_state(environment: gym.Env) -> RandomState:
    return dict(environment.unwrapped.np_random.bit_generator.state)


def checksums(environment: gym.Env) -> Iterator[tuple[str, int]]:
    """Of the numbers that the environment and its wrappers hold, and of its generator."""
    yield "np_random", zlib.crc32(repr(random_state(environment)).encode())
    for layer in (*wrappers_of(environment), environment.unwrapped):
        if not isinstance(layer, Monitor | gym.wrappers.RecordEpisodeStatistics):  # They only watch.
            for name, value in vars(layer).items():
                if (
                    isinstance(value, int | float | np.number | np.ndarray)
                    and np.asarray(value).dtype != object
                ):
                    yield name, zlib.crc32(np.asarray(value).tobytes())
