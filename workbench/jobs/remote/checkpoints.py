"""Mirroring a host's checkpoints: each appears here at once, either whole or without its large files."""

import shutil
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

from workbench.jobs.remote.host import Host, Stamp
from workbench.jobs.remote.renaming import Renaming
from workbench.jobs.remote.transfer import download, inside
from workbench.runs.checkpoints.manifest import FILE, SCORES, Manifest
from workbench.runs.checkpoints.on_host import NOTE, OnHost
from workbench.runs.checkpoints.store import PIN
from workbench.runs.run import Run
from workbench.system.atomic import replace_file, sync, when_free
from workbench.system.errors import InputError

INCOMING = ".incoming"
_CHANGING = (FILE, SCORES, PIN)
"""The files that may change after a checkpoint has been saved."""
_LARGEST_SETTINGS = 2**16

Files = Mapping[str, Stamp]
"""A checkpoint's files. Like the checkpoint, they are named from the runs folder."""


class CheckpointSync:
    def __init__(
        self, runs: Sequence[Run], before: Mapping[str, Files], renaming: Renaming, host_name: str
    ) -> None:
        self._folder, self._renaming, self._host_name = runs[0].path.parent, renaming, host_name
        self._known: dict[str, Files] = {name: {} for run in runs for name in self._left_there(run)} | dict(
            before
        )

    def update(self, host: Host, saved: Mapping[str, Files], after_batch: Callable[[int], object]) -> bool:
        """Returns whether all of them are here."""
        changed = [name for name in sorted(saved) if saved[name] != self._known.get(name)]
        are_here = [self._bring(host, name, saved[name], after_batch) for name in changed]
        # Those that the trainer has pruned go only once the newer ones are here.
        for gone in self._known.keys() - saved.keys() if all(are_here) else ():
            del self._known[gone]
            if not (self._path(gone) / PIN).exists() or _lacks_weights(self._path(gone)):
                self._remove(gone)
        return all(are_here)

    def forget(self, run: Run) -> None:
        self._known = {name: each for name, each in self._known.items() if not name.startswith(f"{run.id}/")}

    def _left_there(self, run: Run) -> list[str]:
        """The checkpoints whose weights only this host has. It may have pruned them while nobody looked."""
        notes = {
            path: OnHost.read(path) for path in run.path.glob("checkpoints/step-*") if _lacks_weights(path)
        }
        names = {f"{run.id}/checkpoints/{path.name}": note for path, note in notes.items()}
        return [
            name
            for name, note in names.items()
            if note and (note.host, note.folder) == (self._host_name, name)
        ]

    def _bring(self, host: Host, name: str, files: Files, after_batch: Callable[[int], object]) -> bool:
        def arrives(wanted: Files) -> bool:
            return len(download(host, wanted, self._staged, self._renaming, None, after_batch)) == len(wanted)

        staged, target = self._staged(name), self._path(name)
        shutil.rmtree(staged, ignore_errors=True)
        staged.mkdir(parents=True)
        lasting = {each: stamp for each, stamp in files.items() if each[len(name) + 1 :] not in _CHANGING}
        changing = {each: stamp for each, stamp in files.items() if each not in lasting}
        if target.is_dir():
            if not arrives(changing):
                return False
            if _checksums(staged) == _checksums(target):  # What has been fetched of it stays.
                self._write_note(target, name, lasting)
                if not (staged / SCORES).exists():
                    (target / SCORES).unlink(missing_ok=True)
                for file in staged.iterdir():
                    when_free(partial(file.replace, target / file.name))
                self._known[name] = files
                return True
        if not arrives({**changing, **self._coming_at_once(lasting)}):
            return False
        for path in (*staged.rglob("*"), staged):
            sync(path)
        self._write_note(staged, name, lasting)
        self._remove(name)
        target.parent.mkdir(exist_ok=True)
        sync(when_free(lambda: staged.rename(target)).parent)
        self._known[name] = files
        return True

    def _coming_at_once(self, files: Files) -> Files:
        """From a host that keeps its files, only the settings, which lists of models and checkpoints read."""
        if not self._host_name:
            return files
        small = (name for name, stamp in files.items() if stamp.size <= _LARGEST_SETTINGS)
        return {name: files[name] for name in small if name.endswith(".json")}

    def _write_note(self, folder: Path, name: str, files: Files) -> None:
        if self._host_name:
            stamps = {each[len(name) + 1 :]: (stamp.size, stamp.changed) for each, stamp in files.items()}
            paths = (earlier.paths if (earlier := OnHost.read(folder)) else {}) | self._renaming.paths
            note = OnHost(host=self._host_name, folder=name, files=stamps, paths=paths)
            replace_file(folder / NOTE, note.model_dump_json().encode())

    def _remove(self, name: str) -> None:
        """By way of another name, so that nobody reads half of it."""
        removed = self._staged(f"{name.partition('/')[0]}/.removed")
        with suppress(OSError):
            removed.parent.mkdir(exist_ok=True)
            when_free(lambda: self._path(name).rename(removed))
        shutil.rmtree(removed, ignore_errors=True)

    def _path(self, name: str) -> Path:
        id, _, rest = name.partition("/")
        return inside(self._folder / id, rest)

    def _staged(self, name: str) -> Path:
        id, _, rest = name.partition("/")
        return self._path(f"{id}/{INCOMING}/{rest}")


def _lacks_weights(checkpoint: Path) -> bool:
    return bool((note := OnHost.read(checkpoint)) and note.missing(checkpoint, with_training_state=False))


def _checksums(checkpoint: Path) -> object:
    """Equal for two copies of one checkpoint."""
    try:
        manifest = Manifest.read(checkpoint)
    except (OSError, ValueError, InputError):
        return object()
    return manifest and manifest.files
