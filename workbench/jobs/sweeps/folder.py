"""A sweep's folder, `.sweeps/ID` among the runs: its experiment file, and the log of its trials."""

import os
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from workbench.experiment.search.axes import value_text
from workbench.jobs.queue.entries import FolderName
from workbench.runs.agreements import agree, not_agreed
from workbench.runs.files.small_files import read_table
from workbench.runs.record import Count, Seconds
from workbench.runs.store import RunStore
from workbench.system.atomic import replace_file
from workbench.system.errors import InputError, suggest
from workbench.system.processes import describe_error

_FOLDER = ".sweeps"
_LOG = "trials.json"
_LARGEST_FORMAT = 1


class Dimension(BaseModel):
    """A varied setting, as results show it."""

    key: str
    label: str
    values: list[Any] = []
    """In order. Empty where a search draws from a range."""
    logarithmic: bool = False
    titles: dict[str, str] = {}
    """Of the values that have one, as algorithms do."""

    def text(self, value: Any) -> str:
        written = value_text(value)
        return self.titles.get(written, written)


class Trial(BaseModel):
    """One choice of settings, trained over the sweep's seeds."""

    values: dict[str, Any]
    runs: list[FolderName]
    """The runs that are scored, without those of earlier stages."""
    reports: list[float] = []
    """Its score at each tenth of its steps so far, for pruning."""
    is_pruned: bool = False


class SweepLog(BaseModel):
    """Enough to show the results without reading the experiment. Scores are in the runs' records."""

    model_config = ConfigDict(allow_inf_nan=False)

    format: int = Field(default=_LARGEST_FORMAT, le=_LARGEST_FORMAT)
    created: Seconds
    title: str
    method: Literal["grid", "search"]
    metric: str
    higher_is_better: bool
    dimensions: list[Dimension] = Field(min_length=1)
    seeds: list[int]
    planned: Count
    runs_per_trial: Count
    trials: list[Trial] = []
    is_complete: bool = False
    error: str = ""


class SweepFolder:
    """While it is in the queue, only the dispatcher writes to it."""

    def __init__(self, store: RunStore, id: str) -> None:
        self.store, self.id = store, id
        self.path = store.folder / _FOLDER / id
        self.experiment_file = self.path / "sweep.toml"
        self.log_file = self.path / _LOG

    def read(self) -> SweepLog:
        try:
            return SweepLog.model_validate(read_table(self.log_file))
        except (OSError, ValueError):
            raise InputError(
                "{file} is missing, damaged or from a newer RL Workbench. Its runs are still in Compare.",
                file=self.log_file,
            ) from None

    def agree_to_its_code(self) -> None:
        agree(self.path, ["trials"])

    def has_consent(self) -> bool:
        return not not_agreed(self.path, ["trials"])

    def require_consent(self) -> None:
        """A queue that came with someone else's folder of runs must not start their code."""
        if not self.has_consent():
            raise InputError(
                "This sweep was not started here, and names code. If you trust it, start it from {file}.",
                file=self.experiment_file,
            )

    def write(self, log: SweepLog) -> None:
        replace_file(self.log_file, log.model_dump_json().encode())

    def note_failure(self, error: Exception) -> None:
        with suppress(InputError, OSError):
            self.write(self.read().model_copy(update={"error": describe_error(error)}))


def list_sweeps(store: RunStore) -> list[SweepFolder]:
    """Newest first."""
    logs: list[Path] = sorted((store.folder / _FOLDER).glob(f"*/{_LOG}"), reverse=True)
    return [SweepFolder(store, log.parent.name) for log in logs]


def lookup_sweep(store: RunStore, id_or_folder: str) -> SweepFolder | None:
    for path in (Path(id_or_folder), store.folder / _FOLDER / id_or_folder):
        is_there = os.path.isfile(path / _LOG)  # noqa: PTH113 - pathlib raises on odd text
        if is_there and (path := path.resolve()).parent.name == _FOLDER:
            return SweepFolder(RunStore(path.parents[1]), path.name)
    return None


def find_sweep(store: RunStore, id: str) -> SweepFolder:
    """By its id or its folder. `last` is the newest."""
    sweeps = list_sweeps(store)
    if found := next(iter(sweeps), None) if id == "last" else lookup_sweep(store, id):
        return found
    advice = suggest(id, [sweep.id for sweep in sweeps])
    raise InputError(
        "There is no sweep '{id}' in {folder}. {advice}", id=id, folder=store.folder, advice=advice
    )
