"""Copying a PettingZoo environment in the middle of a game, so that a search can try moves in it."""

from collections.abc import Iterator
from copy import deepcopy
from typing import Any

from gymnasium import Space


def layers_of(environment: Any) -> Iterator[Any]:
    """Its wrappers from the outside in, and then the game itself."""
    yield environment
    if environment is not environment.unwrapped and (inner := vars(environment).get("env")) is not None:
        yield from layers_of(inner)


def copy_of(environment: Any) -> Any:
    """`deepcopy` alone would not do: an environment with EzPickle copies itself as a new, empty game."""
    layers = list(layers_of(environment))
    copies: dict[int, Any] = {id(layer): object.__new__(type(layer)) for layer in layers}
    copies |= {id(each): each for layer in layers for each in vars(layer).values() if _never_changes(each)}
    for layer in layers:
        vars(copies[id(layer)]).update(deepcopy(vars(layer), copies))
    return copies[id(environment)]


def _never_changes(value: Any) -> bool:
    """Spaces are most of what there is to copy."""
    if isinstance(value, dict):
        return bool(value) and all(isinstance(each, Space) for each in value.values())
    return isinstance(value, Space)
