"""Finding the logs under a path, and which files belong to one training."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from workbench.runs.importers import limits
from workbench.runs.importers.evaluations import MEMBER_MARK
from workbench.runs.importers.events import begins_with_event
from workbench.runs.run import RECORD_FILE, Run
from workbench.system.errors import InputError, reading
from workbench.system.translation import tr

Format = Literal["state", "progress", "events", "evaluations", "monitor", "table", "stray table"]
"""Of two files in one training that hold the same curve, the earlier format is the more exact."""

_CHECKPOINT = re.compile(r"checkpoint-(\d{1,18})")
_NOT_LOGS = ("site-packages", "node_modules", "__pycache__", "__MACOSX")


@dataclass
class Training:
    home: Path
    """Its folder, or its one file where that has no standard name. It stays the same as the log grows."""
    files: dict[Format, list[Path]] = field(default_factory=lambda: defaultdict(list))


def find_logs(root: Path) -> list[Training | Run]:
    """A `Run` is a folder that RL Workbench wrote."""
    if root.is_file():
        if root.name in (RECORD_FILE, "metrics.jsonl") and _is_run(root.parent):
            return [Run(root.parent)]
        named = _format_by_name(root.name)
        if named is None or named == "stray table":
            return [Training(root, {_format_by_content(root): [root]})]
        return [Training(_home(root, named), {named: [root]})]
    if not root.is_dir():
        raise InputError("There is no file or folder {root}. Check the path.", root=root)
    runs: list[Run] = []
    found: dict[Path, Training] = {}
    for folder, names in _folders(root):
        if RECORD_FILE in names and _is_run(folder):
            runs.append(Run(folder))
            continue
        for name in names:
            if (named := _format_by_name(name)) and (file := folder / name).is_file():
                home = _home(file, named)
                found.setdefault(home, Training(home)).files[named].append(file)
        limits.check(root, len(found) + len(runs), limits.MOST_LOGS, "logs")
    _merge_subfolders(found)
    return [*runs, *found.values()]


def _folders(root: Path) -> Iterator[tuple[Path, list[str]]]:
    """Each folder with its files' names. Hidden ones, links and the insides of our runs are passed over."""
    seen = 0
    for path, folders, files in os.walk(root):
        folder, seen = Path(path), seen + len(folders) + len(files)
        limits.check(root, seen, limits.MOST_FILES, "files")
        limits.check(
            root, len(folder.parts) - len(root.parts), limits.DEEPEST_FOLDER, tr("levels of folders")
        )
        visible = [name for name in sorted(folders) if name[0] != "." and name not in _NOT_LOGS]
        folders[:] = [] if RECORD_FILE in files and _is_run(folder) else visible
        yield folder, sorted(name for name in files if name[0] != ".")


def _is_run(folder: Path) -> bool:
    run = Run(folder)
    return (folder / RECORD_FILE).is_file() and (run.experiment_file.is_file() or run.metrics_file.is_file())


def _home(file: Path, format: Format) -> Path:
    # An evaluation environment's episodes are not among the training's.
    if format == "stray table" or (format == "monitor" and re.search("eval|test", file.name.lower())):
        return file
    return (
        file.parent.parent if format == "state" and _CHECKPOINT.fullmatch(file.parent.name) else file.parent
    )


def _format_by_name(name: str) -> Format | None:
    name = name.lower()
    if "tfevents" in name:
        return None if name.endswith(".profile-empty") else "events"
    if name.endswith("monitor.csv"):
        return "monitor"
    standard: dict[str, Format] = {
        "trainer_state.json": "state",
        "progress.csv": "progress",
        "evaluations.npz": "evaluations",
    }
    return standard.get(name) or ("stray table" if name.endswith((".csv", ".tsv")) else None)


def _format_by_content(file: Path) -> Format:
    with reading(file), file.open("rb") as stream:
        start = stream.read(64)
    if begins_with_event(start):
        return "events"
    if start.startswith(MEMBER_MARK):
        if file.suffix.lower() != ".npz":
            raise InputError("{file} is an archive or a workbook. Unpack it, or save it as CSV.", file=file)
        return "evaluations"
    return "state" if start.lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n").startswith(b"{") else "table"


def _merge_subfolders(found: dict[Path, Training]) -> None:
    """The one subfolder of events or evaluations that a library made belongs to the training above it."""
    below: dict[tuple[Path, Format], list[Path]] = defaultdict(list)
    for home, training in found.items():
        training.files.get("state", []).sort(key=_checkpoint_step, reverse=True)
        if training.files.keys() == {"evaluations"}:
            below[home.parent, "evaluations"].append(home)
        elif training.files.keys() == {"events"} and home.parent.name == "runs":
            below[home.parent.parent, "events"].append(home)
        elif training.files.keys() == {"events"} and re.fullmatch(r"[A-Za-z]\w*_\d+", home.name):
            below[home.parent, "events"].append(home)
    for (parent, format), (home, *others) in below.items():
        if not others and parent in found and format not in found[parent].files:
            found[parent].files |= found.pop(home).files


def _checkpoint_step(file: Path) -> float:
    """The state beside the checkpoints is saved when training ends."""
    return int(step[1]) if (step := _CHECKPOINT.fullmatch(file.parent.name)) else float("inf")
