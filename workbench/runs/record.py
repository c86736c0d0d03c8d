"""What a run folder says of itself: `run.json` from training, and `labels.json` from the user."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, field_validator

from workbench.experiment.capabilities import Capabilities
from workbench.experiment.registry import capabilities_of
from workbench.runs import stored_names
from workbench.runs.owner import Owner
from workbench.system.errors import Problem
from workbench.system.stored_text import Worded

FORMAT_VERSION = 1
_NOT_IN_A_NAME = frozenset("/\\:\0")

Status = Literal["queued", "running", "paused", "stopped", "finished", "failed", "interrupted"]
ACTIVE: frozenset[Status] = frozenset({"queued", "running", "paused"})
Count = Annotated[int, Field(ge=0, lt=2**63)]
Seconds = Annotated[float, Field(ge=0, le=3e10)]
"""A duration, or a time since 1970 that every system's calendar can show."""


class Fork(BaseModel):
    """Where a run branched from another. Its own log begins with that run's points up to `step`."""

    run: str
    step: Count
    changed: list[str] = []
    """The dotted keys of the settings that differ."""


class Resumption(BaseModel):
    """A request to resume, which is kept until training begins. If it is refused, the run is as it was."""

    requested: Seconds
    changes: dict[str, Any] = {}
    status: Status | None = None
    """How the run had ended. A new fork has not."""
    error: str = ""


class SequentialTest(BaseModel):
    """A test of two groups for which seeds are added, by the runs that each group had at its start."""

    first: list[str]
    second: list[str]
    most_seeds: Count
    """The budget, for each group."""


class Period(BaseModel):
    """A stretch of training without a pause. Those of several seeds show when they trained side by side."""

    began: Seconds
    seconds: Seconds = 0.0


class ReferenceScores(BaseModel):
    """Returns to hold an agent's against. Each is None where it is not known."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    solved: float | None = None
    """At which the task's authors call it solved."""
    random: float | None = None
    """The mean under uniformly random legal actions."""
    random_error: float | None = None
    """The standard error of that mean."""


class Record(Worded, BaseModel):
    """Enough to list a run without reading its experiment or its metric log."""

    model_config = stored_names.MODEL_CONFIG | ConfigDict(allow_inf_nan=False)

    format: int = FORMAT_VERSION
    status: Status = "queued"
    created: Seconds
    name: str
    kind: str
    algorithm: str
    task: str
    seed: int
    score: str
    """The metric that stands as the run's final score."""
    reference: ReferenceScores | None = None
    """What its trainer found for its task."""
    group: str = ""
    """Shared by the runs that were started together and differ only in seed."""
    colour: int = 0
    """Its group's place in the palette, fixed at creation so that it looks the same everywhere."""
    job: list[str] = []
    """The ids of all the runs of its job, this one included."""
    first_job: list[str] = []
    """What `job` was before the run was resumed: there, its other seeds and stages are found."""
    stack: Count = 0
    """Runs of a job with the same number may train side by side; lower numbers start first."""
    parents: dict[str, str] = {}
    """The earlier runs that it builds on, by the setting that names each."""
    lesson: str = ""
    fork: Fork | None = None
    sequential_tests: list[SequentialTest] = []
    """Those that this seed was added for."""
    imported_from: str = ""
    """The log that it was made from. Such a run has curves, but no experiment and no checkpoints."""
    versions: dict[str, str] = {}
    machine: str = ""
    """The system and the instruction set. With `threads` and `versions`, they decide a CPU's rounding."""
    threads: Count = 0
    inputs: dict[str, str] = {}
    """The revision or hash of each model, dataset and code file, by the setting that names it."""
    owner: Owner | None = None
    host: str = ""
    """The ssh host that has taken it, if it does not train here."""
    out_of_touch: str = ""
    """Why that host cannot be followed at present. The rest of this record is then the last news."""
    heartbeat: float = 0.0
    """When its trainer last wrote this record."""
    resumption: Resumption | None = None
    backend: str = ""
    """What `training.backend` came to: torch or compiled. Empty where the algorithm has no such choice."""
    device: str = ""
    device_note: str = ""
    memory_used: Count = 0
    memory_total: Count = 0
    activity: str = ""
    """What it is doing when it is not taking training steps."""
    activity_done: float | None = None
    step: Count = 0
    total_steps: Annotated[Count, Field(ge=1)]
    reached_target: bool = False
    """It finished before `total_steps`, because an evaluation reached `training.stop_at`."""
    seconds: Seconds = 0.0
    periods: list[Period] = []
    summary: dict[str, float | None] = {}
    """Each metric's last value, or None where that is not finite."""
    notices: list[str] = []
    """What the user should know of this run, such as rows that were left out."""
    error: str = ""
    refusal: list[Problem] = []
    """The input that kept it from starting."""

    @property
    def capabilities(self) -> Capabilities:
        return capabilities_of(self.kind, self.algorithm)

    @property
    def done(self) -> float:
        """The share of its steps taken."""
        return 1.0 if self.reached_target else min(1.0, self.step / self.total_steps)

    @property
    def is_disposable(self) -> bool:
        """Whether nothing is lost if a refusal removes its folder."""
        return self.resumption.status is None if self.resumption else self.step == 0

    def ended(self, status: Status, error: str = "") -> "Record":
        """A run that is stopped before it has resumed is left as it was."""
        asked = self.resumption
        if asked and status == "stopped" and asked.status not in (None, *ACTIVE) and not self.refusal:
            status, error, asked = asked.status or status, asked.error, None
        changes = {"status": status, "error": error, "resumption": asked, "out_of_touch": ""}
        return self.model_copy(update=changes | {"activity": "", "activity_done": None})

    @field_validator("job", "first_job")
    @classmethod
    def _name_only_neighbours(cls, job: list[str]) -> list[str]:
        """Commands are written into these folders, so a stranger's record must not lead elsewhere."""
        return [id for id in job if id.strip(".") and _NOT_IN_A_NAME.isdisjoint(id)]


class Labels(BaseModel):
    """Kept apart from the record, so that renaming a live run does not race with its trainer."""

    name: str = ""
    tags: list[str] = []
    note: str = ""
