"""Cutting continuous observations and actions into the few values that a table can hold."""

from bisect import bisect_right
from itertools import product
from typing import Any

import gymnasium as gym
import numpy as np

from workbench.control.envs.masks import random_action
from workbench.control.envs.spaces import Actions, Array, Observations, leaves

TableState = tuple[int, ...]

_SURVEY_STEPS = 2000
_UNBOUNDED = 1e6


class Bins:
    """Maps a packed observation to its state. `edges` is [columns, bins - 1]; a Discrete's row is unused."""

    def __init__(self, observations: Observations, edges: Array) -> None:
        self.edges = edges
        discrete = map(bool, observations.ranges)
        self._cuts = [None if whole else row for whole, row in zip(discrete, edges.tolist(), strict=True)]

    @classmethod
    def survey(cls, environment: gym.Env, observations: Observations, bins: int) -> "Bins":
        """Even bins between each number's bounds or, where it has none, over what random play reaches."""
        sides = [
            (leaf.low.ravel(), leaf.high.ravel())
            if isinstance(leaf, gym.spaces.Box)
            else (np.zeros(part.size), np.full(part.size, 0 if part.ranges else 1))
            for part, (_, leaf) in zip(observations.parts, leaves(environment.observation_space), strict=True)
        ]
        low, high = (np.concatenate(side, dtype=np.float64) for side in zip(*sides, strict=True))
        if max(-low.min(), high.max()) > _UNBOUNDED:
            seen_low, seen_high = np.percentile(_random_play(environment, observations), [1, 99], axis=0)
            low = np.where(low < -_UNBOUNDED, seen_low, low)
            high = np.where(high > _UNBOUNDED, seen_high, high)
        return cls(observations, np.linspace(low, high, bins + 1, axis=1)[:, 1:-1].astype(np.float32))

    def state(self, packed: list[float]) -> TableState:
        return tuple(
            [
                int(value) if cuts is None else bisect_right(cuts, value)
                for value, cuts in zip(packed, self._cuts, strict=False)  # A mask may follow.
            ]
        )


def action_choices(actions: Actions, levels: int) -> Array:
    """The action that each column of the table stands for."""
    if actions.discrete:
        return np.arange(actions.size)
    return np.array(list(product(*np.linspace(actions.low, actions.high, levels, axis=1))), np.float32)


def _random_play(environment: gym.Env, observations: Observations) -> Array:
    # A fixed seed gives every run of an experiment the same bins.
    environment.action_space.seed(0)
    observation, info = environment.reset(seed=0)
    seen: list[Any] = []
    for _ in range(_SURVEY_STEPS):
        action = (
            random_action(environment, observation, info)
            if observations.mask
            else environment.action_space.sample()
        )
        observation, _, terminated, truncated, info = environment.step(action)
        seen.append(observations.pack_one(observation)[: observations.numbers])
        if terminated or truncated:
            observation, info = environment.reset()
    return np.array(seen)
