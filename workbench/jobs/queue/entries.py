"""What the queue's file holds: an entry for each job and sweep, in order, and the user's limits."""

import secrets
from collections.abc import Sequence
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from workbench.experiment.files.lessons import list_lessons
from workbench.jobs.queue.machine import Capacity
from workbench.jobs.queue.origin import Origin
from workbench.jobs.queue.resources import Resources, host_of, resources_of_runs
from workbench.runs import stored_names
from workbench.runs.record import Record
from workbench.runs.run import Run
from workbench.runs.waiting import ProcessId

FolderName = Annotated[str, Field(pattern=r"^[^./\\\x00][^/\\\x00]*$")]
MOST_CORES = 4096
MOST_GPUS = 256


class Share(BaseModel, frozen=True):
    """What a job holds while it trains."""

    cores: int = 0
    gpus: tuple[str, ...] = ()
    whole_cpu: bool = False
    """Whether its threads spread over every core, as only one job's may."""
    on_cluster: bool = False


class QueueEntry(BaseModel):
    """A job, or a sweep, which puts a job before itself for each trial in turn."""

    model_config = stored_names.MODEL_CONFIG

    id: FolderName
    title: str
    runs: list[str] = []
    sweep: str = ""
    """A sweep's own id, or that of the sweep whose trial this is."""
    at_once: int | None = None
    """How many of a sweep's trials may train side by side."""
    resources: Resources = Resources()
    origin: Origin = Origin()
    started: float = 0.0
    """When its process was launched, or when a sweep had queued its last trial. 0 while it waits."""
    process: ProcessId | None = None
    share: Share = Share()
    borrowed: int = 0
    """Idle cores on which it trains more seeds, until another job needs them."""
    retries: int = 0
    host: str = ""
    """The ssh host that trains it. Its process here only follows it, and its share is the host's."""
    on_host: Literal["", "waiting", "training"] = ""
    """Where it stands in that host's own queue. Empty until it, or a sweep's first trial, has got there."""
    now: bool = False
    """Whether it is to start on its host however busy that is."""
    attendant: ProcessId | None = None
    """On a host, the process that has the job's secrets. While that lives, no other launches the job."""

    @classmethod
    def for_job(cls, runs: Sequence[Run], origin: Origin, sweep: str = "") -> "QueueEntry":
        records = [run.stored_record() for run in runs]
        return cls(
            id=secrets.token_hex(3),
            title=_title(records[-1], len({record.group for record in records})),
            runs=[run.id for run in runs],
            sweep=sweep,
            resources=resources_of_runs(runs),
            origin=origin,
            host=host_of(runs),
        )

    @property
    def is_sweep(self) -> bool:
        return self.sweep == self.id

    @property
    def is_in_line(self) -> bool:
        return not self.started or self.on_host == "waiting"

    @property
    def is_here(self) -> bool:
        """Whether its share, if it has one, is of this machine."""
        return not (self.host or self.share.on_cluster)

    @property
    def is_attended(self) -> bool:
        return self.attendant is not None and self.attendant.is_alive()

    @property
    def item(self) -> str:
        """What it moves with: a sweep and its trials keep together."""
        return self.sweep or self.id


class QueueState(BaseModel, validate_assignment=True):
    model_config = stored_names.MODEL_CONFIG

    entries: list[QueueEntry] = []
    cores: int | None = Field(default=None, ge=1, le=MOST_CORES)
    gpus: int | None = Field(default=None, ge=1, le=MOST_GPUS)
    cluster: str = ""
    """The address of the Ray cluster that takes the jobs, if they do not train here."""
    cluster_size: Capacity | None = None
    trouble: str = ""
    """Why the cluster takes none at present, or that the file was damaged."""
    dispatcher: ProcessId | None = None
    departed: ProcessId | None = None
    """The last dispatcher to have decided to exit."""
    client: ProcessId | None = None

    @property
    def machine(self) -> Capacity:
        return Capacity(self.cores, self.gpus)

    @property
    def without_hosts(self) -> list[QueueEntry]:
        """Those that train here, or on the cluster."""
        return [entry for entry in self.entries if not entry.host]

    def join(self, entry: QueueEntry) -> None:
        """Put a job at the end of the line. A run that has been resumed leaves its earlier job."""
        for earlier in self.entries:
            earlier.runs = [id for id in earlier.runs if id not in entry.runs]
        self.entries.append(entry)

    def find(self, id: str) -> QueueEntry | None:
        return next((entry for entry in self.entries if entry.id == id), None)

    def trials(self, sweep: str) -> list[QueueEntry]:
        return trials_among(self.entries, sweep)

    def waiting_items(self) -> list[QueueEntry]:
        """The line as the user sees and orders it: a sweep stands for its trials."""
        by_id = {entry.id: entry for entry in self.entries}
        items = dict.fromkeys(entry.item for entry in self.entries if entry.is_in_line)
        return [by_id[item] for item in items if item in by_id]


def _title(last: Record, groups: int) -> str:
    lessons = list_lessons() if last.lesson and groups > 1 else []
    return next((lesson.title for lesson in lessons if lesson.name == last.lesson), last.name)


def trials_among(entries: Sequence[QueueEntry], sweep: str) -> list[QueueEntry]:
    return [entry for entry in entries if entry.sweep == sweep and not entry.is_sweep]
