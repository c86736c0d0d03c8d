"""The optional suites of environments, which are found by their plain ids."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from importlib import import_module, metadata
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import gymnasium as gym

from workbench.system.errors import InputError
from workbench.system.installation import install_command


@dataclass(frozen=True)
class Suite:
    title: str
    extra: str
    """The optional dependency of this project that installs it."""
    package: str
    """Importing it registers the suite's ids."""
    ids: str
    """A pattern that its ids match, by which they are known where it is not installed."""
    home: str
    """The module that its environments' classes are in."""
    own_limit: Callable[[Any], int | None] = lambda environment: None
    """The steps after which one of its environments ends an episode, though its id declares no limit."""

    @property
    def is_installed(self) -> bool:
        return find_spec(self.package) is not None

    def missing(self, name: str, setting: str = "task.env") -> InputError:
        return InputError(
            "{name} needs the {suite} packages, which are not installed. Install them with: {command}",
            setting,
            name=name,
            suite=self.title,
            command=install_command(self.extra),
        )

    def has(self, environment: gym.Env) -> bool:
        return any(kind.__module__.startswith(self.home) for kind in type(environment.unwrapped).__mro__)


def _atari_limit(game: Any) -> int | None:
    frames, skip = game.ale.getInt("max_num_frames_per_episode"), game._frameskip
    return -(-frames // (skip if isinstance(skip, int) else skip[0])) or None


def _highway_limit(road: Any) -> int | None:
    return round(road.config.get("duration", 0) * road.config["policy_frequency"]) or None


MUJOCO = Suite(
    "MuJoCo",
    "mujoco",
    "mujoco",
    r"^(Ant|HalfCheetah|Hopper|Humanoid(Standup)?|Inverted(Double)?Pendulum|Pusher|Reacher|Swimmer|Walker2d)"
    r"-v([4-9]|\d\d)",
    "gymnasium.envs.mujoco",
)
ATARI = Suite(
    "Atari",
    "atari",
    "ale_py",
    r"^ALE/|NoFrameskip|^(BeamRider|Breakout|Enduro|Freeway|MsPacman|Pong|Qbert|Seaquest|SpaceInvaders)-v",
    "ale_py",
    _atari_limit,
)
MINIGRID = Suite(
    "MiniGrid", "minigrid", "minigrid", r"^(MiniGrid|BabyAI)-", "minigrid", lambda it: it.max_steps
)
HIGHWAY = Suite(
    "highway-env",
    "highway",
    "highway_env",
    r"^(exit|highway|intersection|lane-keeping|merge|parking|racetrack|random-road|roundabout|two-way|u-turn)-",
    "highway_env",
    _highway_limit,
)
SUITES = (MUJOCO, ATARI, MINIGRID, HIGHWAY)
_OTHER_PACKAGES = ("gymnasium_robotics", "panda_gym")
"""Like the suites, they register their ids when they are imported."""


def suite_of_id(name: str) -> Suite | None:
    return next((suite for suite in SUITES if re.search(suite.ids, name, re.IGNORECASE)), None)


def suite_of(environment: gym.Env) -> Suite | None:
    return next((suite for suite in SUITES if suite.has(environment)), None)


def is_from_a_library(environment: gym.Env) -> bool:
    """Whether its own class, and not only a base class, is Gymnasium's, a suite's or an arcade game's."""
    homes = ("gymnasium.envs", "workbench.control.envs.arcade", *(suite.home for suite in SUITES))
    return type(environment.unwrapped).__module__.startswith(tuple(f"{home}." for home in homes))


def register_for(name: str) -> None:
    """Import whichever installed packages may register this id. Some take seconds, so the likeliest alone."""
    if suite := suite_of_id(name):
        if not suite.is_installed:
            raise suite.missing(name)
        import_module(suite.package)
        return
    for package in (*(suite.package for suite in SUITES), *_OTHER_PACKAGES):
        with suppress(ImportError):
            import_module(package)
    points = metadata.entry_points()
    for group in sorted(group for group in points.groups if group.startswith("gymnasium.envs")):
        for point in points.select(group=group):
            with suppress(Exception):  # Some other package's fault must not hide the advice about the id.
                point.load()()


def installed_ids() -> list[str]:
    """Those of the suites that Gymnasium does not register itself. Older versions are among them."""
    ids = []
    if ATARI.is_installed:
        import_module(ATARI.package)
        ids += [name for name in gym.registry if name.startswith("ALE/")]
    for suite in (HIGHWAY, MINIGRID):
        # Importing these takes two seconds, and a list needs only the names in their calls of `register`.
        if (found := find_spec(suite.package)) and found.origin:
            ids += re.findall(r'\bid="([^"]+)"', Path(found.origin).read_text(encoding="utf-8"))
    return [name for name in ids if "multi-agent" not in name]
