"""Taking a picture of an environment, where it can draw one."""

from collections.abc import Iterator
from contextlib import contextmanager

import gymnasium as gym
import numpy as np

from workbench.control.envs.factory import make_environment
from workbench.control.envs.graphics import mujoco_without_a_display
from workbench.control.envs.suites import MUJOCO, is_from_a_library
from workbench.control.playback.records import Picture
from workbench.experiment.control.experiment import ControlTask
from workbench.system.translation import tr


@contextmanager
def drawing_environment(task: ControlTask) -> Iterator[gym.Env]:
    environment = make_environment(task, draws=True)
    try:
        yield environment
    finally:
        # The libraries' environments close by shutting pygame or GLFW down, under any other that still draws.
        if not is_from_a_library(environment):
            environment.close()


def take_picture(environment: gym.Env) -> Picture | None:
    if environment.render_mode != "rgb_array":
        return None
    try:
        with mujoco_without_a_display(environment):
            picture = np.asarray(environment.render())
    except (gym.error.DependencyNotInstalled, NotImplementedError):
        return None
    except Exception:
        if not MUJOCO.has(environment):
            raise
        environment.unwrapped.render_mode = None  # Each kind of OpenGL fails in its own way, and slowly.
        return None
    if picture.ndim != 3 or picture.shape[2] < 3:
        return None
    return np.array(picture[..., :3], np.uint8, order="C")


def why_no_picture(environment: gym.Env) -> str:
    if MUJOCO.has(environment):
        return tr(
            "MuJoCo found no OpenGL to draw with. Training does not need it. For pictures without a display, "
            "install the system package libosmesa6, or set MUJOCO_GL=egl on a machine with a GPU."
        )
    return tr("This environment draws no picture in the render mode rgb_array.")
