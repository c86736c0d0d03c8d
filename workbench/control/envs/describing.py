"""An environment's observations and actions in words."""

import math
from collections.abc import Sequence

import gymnasium as gym
import numpy as np

from workbench.control.envs.spaces import Actions, Leaf, Part
from workbench.system.translation import joined, tr

_MOST_LISTED = 8
_LARGEST = float(np.finfo(np.float32).max)


def observation_in_words(space: gym.Space) -> str:
    match space:
        case gym.spaces.Tuple():
            return "(" + _listed(", ", [observation_in_words(part) for part in space.spaces]) + ")"
        case gym.spaces.Dict():
            parts = space.spaces.items()
            return _listed("; ", [f"{key}: " + observation_in_words(part) for key, part in parts])
        case gym.spaces.Discrete():
            return tr("one of {n:,} states", n=space.n)
        case gym.spaces.MultiDiscrete():
            return _choices(space.nvec.ravel().tolist())
        case gym.spaces.MultiBinary():
            return _switches(math.prod(space.shape))
        case gym.spaces.Box():
            return _array(space)
    return tr("text, which the agent does not read")


def actions_in_words(actions: Actions, names: Sequence[str]) -> str:
    is_named = not names[0].startswith("action ")
    if actions.counts:
        return _switches(len(actions.counts)) if set(actions.counts) == {2} else _choices(actions.counts)
    named = ": " + _listed(", ", names) if is_named else ""
    if actions.discrete:
        return tr("one of {size:,} actions{named}", size=actions.size, named=named)
    bounds = [_bounds(low, high) for low, high in zip(actions.low, actions.high, strict=True)]
    if len(set(bounds)) == 1:
        return _numbers(actions.size) + " " + bounds[0] + named
    own = [f"{name} " + each if is_named else each for name, each in zip(names, bounds, strict=True)]
    return _numbers(actions.size) + ": " + _listed(", ", own)


def _array(space: Leaf) -> str:
    part = Part.of((), space)
    if not part.looks_like_image:
        if len(part.shape) > 1:
            return tr("a {shape} array", shape=" × ".join(map(str, part.shape)))
        return _numbers(part.size)
    image = part.image
    size = f"{image.height} × {image.width}"
    if image.channels == 1:
        words = tr("a {size} image with one channel", size=size)
    else:
        words = tr("a {size} image with {channels} channels", size=size, channels=image.channels)
    return (
        tr("{frames} frames, each {image}", frames=image.frames, image=words) if image.frames > 1 else words
    )


def _bounds(low: float, high: float) -> str:
    if low > -_LARGEST and high < _LARGEST:
        return tr("from {low:g} to {high:g}", low=low, high=high)
    if low > -_LARGEST:
        return tr("of at least {low:g}", low=low)
    return tr("of at most {high:g}", high=high) if high < _LARGEST else tr("without bounds")


def _choices(counts: Sequence[int]) -> str:
    among = f"{counts[0]:,}" if len(set(counts)) == 1 else _listed(", ", [f"{count:,}" for count in counts])
    if len(counts) == 1:
        return tr("one of {among} values", among=among)
    return tr("{count:,} choices, among {among} values", count=len(counts), among=among)


def _switches(count: int) -> str:
    return tr("1 switch") if count == 1 else tr("{count:,} switches", count=count)


def _numbers(count: int) -> str:
    return tr("1 number") if count == 1 else tr("{count:,} numbers", count=count)


def _listed(separator: str, texts: Sequence[str]) -> str:
    return joined(separator, [*texts[:_MOST_LISTED], *(["…"] if len(texts) > _MOST_LISTED else [])])
