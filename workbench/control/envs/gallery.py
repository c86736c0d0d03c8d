"""Environments for the picker: their families, their spaces in brief, and pictures of random play."""

import math
import warnings
from collections.abc import Iterator
from itertools import count

import gymnasium as gym

from workbench.control.envs import suites
from workbench.control.envs.factory import probe
from workbench.control.envs.inspection import list_environments
from workbench.control.envs.masks import random_action
from workbench.control.envs.rendering import drawing_environment, take_picture
from workbench.control.playback.records import Picture
from workbench.experiment.catalogue import TaskSummary, known_tasks
from workbench.experiment.control.experiment import ControlTask
from workbench.experiment.settings import Document

_STEPS_BEFORE_A_PICTURE = 12
"""Many games begin with an empty screen."""


def installed_families() -> dict[str, str]:
    """Each installed environment's key in `FAMILIES`."""
    known = known_tasks()
    return {name: known[name].family if name in known else _suite(name) for name in list_environments()}


def summary_and_picture(name: str) -> tuple[TaskSummary, Picture | None]:
    task = ControlTask(env=name)
    with warnings.catch_warnings(action="ignore"), drawing_environment(task) as environment:
        for _ in zip(range(_STEPS_BEFORE_A_PICTURE), random_steps(environment), strict=False):
            pass
        return summarise(task, _suite(name)), take_picture(environment)


def summarise(task: ControlTask, family: str) -> TaskSummary:
    spaces = probe(task)
    parts, actions = spaces.observations.parts, spaces.actions
    choices = math.prod(actions.counts) if actions.counts else actions.size
    rest = (choices, not actions.discrete)
    if image := next((part.image for part in parts if part.looks_like_image), None):
        return TaskSummary(family, "image", f"{image.height} × {image.width}", *rest)
    if all(part.ranges for part in parts):
        states = math.prod(len(values) for part in parts for values in part.ranges)
        return TaskSummary(family, "states", f"{states:,}", *rest)
    return TaskSummary(family, "numbers", f"{sum(part.size for part in parts):,}", *rest)


def random_play(task: Document) -> Iterator[tuple[Picture | None, float]]:
    """Pictures without end, each with the seconds to show it for. It runs a user's own module."""
    with drawing_environment(ControlTask.model_validate(task)) as environment:
        seconds = 1 / min(30, environment.metadata.get("render_fps") or 30)
        for _ in random_steps(environment):
            yield take_picture(environment), seconds


def random_steps(environment: gym.Env) -> Iterator[None]:
    """Plays episode after episode, and pauses in each state."""
    environment.action_space.seed(0)
    for episode in count():
        observation, info = environment.reset(seed=episode)
        has_ended = False
        while not has_ended:
            yield
            observation, _, *ends, info = environment.step(random_action(environment, observation, info))
            has_ended = any(ends)


def _suite(name: str) -> str:
    suite = suites.suite_of_id(name)
    return suite.extra if suite else "other"
