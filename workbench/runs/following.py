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
from workbench.runs.metrics.completeness import cut_short
from workbench.runs.metrics.log import Curve, MetricReader
from workbench.runs.record import Record
from workbench.runs.run import RECORD_FILE, Run
from workbench.system.errors import InputError

_CUT_SHORT = "end of the curves"


@dataclass(frozen=True)
class Contents:
    """What a run has written so far. A part that has not changed stays the same object."""

    document: Document = field(default_factory=dict)
    curves: Mapping[str, Curve] = field(default_factory=dict)
    device_curves: Mapping[str, Curve] = field(default_factory=dict)
    checkpoints: Sequence[Checkpoint] = ()
    samples: Sequence[Sample] = ()
    grid: GridMap | None = None
    log: str = ""
    damaged_lines: int = 0
    """Of the metric log."""
    problems: Mapping[str, str] = field(default_factory=dict)
    """Why a part could not be read, by its name. The other parts still are."""

    @property
    def is_cut_short(self) -> bool:
        return _CUT_SHORT in self.problems


def stamp(path: Path | str) -> tuple[int, int, int] | None:
    """Something that changes whenever the file or folder does."""
    try:
        status = os.stat(path)  # noqa: PTH116 - listing calls this thousands of times
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino


def settings_to_show(run: Run) -> Document:
    """With defaults for settings that are newer than the run, which would otherwise seem to differ."""
    document = without_secrets(run.document())
    with suppress(InputError):
        return document and validate(document).document()
    return document


def _all_curves(reader: MetricReader) -> Mapping[str, Curve]:
    reader.read()
    return reader.curves


class Follower:
    def __init__(self, run: Run) -> None:
        self._run = run
        self._metrics, self._device = MetricReader(run.metrics_file), MetricReader(run.device_file)
        self._samples: list[Sample] = []
        self._samples_tail = Tail(run.samples_file, self._samples.clear, LARGEST)
        self._stamps: dict[Path, object] = {}
        self._record: Record | None = None
        self._contents = Contents()

    def poll(self) -> Contents | None:
        """The run's contents, or None if they are as they were."""
        run, before = self._run, self._contents
        # The record comes first: by the time it says that the run has ended, the log is complete.
        if has_new_record := self._changed(run.path / RECORD_FILE):
            with suppress(InputError):
                self._record = run.stored_record()
        if has_new_points := self._changed(run.metrics_file):
            self._read("curves", lambda: _all_curves(self._metrics))
            self._contents = replace(self._contents, damaged_lines=self._metrics.damaged)
        if self._record and (has_new_record or has_new_points):
            self._check_the_end(self._record)
        if self._changed(run.device_file):
            self._read("device_curves", lambda: _all_curves(self._device))
        # A checkpoint's scores arrive after its folder, together with a line in the log.
        if self._changed(run.log_file) | self._changed(run.path / "checkpoints"):
            self._read("log", run.log_tail)
            self._read("checkpoints", lambda: run.checkpoints().all())
        if self._changed(run.samples_file):
            self._read("samples", self._all_samples)
        if self._changed(run.grid_file):
            self._read("grid", run.grid)
        if self._changed(run.experiment_file):
            self._read("document", lambda: settings_to_show(run))
        return None if self._contents is before else self._contents

    def _check_the_end(self, record: Record) -> None:
        problems = {name: why for name, why in self._contents.problems.items() if name != _CUT_SHORT}
        if "curves" not in problems and (warning := cut_short(self._run.id, record, self._contents.curves)):
            problems[_CUT_SHORT] = warning
        if problems != self._contents.problems:
            self._contents = replace(self._contents, problems=problems)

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
