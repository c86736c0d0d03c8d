"""The process at the far end of an ssh connection. Jobs outlive it, in the host's own queue."""

import os
import shutil
import subprocess
import sys
import time
import traceback
from collections.abc import Sequence
from contextlib import closing, suppress
from functools import cache
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, NamedTuple

from pydantic import BaseModel, validate_call

from workbench.jobs.launching import mark_all
from workbench.jobs.queue.entries import QueueEntry, Share
from workbench.jobs.queue.origin import Origin
from workbench.jobs.queue.queue import Queue
from workbench.jobs.remote.host import RUNS, Host, Order
from workbench.jobs.remote.ssh import wire
from workbench.jobs.stopping import SECONDS_TO_FORCE
from workbench.jobs.supervisor import Job
from workbench.runs import consent
from workbench.runs.record import ACTIVE
from workbench.runs.run import RECORD_FILE, Run
from workbench.runs.waiting import ProcessId
from workbench.system.atomic import replace_file
from workbench.system.errors import InputError
from workbench.system.processes import channel_to_parent, child_command, child_environment, describe_error

_MARK = ".job.json"
_FULL = 2**20
# The shell exits at once, so the process is no descendant of the connection's.
_IN_THE_BACKGROUND = '"$@" </dev/null >>"$0" 2>&1 & echo $!'


class Finished(NamedTuple):
    status: int
    output: str
    errors: str


class _Mark(BaseModel):
    """In a run's folder: the job that last took it."""

    id: str
    keeper: ProcessId
    paths: dict[str, str]


class Server(Host):
    """Its folder lasts, so a later connection finds the jobs, the checkpoints and the inputs again."""

    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        self._queue = Queue(folder / RUNS)
        self._job: _Mark | None = None

    def attach(self, id: str, runs: Sequence[str]) -> dict[str, str] | None:
        """Follow a job that has started here, and give its order's paths. None if it has not."""
        self._job = next((mark for mark in map(self._mark, runs) if mark and mark.id == id), None)
        return self._job.paths if self._job else None

    def claim(self, id: str, earlier_jobs: Sequence[str], is_to_train: bool) -> None:
        if (mark := self._mark(id)) is None:
            return
        if mark.id not in earlier_jobs:
            raise InputError(
                "Another copy of run {id} has trained on this host since, and would lose its checkpoints. "
                "Use that copy, or fork this one.",
                id=id,
            )
        run, deadline = self._run(id), time.monotonic() + SECONDS_TO_FORCE
        if is_to_train and (run.path / RECORD_FILE).exists():
            Job([run]).steer("abort")  # It was given up while the host was out of touch.
            while (run.record().status in ACTIVE or run.is_alive()) and time.monotonic() < deadline:
                time.sleep(0.1)
            mark_all(
                [run]
            )  # Or the earlier job's keeper would take the new record for one that it has to end.

    def start(self, order: Order) -> None:
        runs = [self._run(id) for id in order.commands]
        consent.settle(runs, trusted=True)  # The sender has checked that the user agreed.
        (folder := self._inside(order.working_folder)).mkdir(parents=True, exist_ok=True)
        here = Origin.here()
        variables = {name: value for name, value in here.variables.items() if name not in order.secrets}
        origin = Origin(
            folder=str(folder), variables=variables, withheld=(*(here.withheld or ()), *order.secrets)
        )
        entry = QueueEntry.for_job(runs, origin).model_copy(update={"id": order.id, "host": ""})
        with self._queue.editing() as state:
            for run in runs:
                run.write_command(order.commands[run.id])
            mark_all(runs)
            entry.attendant = self._start_keeper(order)
            self._job = _Mark(id=order.id, keeper=entry.attendant, paths=order.paths)
            for run in runs:
                replace_file(run.path / _MARK, self._job.model_dump_json().encode())
            state.join(entry)

    def take_turn(self, id: str, line: Sequence[str], now: bool) -> Share | None:
        """Keep the sender's waiting jobs in the order of `line`. Gives this job's share once it trains."""
        with suppress(InputError), self._queue.editing() as state:
            places = [at for at, each in enumerate(state.entries) if each.id in line and not each.started]
            moved = sorted((state.entries[at] for at in places), key=lambda each: line.index(each.id))
            for at, each in zip(places, moved, strict=True):
                state.entries[at] = each
            if entry := state.find(id):
                entry.now = now
                return entry.share if entry.started else None
        return None

    def is_full(self) -> bool:
        return shutil.disk_usage(self._queue.runs_folder).free < _FULL

    def call(self, target: str, arguments: Sequence[Any]) -> Any:
        return resolve_name(target)(*arguments)

    def run_workbench(self, arguments: Sequence[str]) -> Finished:
        command = [sys.executable, "-P", "-m", "workbench", *arguments]
        ended = subprocess.run(
            command, stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8", errors="replace"
        )
        return Finished(ended.returncode, ended.stdout, ended.stderr)

    def _exit_status(self, runs: Sequence[Run]) -> int | None:
        """The keeper records how training ended. Runs that it has left active were killed with it."""
        assert self._job
        if self._job.keeper.is_alive() or any(run.is_alive() for run in runs):
            return None
        with suppress(InputError):
            self._queue.keep_moving()  # After a restart of the host, this resumes its jobs.
        entry = self._queue.read().find(self._job.id)
        return None if entry and not self._queue.has_ended(entry) else -9

    def _mark(self, id: str) -> _Mark | None:
        try:
            return _Mark.model_validate_json((self._run(id).path / _MARK).read_bytes())
        except FileNotFoundError:
            return None

    def _start_keeper(self, order: Order) -> ProcessId:
        target = "workbench.jobs.remote.ssh.there.keeper:main"
        keeper = child_command("detached", target, self._queue.runs_folder, order.id)
        number = subprocess.check_output(
            ["sh", "-c", _IN_THE_BACKGROUND, self._queue.log_file, *keeper],
            stdin=subprocess.DEVNULL,
            env=child_environment(order.secrets),
            start_new_session=True,
        )
        return ProcessId.of(int(number))


def serve(folder: str) -> None:
    """Answer calls until the connection ends."""
    answers = channel_to_parent()
    os.environ.update(child_environment())
    with closing(Server(Path(folder))) as server, suppress(EOFError, BrokenPipeError):
        answers.write(b"\nrl-workbench ready \n")
        answers.flush()
        while True:
            method, arguments = wire.receive(sys.stdin.buffer)
            wire.send(answers, _answer(server, method, arguments))


def _answer(server: Server, method: str, arguments: list[Any]) -> tuple[str, Any]:
    try:
        return "done", _typed(method)(server, *arguments)
    except InputError as error:
        return "refused", error.problems
    except OSError as error:
        return "unwritable", f"{error.filename or server.place().folder}: {error.strerror}"
    except Exception as error:
        traceback.print_exc()
        return "failed", describe_error(error)


@cache
def _typed(method: str) -> Any:
    """It makes records again of the plain values that they travelled as."""
    return validate_call(getattr(Server, method))
