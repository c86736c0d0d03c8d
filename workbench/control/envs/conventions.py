"""What Gymnasium's own environments mean but do not declare: actions' names and what counts as success."""

from collections.abc import Sequence
from typing import Any

import gymnasium as gym

from workbench.control.envs.spaces import Actions
from workbench.control.envs.suites import ATARI, HIGHWAY, MINIGRID
from workbench.system.translation import marked, tr

_ACTION_NAMES = {
    "AcrobotEnv": ("torque −1", marked("no torque"), "torque +1"),
    "BipedalWalker": ("hip 1", "knee 1", "hip 2", "knee 2"),
    "BlackjackEnv": ("stick", "hit"),
    "CarRacing": (marked("steering"), marked("gas"), marked("brake")),
    "CartPoleEnv": (marked("push left"), marked("push right")),
    "CliffWalkingEnv": ("up", "right", "down", "left"),
    "Continuous_MountainCarEnv": ("force",),
    "FrozenLakeEnv": ("left", "down", "right", "up"),
    "LunarLander": ("nothing", marked("left engine"), marked("main engine"), marked("right engine")),
    "MountainCarEnv": (marked("push left"), "coast", marked("push right")),
    "PendulumEnv": ("torque",),
    "TaxiEnv": ("down", "up", "right", "left", marked("pick up"), marked("drop off")),
}
_END_ONLY_AT_THE_GOAL = {
    "AcrobotEnv",
    "CliffWalkingEnv",
    "Continuous_MountainCarEnv",
    "MountainCarEnv",
    "TaxiEnv",
}


def built_in_name(environment: gym.Env) -> str:
    """The name of its class, if that is one of Gymnasium's."""
    kind = type(environment.unwrapped)
    return kind.__name__ if kind.__module__.startswith("gymnasium.envs.") else ""


def action_names(environment: gym.Env, actions: Actions) -> tuple[str, ...]:
    known = _known_names(environment, actions.discrete)
    names = tuple(map(str, environment.metadata.get("action_names", known)))
    if len(names) == actions.size:
        return names
    return tuple(f"action {actions.start + index}" for index in range(actions.size))


def _known_names(environment: gym.Env, is_discrete: bool) -> Sequence[str]:
    world: Any = environment.unwrapped
    name = built_in_name(environment)
    if type(environment.action_space) is not type(world.action_space):  # A wrapper has replaced them.
        return ()
    if name == "LunarLander" and not is_discrete:
        return tr("main engine"), tr("side engines")
    if ATARI.has(environment) and is_discrete:
        return [meaning.lower() for meaning in world.get_action_meanings()]
    if MINIGRID.has(environment):
        return [action.name for action in world.actions]
    if HIGHWAY.has(environment):
        return [name.lower().replace("_", " ") for name in getattr(world.action_type, "actions", {}).values()]
    return _ACTION_NAMES.get(name, ())


def succeeded(
    environment: gym.Env, terminated: bool, last_reward: float, info: dict[str, Any]
) -> bool | None:
    """Whether the episode that just ended reached its goal, or None where there is no such thing."""
    if "is_success" in info:
        return bool(info["is_success"])
    name = built_in_name(environment)
    if name == "FrozenLakeEnv":
        lake: Any = environment.unwrapped
        return bool(lake.desc.flat[lake.s] == b"G")
    if name in ("BlackjackEnv", "LunarLander"):
        return bool(terminated and last_reward > 0)
    return bool(terminated) if name in _END_ONLY_AT_THE_GOAL else None
