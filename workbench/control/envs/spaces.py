"""Gymnasium's observations and actions as plain vectors, and back."""

import math
from collections.abc import Iterator, Sequence
from contextlib import nullcontext, suppress
from functools import cached_property, reduce
from typing import Any

import gymnasium as gym
import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel

from workbench.control.envs.images import ImageShape
from workbench.control.envs.masks import ILLEGAL, choices_of, find_mask, split_mask
from workbench.system.errors import InputError
from workbench.system.translation import tr

Array = NDArray[Any]
KeyPath = tuple[str | int, ...]
Leaf = gym.spaces.Box | gym.spaces.Discrete | gym.spaces.MultiDiscrete | gym.spaces.MultiBinary
_LARGEST = float(np.finfo(np.float32).max)
_LARGEST_EXACT = 2**24
_MOST_LEVELS = 4096


class Part(BaseModel, frozen=True):
    """An array or a Discrete inside an observation. `path` holds the keys and indices that lead to it."""

    path: KeyPath = ()
    size: int = 1
    categories: int = 0
    """How many values a Discrete has; 0 for any other space."""
    start: int = 0
    counts: tuple[int, ...] = ()
    starts: tuple[int, ...] = ()
    """`categories` and `start` for each number of a MultiDiscrete."""
    shape: tuple[int, ...] = ()
    is_bytes: bool = False
    image_scale: float = 0.0
    """Where the network reads it as an image, what its values are divided by. Otherwise 0."""

    @classmethod
    def of(cls, path: KeyPath, leaf: Leaf) -> "Part":
        if isinstance(leaf, gym.spaces.Discrete):
            return cls(path=path, categories=int(leaf.n), start=int(leaf.start))
        size = math.prod(leaf.shape)
        if isinstance(leaf, gym.spaces.MultiDiscrete):
            starts, counts = tuple(leaf.start.ravel().tolist()), tuple(leaf.nvec.ravel().tolist())
            return cls(path=path, size=size, shape=leaf.shape, counts=counts, starts=starts)
        is_bytes = not isinstance(leaf, gym.spaces.Box) or (
            leaf.low.dtype.kind != "f" and leaf.low.min(initial=0) >= 0 and leaf.high.max(initial=0) <= 255
        )
        return cls(path=path, size=size, shape=leaf.shape, is_bytes=bool(is_bytes))

    @cached_property
    def ranges(self) -> list[range]:
        """The values that each of its numbers can take, if they are categories."""
        starts, counts = (
            ((self.start,), (self.categories,)) if self.categories else (self.starts, self.counts)
        )
        return [range(start, start + count) for start, count in zip(starts, counts, strict=True)]

    @cached_property
    def feature_count(self) -> int:
        return sum(map(len, self.ranges)) or self.size

    @property
    def could_be_image(self) -> bool:
        return not self.ranges and 2 <= len(self.shape) <= 4

    @property
    def image(self) -> ImageShape:
        return ImageShape.of(self.shape)

    @property
    def looks_like_image(self) -> bool:
        """A small matrix of real numbers is more often a table, such as a row for each car on a road."""
        if not self.could_be_image:
            return False
        if len(self.shape) > 2:
            return self.image.side >= 3
        return self.image.side >= 5 if self.is_bytes else not self.image.is_grid

    def one_hot(self, values: Array) -> Array:
        """[..., size] to [..., features]."""
        columns, categories = self._one_hot_keys
        return np.asarray((values if self.size == 1 else values[..., columns]) == categories)

    @cached_property
    def _one_hot_keys(self) -> list[Any]:
        columns = np.repeat(np.arange(self.size), list(map(len, self.ranges)))
        return [columns, np.concatenate([np.arange(each.start, each.stop) for each in self.ranges])]


