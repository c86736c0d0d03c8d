"""Keeping the run folders here equal to those on a host, so that everything reads them as any other run."""

import shutil
import time
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

from workbench.jobs.remote.checkpoints import INCOMING, CheckpointSync
from workbench.jobs.remote.host import Host, Report, Stamp
from workbench.jobs.remote.renaming import Renaming
from workbench.jobs.remote.transfer import CannotCopy, download, inside, may_come_back
from workbench.runs.checkpoints.store import PIN
from workbench.runs.owner import Owner
from workbench.runs.record import ACTIVE, Record
from workbench.runs.run import Run
from workbench.system.atomic import sync, when_free

_LOGS = (".jsonl", ".txt")
_OVERLAP = 64
_MOST_MISSES_AFTER_THE_END = 10
_SECONDS_BETWEEN_CURVES = 1.0


class Sync:
    """Of a log, only the new bytes travel. A run ends here once all that is to come has come.

    The logs here are only ever copies of a beginning of those there, so no point is lost or doubled.
    """

    def __init__(
        self, runs: Sequence[Run], before: Mapping[str, Stamp], renaming: Renaming, host_name: str = ""
    ) -> None:
        """`before` has the files that are known to be the same on both sides.

        With the name of a host that keeps its files, a checkpoint's weights are left there.
        """
        self._renaming, self._host_name = renaming, host_name
        self._runs = {run.id: run for run in runs}
        self._folder = runs[0].path.parent
        self._known = {name: stamp for name, stamp in before.items() if not _checkpoint_of(name)}
        self._ends = {name: _end_of(self._folder / name) for name in self._known if name.endswith(_LOGS)}
        self._checkpoints = CheckpointSync(runs, _by_checkpoint(before), renaming, host_name)
        self._host: Host | None = None
        self._there: dict[str, Stamp] = {}
        self._records: dict[str, bytes] = {}
        self._polled, self._misses = 0.0, 0

    def update(self, host: Host) -> int | None:
        """Returns the process's exit status once it has ended and everything has arrived."""
        if host is not self._host:
            self._host, self._there, self._records = host, {}, {}
        report, has_curves = self._follow_curves(host)
        saved = _by_checkpoint(self._there)
        if self._checkpoints.update(host, saved, lambda size: self._keep_curves_coming(host)) and has_curves:
            self._write_records(report, ended=True)
            return report.exit_status
        self._misses += report.exit_status is not None
        if self._misses > _MOST_MISSES_AFTER_THE_END:
            raise CannotCopy("Some of its files cannot be read on the machine that trained it.")
        return None

    def release(self, run: Run) -> None:
        """Write no more to a run that has ended, which the user may now resume."""
        shutil.rmtree(self._runs.pop(run.id).path / INCOMING, ignore_errors=True)
        self._checkpoints.forget(run)

    def _follow_curves(self, host: Host) -> tuple[Report, bool]:
        commands = {id: run.command() if run.path.is_dir() else "abort" for id, run in self._runs.items()}
        report = host.poll(commands, self._new_pins())
        now = {**self._there, **report.files}
        present = {id for id, run in self._runs.items() if run.path.is_dir()}
        self._there = {name: stamp for name, stamp in now.items() if stamp and _belongs(name, present)}
        loose = {name: stamp for name, stamp in self._there.items() if not _checkpoint_of(name)}
        changed = {name: stamp for name, stamp in loose.items() if stamp != self._known.get(name)}
        offsets = {name: self._offset(name, stamp) for name, stamp in changed.items()}
        arrived = download(host, changed, self._staged, self._renaming, offsets)
        placed = [self._place(name, changed[name], offsets[name]) for name in arrived]
        self._write_records(report, ended=False)
        self._polled = time.monotonic()
        return report, sum(placed) == len(changed)

    def _keep_curves_coming(self, host: Host) -> None:
        if time.monotonic() - self._polled > _SECONDS_BETWEEN_CURVES:
            self._follow_curves(host)

    def _new_pins(self) -> list[str]:
        unpinned = (
            f"{name}/{PIN}" for name in _by_checkpoint(self._there) if f"{name}/{PIN}" not in self._there
        )
        return [name for name in unpinned if (self._folder / name).exists()]

    def _offset(self, name: str, stamp: Stamp) -> int:
        """Where to fetch from: for a log that has grown, a little before its old end, to see that it fits."""
        old = self._known.get(name)
        has_grown = old and name in self._ends and old.inode == stamp.inode and old.size < stamp.size
        return max(0, old.size - len(self._ends[name])) if old and has_grown else 0

    def _place(self, name: str, stamp: Stamp, offset: int) -> bool:
        id, _, rest = name.partition("/")
        staged, target = self._staged(name), inside(self._folder / id, rest)
        end = _end_of(staged)
        self._known.pop(name, None)  # If this fails halfway, as on a full disk, the whole file comes again.
        if offset:
            with staged.open("rb") as new:
                if new.read(len(self._ends[name])) != self._ends[name]:
                    return False
                with target.open("ab") as log:
                    shutil.copyfileobj(new, log)
            staged.unlink()
        else:
            target.parent.mkdir(parents=True, exist_ok=True)
            sync(staged)
            when_free(lambda: staged.replace(target))
        self._known[name] = stamp
        if name.endswith(_LOGS):
            self._ends[name] = end
        return True

    def _staged(self, name: str) -> Path:
        id, _, rest = name.partition("/")
        return inside(self._folder / id, f"{INCOMING}/{rest}")

    def _write_records(self, report: Report, ended: bool) -> None:
        for id, run in self._runs.items():
            if (content := report.records[id]) == self._records.get(id) or not run.path.is_dir():
                continue
            record = Record.model_validate_json(self._renaming.apply(content))
            if (record.status not in ACTIVE) == ended:
                if ended and run.metrics_file.exists():
                    sync(run.metrics_file)
                own = {"owner": Owner.of_this_process(run.path), "host": self._host_name}
                run.write_record(record.model_copy(update=own))
                self._records[id] = content


def _belongs(name: str, ids: set[str]) -> bool:
    id, _, rest = name.partition("/")
    return id in ids and may_come_back(rest)


def _checkpoint_of(name: str) -> str:
    parts = name.split("/")
    return "/".join(parts[:3]) if len(parts) > 3 and parts[1] == "checkpoints" else ""


def _by_checkpoint(files: Mapping[str, Stamp]) -> dict[str, dict[str, Stamp]]:
    checkpoints: dict[str, dict[str, Stamp]] = defaultdict(dict)
    for name, stamp in files.items():
        if checkpoint := _checkpoint_of(name):
            checkpoints[checkpoint][name] = stamp
    return dict(checkpoints)


def _end_of(log: Path) -> bytes:
    with log.open("rb") as file:
        file.seek(max(0, file.seek(0, 2) - _OVERLAP))
        return file.read()
