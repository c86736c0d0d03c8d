"""One job on another machine, whichever way leads there: sending it, following it, and ending its runs."""

import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

from workbench import __version__
from workbench.jobs.launching import end_runs, refuse_runs
from workbench.jobs.queue.entries import QueueEntry
from workbench.jobs.remote.host import RUNS, Host, Order, within_runs
from workbench.jobs.remote.inputs import Inputs
from workbench.jobs.remote.renaming import Renaming
from workbench.jobs.remote.sync import Sync
from workbench.jobs.remote.upload import Upload, note_job
from workbench.jobs.stopping import is_stopping
from workbench.runs import consent
from workbench.runs.owner import Owner
from workbench.runs.record import ACTIVE, Status
from workbench.runs.run import Run
from workbench.runs.waiting import clear_waiting
from workbench.system.errors import InputError
from workbench.system.translation import tr

POLL_SECONDS = 0.4


class Cancelled(Exception):
    """The user stopped the job before it had started there."""


class RemoteJob:
    """It holds the runs' locks on the trainer's behalf, which tells anyone here that they are followed."""

    def __init__(self, entry: QueueEntry, runs: Sequence[Run]) -> None:
        self._entry = entry
        self._locks = {run: run.lock() for run in runs}
        self._sync: Sync | None = None

    def __enter__(self) -> Self:
        for lock in self._locks.values():
            lock.acquire(timeout=30)
        self._release_ended()
        return self

    def __exit__(self, *_: object) -> None:
        for run in self.active:
            self._release(run)

    @property
    def active(self) -> list[Run]:
        return list(self._locks)

    @property
    def is_cancelled(self) -> bool:
        return all(is_stopping(run) or not run.path.is_dir() for run in self.active)

    def send(self, host: Host, with_secrets: bool) -> None:
        """Upload and start it. Raises InputError if it cannot train there."""
        place, runs = host.place(), self.active
        if place.version != __version__:
            raise InputError(
                "The node {node} has RL Workbench {version}, and this is {own_version}. "
                "Install the same version on every node.",
                node=place.node,
                version=place.version,
                own_version=__version__,
            )
        consent.settle(runs, trusted=False)
        destination = self._entry.host or f"the cluster's node {place.node}"
        for run in runs:
            run.log(f"Sent to {destination}.")
        sending = tr("Sending its files to {host}", host=self._entry.host or place.node)
        inputs = Inputs(runs, Path(self._entry.origin.folder).absolute())
        upload = Upload(host, runs, inputs)
        upload.send(lambda done: self.announce(sending, done))
        back = upload.renaming.reversed()
        before = within_runs(host.stamps([f"{RUNS}/{run.id}" for run in runs]))
        self._sync = Sync(runs, before, back, self._entry.host)
        for run in runs:
            note_job(run, self._entry.id)
        commands, secrets = {run.id: run.command() for run in runs}, inputs.secrets if with_secrets else {}
        host.start(Order(self._entry.id, commands, inputs.working_folder, back.paths, secrets))

    def take_up(self, paths: dict[str, str]) -> None:
        """For a job that has started there already. `paths` are those of its order."""
        self._sync = self._sync or Sync(self.active, {}, Renaming(paths), self._entry.host)

    def follow(self, host: Host, after_update: Callable[[], None] = lambda: None) -> int:
        """Returns the exit status of the job's process. Runs that are still active then have lost it."""
        assert self._sync
        while (exit_status := self._sync.update(host)) is None:
            self._release_ended()
            after_update()
            time.sleep(POLL_SECONDS)
        self._release_ended()
        return exit_status

    def announce(self, activity: str, done: float | None = None) -> None:
        """Say what happens before training starts."""
        if self.is_cancelled:
            raise Cancelled
        self.publish(activity=activity, activity_done=done, out_of_touch="")

    def publish(self, **changes: Any) -> None:
        for run in self.active:
            with suppress(InputError, OSError):
                if (record := run.stored_record()).status in ACTIVE:
                    own = {"owner": Owner.of_this_process(run.path), "host": self._entry.host}
                    run.write_record(record.model_copy(update=changes | own), durable=False)

    def end(self, status: Status, error: str = "") -> None:
        end_runs(self.active, status, error)

    def refuse(self, error: InputError) -> None:
        refuse_runs(self.active, error)

    def _release_ended(self) -> None:
        for run in self.active:
            with suppress(InputError):
                if run.stored_record().status not in ACTIVE:
                    clear_waiting(run.path)
                    self._release(run)

    def _release(self, run: Run) -> None:
        if self._sync:
            self._sync.release(run)
        self._locks.pop(run).release()