class Observations(BaseModel, frozen=True):
    """A *packed* observation is a row: a column for each of its numbers, the action mask, the start mark.

    Its *features*, which networks read, have the categories one-hot and the images moved behind the rest.
    They end with the mask and the mark too, so whatever stores or batches observations carries those along.
    """

    parts: tuple[Part, ...]
    mask: int = 0
    """The columns of the action mask, which are 1 for an allowed action; 0 if there is none."""
    marks_starts: bool = False
    """Whether a last column is 1 at the first step of an episode, where an LSTM forgets."""

    @classmethod
    def of(cls, space: gym.Space) -> "Observations":
        parts = [Part.of(path, leaf) for path, leaf in leaves(space)]
        if not sum(part.size for part in parts):
            if text_paths(space):
                raise InputError(
                    "The observation holds only Text, which agents here cannot read. Wrap the environment "
                    "so that it gives a fixed number of numbers.",
                    "task.env",
                )
            raise InputError("The observation is empty. Give the agent at least one number.", "task.env")
        if any(abs(each.start) + len(each) > _LARGEST_EXACT for part in parts for each in part.ranges):
            raise InputError(
                "A Discrete observation can go up to {limit:,}. Split it into a Tuple.",
                "task.env",
                limit=_LARGEST_EXACT,
            )
        return cls(parts=tuple(parts))

    @cached_property
    def numbers(self) -> int:
        """How many columns are the observation's own."""
        return sum(part.size for part in self.parts)

    @cached_property
    def columns(self) -> int:
        return self.numbers + self.mask + self.marks_starts

    @cached_property
    def images(self) -> list[Part]:
        return [part for part in self.parts if part.image_scale]

    @cached_property
    def vectors(self) -> list[Part]:
        return [part for part in self.parts if not part.image_scale]

    @cached_property
    def dtype(self) -> type[np.uint8] | type[np.float32]:
        """Of packed observations and their features. Images stay bytes until a network reads them."""
        fits = all(
            all(each.start >= 0 and each.stop <= 256 for each in part.ranges)
            if part.ranges
            else part.is_bytes and part.image_scale
            for part in self.parts
        )
        return np.uint8 if self.images and fits else np.float32

    @cached_property
    def feature_count(self) -> int:
        """The features before the images."""
        return sum(part.feature_count for part in self.vectors)

    @cached_property
    def one_hot(self) -> list[bool]:
        """Whether each feature before the images stands for a category."""
        return [bool(part.ranges) for part in self.vectors for _ in range(part.feature_count)]

    @cached_property
    def ranges(self) -> list[range]:
        """The categories of each of its numbers, which are none for a real number."""
        return [each for part in self.parts for each in part.ranges or [range(0)] * part.size]

    @cached_property
    def _are_own_features(self) -> bool:
        return not any(part.ranges for part in self.parts) and (*self.vectors, *self.images) == self.parts

    @cached_property
    def _is_one_array(self) -> bool:
        return len(self.parts) == 1 and not self.parts[0].path and self.columns == self.numbers

    def pack(self, observations: Sequence[Any]) -> Array:
        """[observations, columns], with every action allowed. It copies, as environments reuse arrays."""
        if self._is_one_array:
            return np.array(observations, self.dtype).reshape(len(observations), self.columns)
        packed, column = np.ones((len(observations), self.columns), self.dtype), 0
        for part in self.parts:
            values = observations
            for key in part.path:
                values = [value[key] for value in values]
            packed[:, column : column + part.size] = np.asarray(values).reshape(len(values), part.size)
            column += part.size
        return packed

    def pack_one(self, observation: Any) -> Array:
        """[columns]"""
        if self._is_one_array:
            packed = np.array(observation, self.dtype)
            return packed if packed.shape == (self.columns,) else packed.reshape(self.columns)
        return self.pack([observation])[0]

    def features(self, packed: Array) -> Array:
        """[..., columns] to [..., features]."""
        if self._are_own_features:
            return packed
        vectors: list[Array] = []
        images: list[Array] = []
        column = 0
        for part in self.parts:
            piece = packed[..., column : column + part.size]
            (images if part.image_scale else vectors).append(part.one_hot(piece) if part.ranges else piece)
            column += part.size
        return np.concatenate([*vectors, *images, packed[..., column:]], axis=-1, dtype=self.dtype)

    def mask_of(self, rows: Any) -> Any:
        """A view of the mask in packed observations or in features, as an array or a tensor."""
        end = rows.shape[-1] - self.marks_starts
        return rows[..., end - self.mask : end]

    def masked(self, scores: Array, rows: Array) -> Array:
        """Logits or Q-values, with `ILLEGAL` for the actions that the rows' masks forbid."""
        return np.where(self.mask_of(rows), scores, ILLEGAL) if self.mask else scores


