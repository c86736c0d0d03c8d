"""Queueing and steering a training process. The window, the command line and the API all use this."""

import shutil
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from subprocess import TimeoutExpired

from workbench.experiment.base import Experiment
from workbench.jobs.launching import launch_training, refuse_runs, settle
from workbench.jobs.planning import create_runs
from workbench.jobs.queue.queue import Queue
from workbench.jobs.queue.resources import host_of
from workbench.jobs.queue.store import QueueUnusable
from workbench.jobs.stopping import give_command
from workbench.runs.groups import Group
from workbench.runs.record import ACTIVE, Record
from workbench.runs.run import Command, Run
from workbench.runs.store import RunStore
from workbench.runs.waiting import is_waiting
from workbench.system.errors import InputError
from workbench.system.processes import Process


class Job:
    """The runs that one process trains, itself or through workers. It outlives whoever asked for it."""

    def __init__(self, runs: Sequence[Run], process: Process | None = None, queue_entry: str = "") -> None:
        self.runs = list(runs)
        self._ids = {run.id for run in runs}
        self.queue_entry = queue_entry
        """Its id in the queue, known only to whoever put it there."""
        self._process = process
        self._is_settled = False

    @classmethod
    def launch(
        cls,
        store: RunStore,
        experiments: Sequence[Experiment],
        seeds: Sequence[int],
        lesson: str = "",
        now: bool = False,
    ) -> "Job":
        return cls.enqueue(create_runs(store, experiments, seeds, lesson), now)

    @classmethod
    def enqueue(cls, runs: Sequence[Run], now: bool = False) -> "Job":
        """Train queued runs in their turn, which on an idle machine, or with `now`, is at once."""
        for run in runs:
            if run.command() != "run":
                run.write_command("run")
        try:
            queue_entry, process = Queue(runs[0].path.parent).add(runs, now)
        except QueueUnusable as error:
            if host_of(runs):
                refuse_runs(runs, error)
                raise
            # As in a container with a read-only home, which is no reason not to train.
            return cls(runs, launch_training(runs))
        return cls(runs, process, queue_entry)

    @classmethod
    def containing(cls, run: Run) -> "Job":
        """The job of a run that anyone launched, less the runs deleted or resumed apart since."""
        ids = run.stored_record().job
        siblings = [Run(run.path.parent / id) for id in ids] if run.id in ids else [run]
        return cls([sibling for sibling in siblings if sibling == run or _job_of(sibling) == ids])

    @property
    def queue(self) -> Queue:
        return Queue(self.runs[0].path.parent)

    @property
    def is_left_to_the_queue(self) -> bool:
        """Whether it was not launched from here: it waits, or another process has taken it."""
        return bool(self.queue_entry) and self._process is None

    def active_runs(self) -> list[Run]:
        """Those that have not ended, nor been resumed since as part of another job."""
        active = []
        for run in self.runs:
            with suppress(InputError):
                record = run.stored_record()
                if record.status in ACTIVE and self._has(run, record):
                    active.append(run)
        return active

    def steer(self, command: Command) -> None:
        """Only `runs` are steered, so a `Job` of one seed leaves the other seeds as they are."""
        give_command(runs := self.active_runs(), command)
        if command in ("stop", "abort") and any(is_waiting(run.path) for run in runs):
            with suppress(QueueUnusable):
                self.queue.withdraw(runs)

    def records(self) -> dict[Run, Record]:
        """The record of each run that still opens. Raises InputError if the experiment was refused."""
        self._has_exited()
        records = {}
        for run in self.runs:
            with suppress(InputError):
                records[run] = run.record()
        own = (record for run, record in records.items() if self._has(run, record))
        refusal = next((record.refusal for record in own if record.refusal), None)
        if refusal and (self._process or (self.queue_entry and self.is_over())):
            if self._process:
                self._process.wait()
            for run, record in records.items():
                if record.is_disposable:
                    shutil.rmtree(run.path, ignore_errors=True)
            raise InputError.of(refusal)
        return records

    def is_over(self) -> bool:
        """Whether the process has ended, so that the folders will not change again.

        Asking also launches a job whose turn has come, so that it gets the asker's environment.
        """
        if self._process:
            return self._has_exited()
        if self.queue_entry:
            is_there, self._process = self.queue.attend(self.queue_entry)
            return not is_there
        return not any(record.status in ACTIVE for record in self.records().values())

    def wait(self, seconds: float) -> None:
        """For that long, or until a process that was launched from here ends."""
        if self._process:
            with suppress(TimeoutExpired):
                self._process.wait(seconds)
        else:
            time.sleep(seconds)

    def _has(self, run: Run, record: Record) -> bool:
        """False for a run that has since been resumed without the others."""
        return self._ids <= {run.id, *record.job}

    def _has_exited(self) -> bool:
        if self._process and not self._is_settled and (status := self._process.poll()) is not None:
            self._is_settled = True
            settle(self.runs, status)
            if self.queue_entry and any(is_waiting(run.path) for run in self.active_runs()):
                # It only followed the job, which goes on at its host. The queue starts another.
                self._process, self._is_settled = None, False
        return self._is_settled


def jobs_of(group: Group) -> Iterator[Job]:
    """Those that train its seeds. A seed that was resumed alone has its own."""
    active = [entry for entry in group.entries if entry.record.status in ACTIVE]
    return map(Job.containing, {tuple(entry.record.job): entry.run for entry in active}.values())


def _job_of(run: Run) -> list[str]:
    with suppress(InputError):
        return run.stored_record().job
    return []
