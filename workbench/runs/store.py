"""The folder that holds the runs: listing, finding, creating and deleting them."""

import os
import secrets
import shutil
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from workbench.runs.config_hash import config_hash_of
from workbench.runs.following import stamp
from workbench.runs.links import Links, run_folders, subfolders
from workbench.runs.record import ACTIVE, Labels, Record
from workbench.runs.run import LABELS_FILE, RECORD_FILE, Run
from workbench.system.atomic import when_free
from workbench.system.errors import InputError, suggest, writing
from workbench.system.locations import runs_folder
from workbench.system.translation import tr

TRASH_DAYS = 30
_SECONDS_TO_BE_READ = 2


@dataclass(frozen=True)
class Entry:
    """A run as a list shows it."""

    run: Run
    record: Record
    labels: Labels
    config_hash: str = ""
    """The same for runs whose settings differ only in seed. Empty where the settings are unknown."""

    @classmethod
    def read(cls, run: Run) -> "Entry":
        record = run.record()
        return cls(run, record, run.labels(), config_hash_of(run, record))

    @property
    def name(self) -> str:
        return self.labels.name or self.record.name


@dataclass(frozen=True)
class Listing:
    entries: list[Entry]
    """Newest first."""
    unreadable: list[str]
    """Why each of the other run folders did not open."""


def dependants(runs: Sequence[Run], entries: Iterable[Entry]) -> list[Entry]:
    """The other runs that build on these, directly or through one another."""
    found: list[Entry] = []
    ids, left = {run.id for run in runs}, [entry for entry in entries if entry.run not in runs]
    while more := [entry for entry in left if not ids.isdisjoint(entry.record.parents.values())]:
        found += more
        ids = {entry.run.id for entry in more}
        left = [entry for entry in left if entry.run.id not in ids]
    return found


def new_run_id() -> str:
    return f"{time.strftime('%Y%m%d-%H%M%S')}-{secrets.token_hex(3)}"


class RunStore:
    def __init__(self, folder: Path | None = None) -> None:
        self.folder = (folder or runs_folder()).expanduser().resolve()
        self._trash = self.folder / ".trash"
        self._links = Links(self.folder / ".linked")
        self._known: dict[str, tuple[object, Entry]] = {}

    def runs(self) -> list[Run]:
        return [Run(Path(folder)) for folder in self._folders() if os.path.lexists(f"{folder}/{RECORD_FILE}")]

    @contextmanager
    def creating(self, folders: Sequence[Path]) -> Iterator[None]:
        """Makes new folders for the block to fill. If it fails, none of them is left half written."""
        made = []
        try:
            with writing(self.folder):
                for folder in folders:
                    folder.mkdir(parents=True)
                    made.append(folder)
                yield
        except InputError:
            for folder in made:
                shutil.rmtree(folder, ignore_errors=True)
            raise

    def link(self, folder: Path) -> list[Run]:
        """List from now on, where they are, the runs of a folder that is a run or holds some."""
        folder = folder.expanduser().resolve()
        runs = [Run(Path(each)) for each in run_folders(folder) if os.path.lexists(f"{each}/{RECORD_FILE}")]
        if runs and self.folder not in (folder, folder.parent):
            with writing(self.folder):
                self._links.add(folder, [run.id for run in runs])
        return runs

    def _folders(self) -> list[str]:
        """Of two with one id, the store's own counts."""
        found = [*self._links.folders(), *subfolders(self.folder)]
        return list({folder.rpartition(os.sep)[2]: folder for folder in found}.values())

    def listing(self) -> Listing:
        """Reads no metric log, and no record of an ended run that it has read before."""
        known: dict[str, tuple[object, Entry]] = {}
        unreadable = []
        for folder in self._folders():
            now = stamp(f"{folder}/{RECORD_FILE}"), stamp(f"{folder}/{LABELS_FILE}")
            then, entry = self._known.get(folder, (None, None))
            try:
                if now[0] is None:
                    if not os.access(folder, os.X_OK) and Path(folder).is_dir():
                        unreadable.append(
                            tr("{folder} cannot be read. Check its permissions.", folder=folder)
                        )
                    continue
                # A folder that is still being copied may have its record before its experiment.
                is_settled = entry and (entry.config_hash or entry.record.imported_from)
                if entry is None or now != then or entry.record.status in ACTIVE or not is_settled:
                    fresh = Entry.read(Run(Path(folder)))
                    entry = entry if entry and entry == fresh else fresh
                known[folder] = (now, entry)
            except (InputError, OSError) as error:
                if os.path.lexists(f"{folder}/{RECORD_FILE}"):
                    unreadable.append(str(error))
        self._known = known
        entries = [entry for _, entry in known.values()]
        entries.sort(key=lambda entry: (-entry.record.created, -entry.record.stack, entry.record.seed))
        return Listing(entries, unreadable)

    def lookup(self, id_or_folder: str) -> Run | None:
        for path in (Path(id_or_folder), self.folder / id_or_folder):
            if id_or_folder and os.path.isfile(path / RECORD_FILE):  # noqa: PTH113 - pathlib raises on odd text
                return Run(path.resolve())
        linked = (Run(Path(folder)) for folder in self._links.folders())
        return next((run for run in linked if run.id == id_or_folder), None)

    def find(self, id_or_folder: str) -> Run:
        if run := self.lookup(id_or_folder):
            return run
        advice = suggest(id_or_folder, [run.id for run in self.runs()][:5000])
        raise InputError(
            "There is no run '{name}' in {folder}. Give a run's folder or id, and --runs-dir if it "
            "is kept elsewhere. {advice}",
            name=id_or_folder,
            folder=self.folder,
            advice=advice,
        )

    def delete(self, run: Run) -> None:
        """Move a run to the trash, from where `restore` brings it back. A linked one is only unlisted."""
        if self.is_linked(run):
            self._links.hide(run.id)
            return
        if run.record().status in ACTIVE:
            raise InputError("Run {id} is still training. Stop it before you delete it.", id=run.id)
        self._trash.mkdir(exist_ok=True)
        shutil.rmtree(self._trash / run.id, ignore_errors=True)
        when_free(lambda: run.path.rename(self._trash / run.id), _SECONDS_TO_BE_READ).touch()

    def restore(self, run: Run) -> None:
        if self.is_linked(run):
            self._links.show(run.id)
        else:
            (self._trash / run.id).rename(run.path)

    def is_linked(self, run: Run) -> bool:
        return run.path.parent != self.folder

    def empty_old_trash(self) -> None:
        for path in self._trash.glob("*"):
            with suppress(OSError):
                if time.time() - path.stat().st_mtime > TRASH_DAYS * 86_400:
                    shutil.rmtree(path)