class Actions(BaseModel, frozen=True):
    """An agent's action is an index from 0, a vector of such indices, or a flat vector of real numbers."""

    discrete: bool
    size: int
    """How many scores a network gives to choose by, or how many real numbers make an action."""
    start: int = 0
    shape: tuple[int, ...] = ()
    low: tuple[float, ...] = ()
    high: tuple[float, ...] = ()
    counts: tuple[int, ...] = ()
    starts: tuple[int, ...] = ()
    """Where an action is several choices, as in a MultiDiscrete: how many values each has, and its first."""
    whole_type: str = "int64"
    """The dtype in which the environment takes such an action."""
    joint: bool = False
    """Whether the agent picks among all combinations of the choices, as Q-values must."""
    scaled: bool = False
    """Whether the agent's -1 and 1 stand for the bounds of each number that has both."""

    @classmethod
    def of(cls, space: gym.Space) -> "Actions":
        if isinstance(space, gym.spaces.Discrete):
            return cls(discrete=True, size=int(space.n), start=int(space.start))
        if isinstance(space, gym.spaces.Box) and np.issubdtype(space.low.dtype, np.floating):
            low, high = _rounded_inwards(space.low, 1), _rounded_inwards(space.high, -1)
            return cls(discrete=False, size=len(low), shape=space.shape, low=low, high=high)
        starts, counts = choices_of(space) or ((), ())
        if counts and not (isinstance(space, gym.spaces.Box) and max(counts) > _MOST_LEVELS):
            shape, kind = space.shape or (), str(space.dtype)
            return cls(
                discrete=True, size=sum(counts), shape=shape, counts=counts, starts=starts, whole_type=kind
            )
        raise InputError(
            "The action space is {space}, but a policy here either makes choices or gives real numbers. Wrap "
            "the environment so that it takes a Discrete, MultiDiscrete, MultiBinary or a Box of floats.",
            "task.env",
            space=space,
        )

    @property
    def is_bounded(self) -> bool:
        return all(abs(bound) < _LARGEST for bound in (*self.low, *self.high))

    @property
    def is_one_choice(self) -> bool:
        """Whether the environment takes a plain int."""
        return self.discrete and not self.counts

    @property
    def is_factored(self) -> bool:
        """Whether the agent makes several choices, each by scores of its own."""
        return bool(self.counts) and not self.joint

    @property
    def dtype(self) -> type[np.int64] | type[np.float32]:
        return np.int64 if self.discrete else np.float32

    @property
    def stored_shape(self) -> tuple[int, ...]:
        """Of one of the agent's actions."""
        return (len(self.counts),) if self.is_factored else () if self.discrete else (self.size,)

    @cached_property
    def _bounds(self) -> list[Any]:
        return [np.array(self.low, np.float32), np.array(self.high, np.float32)]

    @cached_property
    def scale(self) -> list[Any]:
        """The centre and the unit of each number: the environment gets centre + unit × action."""
        low, high = np.array(self.low), np.array(self.high)
        is_scaled = self.scaled & (low > -_LARGEST) & (high < _LARGEST) & (low < high)
        centre, unit = np.where(is_scaled, (low + high) / 2, 0), np.where(is_scaled, (high - low) / 2, 1)
        return [centre.astype(np.float32), unit.astype(np.float32)]

    def best(self, scores: Array) -> Array:
        """The action with the greatest of `scores`, [..., size]."""
        if not self.is_factored:
            return np.asarray(scores.argmax(-1))
        groups = np.split(scores, np.cumsum(self.counts[:-1], dtype=int), axis=-1)
        return np.stack([group.argmax(-1) for group in groups], axis=-1)

    def for_environment(self, actions: Array) -> list[Any]:
        """What `Env.step` takes, for each action of a batch."""
        if self.is_one_choice:
            return list((actions + self.start if self.start else actions).ravel().tolist())
        if self.discrete:
            choices = np.stack(np.unravel_index(actions, self.counts), axis=-1) if self.joint else actions
            return list((choices + self.starts).astype(self.whole_type).reshape(-1, *self.shape))
        if self.scaled:
            centre, unit = self.scale
            actions = centre + unit * actions
        # fmax and fmin also drop the NaNs of a diverged policy, which would crash a physics engine.
        low, high = self._bounds
        return list(np.fmin(np.fmax(actions, low), high, dtype=np.float32).reshape(-1, *self.shape))

    def from_environment(self, numbers: Array) -> Array:
        """The agent's action for real numbers in the environment's units, [..., size]."""
        centre, unit = self.scale
        return np.asarray((numbers - centre) / unit, np.float32)

    def allowed(self, mask: Any) -> Array:
        """An environment's mask, as an entry for each of the agent's scores."""
        groups = split_mask(mask, self.counts or (self.size,))
        return reduce(np.logical_and.outer, groups).ravel() if self.joint else np.concatenate(groups)


