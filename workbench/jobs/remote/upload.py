"""Making a host's copy of a job's runs and inputs equal to this machine's, by sending only what it lacks."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from workbench.jobs.remote.host import KEPT_APART, RUNS, Host, Piece, Stamp, files_of
from workbench.jobs.remote.inputs import Inputs
from workbench.jobs.remote.renaming import Renaming
from workbench.jobs.remote.transfer import PIECE, in_batches
from workbench.runs.checkpoints.manifest import TRAINING_STATE
from workbench.runs.checkpoints.on_host import OnHost
from workbench.runs.checkpoints.store import PIN, Checkpoint
from workbench.runs.files.small_files import read_small, read_table
from workbench.runs.record import ACTIVE
from workbench.runs.run import RECORD_FILE, Run
from workbench.system.atomic import replace_file

_NEWEST_CHECKPOINTS = 3
_JOBS = ".host-jobs"


def jobs_sent(run: Run) -> list[str]:
    """The ids of the jobs in which this copy of the run has gone to another machine."""
    try:
        return read_small(run.path / _JOBS).decode(errors="replace").split()
    except OSError:
        return []


def note_job(run: Run, id: str) -> None:
    if id not in (earlier := jobs_sent(run)):
        replace_file(run.path / _JOBS, "\n".join([*earlier, id]).encode())


class Upload:
    def __init__(self, host: Host, runs: Sequence[Run], inputs: Inputs) -> None:
        self._host, self._inputs = host, inputs
        scratch = host.place().folder
        self.renaming = Renaming({old: f"{scratch}/{new}" for old, new in inputs.places.items()})
        self._there = host.stamps([*inputs.folders, *inputs.files])
        self._files = {name: path for name, path in inputs.files.items() if not self._is_there(name, path)}
        self._stale = [name for name in self._there if name not in inputs.files]
        self._records: dict[str, bytes] = {}
        self._steps = set(inputs.checkpoints)
        for run in inputs.runs:
            self._add_run(run, is_to_train=run in runs)

    def send(self, progress: Callable[[float], None]) -> None:
        """`progress` is told the share that has gone, and may raise to give up."""
        self._host.remove(self._stale)
        total, sent = sum(path.stat().st_size for path in self._files.values()), 0
        for batch in in_batches(self._pieces(), lambda piece: len(piece.content)):
            progress(min(1.0, sent / max(1, total)))
            self._host.write(batch)
            sent += sum(len(piece.content) for piece in batch)

    def _pieces(self) -> Iterator[Piece]:
        for name, path in self._files.items():
            changed = _last_change(path)
            with path.open("rb") as file:
                if name.startswith(f"{RUNS}/") and self.renaming.concerns(name):
                    yield Piece(name, self.renaming.apply(file.read()), changed)
                    continue
                while content := file.read(PIECE):
                    yield Piece(name, content, None)
                yield Piece(name, b"", changed)
        for name, record in self._records.items():
            yield Piece(name, self.renaming.apply(record), time.time_ns())

    def _is_there(self, name: str, path: Path) -> bool:
        stamp = self._there.get(name)
        return stamp is not None and stamp[:2] == (path.stat().st_size, _last_change(path))

    def _add_run(self, run: Run, is_to_train: bool) -> None:
        folder, record = f"{RUNS}/{run.id}", run.stored_record()
        self._host.claim(run.id, jobs_sent(run), is_to_train)
        self._there |= (there := self._host.stamps([folder]))
        if there and not is_to_train and record.host and record.status in ACTIVE:
            return  # It trains there in another job, so that copy is the newer.
        unowned = {"owner": None, "host": "", "out_of_touch": "", "activity": "", "activity_done": None}
        if is_to_train:
            unowned["status"] = "queued"
        self._records[f"{folder}/{RECORD_FILE}"] = (
            record.model_copy(update=unowned).model_dump_json().encode()
        )
        own = [path for path in run.path.iterdir() if path.is_file() and not path.name.startswith(".")]
        needed = (
            own if is_to_train else [each for each in own if each in (run.experiment_file, run.split_file)]
        )
        self._files |= {f"{folder}/{path.name}": path for path in needed if path.name not in KEPT_APART}
        names = [name.removeprefix(f"{folder}/") for name in there]
        loose = {name for name in names if "/" not in name} - KEPT_APART - {path.name for path in own}
        saved_there = {name.split("/")[1] for name in names if name.startswith("checkpoints/step-")}
        gone = {f"checkpoints/{name}" for name in saved_there - self._add_checkpoints(run, is_to_train)}
        self._stale += [f"{folder}/{name}" for name in loose | gone]

    def _add_checkpoints(self, run: Run, is_to_train: bool) -> set[str]:
        """Returns the names of those that the host may keep."""
        checkpoints, kept = run.checkpoints(), set()
        saved, best = checkpoints.all(), checkpoints.best()
        named = [each for each in saved if str(each.step) in self._steps]
        named += [*saved[-1:], *([best] if best and (is_to_train or "best" in self._steps) else [])]
        for checkpoint in saved:
            folder = f"{RUNS}/{run.id}/checkpoints/{checkpoint.path.name}"
            note = OnHost.read(checkpoint.path)
            is_whole_here = not (note and note.missing(checkpoint.path, with_training_state=True))
            # A run that is to train also takes a few to fall back on, if they need not be fetched first.
            is_spare = is_to_train and is_whole_here and checkpoint in saved[-_NEWEST_CHECKPOINTS:]
            if checkpoint in named:
                with suppress(OSError, ValueError):
                    self._steps.add(str(read_table(checkpoint.path / "origin.json").get("step")))
                if not is_to_train:
                    checkpoint.pin()  # The trainer would, but it sees only the copy there.
            if note and all(self._has(f"{folder}/{name}", *stamp) for name, stamp in note.files.items()):
                if checkpoint.is_pinned:
                    self._files[f"{folder}/{PIN}"] = checkpoint.path / PIN
            elif checkpoint in named or is_spare:
                self._add_checkpoint(checkpoint, folder, with_training_state=is_to_train)
            elif is_to_train and is_whole_here:
                continue  # A namesake there may come from training that has since been done again.
            kept.add(checkpoint.path.name)
        return kept

    def _has(self, name: str, size: int, changed: int) -> bool:
        return self._there.get(name, Stamp(-1, 0, 0))[:2] == (size, changed)

    def _add_checkpoint(self, checkpoint: Checkpoint, folder: str, with_training_state: bool) -> None:
        checkpoint.fetch(with_training_state)
        own = {
            f"{folder}/{each.relative_to(checkpoint.path).as_posix()}": each
            for each in files_of(checkpoint.path)
        }
        for name, path in own.items():
            is_wanted = with_training_state or path.name not in TRAINING_STATE
            if is_wanted and (self.renaming.concerns(name) or not self._is_there(name, path)):
                self._files[name] = path
        if with_training_state:
            self._stale += [name for name in self._there if name.startswith(f"{folder}/") and name not in own]


def _last_change(path: Path) -> int:
    """Copying can keep a file's old time of modification, but not that of its status."""
    status = path.stat()
    return max(status.st_mtime_ns, status.st_ctime_ns)
