"""What the gallery says of the tasks that the project knows, without making any of them."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Literal

from workbench.system.locations import RESOURCES
from workbench.system.translation import marked, tr

FOLDER = RESOURCES / "tasks"
"""`python -m tools.task_pictures` writes it."""
FAMILIES = {
    "classic": marked("Classic control"),
    "grid": marked("Grid worlds"),
    "arcade": marked("Arcade"),
    "box2d": marked("Box2D"),
    "mujoco": marked("MuJoCo"),
    "highway": marked("Driving"),
    "minigrid": marked("MiniGrid"),
    "atari": marked("Atari"),
    "board": marked("Board games"),
    "other": marked("From other packages"),
}


@dataclass(frozen=True)
class TaskSummary:
    family: str
    observation: Literal["states", "numbers", "image", "board"]
    size: str
    """Of an observation, such as "4" or "96 × 96"."""
    actions: int
    is_continuous: bool = False

    def spaces(self) -> str:
        """The observation, an arrow and the action, in a few words."""
        observation = {
            "states": tr("{size} states", size=self.size),
            "numbers": tr("{size} numbers", size=self.size),
            "image": tr("{size} image", size=self.size),
            "board": tr("{size} board", size=self.size),
        }[self.observation]
        if not self.is_continuous:
            action = tr("{count:,} actions", count=self.actions)
        elif self.actions == 1:
            action = tr("1 continuous action")
        else:
            action = tr("{count:,} continuous actions", count=self.actions)
        return f"{observation} → {action}"


@cache
def known_tasks() -> Mapping[str, TaskSummary]:
    """By the value of `task.env` or `task.game`."""
    tables = tomllib.loads((FOLDER / "index.toml").read_text("utf-8"))
    return {name: TaskSummary(**table) for name, table in tables.items()}


def picture_file(task: str) -> Path:
    """Of one of the `known_tasks`."""
    return FOLDER / f"{task}.webp"