class Spaces(BaseModel, frozen=True):
    observations: Observations
    actions: Actions

    @classmethod
    def of(cls, environment: gym.Env) -> "Spaces":
        """As the environment declares them. `trainers/adapting.py` adds how an agent is to use them."""
        return cls(
            observations=Observations.of(environment.observation_space),
            actions=Actions.of(environment.action_space),
        )

    def read(
        self,
        environment: gym.Env,
        observation: Any,
        info: dict[str, Any],
        is_first: bool,
        is_last: bool = False,
    ) -> Array:
        """What a reset or a step has just given, as a packed observation, [columns]."""
        observations = self.observations
        packed = observations.pack_one(observation)
        if observations.mask:
            # Nobody acts after the last step, so `action_masks` may fail there. sb3-contrib never asks then.
            with suppress(Exception) if is_last else nullcontext():
                if (mask := find_mask(environment, observation, info)) is not None:
                    observations.mask_of(packed)[:] = self.actions.allowed(mask)
        if observations.marks_starts:
            packed[-1] = is_first
        return packed

    def matches(self, other: "Spaces") -> bool:
        """Whether the environments have the same spaces, however their agents use them.

        An agent that knew no bounds also fits where there are some, as stored runs behind ClipAction must.
        """
        if all(abs(bound) >= _LARGEST for bound in (*self.actions.low, *self.actions.high)):
            unbounded = other.actions.model_copy(update={"low": self.actions.low, "high": self.actions.high})
            other = other.model_copy(update={"actions": unbounded})
        ours, theirs = self.observations.parts, other.observations.parts
        return self._declared() == other._declared() and all(
            # The earliest checkpoints did not record shapes.
            one.shape == another.shape or not (one.shape and another.shape)
            for one, another in zip(ours, theirs, strict=True)
        )

    def _declared(self) -> object:
        actions = self.actions.model_dump(exclude={"joint", "scaled", "size"})
        parts = [(part.path, part.size, part.ranges) for part in self.observations.parts]
        return parts, actions, self.actions.counts or self.actions.size


def _rounded_inwards(bounds: Array, inwards: int) -> tuple[float, ...]:
    """As finite float32 values, since the nearest one to a float64 bound may lie outside the space."""
    exact = np.clip(bounds.ravel().astype(float), -_LARGEST, _LARGEST)
    near = exact.astype(np.float32)
    outside = (near - exact) * inwards < 0
    return tuple(np.where(outside, np.nextafter(near, np.float32(inwards * _LARGEST)), near).tolist())


def leaves(space: gym.Space) -> Iterator[tuple[KeyPath, Leaf]]:
    """The parts that an agent reads, which are all but the text."""
    for path, leaf in _walk(space):
        if isinstance(leaf, Leaf):
            yield path, leaf
        elif not _is_text(leaf):
            raise InputError(
                "{where} is a {kind} space, and agents here read only Box, Discrete, MultiDiscrete and "
                "MultiBinary spaces, and Tuples and Dicts of them. Wrap the environment so that it gives a "
                "fixed number of numbers.",
                "task.env",
                where=tr("The observation's part {path}", path=list(path)) if path else tr("The observation"),
                kind=type(leaf).__name__,
            )


def text_paths(space: gym.Space) -> list[KeyPath]:
    return [path for path, leaf in _walk(space) if _is_text(leaf)]


def _is_text(space: gym.Space) -> bool:
    return space.dtype is not None and np.dtype(space.dtype).kind == "U"


def _walk(space: gym.Space, path: KeyPath = ()) -> Iterator[tuple[KeyPath, gym.Space]]:
    if isinstance(space, gym.spaces.Tuple | gym.spaces.Dict):
        inner = space.spaces.items() if isinstance(space, gym.spaces.Dict) else enumerate(space.spaces)
        for key, child in inner:
            yield from _walk(child, (*path, key))
    else:
        yield path, space
