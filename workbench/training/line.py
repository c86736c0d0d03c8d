"""The runs of a job that have yet to train: checking them, and saying which may start."""

import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress

from workbench.runs.record import ACTIVE
from workbench.runs.run import Run
from workbench.system.errors import InputError
from workbench.system.translation import tr
from workbench.training.failures import end_with
from workbench.training.loop import PUBLISHING_INTERVAL, Stopped
from workbench.training.protocol import Context, Preparation, PreparationStep, load_family, load_preparation
from workbench.training.reproducibility import versions
from workbench.training.run_writer import RunWriter
from workbench.training.start_point import Start


class Line:
    """It holds their locks. Any thread may ask which are ready."""

    def __init__(self, runs: Sequence[Run]) -> None:
        self._writers = [RunWriter(run) for run in runs]
        self._job = {run.id for run in runs}
        self._mutex = threading.RLock()

    @property
    def writers(self) -> list[RunWriter]:
        return [writer for writer in self._writers if writer.is_open]

    def check(self) -> None:
        """End all the runs if anything is wrong with one. Seeds with the same settings are checked once."""
        try:
            for writer in self.writers:
                writer.publish(versions=writer.record.versions or versions())
            starts = [Start.find(writer) for writer in self.writers]
            if self._prepare(starts, lambda preparation: preparation.before_checks):
                starts = [Start.find(writer) for writer in self.writers]
            alike: dict[str, list[Start]] = {}
            for start in starts:
                settings = start.experiment.document() | {"seed": 0}, bool(start.checkpoint), start.changed
                alike.setdefault(repr(settings), []).append(start)
            for same in alike.values():
                self._check(same)
            if self._prepare(starts, lambda preparation: preparation.after_checks):
                for writer in [start.writer for start in starts if not start.checkpoint]:
                    writer.publish(total_steps=Start.find(writer).experiment.training.steps)
        except (Exception, Stopped) as error:
            end_with(error, self.writers)

    def ready(self) -> list[RunWriter]:
        """Those that could train now, in order. It also obeys what the user has asked of the others."""
        with self._mutex:
            return [writer for writer in self.writers if self._is_ready(writer)]

    def take(self, writer: RunWriter) -> None:
        with self._mutex:
            self._writers.remove(writer)

    def put_back(self, writer: RunWriter) -> None:
        with self._mutex:
            self._writers.insert(0, writer)

    def _prepare(self, starts: Sequence[Start], step: Callable[[Preparation], PreparationStep]) -> bool:
        by_kind: dict[str, dict[Run, Context]] = {}
        for start in starts:
            by_kind.setdefault(start.experiment.task.kind, {})[start.writer.run] = self._context([start])
        changed = [step(found)(runs) for kind, runs in by_kind.items() if (found := load_preparation(kind))]
        return any(changed)

    def _check(self, starts: Sequence[Start]) -> None:
        context = self._context(starts)
        context.announce("Checking the settings", None)
        load_family(context.experiment.task.kind).check(context)
        context.announce("", None)

    def _context(self, starts: Sequence[Start]) -> Context:
        def announce(activity: str, done: float | None) -> None:
            if all(writer.run.command() in ("stop", "abort") for writer in reversed(self.writers)):
                raise Stopped
            shown = starts[0].writer.record
            if activity != shown.activity or time.time() - shown.heartbeat > PUBLISHING_INTERVAL:
                starts[0].writer.publish(activity=activity, activity_done=done)

        def notify(notice: str) -> None:
            for start in starts:
                start.writer.notify(notice)

        return starts[0].context(announce, notify)

    def _is_ready(self, writer: RunWriter) -> bool:
        if writer.notice_deletion():
            return False
        if (command := writer.run.command()) in ("stop", "abort"):
            writer.end("stopped")
            return False
        if writer.record.status != (status := "paused" if command == "pause" else "queued"):
            writer.publish(status=status)
        parents = [
            Run(writer.run.path.parent / id) for id in writer.record.parents.values() if id in self._job
        ]
        return all(_has_served(parent, writer) for parent in parents) and command == "run"


def _has_served(parent: Run, writer: RunWriter) -> bool:
    """Whether an earlier stage has done its part. If it never will, the run that needs it ends."""
    with suppress(InputError):  # The trainer says what it misses in a folder that does not open.
        record = parent.record()
        if record.status in ("failed", "interrupted"):
            cause = tr("The stage before it, '{name}', failed: {error}", name=record.name, error=record.error)
            writer.end("failed", cause)
        elif record.status == "stopped" and (parent.command() != "run" or not record.step):
            writer.end("stopped")
        return writer.is_open and record.status not in ACTIVE
    return True
