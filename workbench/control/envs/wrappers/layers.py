"""Walking through an environment's wrappers, and putting one more among them."""

from collections.abc import Callable, Iterator

import gymnasium as gym


def wrappers_of(environment: gym.Env) -> Iterator[gym.Wrapper]:
    """From the outermost inwards."""
    while isinstance(environment, gym.Wrapper):
        yield environment
        environment = environment.env


def wrap_innermost(environment: gym.Env, wrapper: Callable[[gym.Env], gym.Env]) -> gym.Env:
    """The environment, with `wrapper` beneath any that it has."""
    if not (layers := list(wrappers_of(environment))):
        return wrapper(environment)
    layers[-1].env = wrapper(layers[-1].env)
    return environment
