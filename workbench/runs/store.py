"""The folder that holds the runs: listing, finding, creating and deleting them."""

import os
import secrets
import shutil
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from workbench.errors import InputError, suggest
from workbench.locations import runs_folder
from workbench.runs.following import stamp
from workbench.runs.record import ACTIVE, Labels, Record
from workbench.runs.run import LABELS_FILE, RECORD_FILE, Run

TRASH_DAYS = 30


@dataclass(frozen=True)
class Entry:
    """A run as a list shows it."""

    run: Run
    record: Record
    labels: Labels

    @classmethod
    def read(cls, run: Run) -> "Entry":
        return cls(run, run.record(), run.labels())

    @property
    def name(self) -> str:
        return self.labels.name or self.record.name


@dataclass(frozen=True)
class Listing:
    entries: list[Entry]
    """Newest first."""
    unreadable: list[str]
    """Why each of the other run folders did not open."""


def new_run_id() -> str:
    return f"{time.strftime('%Y%m%d-%H%M%S')}-{secrets.token_hex(3)}"


class RunStore:
    def __init__(self, folder: Path | None = None) -> None:
        self.folder = (folder or runs_folder()).expanduser().resolve()
        self._trash = self.folder / ".trash"
        self._known: dict[Run, tuple[object, Entry]] = {}

    def runs(self) -> list[Run]:
        return [Run(record.parent) for record in self.folder.glob(f"[!.]*/{RECORD_FILE}")]

    def listing(self) -> Listing:
        """Reads no metric log, and no record of an ended run that it has read before."""
        known: dict[Run, tuple[object, Entry]] = {}
        unreadable = []
        for run in self.runs():
            now, (then, entry) = (
                (stamp(run.path / RECORD_FILE), stamp(run.path / LABELS_FILE)),
                self._known.get(run, (None, None)),
            )
            try:
                if entry is None or now != then or entry.record.status in ACTIVE:
                    entry = Entry.read(run)
                known[run] = (now, entry)
            except InputError as error:
                unreadable.append(str(error))
        self._known = known
        entries = [entry for _, entry in known.values()]
        entries.sort(key=lambda entry: (-entry.record.created, -entry.record.stack, entry.record.seed))
        return Listing(entries, unreadable)

    def lookup(self, id_or_folder: str) -> Run | None:
        for path in (Path(id_or_folder), self.folder / id_or_folder):
            if id_or_folder and os.path.isfile(path / RECORD_FILE):  # noqa: PTH113 - pathlib raises on odd text
                return Run(path.resolve())
        return None

    def find(self, id_or_folder: str) -> Run:
        if run := self.lookup(id_or_folder):
            return run
        advice = suggest(id_or_folder, [run.id for run in self.runs()][:5000])
        raise InputError(
            f"There is no run '{id_or_folder}' in {self.folder}. Give a run's folder or id, and "
            f"--runs-dir if it is kept elsewhere. {advice}".strip()
        )

    def delete(self, run: Run) -> None:
        """Move a run to the trash, from where `restore` brings it back."""
        if run.record().status in ACTIVE:
            raise InputError(f"Run {run.id} is still training. Stop it before you delete it.")
        self._trash.mkdir(exist_ok=True)
        shutil.rmtree(self._trash / run.id, ignore_errors=True)
        run.path.rename(self._trash / run.id).touch()

    def restore(self, run: Run) -> None:
        (self._trash / run.id).rename(run.path)

    def empty_old_trash(self) -> None:
        for path in self._trash.glob("*"):
            with suppress(OSError):
                if time.time() - path.stat().st_mtime > TRASH_DAYS * 86_400:
                    shutil.rmtree(path)
