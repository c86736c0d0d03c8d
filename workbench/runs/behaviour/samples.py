"""Behaviour that a run keeps beside its curves: generated text, and the values of a grid world."""

from pydantic import BaseModel

from workbench.system.stored_text import Worded


class Sample(Worded, BaseModel):
    step: int = 0
    prompt: str
    response: str
    scores: dict[str, float] = {}
    note: str = ""
    """Why the reward gave that score."""
    source: str = ""
    """The data source whose rule scored it."""


class GridCell(BaseModel):
    row: int
    column: int
    mark: str = ""
    """start, goal, hole or cliff, where the cell is one."""
    value: float | None = None
    """None where the agent never acts, as in a terminal cell."""
    arrows: list[str] = []
    """The greedy actions: up, down, left, right, or another action's name."""
    wall_on_right: bool = False


class GridMap(Worded):
    step: int = 0
    rows: int
    columns: int
    cells: list[GridCell]
    caption: str = ""
