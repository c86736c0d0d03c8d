"""Naming an observation that leaves its space, and an observation or a reward that is not finite."""

import math
from collections.abc import Callable
from operator import le
from typing import Any

import gymnasium as gym
import numpy as np

from workbench.control.envs.spaces import Array, KeyPath, Leaf, leaves
from workbench.control.envs.suites import is_from_a_library
from workbench.control.envs.wrappers.layers import wrappers_of
from workbench.system.translation import tr

_LARGEST = float(np.finfo(np.float32).max)
_ROUNDING = 1e-5
"""By this share of a bound, a real number may pass it."""
_FEW = 24
"""Up to this many numbers are compared faster in Python than by numpy."""


class ValueCheck:
    """Tells of each kind of fault once. It runs at every step of training, so the common case is quick."""

    def __init__(self, space: gym.Space, title: str, notify: Callable[[str], None], bounded: bool) -> None:
        self._title, self._notify = title, notify
        self._parts = [_Bounds(path, leaf, bounded) for path, leaf in leaves(space)]
        self._told: set[str] = set()

    @classmethod
    def of(cls, environment: gym.Env, title: str, notify: Callable[[str], None]) -> "ValueCheck":
        """Some of the libraries' environments pass their own bounds, which a user cannot mend."""
        has_own_wrapper = any(
            isinstance(layer, gym.ObservationWrapper) and not _is_a_librarys(layer)
            for layer in wrappers_of(environment)
        )
        bounded = has_own_wrapper or not is_from_a_library(environment)
        return cls(environment.observation_space, title, notify, bounded)

    def observation(self, observation: Any, step: int) -> None:
        for part in self._parts:
            value = observation
            for key in part.path:
                value = value[key]
            if not part.holds(value):
                self._tell_of(part, np.ravel(value).astype(float), step)

    def broken_reward(self, reward: float, step: int) -> None:
        if self._is_new("reward"):
            self._notify(
                tr(
                    "{title} gave a reward that is not finite. It was {value} at step {step:,} of an "
                    "episode. Look for a division by zero or an overflow in step.",
                    title=self._title,
                    value=_written(reward),
                    step=step,
                )
            )

    def _tell_of(self, part: "_Bounds", values: Array, step: int) -> None:
        broken, outside = ~(np.abs(values) <= _LARGEST), (values < part.low) | (values > part.high)
        if broken.any() and self._is_new("not finite"):
            index = int(broken.argmax())
            self._notify(
                tr(
                    "{title} gave an observation that is not finite. At step {step:,} of an episode, "
                    "{where} was {value}, and its space is {space}. Look for a division by zero or an "
                    "overflow.",
                    title=self._title,
                    where=part.name(index),
                    value=_written(values[index]),
                    step=step,
                    space=part.described(index),
                )
            )
        if (outside := outside & ~broken).any() and self._is_new("outside"):
            index = int(outside.argmax())
            self._notify(
                tr(
                    "{title} gave an observation outside its space. At step {step:,} of an episode, "
                    "{where} was {value}, and its space is {space}. Correct the value, or widen "
                    "observation_space.",
                    title=self._title,
                    where=part.name(index),
                    value=_written(values[index]),
                    step=step,
                    space=part.described(index),
                )
            )

    def _is_new(self, fault: str) -> bool:
        is_new = fault not in self._told
        self._told.add(fault)
        return is_new


class _Bounds:
    """Of one array or Discrete in an observation."""

    def __init__(self, path: KeyPath, leaf: Leaf, bounded: bool) -> None:
        self.path, self._leaf, self._shape = path, leaf, leaf.shape or ()
        self._declared = low, high = [np.ravel(bound).astype(float) for bound in _declared_bounds(leaf)]
        if isinstance(leaf, gym.spaces.Box) and leaf.low.dtype.kind == "f":
            low, high = low - _ROUNDING * np.maximum(1, abs(low)), high + _ROUNDING * np.maximum(1, abs(high))
        self.low = np.maximum(low, -_LARGEST) if bounded else np.full(len(low), -_LARGEST)
        self.high = np.minimum(high, _LARGEST) if bounded else np.full(len(low), _LARGEST)
        self._takes_any_byte = bool((self.low <= 0).all() and (self.high >= 255).all())
        self._lows, self._highs = self.low[:_FEW].tolist(), self.high[:_FEW].tolist()

    def holds(self, value: Any) -> bool:
        """False for NaN too."""
        if type(value) is int and not self._shape:
            return bool(self._lows[0] <= value <= self._highs[0])
        array = np.asarray(value).ravel()
        if len(array) != len(self.low):
            raise ValueError(
                tr(
                    "{where} has the shape {shape}, and its space has {declared}",
                    where=self.name(None),
                    shape=np.shape(value),
                    declared=self._shape,
                )
            )
        if len(array) <= _FEW:
            numbers = array.tolist()
            return all(map(le, self._lows, numbers)) and all(map(le, numbers, self._highs))
        if array.dtype == np.uint8 and self._takes_any_byte:
            return True
        return bool(((self.low <= array) & (array <= self.high)).all())

    def name(self, index: int | None) -> str:
        return name_of_number(self.path, self._shape, index)

    def described(self, index: int) -> str:
        low, high = (f"{bound[index]:g}" for bound in self._declared)
        space = f"Box(shape={self._shape})" if isinstance(self._leaf, gym.spaces.Box) else str(self._leaf)
        return tr("{space}, from {low} to {high}", space=" ".join(space.split())[:80], low=low, high=high)


def name_of_number(path: KeyPath, shape: tuple[int, ...], index: int | None) -> str:
    """As Python would reach it, such as observation['arm'][2]."""
    name = "observation" + "".join(f"[{key!r}]" for key in path)
    if index is None or not shape:
        return name
    return f"{name}[{', '.join(str(int(at)) for at in np.unravel_index(index, shape))}]"


def _declared_bounds(leaf: Leaf) -> tuple[Any, Any]:
    match leaf:
        case gym.spaces.Box():
            return leaf.low, leaf.high
        case gym.spaces.Discrete():
            return leaf.start, leaf.start + leaf.n - 1
        case gym.spaces.MultiDiscrete():
            return leaf.start, leaf.start + leaf.nvec - 1
    return np.zeros(leaf.shape), np.ones(leaf.shape)


def _is_a_librarys(layer: gym.Wrapper) -> bool:
    return type(layer).__module__.startswith(("gymnasium.", "minigrid.", "workbench."))


def _written(value: float) -> str:
    return "NaN" if math.isnan(value) else f"{value:.7g}"
