"""A wrapper that hides part of the observation, and the tasks for agents with memory that it makes."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import gymnasium as gym
import numpy as np

_POSITIONS = {"CartPoleNoVel-v1": ("CartPole-v1", [0, 2]), "PendulumNoVel-v1": ("Pendulum-v1", [0, 1])}


class SelectObservation(gym.ObservationWrapper, gym.utils.RecordConstructorArgs):
    """Keeps the numbers at `indices` of a vector."""

    def __init__(self, env: gym.Env, indices: Sequence[int]) -> None:
        gym.utils.RecordConstructorArgs.__init__(self, indices=indices)
        gym.ObservationWrapper.__init__(self, env)
        whole: Any = env.observation_space
        if not isinstance(whole, gym.spaces.Box) or len(whole.shape) != 1:
            raise ValueError(f"it needs a vector, and the observation is {whole}")
        self._indices, kind = np.array(indices), whole.low.dtype.type
        self.observation_space = gym.spaces.Box(
            whole.low[self._indices], whole.high[self._indices], dtype=kind
        )

    def observation(self, observation: Any) -> Any:
        return np.asarray(observation)[self._indices]


def register_tasks_without_velocities() -> list[str]:
    """Returns their ids, which are those of the RL Baselines3 Zoo."""
    for name, (whole, indices) in _POSITIONS.items():
        if name not in gym.registry:
            wrappers = (SelectObservation.wrapper_spec(indices=indices),)
            gym.registry[name] = replace(gym.spec(whole), id=name, additional_wrappers=wrappers)
    return list(_POSITIONS)
