"""The outermost wrapper of every environment. It keeps the true return and the numbers in `info`."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import islice
from typing import Any, NamedTuple

import gymnasium as gym
import numpy as np

from workbench.control.envs.checks.values import ValueCheck
from workbench.control.envs.suites import is_from_a_library
from workbench.control.envs.wrappers.layers import wrappers_of
from workbench.system.translation import tr

_MOST_NUMBERS = 200
_LONGEST_NAME = 60
_TRAINING_AIDS = {"ClipReward", "ClipRewardEnv", "NormalizeReward", "ActionBonus", "PositionBonus"}
"""Wrappers that change the reward only to help learning: Gymnasium's, Stable-Baselines3's and MiniGrid's."""
_BOOKKEEPING = {"episode", "TimeLimit.truncated"}
_LIBRARIES_BOOKKEEPING = {"action", "frame_number", "prob", *_BOOKKEEPING}


class Summary(NamedTuple):
    """Of one episode."""

    true_return: float
    length: int
    numbers: Mapping[str, float] = {}
    """The last value of each number in its `info`."""
    trained_return: float | None = None
    """What wrappers made of the return, where they clip or normalise it."""


class FallbackLimit(gym.wrappers.TimeLimit):
    """The time limit of an environment that declares none."""


class Monitor(gym.Wrapper):
    """It gives rewards as floats and endings as bools, whatever types the environment uses.

    `for_training` gives the reward that all the wrappers make. Otherwise clipping and normalising are undone.
    """

    def __init__(
        self, env: gym.Env, title: str, for_training: bool, notify: Callable[[str], None] | None
    ) -> None:
        super().__init__(env)
        self._title, self._for_training, self._notify = title, for_training, notify
        layers = list(wrappers_of(env))
        self._tap: _RewardTap | None = None
        if aids := [layer for layer in layers if type(layer).__name__ in _TRAINING_AIDS]:
            self._tap = aids[-1].env = _RewardTap(aids[-1].env)
        self.fallback = next((layer for layer in layers if isinstance(layer, FallbackLimit)), None)
        self._may_never_end = not is_from_a_library(env)
        self._check = ValueCheck.of(env, title, notify) if notify else None
        self._unlogged = _LIBRARIES_BOOKKEEPING if is_from_a_library(env) else _BOOKKEEPING
        self._begin()

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        started: Any = self.env.reset(seed=seed, options=options)
        if not (isinstance(started, tuple) and len(started) == 2 and isinstance(started[1], dict)):
            raise TypeError(tr("reset must return (observation, info)"))
        self._begin()
        if self._check:
            self._check.observation(started[0], 0)
        return started

    def step(self, action: Any) -> Any:
        observation, given, terminated, truncated, info = self.env.step(action)
        reward = true_reward = given if type(given) is float else _as_number(given)
        if self._tap:
            true_reward = self._tap.take()
            self._trained += reward
        self._earned += true_reward
        self._length += 1
        if info:
            self._latest.update(info)
        if self._check:
            self._check.observation(observation, self._length)
            if not math.isfinite(true_reward):
                self._check.broken_reward(true_reward, self._length)
        if truncated and not terminated and self._may_never_end:
            self._tell_of_the_fallback()
        paid = reward if self._for_training else true_reward
        return observation, paid, bool(terminated), bool(truncated), info

    def summary(self) -> Summary:
        """Of the episode so far."""
        numbers = dict(islice(_numbers(self._latest, self._unlogged), _MOST_NUMBERS)) if self._latest else {}
        return Summary(self._earned, self._length, numbers, self._trained if self._tap else None)

    def _begin(self) -> None:
        self._earned = self._trained = 0.0
        self._length = 0
        self._latest: dict[Any, Any] = {}
        if self._tap:
            self._tap.take()

    def _tell_of_the_fallback(self) -> None:
        limit = self.fallback
        if limit and self._notify and limit._elapsed_steps == limit._max_episode_steps:
            self._may_never_end = False
            self._notify(
                tr(
                    "{title} declares no time limit, and an episode had not ended after {steps:,} steps, so "
                    "it was cut there. If it should end, check that step returns terminated or truncated. "
                    "task.max_episode_steps sets another limit.",
                    title=self._title,
                    steps=limit._max_episode_steps,
                )
            )


class _RewardTap(gym.Wrapper):
    """Adds up the rewards that pass it, of which there may be several in one of the agent's steps."""

    _total = 0.0

    def step(self, action: Any) -> Any:
        observation, given, *rest = self.env.step(action)
        self._total += (reward := _as_number(given))
        return observation, reward, *rest

    def take(self) -> float:
        total, self._total = self._total, 0.0
        return total


def info_means(episodes: Sequence[Mapping[str, float]], prefix: str) -> dict[str, float]:
    """Each number's mean over the episodes that gave it, by the name of its curve."""
    given: dict[str, list[float]] = {}
    for numbers in episodes:
        for name, value in numbers.items():
            given.setdefault(name, []).append(value)
    if "is_success" in given:  # Many environments give it only when they succeed.
        given["is_success"] += [0.0] * (len(episodes) - len(given["is_success"]))
    return {prefix + name: math.fsum(values) / len(values) for name, values in given.items()}


def _as_number(reward: Any) -> float:
    """Also from an array or a tensor that holds one number."""
    if isinstance(reward, float | int):
        return float(reward)
    if reward is None or np.size(array := np.asarray(reward)) != 1:
        raise TypeError(tr("the reward must be one number, and it is {reward}", reward=repr(reward)[:80]))
    return float(array.item())


def _numbers(info: Mapping[Any, Any], unlogged: set[str], depth: int = 2) -> Iterator[tuple[str, float]]:
    """A nested one is named `outer/inner`."""
    for key, value in info.items():
        if (name := str(key)) in unlogged or not (name.isprintable() and 0 < len(name) <= _LONGEST_NAME):
            continue
        if isinstance(value, np.ndarray | np.generic) and value.size == 1:
            value = value.item()
        if isinstance(value, int | float) and abs(value) < 1e300:
            yield name, float(value)
        elif isinstance(value, Mapping) and depth > 1:
            yield from ((f"{name}/{inner}", number) for inner, number in _numbers(value, set(), depth - 1))
