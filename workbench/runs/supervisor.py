"""Launching and steering a training process. The window and the command line both use this."""

import shutil
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress

from workbench.errors import InputError
from workbench.experiment.base import Experiment
from workbench.processes import child_command, child_environment, detached
from workbench.runs.planning import create_runs
from workbench.runs.record import ACTIVE, Record
from workbench.runs.run import Command, Run
from workbench.runs.store import RunStore


class Job:
    """The runs that one training process trains. The process outlives whoever launched it."""

    def __init__(self, runs: Sequence[Run], process: subprocess.Popen[bytes] | None = None) -> None:
        self.runs = list(runs)
        self._process = process

    @classmethod
    def launch(
        cls, store: RunStore, experiments: Sequence[Experiment], seeds: Sequence[int], lesson: str = ""
    ) -> "Job":
        runs = create_runs(store, experiments, seeds, lesson)
        # A file, because a pipe that nobody drains would hang the process.
        with runs[0].log_file.open("ab") as log:
            process = subprocess.Popen(
                [*child_command("workbench.training"), str(runs[0].path)],
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=subprocess.STDOUT,
                env=child_environment(),
                **detached(),
            )
        return cls(runs, process)

    @classmethod
    def containing(cls, run: Run) -> "Job":
        """The job of a run that anyone launched, less the runs deleted since."""
        ids = run.stored_record().job
        siblings = [Run(run.path.parent / id) for id in ids] if run.id in ids else [run]
        return cls([sibling for sibling in siblings if sibling.path.is_dir()])

    def steer(self, command: Command) -> None:
        for run in self.runs:
            with suppress(FileNotFoundError):
                run.write_command(command)

    def records(self) -> dict[Run, Record]:
        """The record of each run that still opens. Raises InputError if the experiment was refused."""
        status = self._process.poll() if self._process else None
        records = {}
        for run in self.runs:
            with suppress(InputError):
                records[run] = run.record() if status is None else _settled(run, status)
        refusal = next((record.refusal for record in records.values() if record.refusal), None)
        if self._process and refusal:
            self._process.wait()
            for run in self.runs:
                if run in records and records[run].step == 0:
                    shutil.rmtree(run.path, ignore_errors=True)
            raise InputError.of(refusal)
        return records

    def is_over(self) -> bool:
        """Whether the process has ended, so that the folders will not change again."""
        if self._process:
            return self._process.poll() is not None
        return not any(record.status in ACTIVE for record in self.records().values())


def _settled(run: Run, exit_status: int) -> Record:
    """The record once the process has ended; one that died without a word gets its cause written."""
    record = run.stored_record()
    if record.status in ACTIVE:
        killed = exit_status == -9 and sys.platform != "win32"
        record.status, record.activity = "interrupted" if killed else "failed", ""
        record.error = (
            "The training process was killed. If you did not kill it, the system ran out of memory: "
            "lower the batch size or use a smaller model."
            if killed
            else f"The training process ended with status {exit_status}. The log has its last words."
        )
        run.write_record(record)
    return record
