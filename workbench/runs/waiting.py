"""The `waiting` file, which tells a run whose process is still to come from one whose process has gone.

It is empty while the run is in line, and names the process once one has been launched.
That process removes it when it has the run's lock.
"""

from pathlib import Path

import psutil
from pydantic import BaseModel

from workbench.runs.files.small_files import read_small
from workbench.system.atomic import remove_file, replace_file

_FILE = "waiting"


class ProcessId(BaseModel, frozen=True):
    """Numbers are used again, so a process is known by its start as well."""

    number: int
    started: float

    @classmethod
    def of(cls, number: int) -> "ProcessId":
        try:
            return cls(number=number, started=psutil.Process(number).create_time())
        except psutil.Error:
            return cls(number=number, started=0)

    def is_alive(self) -> bool:
        try:
            process = psutil.Process(self.number)
            return abs(process.create_time() - self.started) < 2 and process.status() != psutil.STATUS_ZOMBIE
        except (psutil.Error, ValueError, OverflowError):
            return False


def mark_waiting(run_folder: Path, process: ProcessId | None = None) -> None:
    replace_file(run_folder / _FILE, process.model_dump_json().encode() if process else b"", durable=False)


def clear_waiting(run_folder: Path) -> None:
    remove_file(run_folder / _FILE)


def is_waiting(run_folder: Path) -> bool:
    """Whether a process is still to come, or is starting."""
    try:
        launched = read_small(run_folder / _FILE)
        return not launched or ProcessId.model_validate_json(launched).is_alive()
    except (OSError, ValueError):
        return False
