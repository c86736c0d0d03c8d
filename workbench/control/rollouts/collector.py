"""Collecting rollouts: a number of steps, or whole episodes."""

from collections.abc import Callable
from typing import Any, Protocol

import numpy as np

from workbench.control.envs.spaces import Array
from workbench.control.networks.normalisation import Normaliser
from workbench.control.rollouts.environments import Behaviour
from workbench.control.rollouts.parallel import python_environments
from workbench.control.rollouts.rollout import Rollout
from workbench.control.trainers.setup import Setup
from workbench.control.trainers.state import SavedState, State, as_array
from workbench.runs.metrics.log import Metrics

_BLOCK = 64
"""Whole episodes are played this many steps at a time."""


class Playable(Protocol):
    """`Environments`, or their compiled twins."""

    def play(self, behaviour: Any, noise: Array, playing: Array, once: bool) -> Rollout: ...

    def episode_metrics(self) -> Metrics: ...

    def state(self) -> State: ...

    def restore(self, saved: SavedState) -> None: ...

    def close(self) -> None: ...


class Collector:
    """Plays `envs` environments, and shows the normaliser, if there is one, what they observed."""

    def __init__(
        self,
        setup: Setup,
        envs: int,
        normaliser: Normaliser | None,
        make: Callable[[Setup, int], Playable] = python_environments,
    ) -> None:
        self.environments, self._envs, self._normaliser = make(setup, envs), envs, normaliser
        self._actions, self._random = setup.spaces.actions, setup.stream("actions")

    def collect(self, behaviour: Behaviour, steps: int) -> Rollout:
        """`steps` steps in each environment, continuing from where the last call left off."""
        self._begin()
        playing = np.ones(self._envs, bool)
        return self._end(self.environments.play(behaviour, self._noise(steps), playing, once=False))

    def collect_episodes(self, behaviour: Behaviour) -> Rollout:
        """One whole episode in each environment. They are laid end to end, as [1, steps, ...]."""
        self._begin()
        playing, blocks = np.ones(self._envs, bool), []
        while playing.any():
            blocks.append(self.environments.play(behaviour, self._noise(_BLOCK), playing, once=True))
        pieces = zip(*(vars(block).values() for block in blocks), strict=True)
        padded = Rollout(*(np.concatenate(arrays, axis=1) for arrays in pieces))
        played = np.arange(padded.ended.shape[1]) <= padded.ended.argmax(1)[:, None]
        return self._end(padded.map(lambda array: array[played][None]))

    def episode_metrics(self) -> Metrics:
        """Means over the episodes that have finished since the last call."""
        return self.environments.episode_metrics()

    def state(self) -> State:
        return self.environments.state() | {"random": as_array(self._random.bit_generator.state)}

    def restore(self, saved: SavedState) -> None:
        self._random.bit_generator.state = saved.plain("random")
        self.environments.restore(saved)

    def close(self) -> None:
        self.environments.close()

    def _begin(self) -> None:
        if self._normaliser:
            self._normaliser.observations.catch_up()

    def _end(self, rollout: Rollout) -> Rollout:
        if self._normaliser:
            self._normaliser.observations.observe(rollout.observations)
        return rollout

    def _noise(self, steps: int) -> Array:
        """All the chance in the actions. Drawn here, it is the same on every device and back end."""
        size, random = (steps, self._envs, self._actions.size), self._random
        noise = random.gumbel(size=size) if self._actions.discrete else random.standard_normal(size)
        return noise.astype(np.float32)
