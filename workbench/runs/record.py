"""What a run folder says of itself: `run.json` from training, and `labels.json` from the user."""

from typing import Literal

from pydantic import BaseModel

from workbench.errors import Problem

FORMAT_VERSION = 1

Status = Literal["queued", "running", "paused", "stopped", "finished", "failed", "interrupted"]
ACTIVE: frozenset[Status] = frozenset({"queued", "running", "paused"})


class Record(BaseModel):
    """Enough to list a run without reading its experiment or its metric log."""

    format: int = FORMAT_VERSION
    status: Status = "queued"
    created: float
    name: str
    kind: str
    algorithm: str
    task: str
    seed: int
    score: str
    """The metric that stands as the run's final score."""
    group: str = ""
    """Shared by the runs that were started together and differ only in seed."""
    colour: int = 0
    """Its group's place in the palette, fixed at creation so that it looks the same everywhere."""
    job: list[str] = []
    """The ids of all the runs that one training process trains, this one included."""
    stack: int = 0
    """Runs of a job with the same number train together; lower numbers train first."""
    parents: dict[str, str] = {}
    """The earlier runs that it builds on, by the setting that names each."""
    lesson: str = ""
    versions: dict[str, str] = {}
    device: str = ""
    device_note: str = ""
    memory_used: int = 0
    memory_total: int = 0
    activity: str = ""
    """What it is doing when it is not taking training steps."""
    activity_done: float | None = None
    step: int = 0
    total_steps: int
    seconds: float = 0.0
    summary: dict[str, float | None] = {}
    """Each metric's last value, or None where that is not finite."""
    notices: list[str] = []
    """What the user should know of this run, such as rows that were left out."""
    error: str = ""
    refusal: list[Problem] = []
    """The input that kept it from starting."""


class Labels(BaseModel):
    """Kept apart from the record, so that renaming a live run does not race with its trainer."""

    name: str = ""
    tags: list[str] = []
    note: str = ""
