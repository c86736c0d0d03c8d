"""A PettingZoo observation as plain numbers, without its action mask."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from gymnasium import Space, spaces

from workbench.games.rules.game import Array, GameSpec
from workbench.system.errors import InputError


def spec_of(space: Space, actions: spaces.Discrete) -> GameSpec:
    """One array with two or three axes is a board. All else is put end to end."""
    bounds = [_bounds(leaf) for leaf, _ in _leaves(space, None)]
    if not (size := sum(low.size for low, _ in bounds)):
        raise InputError("The observation holds nothing but the action_mask. Add the position.", "task.game")
    first = bounds[0][0].shape
    shape = (*first, 1)[:3] if len(bounds) == 1 and len(first) in (2, 3) else (size,)
    low, high = min(float(low.min()) for low, _ in bounds), max(float(high.max()) for _, high in bounds)
    if not np.isfinite(high - low):
        low = high = 0.0
    return GameSpec(shape, int(actions.n), low, high, int(actions.start))


def numbers_of(space: Space, observation: Any) -> Array:
    if isinstance(observation, dict) and not isinstance(space, spaces.Dict):
        observation = observation["observation"]  # The space leaves the mask out.
    return np.concatenate([np.ravel(value) for _, value in _leaves(space, observation)]).astype(np.float32)


def _leaves(space: Space, value: Any) -> Iterator[tuple[Space, Any]]:
    parts: Any
    if isinstance(space, spaces.Dict):
        parts = [(key, part) for key, part in sorted(space.spaces.items()) if key != "action_mask"]
    elif isinstance(space, spaces.Tuple):
        parts = enumerate(space.spaces)
    else:
        yield space, value
        return
    for key, part in parts:
        yield from _leaves(part, None if value is None else value[key])


def _bounds(space: Space) -> tuple[Array, Array]:
    match space:
        case spaces.Box():
            return space.low, space.high
        case spaces.Discrete():
            return np.array([space.start]), np.array([space.start + space.n - 1])
        case spaces.MultiDiscrete():
            return space.start, space.start + space.nvec - 1
        case spaces.MultiBinary():
            return np.zeros(space.shape), np.ones(space.shape)
    raise InputError(
        "A network cannot read the observation space {space}. Use Box, Discrete, MultiDiscrete or "
        "MultiBinary, alone or in a Dict or Tuple.",
        "task.game",
        space=space,
    )
