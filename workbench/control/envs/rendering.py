"""Taking a picture of an environment, where it can draw one."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

import gymnasium as gym
import numpy as np

from workbench.control.envs.factory import make_environment
from workbench.control.playback.records import Picture
from workbench.experiment.control.experiment import ControlTask


@contextmanager
def drawing_environment(task: ControlTask) -> Iterator[gym.Env]:
    os.environ.setdefault("SDL_VIDEODRIVER", "dummy")
    environment = make_environment(task, draws=True)
    try:
        yield environment
    finally:
        # Gymnasium's own environments close by shutting pygame down, under any other that still draws.
        if not type(environment.unwrapped).__module__.startswith("gymnasium.envs."):
            environment.close()


def take_picture(environment: gym.Env) -> Picture | None:
    if environment.render_mode != "rgb_array":
        return None
    try:
        picture = np.asarray(environment.render())
    except (gym.error.DependencyNotInstalled, NotImplementedError):
        return None
    if picture.ndim != 3 or picture.shape[2] < 3:
        return None
    return np.array(picture[..., :3], np.uint8, order="C")
