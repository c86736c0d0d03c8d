"""Finding out which actions an environment allows."""

from typing import Any

import gymnasium as gym
import numpy as np
from numpy.typing import NDArray

from workbench.system.errors import InputError

ILLEGAL = -(2.0**100)
"""The logit or Q-value of a masked action. Minus infinity would make 0 log 0 a NaN."""


def find_mask(environment: gym.Env, observation: Any, info: dict[str, Any]) -> Any:
    """As the environment gives it, or None."""
    if environment.has_wrapper_attr("action_masks"):
        masks = environment.get_wrapper_attr("action_masks")
        return masks() if callable(masks) else masks
    if isinstance(observation, dict) and "action_mask" in observation:
        return observation["action_mask"]
    return info.get("action_mask")


def observes_mask(environment: gym.Env) -> bool:
    space = getattr(environment, "observation_space", None)
    return isinstance(space, gym.spaces.Dict) and "action_mask" in space.spaces


class MaskInInfo(gym.Wrapper):
    """It repeats the observation's mask in the info, where flattening or filtering does not lose it."""

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> Any:
        observation, info = self.env.reset(seed=seed, options=options)
        return observation, {**info, "action_mask": observation["action_mask"]}

    def step(self, action: Any) -> Any:
        observation, *outcome, info = self.env.step(action)
        return observation, *outcome, {**info, "action_mask": observation["action_mask"]}


def split_mask(mask: Any, counts: tuple[int, ...]) -> list[NDArray[np.bool_]]:
    """The allowed values of each choice. Where it allows none, as at the end of a game, all are."""
    is_in_pieces = isinstance(mask, tuple | list) and mask and np.ndim(mask[0])
    flat = np.concatenate([np.ravel(piece) for piece in mask]) if is_in_pieces else np.ravel(mask)
    if len(flat) != sum(counts):
        raise InputError(
            "The action mask has {given} entries, and these actions need {needed}: one for each value of "
            "each choice. Fix the mask, or set algorithm.action_masks to false.",
            "task.env",
            given=len(flat),
            needed=sum(counts),
        )
    if flat.dtype != bool and not ((flat == 0) | (flat == 1)).all():
        raise InputError(
            "The action mask must hold 1 or True for an allowed action, and 0 or False for any other. Fix "
            "the mask, or set algorithm.action_masks to false.",
            "task.env",
        )
    groups = np.split(flat != 0, np.cumsum(counts[:-1])) if len(counts) > 1 else [flat != 0]
    return [group if group.any() else ~group for group in groups]


def random_action(environment: gym.Env, observation: Any, info: dict[str, Any]) -> Any:
    """A sample of the action space that the environment's mask, if it has one, allows."""
    space, action = environment.action_space, environment.action_space.sample()
    choices = choices_of(space)
    if choices is None or (mask := find_mask(environment, observation, info)) is None:
        return action
    starts, counts = choices
    try:
        groups = split_mask(mask, counts)
    except InputError:  # Training refuses such a mask, unless its settings turn masks off.
        return action
    chosen = np.add(starts, [space.np_random.choice(np.flatnonzero(group)) for group in groups])
    return chosen.astype(action.dtype).reshape(action.shape)[()]


def choices_of(space: gym.Space) -> tuple[tuple[int, ...], tuple[int, ...]] | None:
    """The first value and the number of values of each whole number in a space. None for real numbers."""
    starts: Any
    counts: Any
    match space:
        case gym.spaces.Discrete():
            starts, counts = space.start, space.n
        case gym.spaces.MultiDiscrete():
            starts, counts = space.start, space.nvec
        case gym.spaces.MultiBinary():
            starts, counts = np.zeros(space.shape, int), np.full(space.shape, 2)
        case gym.spaces.Box() if space.low.dtype.kind != "f":
            starts, counts = space.low, space.high.astype(float) - space.low + 1
        case _:
            return None
    return tuple(map(int, np.ravel(starts))), tuple(map(int, np.ravel(counts)))
