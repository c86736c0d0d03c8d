"""Run folders that are listed where they lie, such as those that a server's are synced to.

Each `.path` file names a run's folder or a folder of runs, and each `.hidden` file unlists one run.
"""

import hashlib
import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from workbench.runs.files.small_files import read_small
from workbench.runs.run import RECORD_FILE
from workbench.system.atomic import replace_file


def subfolders(folder: Path) -> list[str]:
    """As text, which is several times quicker than paths for thousands of runs."""
    try:
        with os.scandir(folder) as found:
            return [each.path for each in found if not each.name.startswith(".")]
    except (OSError, ValueError):
        return []


def run_folders(folder: Path) -> list[str]:
    """The folder itself if it is a run, and otherwise whatever in it might be one."""
    return [str(folder)] if os.path.lexists(folder / RECORD_FILE) else subfolders(folder)


class Links:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def folders(self) -> list[str]:
        notes, found = sorted(map(Path, subfolders(self._folder))), []
        for note in notes:
            if note.suffix == ".path":
                with suppress(OSError, ValueError):
                    found += run_folders(Path(os.fsdecode(read_small(note))))
        hidden = {note.stem for note in notes if note.suffix == ".hidden"}
        return [folder for folder in found if folder.rpartition(os.sep)[2] not in hidden]

    def add(self, folder: Path, run_ids: Iterable[str]) -> None:
        self._folder.mkdir(parents=True, exist_ok=True)
        path = os.fsencode(folder)
        replace_file(self._folder / f"{hashlib.sha256(path).hexdigest()[:16]}.path", path)
        for run_id in run_ids:
            self.show(run_id)

    def hide(self, run_id: str) -> None:
        (self._folder / f"{run_id}.hidden").touch()

    def show(self, run_id: str) -> None:
        (self._folder / f"{run_id}.hidden").unlink(missing_ok=True)
