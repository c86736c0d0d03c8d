"""Letting pygame and MuJoCo draw into arrays on a machine without a display."""

import os
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from ctypes.util import find_library
from functools import cache

import gymnasium as gym

from workbench.control.envs.suites import MUJOCO


def pygame_without_a_window(draws: bool) -> None:
    """highway-env leaves its pictures and its pixel observations black if the driver is just `dummy`."""
    if os.environ.get("SDL_VIDEODRIVER", "dummy" if draws else "") == "dummy":
        os.environ["SDL_VIDEODRIVER"] = "offscreen,dummy"


@contextmanager
def mujoco_without_a_display(environment: gym.Env) -> Iterator[None]:
    """Around its first picture. MUJOCO_GL is not left set, as a wrong one breaks `import mujoco`."""
    is_headless = sys.platform == "linux" and not {"DISPLAY", "WAYLAND_DISPLAY"} & os.environ.keys()
    if not (is_headless and environment.render_mode and MUJOCO.has(environment)) or "MUJOCO_GL" in os.environ:
        yield
        return
    os.environ["MUJOCO_GL"] = _headless_backend()
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        del os.environ["MUJOCO_GL"]


@cache
def _headless_backend() -> str:
    return "osmesa" if find_library("OSMesa") else "egl"
