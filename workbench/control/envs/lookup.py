"""Finding what `task.env` names: a registered id, or a class or function in the user's module."""

import inspect
from collections.abc import Callable
from types import ModuleType
from typing import Any

import gymnasium as gym
from gymnasium.envs.registration import EnvSpec, find_highest_version, get_env_id

from workbench.control.envs import suites
from workbench.control.envs.arcade.environments import register_arcade_games
from workbench.control.envs.plugins import register_added_environments
from workbench.control.envs.wrappers.selecting import register_tasks_without_velocities
from workbench.system.errors import InputError, suggest
from workbench.system.user_code import import_user_module

OWN = "Custom"
"""The id of a class or function that is named directly."""


def find_spec(name: str) -> EnvSpec:
    register_added_environments()
    register_tasks_without_velocities()
    register_arcade_games()
    module_name, colon, name = name.strip().rpartition(":")
    if colon:
        return _find_in(import_user_module(module_name, "task.env"), module_name, name)
    if not _registered(name):
        suites.register_for(name)
    if spec := _registered(name):
        return spec
    raise InputError(
        "There is no environment '{name}'. {advice} For your own, write file.py:Id.",
        "task.env",
        name=name,
        advice=suggest(name, gym.registry),
    )


def _find_in(module: ModuleType, module_name: str, name: str) -> EnvSpec:
    found: Callable[..., Any] | None = getattr(module, name, None)
    if isinstance(found, type) and issubclass(found, gym.Env):
        return EnvSpec(OWN, found)  # type: ignore[arg-type]
    if spec := _registered(name):
        return spec
    if callable(found):
        return EnvSpec(OWN, found)  # type: ignore[arg-type]
    own = [
        key
        for key, value in vars(module).items()
        if (isinstance(value, type) and issubclass(value, gym.Env))
        or (inspect.isfunction(value) and value.__module__ == module.__name__)
    ]
    raise InputError(
        "{module_name} has no environment id, Env class or function '{name}'. {advice}",
        "task.env",
        module_name=module_name,
        name=name,
        advice=suggest(name, [*own, *gym.registry]),
    )


def _registered(name: str) -> EnvSpec | None:
    """Without a version, the newest."""
    if name in gym.registry:
        return gym.registry[name]
    namespace, _, bare = name.rpartition("/")
    return gym.registry.get(
        get_env_id(namespace or None, bare, find_highest_version(namespace or None, bare))
    )
