"""Keeping up with run folders as they change, rereading only what did."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from workbench.errors import InputError
from workbench.experiment.settings import Document
from workbench.runs.checkpoints import Checkpoint
from workbench.runs.metric_log import Curve, MetricReader
from workbench.runs.run import Run
from workbench.runs.samples import GridMap, Sample


@dataclass(frozen=True)
class Contents:
    """What a run has written so far. A part that has not changed stays the same object."""

    document: Document = field(default_factory=dict)
    curves: Mapping[str, Curve] = field(default_factory=dict)
    checkpoints: Sequence[Checkpoint] = ()
    samples: Sequence[Sample] = ()
    grid: GridMap | None = None
    log: str = ""


def stamp(path: Path) -> tuple[int, int, int] | None:
    """Something that changes whenever the file or folder does."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino


class Follower:
    def __init__(self, run: Run) -> None:
        self._run = run
        self._metrics = MetricReader(run.metrics_file)
        self._stamps: dict[Path, object] = {}
        self._contents = Contents()

    def poll(self) -> Contents | None:
        """The run's contents, or None if they are as they were."""
        run, contents = self._run, self._contents
        with suppress(InputError, OSError):
            if self._changed(run.metrics_file):
                contents = replace(contents, curves={**contents.curves, **self._metrics.read()})
            # A checkpoint's scores arrive after its folder, together with a line in the log.
            if self._changed(run.log_file) | self._changed(run.path / "checkpoints"):
                contents = replace(contents, log=run.log_tail(), checkpoints=run.checkpoints().all())
            if self._changed(run.samples_file):
                contents = replace(contents, samples=run.samples())
            if self._changed(run.grid_file):
                contents = replace(contents, grid=run.grid())
            if self._changed(run.experiment_file):
                contents = replace(contents, document=run.document())
        changed, self._contents = contents is not self._contents, contents
        return contents if changed else None

    def _changed(self, path: Path) -> bool:
        before, self._stamps[path] = self._stamps.get(path), stamp(path)
        return before != self._stamps[path]
