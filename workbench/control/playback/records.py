"""What inspection and playback hand to the window. It imports neither torch nor Gymnasium."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from workbench.control.envs.checks.findings import Report

Picture = NDArray[np.uint8]
"""[height, width, RGB], C-contiguous."""


@dataclass(frozen=True)
class EnvironmentInfo:
    observation: str
    action: str
    episode_limit: int
    solved_at: float | None
    """The return at which its authors call it solved."""
    picture: Picture | None
    no_picture: str
    """What to show where there is none."""
    unfit: Mapping[str, str]
    """Why an algorithm cannot train on it, by the algorithm's name."""
    report: Report


@dataclass(frozen=True)
class Frame:
    """One state of an episode and what the agent makes of it. The last frame has no action."""

    picture: Picture | None
    step: int
    observation: tuple[float, ...]
    """Its first numbers, to show where there is no picture."""
    action: int | tuple[float, ...] | None
    """An index into `action_names`; one for each of several choices; or a number for each name."""
    action_names: tuple[str, ...]
    value: float | None
    """The critic's value or the greatest Q; None for an agent that has neither."""
    reward: float
    """What the step into this state earned."""
    episode_return: float
    fps: float
    probabilities: tuple[float, ...] | None = None
    """Of each discrete action. For Q-learning and DQN, those of the exploring policy."""
    action_values: tuple[float, ...] | None = None
    """Q of each action, for Q-learning and DQN."""
    mean: tuple[float, ...] | None = None
    spread: tuple[float, ...] | None = None
    """The mean and standard deviation of a continuous action."""
    no_picture: str = ""
    """What to say where there is none."""
    ending: str = ""
    """On the last frame: terminated or truncated."""
    masked: frozenset[int] = frozenset()
    """The indices into `action_names` that the environment's mask forbids."""
    bounds: tuple[tuple[float, float], ...] = ()
    """Each continuous action's lowest and highest value, if all have both."""
