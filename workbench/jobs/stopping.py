"""Giving commands to runs, and ending a process that is too stuck to obey."""

import threading
import time
from collections.abc import Sequence
from contextlib import suppress

import psutil

from workbench.jobs.launching import end_runs
from workbench.runs.run import Command, Run
from workbench.system.errors import InputError
from workbench.system.processes import kill_tree

SECONDS_TO_FORCE = 10
"""How long it is worth waiting for an aborted run to end."""
_SECONDS_TO_OBEY = 3
_FIRMNESS: dict[Command, int] = {"run": 0, "pause": 0, "stop": 1, "abort": 2}


def give_command(runs: Sequence[Run], command: Command) -> None:
    """A run that is stopping stays so. An abort is enforced, from another thread."""
    # The last first, so that none starts in the place of one that has just obeyed.
    for run in runs if command == "run" else reversed(runs):
        with suppress(FileNotFoundError):
            if _FIRMNESS[command] >= _FIRMNESS[run.command()]:
                run.write_command(command)
    if command == "abort":
        threading.Thread(target=_enforce_abort, args=(runs,)).start()


def is_stopping(run: Run) -> bool:
    """For a run that has not ended."""
    return run.command() in ("stop", "abort")


def _enforce_abort(runs: Sequence[Run]) -> None:
    """A trainer exits by itself, unless it is suspended, or C code holds the interpreter lock."""
    deadline = time.monotonic() + _SECONDS_TO_OBEY
    while stuck := [run for run in runs if run.command() == "abort" and run.is_alive()]:
        if time.monotonic() > deadline:
            trainers = {run: trainer for run in stuck if (trainer := _trainer_of(run))}
            for trainer in set(trainers.values()):
                kill_tree(trainer)
            end_runs(trainers, "stopped")
            return
        time.sleep(0.05)


def _trainer_of(run: Run) -> int | None:
    """A record may name any process, and that of a run on a cluster names the client, which serves others."""
    with suppress(InputError, psutil.Error):
        record = run.stored_record()
        if (owner := record.owner) and not run.is_copy(record) and owner.seems_alive(record.heartbeat):
            command_line = psutil.Process(owner.process).cmdline()
            if any(word.startswith("workbench.training.") for word in command_line):
                return owner.process
    return None
