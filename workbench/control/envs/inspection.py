"""Describing environments for the Set up page. It does not import torch, so that it answers fast."""

import math
from importlib.util import find_spec as find_module

import gymnasium as gym

from workbench.control.envs.compatibility import unfit_algorithms
from workbench.control.envs.conventions import action_names
from workbench.control.envs.factory import episode_limit, find_spec, probe
from workbench.control.envs.plugins import register_added_environments
from workbench.control.envs.rendering import drawing_environment, take_picture
from workbench.control.envs.spaces import Actions
from workbench.control.playback.records import EnvironmentInfo
from workbench.experiment.control.experiment import ControlTask
from workbench.experiment.settings import Document
from workbench.experiment.validation import validate
from workbench.system.translation import tr

_NEEDS = {"box2d": "Box2D", "mujoco": "mujoco", "phys2d": "jax", "tabular": "jax"}
"""The package that each family of Gymnasium's environments needs."""


def list_environments() -> list[str]:
    """The newest version of each environment whose packages are installed, and those that packages add."""
    newest: dict[tuple[str | None, str], str] = {}
    for spec in sorted(gym.registry.values(), key=lambda spec: spec.version or 0):
        # Gymnasium's retired ids stay registered, with a function that only raises.
        if isinstance(spec.entry_point, str) and spec.entry_point.startswith("gymnasium.envs."):
            package = _NEEDS.get(spec.entry_point.replace(":", ".").split(".")[2])
            if package is None or find_module(package):
                newest[spec.namespace, spec.name] = spec.id
    return sorted({*newest.values(), *register_added_environments()}, key=str.lower)


def describe_environment(document: Document) -> EnvironmentInfo:
    """Of an experiment's task. It makes the environment, so it runs a user's own module."""
    task = validate({"task": document.get("task", {})}).task
    assert isinstance(task, ControlTask)
    spaces = probe(task)
    with drawing_environment(task) as environment:
        environment.reset(seed=0)
        return EnvironmentInfo(
            observation=_in_words(environment.observation_space),
            action=_actions_in_words(spaces.actions, action_names(environment, spaces.actions)),
            episode_limit=episode_limit(task),
            solved_at=None if task.env_args else find_spec(task.env).reward_threshold,
            picture=take_picture(environment),
            unfit=unfit_algorithms(spaces),
        )


def _in_words(space: gym.Space) -> str:
    if isinstance(space, gym.spaces.Discrete):
        return tr("one of {n:,} states", n=space.n)
    if isinstance(space, gym.spaces.Tuple):
        return f"({', '.join(map(_in_words, space.spaces))})"
    if isinstance(space, gym.spaces.Dict):
        return "; ".join(f"{key}: {_in_words(child)}" for key, child in space.spaces.items())
    shape = space.shape or ()
    return f"a {' × '.join(map(str, shape))} array" if len(shape) > 1 else _numbers(math.prod(shape))


def _actions_in_words(actions: Actions, names: tuple[str, ...]) -> str:
    named = "" if names[0].startswith("action ") else f": {', '.join(names)}"
    if actions.discrete:
        return tr("one of {size:,} actions{named}", size=actions.size, named=named)
    bounds = f" from {min(actions.low):g} to {max(actions.high):g}" if actions.is_bounded else ""
    return f"{_numbers(actions.size)}{bounds}{named}"


def _numbers(count: int) -> str:
    return "1 number" if count == 1 else f"{count:,} numbers"
