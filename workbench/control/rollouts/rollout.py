"""The record of what happened in the environments."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from workbench.control.envs.spaces import Array, Spaces


@dataclass(frozen=True)
class Rollout:
    """Arrays of [envs, steps, ...], or of [samples, ...] from a replay buffer. No step spans two episodes."""

    observations: Array
    actions: Array
    rewards: Array
    next_observations: Array
    """Where an episode ends, its final observation and not the next one's first."""
    terminated: Array
    ended: Array
    """Terminated, or cut short by the time limit."""

    @classmethod
    def blank(cls, spaces: Spaces, *size: int) -> "Rollout":
        actions, observations = spaces.actions, spaces.observations
        return cls(
            np.zeros((*size, observations.columns), observations.dtype),
            np.zeros((*size, *actions.stored_shape), actions.dtype),
            np.zeros(size, np.float32),
            np.zeros((*size, observations.columns), observations.dtype),
            np.zeros(size, bool),
            np.zeros(size, bool),
        )

    @property
    def size(self) -> int:
        """How many steps it holds."""
        return self.rewards.size

    def map(self, change: Callable[[Array], Array]) -> "Rollout":
        return Rollout(*map(change, vars(self).values()))
