"""Keeping the run folders here equal to those on a node, so that everything reads them as any other run."""

import shutil
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from workbench.jobs.remote.host import Host, Part, Report, Stamp
from workbench.jobs.remote.upload import PIECE, Renaming, in_batches
from workbench.runs.checkpoints.manifest import SCORES
from workbench.runs.checkpoints.store import PIN
from workbench.runs.owner import Owner
from workbench.runs.record import ACTIVE, Record
from workbench.runs.run import Run
from workbench.system.atomic import sync
from workbench.system.translation import tr

_INCOMING = ".incoming"
_LOGS = (".jsonl", ".txt")
_ADDED_LATER = (SCORES, PIN)
_OVERLAP = 64
_MOST_MISSES_AFTER_THE_END = 10
_SECONDS_BETWEEN_CURVES = 1.0


class Sync:
    """Of a log, only the new bytes travel. A checkpoint appears whole, and a run ends once all is here."""

    def __init__(
        self, host: Host, runs: Sequence[Run], before: Mapping[str, Stamp], renaming: Renaming
    ) -> None:
        self._host, self._renaming = host, renaming
        self._runs = {run.id: run for run in runs}
        self._folder = runs[0].path.parent
        self._known = dict(before)
        self._ends = {name: _end_of(self._folder / name) for name in before if name.endswith(_LOGS)}
        self._records: dict[str, bytes] = {}
        self._polled, self._misses = 0.0, 0

    def update(self) -> int | None:
        """Returns the process's exit status once it has ended and everything has arrived."""
        report, has_curves = self._follow_curves()
        if self._fetch_checkpoints(report.files) and has_curves:
            self._write_records(report, ended=True)
            return report.exit_status
        self._misses += report.exit_status is not None
        if self._misses > _MOST_MISSES_AFTER_THE_END:
            raise OSError(tr("some of its files cannot be read on the node"))
        return None

    def release(self, run: Run) -> None:
        """Write no more to a run that has ended, which the user may now resume."""
        shutil.rmtree(self._runs.pop(run.id).path / _INCOMING, ignore_errors=True)
        self._forget(run.id)

    def clean_up(self) -> None:
        for run in self._runs.values():
            shutil.rmtree(run.path / _INCOMING, ignore_errors=True)

    def _follow_curves(self) -> tuple[Report, bool]:
        report = self._host.poll(
            {id: run.command() if run.path.is_dir() else "abort" for id, run in self._runs.items()}
        )
        files = {name: stamp for name, stamp in report.files.items() if self._is_wanted(name)}
        changed = {name: stamp for name, stamp in self._changed(files).items() if not _checkpoint_of(name)}
        offsets = {name: self._offset(name, stamp) for name, stamp in changed.items()}
        arrived = self._download(changed, offsets)
        placed = [self._place(name, changed[name], offsets[name]) for name in arrived]
        self._write_records(report, ended=False)
        self._polled = time.monotonic()
        return report._replace(files=files), sum(placed) == len(changed)

    def _changed(self, files: Mapping[str, Stamp]) -> dict[str, Stamp]:
        return {name: stamp for name, stamp in files.items() if stamp != self._known.get(name)}

    def _forget(self, folder: str) -> None:
        self._known = {name: each for name, each in self._known.items() if not name.startswith(f"{folder}/")}

    def _is_wanted(self, name: str) -> bool:
        id, *parts = name.split("/")
        is_inside = parts and all(part.strip(".") and not set(part) & set("\\:") for part in parts)
        return bool(is_inside) and id in self._runs and self._runs[id].path.is_dir()

    def _offset(self, name: str, stamp: Stamp) -> int:
        """Where to fetch from: for a log that has grown, a little before its old end, to see that it fits."""
        old = self._known.get(name)
        has_grown = old and name in self._ends and old.inode == stamp.inode and old.size < stamp.size
        return max(0, old.size - len(self._ends[name])) if old and has_grown else 0

    def _place(self, name: str, stamp: Stamp, offset: int) -> bool:
        staged, target = self._staged(name), self._folder / name
        end = _end_of(staged)
        if offset:
            with staged.open("rb") as new:
                if new.read(len(self._ends[name])) != self._ends[name]:
                    del self._known[name]
                    return False
                with target.open("ab") as log:
                    shutil.copyfileobj(new, log)
            staged.unlink()
        else:
            target.parent.mkdir(exist_ok=True)
            sync(staged)
            staged.replace(target)
        self._known[name] = stamp
        if name.endswith(_LOGS):
            self._ends[name] = end
        return True

    def _fetch_checkpoints(self, files: Mapping[str, Stamp]) -> bool:
        checkpoints: dict[str, dict[str, Stamp]] = defaultdict(dict)
        for name, stamp in files.items():
            if checkpoint := _checkpoint_of(name):
                checkpoints[checkpoint][name] = stamp
        are_here = [self._fetch_checkpoint(name, own) for name, own in sorted(checkpoints.items())]
        # Those that the trainer has pruned go only once the newer ones are here.
        if all(are_here):
            for gone in {_checkpoint_of(name) for name in self._known} - {"", *checkpoints}:
                self._forget(gone)
                if not (self._folder / gone / PIN).exists():
                    self._remove(gone)
        return all(are_here)

    def _fetch_checkpoint(self, checkpoint: str, files: Mapping[str, Stamp]) -> bool:
        changed = self._changed(files)
        if all(name.endswith(_ADDED_LATER) for name in changed) and (self._folder / checkpoint).is_dir():
            placed = [self._place(name, changed[name], 0) for name in self._download(changed)]
            return sum(placed) == len(changed)
        if not changed:
            return True  # The user has deleted it here.
        shutil.rmtree(staged := self._staged(checkpoint), ignore_errors=True)
        if len(self._download(files, meanwhile=self._keep_curves_coming)) < len(files):
            return False
        for path in (*staged.rglob("*"), staged):
            sync(path)
        self._remove(checkpoint)
        (target := self._folder / checkpoint).parent.mkdir(exist_ok=True)
        sync(staged.rename(target).parent)
        self._known |= files
        return True

    def _keep_curves_coming(self) -> None:
        if time.monotonic() - self._polled > _SECONDS_BETWEEN_CURVES:
            self._follow_curves()

    def _remove(self, checkpoint: str) -> None:
        """By way of another name, so that nobody reads half of it."""
        removed = self._folder / checkpoint.partition("/")[0] / _INCOMING / "removed"
        with suppress(OSError):
            removed.parent.mkdir(exist_ok=True)
            (self._folder / checkpoint).rename(removed)
        shutil.rmtree(removed, ignore_errors=True)

    def _download(
        self,
        files: Mapping[str, Stamp],
        offsets: Mapping[str, int] | None = None,
        meanwhile: Callable[[], None] = lambda: None,
    ) -> list[str]:
        """Stage the files, and name those that came whole."""
        lost, begun = set(), set()
        for parts in in_batches(_parts(files, offsets or {}), lambda part: part.length):
            for part, content in zip(parts, self._host.read(parts), strict=True):
                if content is None or len(content) < part.length:
                    lost.add(part.name)
                    continue
                (staged := self._staged(part.name)).parent.mkdir(parents=True, exist_ok=True)
                with staged.open("ab" if part.name in begun else "wb") as file:
                    file.write(content)
                begun.add(part.name)
            meanwhile()
        arrived = [name for name in files if name not in lost]
        for staged in map(self._staged, filter(self._renaming.concerns, arrived)):
            staged.write_bytes(self._renaming.apply(staged.read_bytes()))
        return arrived

    def _staged(self, name: str) -> Path:
        id, _, rest = name.partition("/")
        return self._folder / id / _INCOMING / rest

    def _write_records(self, report: Report, ended: bool) -> None:
        for id, run in self._runs.items():
            if (content := report.records[id]) == self._records.get(id) or not run.path.is_dir():
                continue
            record = Record.model_validate_json(self._renaming.apply(content))
            if (record.status not in ACTIVE) == ended:
                if ended and run.metrics_file.exists():
                    sync(run.metrics_file)
                run.write_record(record.model_copy(update={"owner": Owner.of_this_process(run.path)}))
                self._records[id] = content


def _checkpoint_of(name: str) -> str:
    parts = name.split("/")
    return "/".join(parts[:3]) if len(parts) > 3 and parts[1] == "checkpoints" else ""


def _end_of(log: Path) -> bytes:
    with log.open("rb") as file:
        file.seek(max(0, file.seek(0, 2) - _OVERLAP))
        return file.read()


def _parts(files: Mapping[str, Stamp], offsets: Mapping[str, int]) -> Iterator[Part]:
    for name, stamp in files.items():
        for offset in range(offsets.get(name, 0), max(1, stamp.size), PIECE):
            yield Part(name, stamp.inode, offset, min(PIECE, stamp.size - offset))
