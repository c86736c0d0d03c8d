"""A run folder: the only source of truth about a run."""

import os
import time
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, get_args

from filelock import FileLock, Timeout
from pydantic import ValidationError

from workbench.experiment.base import Experiment
from workbench.experiment.files.toml_files import read_document
from workbench.experiment.settings import Document
from workbench.experiment.validation import validate
from workbench.runs import agreements
from workbench.runs.behaviour.samples import GridMap, Sample
from workbench.runs.checkpoints.store import Checkpoints
from workbench.runs.files.small_files import LARGEST, read_small, read_table
from workbench.runs.metrics.log import Curve, MetricReader
from workbench.runs.migrations import migrated
from workbench.runs.record import ACTIVE, FORMAT_VERSION, Labels, Record
from workbench.runs.waiting import is_waiting
from workbench.system.atomic import replace_file
from workbench.system.errors import InputError, reading
from workbench.system.secrets import hide_tokens
from workbench.system.translation import tr

Command = Literal["run", "pause", "stop", "abort"]
"""Stop saves and evaluates first; abort ends the process at once."""

RECORD_FILE = "run.json"
LABELS_FILE = "labels.json"
_SECONDS_TO_JOIN_THE_QUEUE = 20


@dataclass(frozen=True)
class Run:
    path: Path

    @property
    def id(self) -> str:
        return self.path.name

    @property
    def experiment_file(self) -> Path:
        return self.path / "experiment.toml"

    @property
    def metrics_file(self) -> Path:
        return self.path / "metrics.jsonl"

    @property
    def device_file(self) -> Path:
        """Curves of memory, use and speed. They are apart from the others, which a seed decides."""
        return self.path / "device.jsonl"

    @property
    def log_file(self) -> Path:
        return self.path / "log.txt"

    @property
    def samples_file(self) -> Path:
        return self.path / "samples.jsonl"

    @property
    def grid_file(self) -> Path:
        return self.path / "grid.json"

    @property
    def split_file(self) -> Path:
        """Which prompts a language run holds out and which it trains on, as hashes."""
        return self.path / "split.safetensors"

    @property
    def spare_record_file(self) -> Path:
        """While it trains, `run.json` changes too often to wait for the disk. This outlives a power cut."""
        return self.path / ".run.spare.json"

    def document(self) -> Document:
        """Empty for an imported run."""
        if self._is_imported():
            return {}
        if self.experiment_file.exists() and not self.experiment_file.is_file():  # Reading a pipe never ends.
            raise InputError(
                "{file} is not an ordinary file. Restore it from a copy.", file=self.experiment_file
            )
        return migrated(read_document(self.experiment_file))

    def experiment(self) -> Experiment:
        """From here on, this process refuses to load any code of it that the user has not agreed to."""
        if self._is_imported():
            raise InputError(
                "Run {id} was imported, so it has curves but no experiment or checkpoints. Choose a run "
                "that was trained by RL Workbench.",
                id=self.id,
            )
        experiment = validate(self.document())
        agreements.guard(self.path, experiment)
        return experiment

    def _is_imported(self) -> bool:
        return not self.experiment_file.exists() and bool(self.stored_record().imported_from)

    def curves(self) -> dict[str, Curve]:
        return MetricReader(self.metrics_file).read()

    def checkpoints(self) -> Checkpoints:
        return Checkpoints(self.path / "checkpoints", self.stored_record().score)

    def record(self) -> Record:
        """The record, with `interrupted` for a run that claims to be active but has no process."""
        record = self.stored_record()
        if record.status in ACTIVE and self._is_on_its_host(record):
            unfollowed = tr("Nothing here follows it. `workbench queue` takes that up again.")
            return record if self.is_alive() else record.model_copy(update={"out_of_touch": unfollowed})
        if record.status not in ACTIVE or self._has_process(record):
            return record
        # It may have ended between the two looks.
        record = self.stored_record()
        return record.model_copy(update={"status": "interrupted"}) if record.status in ACTIVE else record

    def _is_on_its_host(self, record: Record) -> bool:
        """It trains on there without any process here, and keeps its `waiting` mark until it ends."""
        return bool(
            record.host and record.owner and record.owner.has_path(self.path) and is_waiting(self.path)
        )

    def _has_process(self, record: Record) -> bool:
        # This comes first, because a process takes the lock before it removes the mark.
        if record.status == "queued" and is_waiting(self.path):
            return True
        if record.owner and self.is_copy(record):
            return record.owner.seems_alive(record.heartbeat)
        if record.status == "queued" and not record.owner and not self._was_launched():
            requested = record.resumption.requested if record.resumption else record.created
            if abs(time.time() - requested) < _SECONDS_TO_JOIN_THE_QUEUE:
                return True
        return self.is_alive()

    def _was_launched(self) -> bool:
        return (self.path / "waiting").exists()

    def is_copy(self, record: Record) -> bool:
        """Whether its trainer writes, or wrote, to another folder, from which this one was copied."""
        return record.owner is not None and not record.owner.writes_to(self.path)

    def stored_record(self) -> Record:
        try:
            return self._read_record(self.path / RECORD_FILE)
        except InputError as error:
            if not self.spare_record_file.exists():
                raise
            try:
                return self._read_record(self.spare_record_file)
            except InputError:
                raise error from None

    def _read_record(self, file: Path) -> Record:
        try:
            with reading(file):
                content = read_table(file)
            if content["format"] > FORMAT_VERSION:
                raise InputError(
                    "{path} was written by a newer RL Workbench. Upgrade to open it.", path=self.path
                )
            return Record.model_validate(content)
        except (ValueError, KeyError, TypeError):
            raise InputError(
                "{file} is damaged. Restore it from a copy, or delete the run.", file=file
            ) from None

    def write_record(self, record: Record, durable: bool = True) -> None:
        replace_file(self.path / RECORD_FILE, record.model_dump_json(indent=1).encode(), durable)

    def disk_use(self) -> int:
        """The bytes in its folder. This walks all of it."""
        used = 0
        for folder, _, names in os.walk(self.path):
            for name in names:
                with suppress(OSError):  # It was pruned meanwhile.
                    used += os.lstat(f"{folder}/{name}").st_size
        return used

    def labels(self) -> Labels:
        try:
            return Labels.model_validate_json(read_small(self.path / LABELS_FILE))
        except (OSError, ValidationError):
            return Labels()

    def write_labels(self, labels: Labels) -> None:
        replace_file(self.path / LABELS_FILE, labels.model_dump_json(indent=1).encode())

    def samples(self) -> list[Sample]:
        samples: list[Sample] = []
        if not self.samples_file.is_file():
            return samples
        with suppress(OSError), self.samples_file.open("rb") as file:
            while line := file.readline(LARGEST):
                with suppress(ValidationError):
                    samples.append(Sample.model_validate_json(line))
        return samples

    def append_samples(self, samples: Iterable[Sample]) -> None:
        if lines := "".join(f"{sample.model_dump_json()}\n" for sample in samples):
            with self.samples_file.open("ab") as file:
                file.write(hide_tokens(lines).encode())

    def grid(self) -> GridMap | None:
        try:
            return GridMap.model_validate_json(read_small(self.grid_file))
        except (OSError, ValidationError):
            return None

    def write_grid(self, grid: GridMap) -> None:
        replace_file(self.grid_file, grid.model_dump_json().encode(), durable=False)

    def log(self, message: str) -> None:
        with self.log_file.open("a", encoding="utf-8", errors="replace") as file:
            file.write(f"{time.strftime('%H:%M:%S')} {hide_tokens(message)}\n")

    def log_tail(self, size: int = 64_000) -> str:
        if not self.log_file.is_file():
            return ""
        try:
            with self.log_file.open("rb") as file:
                file.seek(max(0, file.seek(0, 2) - size))
                return file.read().decode(errors="replace")
        except OSError:
            return ""

    def command(self) -> Command:
        """An unknown one counts as stop."""
        try:
            written = read_small(self.path / "control").decode(errors="replace")
        except OSError:
            return "run"
        return next((each for each in get_args(Command) if each == written), "stop")

    def write_command(self, command: Command) -> None:
        replace_file(self.path / "control", command.encode(), durable=False)

    def lock(self) -> FileLock:
        """Held by the training process; the system releases it however that process ends."""
        return FileLock(self.path / "lock", thread_local=False)

    def is_alive(self) -> bool:
        if not (self.path / "lock").is_file():
            return False
        try:
            with self.lock().acquire(timeout=0):
                return False
        except Timeout:
            return True
        except OSError:
            return False
