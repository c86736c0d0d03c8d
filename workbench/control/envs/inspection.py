"""Describing environments for the Set up page. It does not import torch, so that it answers fast."""

from collections.abc import Iterable
from importlib.util import find_spec as find_module

import gymnasium as gym
from gymnasium.envs.registration import parse_env_id

from workbench.control.envs import suites
from workbench.control.envs.arcade.environments import register_arcade_games
from workbench.control.envs.checks.trial import check_environment
from workbench.control.envs.compatibility import unfit_algorithms
from workbench.control.envs.conventions import action_names
from workbench.control.envs.describing import actions_in_words, observation_in_words
from workbench.control.envs.factory import episode_limit, probe
from workbench.control.envs.lookup import find_spec
from workbench.control.envs.plugins import register_added_environments
from workbench.control.envs.rendering import drawing_environment, take_picture, why_no_picture
from workbench.control.envs.wrappers.selecting import register_tasks_without_velocities
from workbench.control.playback.records import EnvironmentInfo
from workbench.experiment.control.experiment import ControlTask
from workbench.experiment.control.wrappers import return_changing
from workbench.experiment.settings import Document
from workbench.experiment.validation import validate

_NEEDS = {"box2d": "Box2D", "mujoco": "mujoco", "phys2d": "jax", "tabular": "jax"}
"""The package that each family of Gymnasium's environments needs."""


def list_environments() -> list[str]:
    """The newest version of each that is installed: Gymnasium's, ours and plug-ins', then the suites'."""
    own = [*register_tasks_without_velocities(), *register_arcade_games(), *register_added_environments()]
    for spec in gym.registry.values():
        # Gymnasium's retired ids stay registered, with a function that only raises.
        if isinstance(spec.entry_point, str) and spec.entry_point.startswith("gymnasium.envs."):
            package = _NEEDS.get(spec.entry_point.replace(":", ".").split(".")[2])
            if package is None or find_module(package):
                own.append(spec.id)
    return [*_newest(own), *_newest(suites.installed_ids())]


def describe_environment(document: Document) -> EnvironmentInfo:
    """Of an experiment's task. It makes the environment, so it runs a user's own module."""
    task = validate({"task": document.get("task", {})}).task
    assert isinstance(task, ControlTask)
    spaces, report = probe(task), check_environment(task)
    is_changed = task.env_args or return_changing(document)
    with drawing_environment(task) as environment:
        environment.reset(seed=0)
        return EnvironmentInfo(
            observation=observation_in_words(environment.observation_space),
            action=actions_in_words(spaces.actions, action_names(environment, spaces.actions)),
            episode_limit=episode_limit(environment),
            solved_at=None if is_changed else find_spec(task.env).reward_threshold,
            picture=take_picture(environment),
            no_picture=why_no_picture(environment),
            unfit=unfit_algorithms(task, spaces),
            report=report,
        )


def _newest(ids: Iterable[str]) -> list[str]:
    by_version = sorted(ids, key=lambda each: parse_env_id(each)[2] or 0)
    return sorted({parse_env_id(each)[:2]: each for each in by_version}.values(), key=str.lower)
