"""What other installed packages add through entry points. Listing them imports nothing."""

from functools import cache
from importlib.metadata import entry_points
from typing import Literal


@cache
def installed(group: Literal["environments", "rewards", "algorithms"]) -> dict[str, str]:
    """Each name in `rl_workbench.GROUP`, with the `module:attribute` that it stands for."""
    points = entry_points(group=f"rl_workbench.{group}")
    return {point.name: f"{point.module}:{point.attr}" for point in points}
