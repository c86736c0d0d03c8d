"""Starting a training process, and writing the end of runs whose process cannot."""

import signal
import sys
import time
from collections.abc import Iterable, Sequence
from contextlib import suppress

from workbench.jobs.memory_advice import memory_advice
from workbench.runs.record import ACTIVE, Status
from workbench.runs.run import Run
from workbench.runs.waiting import ProcessId, clear_waiting, is_waiting, mark_waiting
from workbench.system.errors import InputError
from workbench.system.processes import Process, Variables, start_detached
from workbench.system.translation import tr

_SECONDS_FOR_WORKERS_TO_DIE = 1


def launch_training(
    runs: Sequence[Run],
    variables: Variables | None = None,
    folder: str = "",
    target: str = "workbench.training.process:main",
) -> Process:
    process = start_detached(target, runs[0].path, runs[0].log_file, variables, folder)
    mark_all(runs, ProcessId.of(process.pid))
    return process


def mark_all(runs: Iterable[Run], process: ProcessId | None = None) -> None:
    for run in runs:
        with suppress(OSError):
            mark_waiting(run.path, process)


def settle(runs: Iterable[Run], exit_status: int) -> None:
    """Once a process has ended, give the cause to each run whose end it did not record."""
    runs, deadline = list(runs), time.monotonic() + _SECONDS_FOR_WORKERS_TO_DIE
    while exit_status and any(run.is_alive() for run in runs) and time.monotonic() < deadline:
        time.sleep(0.02)
    # One that ended early may have been resumed since.
    end_with_status([run for run in runs if not (is_waiting(run.path) or run.is_alive())], exit_status)


def end_with_status(runs: Sequence[Run], exit_status: int) -> None:
    # A process dies of SIGTERM only while it starts, when there is nothing to save.
    end_runs([run for run in runs if exit_status == -signal.SIGTERM or run.command() == "abort"], "stopped")
    if exit_status == -9 and sys.platform != "win32":
        cause = tr("The training process was killed. If you did not kill it, the system ran out of memory.")
        for run in runs:
            experiment = None
            with suppress(InputError):
                experiment = run.experiment()
            end_runs([run], "interrupted", f"{cause} {memory_advice(experiment, was_killed=True)}")
    else:
        cause = tr(
            "The training process ended with status {exit_status}. See the log for the cause.",
            exit_status=exit_status,
        )
        end_runs(runs, "failed", cause)


def end_runs(runs: Iterable[Run], status: Status, error: str = "") -> None:
    """End those of the runs that are still active, though they have no process."""
    for run in runs:
        with suppress(InputError, OSError):
            record = run.stored_record()
            if record.status in ACTIVE:
                run.write_record(record.ended(status, error))
            clear_waiting(run.path)


def refuse_runs(runs: Iterable[Run], error: InputError) -> None:
    """End runs that never got a training process. One that was to be resumed is left as it was."""
    for run in runs:
        with suppress(InputError, OSError):
            record = run.stored_record().model_copy(update={"refusal": list(error.problems)})
            if (asked := record.resumption) and asked.status and asked.status not in ACTIVE:
                run.write_record(record.ended(asked.status, asked.error))
            else:
                run.write_record(record.ended("failed", str(error)))
            clear_waiting(run.path)


def requeue(runs: Iterable[Run], cause: str) -> list[Run]:
    """Those of a lost process's runs that had not ended. The next process resumes from their checkpoints."""
    again = []
    for run in runs:
        with suppress(InputError, OSError):
            record = run.stored_record()
            if record.status in ACTIVE:
                mark_waiting(run.path)
                record.status, record.owner, record.activity = "queued", None, ""
                run.write_record(record)
                run.log(cause)
                again.append(run)
    return again
