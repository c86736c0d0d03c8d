"""The remote interface: what runs on the other machine. A transport only carries the calls to its methods."""

import os
import platform
import secrets
import shutil
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from workbench import __version__
from workbench.jobs.supervisor import Job
from workbench.runs.run import RECORD_FILE, Command, Run

RUNS = "runs"
KEPT_APART = frozenset({RECORD_FILE, "lock", "control", "waiting", "labels.json"})
"""The files of a run that each side has its own of."""


class Place(NamedTuple):
    node: str
    folder: str
    version: str


class Stamp(NamedTuple):
    size: int
    changed: int
    inode: int


class Piece(NamedTuple):
    """The next bytes of a file that goes up, whose name is relative to the host's folder."""

    name: str
    content: bytes
    changed: int | None
    """With a file's last piece, the time to give it, in nanoseconds."""


class Part(NamedTuple):
    """Some bytes of a file that comes back, whose name is relative to the runs folder."""

    name: str
    inode: int
    offset: int
    length: int


class Order(NamedTuple):
    """A job to train, whose files have gone up."""

    id: str
    commands: dict[str, Command]
    """For each of its runs, in order."""
    working_folder: str
    paths: dict[str, str]
    """The path there of each file that went up, with its path here."""
    secrets: dict[str, str]
    """Variables for the training process. They are never written down."""


class Report(NamedTuple):
    """Taken in this order, so that the files are never behind the records, nor those behind the status."""

    exit_status: int | None
    records: dict[str, bytes]
    files: dict[str, Stamp | None]
    """Those that have changed since this host's last report. None for one that has gone."""


class Host:
    """A folder of runs and their inputs. How a job starts and ends there depends on the transport."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._drafts: dict[str, Path] = {}
        self._reported: dict[str, Stamp] = {}

    def place(self) -> Place:
        return Place(platform.node(), self._folder.as_posix(), __version__)

    def claim(self, id: str, earlier_jobs: Sequence[str], is_to_train: bool) -> None:
        """Called before a run's files go up, for a host that may still hold an earlier copy of them."""

    def stamps(self, names: Sequence[str]) -> dict[str, Stamp]:
        """Of these files, and of all the files in these folders."""
        found = {}
        for named in map(self._inside, names):
            for path in files_of(named) if named.is_dir() else [named]:
                with suppress(OSError):
                    status = path.stat()
                    name = path.relative_to(self._folder).as_posix()
                    found[name] = Stamp(status.st_size, status.st_mtime_ns, status.st_ino)
        return found

    def write(self, pieces: Sequence[Piece]) -> None:
        """A file appears only once it is whole, because another job may be reading its namesake."""
        for name, content, changed in pieces:
            (path := self._inside(name)).parent.mkdir(parents=True, exist_ok=True)
            draft = self._drafts.setdefault(name, path.with_name(f".{secrets.token_hex(8)}"))
            with draft.open("ab") as file:
                file.write(content)
            if changed is not None:
                os.utime(draft, ns=(changed, changed))
                self._drafts.pop(name).replace(path)

    def remove(self, names: Sequence[str]) -> None:
        for path in map(self._inside, names):
            shutil.rmtree(path) if path.is_dir() else path.unlink(missing_ok=True)

    def start(self, order: Order) -> None:
        raise NotImplementedError

    def poll(self, commands: Mapping[str, Command], pins: Sequence[str]) -> Report:
        """Pass on the user's commands to these runs, and their wishes to keep checkpoints."""
        runs = [self._run(id) for id in commands]
        with suppress(OSError):  # On a full disk, the next poll tries again.
            for run in reversed(runs):
                if run.command() != commands[run.id]:
                    Job([run]).steer(commands[run.id])
            for name in pins:
                self._inside(f"{RUNS}/{name}").touch()
        exit_status = self._exit_status(runs)
        records = {run.id: run.stored_record().model_dump_json().encode() for run in runs}
        before, self._reported = self._reported, within_runs(self.stamps([f"{RUNS}/{id}" for id in commands]))
        changed = {name: stamp for name, stamp in self._reported.items() if stamp != before.get(name)}
        return Report(exit_status, records, {**dict.fromkeys(before.keys() - self._reported), **changed})

    def read(self, parts: Sequence[Part]) -> list[bytes | None]:
        """None for a file that has since been replaced or removed."""
        return [self._read(part) for part in parts]

    def close(self) -> None:
        for draft in self._drafts.values():
            draft.unlink(missing_ok=True)

    def _exit_status(self, runs: Sequence[Run]) -> int | None:
        """None until the job's process has ended."""
        raise NotImplementedError

    def _run(self, id: str) -> Run:
        return Run(self._inside(f"{RUNS}/{id}"))

    def _inside(self, name: str) -> Path:
        """A name may come from a stranger's run."""
        if (path := PurePosixPath(name)).is_absolute() or ".." in path.parts or len(path.parts) < 2:
            raise ValueError(f"{name} is not within the host's folder")
        return self._folder / name

    def _read(self, part: Part) -> bytes | None:
        with suppress(OSError), self._inside(f"{RUNS}/{part.name}").open("rb") as file:
            if os.fstat(file.fileno()).st_ino == part.inode:
                file.seek(part.offset)
                return file.read(part.length)
        return None


def within_runs(stamps: Mapping[str, Stamp]) -> dict[str, Stamp]:
    """Named from the runs folder, and without the files that never travel."""
    named = {name.removeprefix(f"{RUNS}/"): stamp for name, stamp in stamps.items()}
    return {name: stamp for name, stamp in named.items() if name.partition("/")[2] not in KEPT_APART}


def files_of(folder: Path) -> list[Path]:
    """Without hidden ones, which are drafts and caches."""
    found = []
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith(".") and name != "__pycache__"]
        found += [Path(parent, name) for name in names if not name.startswith(".")]
    return [path for path in found if os.path.isfile(path)]  # noqa: PTH113 - it may have just gone
