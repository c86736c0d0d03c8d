"""What runs on a cluster's node: a scratch folder, and an ordinary training process in it."""

import os
import platform
import shutil
import tempfile
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from workbench import __version__
from workbench.jobs.launching import launch_training
from workbench.jobs.stopping import give_command
from workbench.runs import consent
from workbench.runs.run import RECORD_FILE, Command, Run
from workbench.system.processes import Process

RUNS = "runs"
KEPT_APART = frozenset({RECORD_FILE, "lock", "control", "waiting", "labels.json"})
"""The files of a run that each side has its own of."""


class Stamp(NamedTuple):
    size: int
    changed: int
    inode: int


class Part(NamedTuple):
    """Some bytes of a file, whose name is relative to the runs folder."""

    name: str
    inode: int
    offset: int
    length: int


class Report(NamedTuple):
    """Taken in this order, so that the files are never behind the records, nor those behind the status."""

    exit_status: int | None
    records: dict[str, bytes]
    files: dict[str, Stamp]


class Place(NamedTuple):
    node: str
    folder: str
    version: str


class Host:
    """A Ray actor, one for each job."""

    def __init__(self) -> None:
        self._folder = Path(tempfile.mkdtemp(prefix="rl-workbench-"))
        self._runs: list[Run] = []
        self._process: Process | None = None

    def place(self) -> Place:
        return Place(platform.node(), self._folder.as_posix(), __version__)

    def write(self, pieces: Sequence[tuple[str, bytes]]) -> None:
        """Each piece is appended to its file."""
        for name, content in pieces:
            (path := self._folder / name).parent.mkdir(parents=True, exist_ok=True)
            with path.open("ab") as file:
                file.write(content)

    def start(self, ids: Sequence[str], threads: int) -> dict[str, Stamp]:
        """Returns the runs' files as they were before."""
        self._runs = [Run(self._folder / RUNS / id) for id in ids]
        consent.settle(self._runs, trusted=True)  # The sender has checked that the user agreed.
        before = self._files()
        variables, target = {"OMP_NUM_THREADS": str(threads)}, "workbench.training.process:main_on_node"
        self._process = launch_training(self._runs, variables, str(self._folder), target)
        return before

    def poll(self, commands: Mapping[str, Command]) -> Report:
        for run in self._runs:
            if run.id in commands and run.command() != commands[run.id]:
                give_command([run], commands[run.id])
        exit_status = self._process.poll() if self._process else None
        records = {run.id: (run.path / RECORD_FILE).read_bytes() for run in self._runs}
        return Report(exit_status, records, self._files())

    def read(self, parts: Sequence[Part]) -> list[bytes | None]:
        """None for a file that has since been replaced or removed."""
        return [self._read(part) for part in parts]

    def close(self) -> None:
        shutil.rmtree(self._folder, ignore_errors=True)

    def _read(self, part: Part) -> bytes | None:
        with suppress(OSError), (self._folder / RUNS / part.name).open("rb") as file:
            if os.fstat(file.fileno()).st_ino == part.inode:
                file.seek(part.offset)
                return file.read(part.length)
        return None

    def _files(self) -> dict[str, Stamp]:
        stamps = {}
        for run in self._runs:
            for path in files_of(run.path):
                with suppress(OSError):
                    status = path.stat()
                    name = path.relative_to(run.path.parent).as_posix()
                    stamps[name] = Stamp(status.st_size, status.st_mtime_ns, status.st_ino)
        return {name: stamp for name, stamp in stamps.items() if name.partition("/")[2] not in KEPT_APART}


def files_of(folder: Path) -> list[Path]:
    """Without hidden ones, which are drafts and caches."""
    found = []
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith(".")]
        found += [Path(parent, name) for name in names if not name.startswith(".")]
    return [path for path in found if os.path.isfile(path)]  # noqa: PTH113 - it may have just gone
