"""Gymnasium's observations and actions as plain vectors, and back."""

import math
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

import gymnasium as gym
import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel

from workbench.system.errors import InputError
from workbench.system.translation import tr

Array = NDArray[Any]
_LARGEST = float(np.finfo(np.float32).max)
_LARGEST_EXACT = 2**24


class Part(BaseModel, frozen=True):
    """A Box or a Discrete inside an observation. `path` holds the keys and indices that lead to it."""

    path: tuple[str | int, ...] = ()
    size: int = 1
    categories: int = 0
    """How many values a Discrete has; 0 for a Box."""
    start: int = 0


class Observations(BaseModel, frozen=True):
    """A *packed* observation has one column for each number. Its *features* have the Discretes one-hot."""

    parts: tuple[Part, ...]

    @classmethod
    def of(cls, space: gym.Space) -> "Observations":
        parts = [
            Part(path=path, categories=int(leaf.n), start=int(leaf.start))
            if isinstance(leaf, gym.spaces.Discrete)
            else Part(path=path, size=math.prod(leaf.shape))
            for path, leaf in leaves(space)
        ]
        if not sum(part.size for part in parts):
            raise InputError("The observation is empty. Give the agent at least one number.", "task.env")
        if any(abs(part.start) + part.categories > _LARGEST_EXACT for part in parts):
            raise InputError(
                "A Discrete observation can go up to {limit:,}. Split it into a Tuple.",
                "task.env",
                limit=_LARGEST_EXACT,
            )
        return cls(parts=tuple(parts))

    @cached_property
    def columns(self) -> int:
        return sum(part.size for part in self.parts)

    @cached_property
    def feature_count(self) -> int:
        return sum(part.categories or part.size for part in self.parts)

    @cached_property
    def one_hot(self) -> list[bool]:
        """Whether each feature belongs to a Discrete."""
        return [bool(part.categories) for part in self.parts for _ in range(part.categories or part.size)]

    @cached_property
    def _has_categories(self) -> bool:
        return any(part.categories for part in self.parts)

    @cached_property
    def _is_one_part(self) -> bool:
        return len(self.parts) == 1 and not self.parts[0].path

    def pack(self, observations: Sequence[Any]) -> Array:
        """[observations, columns]. It copies, since an environment may reuse its array."""
        if self._is_one_part:
            return np.array(observations, np.float32).reshape(len(observations), self.columns)
        columns = []
        for part in self.parts:
            values = observations
            for key in part.path:
                values = [value[key] for value in values]
            columns.append(np.array(values, np.float32).reshape(len(values), part.size))
        return np.concatenate(columns, axis=1)

    def pack_one(self, observation: Any) -> Array:
        """[columns]"""
        if self._is_one_part:
            packed = np.array(observation, np.float32)
            return packed if packed.shape == (self.columns,) else packed.reshape(self.columns)
        return self.pack([observation])[0]

    def features(self, packed: Array) -> Array:
        """[..., columns] to [..., features]."""
        if not self._has_categories:
            return packed
        pieces, column = [], 0
        for part in self.parts:
            piece = packed[..., column : column + part.size]
            pieces.append(
                piece == np.arange(part.start, part.start + part.categories) if part.categories else piece
            )
            column += part.size
        return np.concatenate(pieces, axis=-1, dtype=np.float32)


class Actions(BaseModel, frozen=True):
    """An action is an index from 0 where the space is Discrete, and a flat vector where it is a Box."""

    discrete: bool
    size: int
    """How many actions there are to choose from, or how many numbers make one."""
    start: int = 0
    shape: tuple[int, ...] = ()
    low: tuple[float, ...] = ()
    high: tuple[float, ...] = ()

    @classmethod
    def of(cls, space: gym.Space) -> "Actions":
        if isinstance(space, gym.spaces.Discrete):
            return cls(discrete=True, size=int(space.n), start=int(space.start))
        if isinstance(space, gym.spaces.Box) and np.issubdtype(space.low.dtype, np.floating):
            low, high = _rounded_inwards(space.low, 1), _rounded_inwards(space.high, -1)
            return cls(discrete=False, size=len(low), shape=space.shape, low=low, high=high)
        raise InputError(
            "The action space is {space}, but a policy here either picks one of several actions or gives "
            "real numbers. Wrap the environment so that it takes a Discrete or a Box of floats.",
            "task.env",
            space=space,
        )

    @property
    def is_bounded(self) -> bool:
        return all(abs(bound) < _LARGEST for bound in (*self.low, *self.high))

    @cached_property
    def _bounds(self) -> list[Any]:
        return [np.array(self.low, np.float32), np.array(self.high, np.float32)]

    def for_environment(self, actions: Array) -> list[Any]:
        """What `Env.step` takes, for each action of a batch."""
        if self.discrete:
            return list((actions + self.start if self.start else actions).ravel().tolist())
        # fmax and fmin also drop the NaNs of a diverged policy, which would crash a physics engine.
        low, high = self._bounds
        return list(np.fmin(np.fmax(actions, low), high, dtype=np.float32).reshape(-1, *self.shape))


class Spaces(BaseModel, frozen=True):
    observations: Observations
    actions: Actions

    @classmethod
    def of(cls, environment: gym.Env) -> "Spaces":
        return cls(
            observations=Observations.of(environment.observation_space),
            actions=Actions.of(environment.action_space),
        )

    def matches(self, other: "Spaces") -> bool:
        return self.model_dump() == other.model_dump()


def _rounded_inwards(bounds: Array, inwards: int) -> tuple[float, ...]:
    """As finite float32 values, since the nearest one to a float64 bound may lie outside the space."""
    exact = np.clip(bounds.ravel().astype(float), -_LARGEST, _LARGEST)
    near = exact.astype(np.float32)
    outside = (near - exact) * inwards < 0
    return tuple(np.where(outside, np.nextafter(near, np.float32(inwards * _LARGEST)), near).tolist())


def leaves(
    space: gym.Space, path: tuple[str | int, ...] = ()
) -> Iterator[tuple[tuple[str | int, ...], gym.spaces.Box | gym.spaces.Discrete]]:
    if isinstance(space, gym.spaces.Box | gym.spaces.Discrete):
        yield path, space
    elif isinstance(space, gym.spaces.Tuple | gym.spaces.Dict):
        inner = space.spaces.items() if isinstance(space, gym.spaces.Dict) else enumerate(space.spaces)
        for key, child in inner:
            yield from leaves(child, (*path, key))
    else:
        where = tr("The observation's part {path}", path=list(path)) if path else tr("The observation")
        advice = (
            tr("Wrap the environment in gymnasium.wrappers.FlattenObservation.")
            if isinstance(space, gym.spaces.MultiDiscrete | gym.spaces.MultiBinary)
            else tr("Wrap the environment so that it gives a fixed number of numbers.")
        )
        raise InputError(
            "{where} is a {kind} space, and agents here read only Discrete and Box spaces, and Tuples and "
            "Dicts of them. {advice}",
            "task.env",
            where=where,
            kind=type(space).__name__,
            advice=advice,
        )
