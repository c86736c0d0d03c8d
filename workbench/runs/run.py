"""A run folder: the only source of truth about a run."""

import time
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import orjson
from filelock import FileLock, Timeout
from pydantic import ValidationError

from workbench.atomic import replace_file
from workbench.errors import InputError
from workbench.experiment.base import Experiment
from workbench.experiment.files import read_document
from workbench.experiment.settings import Document
from workbench.experiment.validation import validate
from workbench.runs.checkpoints import Checkpoints
from workbench.runs.metric_log import Curve, MetricReader
from workbench.runs.record import ACTIVE, FORMAT_VERSION, Labels, Record
from workbench.runs.samples import GridMap, Sample

Command = Literal["run", "pause", "stop", "abort"]
"""Stop saves and evaluates first; abort ends the process at once."""

RECORD_FILE = "run.json"
LABELS_FILE = "labels.json"
_SECONDS_TO_TAKE_THE_LOCK = 60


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
    def log_file(self) -> Path:
        return self.path / "log.txt"

    @property
    def samples_file(self) -> Path:
        return self.path / "samples.jsonl"

    @property
    def grid_file(self) -> Path:
        return self.path / "grid.json"

    def document(self) -> Document:
        return read_document(self.experiment_file)

    def experiment(self) -> Experiment:
        return validate(self.document())

    def curves(self) -> dict[str, Curve]:
        return MetricReader(self.metrics_file).read()

    def checkpoints(self) -> Checkpoints:
        return Checkpoints(self.path / "checkpoints", self.stored_record().score)

    def record(self) -> Record:
        """The record, with `interrupted` for a run that claims to be active but has no process."""
        record = self.stored_record()
        starting = record.status == "queued" and time.time() - record.created < _SECONDS_TO_TAKE_THE_LOCK
        if record.status not in ACTIVE or (starting and not record.versions) or self.is_alive():
            return record
        # It may have ended between the two looks.
        record = self.stored_record()
        return record.model_copy(update={"status": "interrupted"}) if record.status in ACTIVE else record

    def stored_record(self) -> Record:
        file = self.path / RECORD_FILE
        try:
            content = orjson.loads(file.read_bytes())
            if content["format"] > FORMAT_VERSION:
                raise InputError(f"{self.path} was written by a newer RL Workbench. Upgrade to open it.")
            return Record.model_validate(content)
        except OSError as error:
            raise InputError(f"{file} cannot be read: {error.strerror}. Check the folder.") from None
        except (ValueError, KeyError, TypeError):
            raise InputError(f"{file} is damaged. Restore it from a copy, or delete the run.") from None

    def write_record(self, record: Record) -> None:
        replace_file(self.path / RECORD_FILE, record.model_dump_json(indent=1).encode())

    def labels(self) -> Labels:
        try:
            return Labels.model_validate_json((self.path / LABELS_FILE).read_bytes())
        except (OSError, ValidationError):
            return Labels()

    def write_labels(self, labels: Labels) -> None:
        replace_file(self.path / LABELS_FILE, labels.model_dump_json(indent=1).encode())

    def samples(self) -> list[Sample]:
        samples = []
        with suppress(FileNotFoundError), self.samples_file.open("rb") as file:
            for line in file:
                with suppress(ValidationError):
                    samples.append(Sample.model_validate_json(line))
        return samples

    def append_samples(self, samples: Iterable[Sample]) -> None:
        if lines := b"".join(sample.model_dump_json().encode() + b"\n" for sample in samples):
            with self.samples_file.open("ab") as file:
                file.write(lines)

    def grid(self) -> GridMap | None:
        try:
            return GridMap.model_validate_json(self.grid_file.read_bytes())
        except (OSError, ValidationError):
            return None

    def write_grid(self, grid: GridMap) -> None:
        replace_file(self.grid_file, grid.model_dump_json().encode())

    def log(self, message: str) -> None:
        with self.log_file.open("a", encoding="utf-8", errors="replace") as file:
            file.write(f"{time.strftime('%H:%M:%S')} {message}\n")

    def log_tail(self, size: int = 64_000) -> str:
        try:
            with self.log_file.open("rb") as file:
                file.seek(max(0, file.seek(0, 2) - size))
                return file.read().decode(errors="replace")
        except OSError:
            return ""

    def command(self) -> str:
        try:
            return (self.path / "control").read_text()
        except OSError:
            return "run"

    def write_command(self, command: Command) -> None:
        replace_file(self.path / "control", command.encode())

    def lock(self) -> FileLock:
        """Held by the training process; the system lets go of it however that process ends."""
        return FileLock(self.path / "lock", thread_local=False)

    def is_alive(self) -> bool:
        if not (self.path / "lock").exists():
            return False
        try:
            with self.lock().acquire(timeout=0):
                return False
        except Timeout:
            return True
        except OSError:
            return False
