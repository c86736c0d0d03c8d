"""The process that stands in here for a job's trainer: it sends the job and follows it, reconnecting."""

import time
import traceback
from contextlib import suppress
from functools import partial
from pathlib import Path

from workbench.jobs.launching import end_with_status
from workbench.jobs.queue.entries import QueueEntry, Share
from workbench.jobs.queue.queue import Queue
from workbench.jobs.remote.host import RUNS
from workbench.jobs.remote.remote_job import Cancelled, RemoteJob
from workbench.jobs.remote.ssh.addresses import find_host, host_names
from workbench.jobs.remote.ssh.connection import connect
from workbench.jobs.remote.ssh.login import LoginRefused, OutOfTouch
from workbench.jobs.remote.ssh.there.server import Server
from workbench.jobs.remote.transfer import CannotCopy
from workbench.jobs.remote.upload import jobs_sent
from workbench.jobs.sweeps.folder import SweepFolder
from workbench.runs.store import RunStore
from workbench.system.errors import InputError
from workbench.system.processes import describe_error
from workbench.system.translation import tr

_LONGEST_PAUSE = 15
_LONGEST_PAUSE_AFTER_A_REFUSAL = 300


def main(job_path: str) -> None:
    """`job_path` is the runs folder, followed by the job's id."""
    queue = Queue(Path(job_path).parent)
    with queue.editing() as state:  # Whoever started this process holds the lock until the entry is saved.
        entry = state.find(Path(job_path).name)
        sweep = state.find(entry.sweep) if entry else None
    if entry:
        with RemoteJob(entry, queue.runs_of(entry)) as job:
            try:
                Client(queue, entry, job, has_reached=bool(sweep and sweep.on_host)).run()
            except Exception as error:
                traceback.print_exc()
                cause = describe_error(error)
                job.end(
                    "failed", tr("It could not be followed on {host}: {cause}", host=entry.host, cause=cause)
                )


class Client:
    def __init__(self, queue: Queue, entry: QueueEntry, job: RemoteJob, has_reached: bool) -> None:
        self._queue, self._entry, self._job = queue, entry, job
        self._has_reached = has_reached
        """Until a host has answered once, the fault is more likely a mistake than a passing one."""
        self._pause = 1

    @property
    def _may_be_there(self) -> bool:
        return any(self._entry.id in jobs_sent(run) for run in self._job.active)

    def run(self) -> None:
        while self._job.active and any(run.path.is_dir() for run in self._job.active):
            try:
                self._connect()
                return
            except Cancelled:
                break
            except CannotCopy:
                raise
            except (InputError, OSError) as error:
                trouble = _as_refusal(error)
            if self._is_given_up():
                break
            if not (self._may_be_there or (self._has_reached and isinstance(trouble, OutOfTouch))):
                self._refuse_with_its_sweep(trouble)
                return
            self._job.publish(out_of_touch=trouble.problems[0].message)
            self._wait(
                _LONGEST_PAUSE_AFTER_A_REFUSAL if isinstance(trouble, LoginRefused) else _LONGEST_PAUSE
            )
        self._job.end("stopped")

    def _is_given_up(self) -> bool:
        """A command waits for the host, unless the user has both removed that and forced the stop."""
        if not self._job.is_cancelled:
            return False
        is_forced = all(run.command() == "abort" for run in self._job.active)
        return not self._may_be_there or (is_forced and self._entry.host not in host_names())

    def _wait(self, longest: int) -> None:
        deadline, self._pause = time.monotonic() + min(self._pause, longest), 2 * min(self._pause, longest)
        while time.monotonic() < deadline and not self._is_given_up():
            time.sleep(0.25)

    def _connect(self) -> None:
        job, entry = self._job, self._entry
        with connect(find_host(entry.host), self._announce, self._is_given_up) as server:
            if (paths := server.attach(entry.id, [run.id for run in job.active])) is not None:
                job.take_up(paths)
            elif entry.on_host:
                job.end("interrupted", tr("Its folder on {host} has been removed.", host=entry.host))
                return
            elif not self._send(server):
                return
            runs = job.active
            self._take_turn(server)
            exit_status = job.follow(server, partial(self._take_turn, server))
            if job.active and server.is_full():
                cause = tr(
                    "The disk of {host} is full. Make room there, then resume the run.", host=entry.host
                )
                job.end("failed", cause)
            end_with_status(job.active, exit_status)
            with suppress(InputError):
                records = {run.id: run.stored_record() for run in runs}
                server.remove(
                    [f"{RUNS}/{id}" for id, each in records.items() if each.refusal and each.is_disposable]
                )

    def _announce(self, activity: str) -> None:
        self._has_reached = True
        if not self._may_be_there:
            self._job.announce(activity)

    def _send(self, server: Server) -> bool:
        try:
            self._job.send(server, with_secrets=True)
        except OutOfTouch:
            raise
        except (InputError, OSError) as error:
            self._job.refuse(_as_refusal(error))
            return False
        return True

    def _take_turn(self, server: Server) -> None:
        """Until the job trains, the host is told its place in the line, and this queue when it starts."""
        self._pause = 1
        if self._entry.on_host == "training":
            return
        state = self._queue.read()
        line = [each.id for each in state.entries if each.host == self._entry.host]
        share = server.take_turn(self._entry.id, line, (state.find(self._entry.id) or self._entry).now)
        if share or not self._entry.on_host:
            with self._queue.editing() as state:
                if sweep := state.find(self._entry.sweep):
                    sweep.on_host = "training"
                entry = state.find(self._entry.id) or self._entry.model_copy()
                entry.on_host, entry.share = "training" if share else "waiting", share or Share()
            self._entry = entry

    def _refuse_with_its_sweep(self, error: InputError) -> None:
        """Every other trial would be refused too."""
        if sweep := self._entry.sweep:
            SweepFolder(RunStore(self._queue.runs_folder), sweep).note_failure(error)
            with self._queue.editing() as state:
                state.entries = [entry for entry in state.entries if entry.id != sweep]
        self._job.refuse(error)


def _as_refusal(error: InputError | OSError) -> InputError:
    if isinstance(error, InputError):
        return error
    return InputError(
        "A file on this machine cannot be used: {cause}. Check it, and the free disk space.",
        cause=f"{error.filename or ''} {error.strerror or error}".strip(),
    )
