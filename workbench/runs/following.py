"""Keeping up with run folders as they change, rereading only what did."""

import os
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from workbench.experiment.secrets import without_secrets
from workbench.experiment.settings import Document
from workbench.experiment.validation import validate
from workbench.runs.behaviour.samples import GridMap, Sample
from workbench.runs.checkpoints.store import Checkpoint
from workbench.runs.files.small_files import LARGEST
from workbench.runs.files.tail import Tail
from workbench.runs.metrics.log import Curve, MetricReader
from workbench.runs.run import Run
from workbench.system.errors import InputError


@dataclass(frozen=True)
class Contents:
    """What a run has written so far. A part that has not changed stays the same object."""

    document: Document = field(default_factory=dict)
    curves: Mapping[str, Curve] = field(default_factory=dict)
    checkpoints: Sequence[Checkpoint] = ()
    samples: Sequence[Sample] = ()
    grid: GridMap | None = None
    log: str = ""
    damaged_lines: int = 0
    """Of the metric log."""
    problems: Mapping[str, str] = field(default_factory=dict)
    """Why a part could not be read, by its name. The other parts still are."""


def stamp(path: Path | str) -> tuple[int, int, int] | None:
    """Something that changes whenever the file or folder does."""
    try:
        status = os.stat(path)  # noqa: PTH116 - listing calls this thousands of times
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino


class Follower:
    def __init__(self, run: Run) -> None:
        self._run = run
        self._metrics = MetricReader(run.metrics_file)
        self._samples: list[Sample] = []
        self._samples_tail = Tail(run.samples_file, self._samples.clear, LARGEST)
        self._stamps: dict[Path, object] = {}
        self._contents = Contents()

    def poll(self) -> Contents | None:
        """The run's contents, or None if they are as they were."""
        run, before = self._run, self._contents
        if self._changed(run.metrics_file):
            self._read("curves", self._curves)
            self._contents = replace(self._contents, damaged_lines=self._metrics.damaged)
        # A checkpoint's scores arrive after its folder, together with a line in the log.
        if self._changed(run.log_file) | self._changed(run.path / "checkpoints"):
            self._read("log", run.log_tail)
            self._read("checkpoints", lambda: run.checkpoints().all())
        if self._changed(run.samples_file):
            self._read("samples", self._all_samples)
        if self._changed(run.grid_file):
            self._read("grid", run.grid)
        if self._changed(run.experiment_file):
            self._read("document", self._document)
        return None if self._contents is before else self._contents

    def _curves(self) -> Mapping[str, Curve]:
        self._metrics.read()
        return self._metrics.curves

    def _document(self) -> Document:
        """With defaults for settings that are newer than the run, which would otherwise seem to differ."""
        document = without_secrets(self._run.document())
        with suppress(InputError):
            return document and validate(document).document()
        return document

    def _all_samples(self) -> list[Sample]:
        for lines in self._samples_tail.batches():
            for line in lines:
                with suppress(ValidationError):
                    self._samples.append(Sample.model_validate_json(line))
        return list(self._samples)

    def _read(self, part: str, read: Callable[[], Any]) -> None:
        problems = {name: why for name, why in self._contents.problems.items() if name != part}
        try:
            self._contents = replace(self._contents, problems=problems, **{part: read()})
        except (InputError, OSError) as error:
            self._contents = replace(self._contents, problems=problems | {part: str(error)})

    def _changed(self, path: Path) -> bool:
        before, self._stamps[path] = self._stamps.get(path), stamp(path)
        return before != self._stamps[path]
