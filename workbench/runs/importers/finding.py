"""Finding the logs under a path, and which files belong to one training."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from workbench.runs.importers import limits
from workbench.runs.importers.formats.console import STEP_LINE
from workbench.runs.importers.formats.evaluations import MEMBER_MARK
from workbench.runs.importers.formats.events import begins_with_event, line_name, only_tag
from workbench.runs.importers.formats.json_lines import is_entry
from workbench.runs.importers.formats.wandb_export import charts_of_the_same_runs
from workbench.runs.importers.formats.wandb_run import MARK as WANDB_MARK
from workbench.runs.importers.tables.text import open_text
from workbench.runs.run import RECORD_FILE, Run
from workbench.system.errors import InputError, reading
from workbench.system.translation import tr

Format = Literal[
    "state",
    "progress",
    "entries",
    "events",
    "evaluations",
    "monitor",
    "wandb",
    "console",
    "charts",
    "table",
    "stray table",
]
"""Of two files in one training that hold the same curve, the earlier format is the more exact."""

_CHECKPOINT = re.compile(r"checkpoint-(\d{1,18})")
_STANDARD_NAMES: dict[str, Format] = {
    "trainer_state.json": "state",
    "progress.csv": "progress",
    "progress.txt": "progress",
    "result.json": "entries",
    "progress.json": "entries",
    "trainer_log.jsonl": "entries",
    "wandb-history.jsonl": "entries",
    "evaluations.npz": "evaluations",
}
_PRINTED = re.compile(r".*\.(?:log|out)|.*(?:log|out).*\.txt")
_START = 2**22
"""How much of a file is searched for a line of a log. A console's first lines are about other things."""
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
        if named in (None, "stray table", "console") or (named == "entries" and not _holds(root, named)):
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
            if (named := _format_by_name(name)) and (file := folder / name).is_file() and _holds(file, named):
                home = _home(file, named)
                # Only monitors, events and checkpoints come in several files of one format.
                if named in ("progress", "entries") and home in found and named in found[home].files:
                    home = file
                found.setdefault(home, Training(home)).files[named].append(file)
        limits.check(root, len(found) + len(runs), limits.MOST_LOGS, "logs")
    _merge_chart_lines(found)
    for training in joined_charts([home for home in found if "stray table" in found[home].files]):
        for file in training.files["charts"]:
            del found[file]
        found[training.home] = training
    _merge_subfolders(found)
    return [*runs, *found.values()]


def joined_charts(files: Sequence[Path]) -> list[Training]:
    """Of the tables that W&B exported, those in one folder that hold different metrics of the same runs."""
    by_folder = defaultdict(list)
    for file in sorted(set(files)):
        by_folder[file.parent].append(file)
    groups = (group for own in by_folder.values() if len(own) > 1 for group in charts_of_the_same_runs(own))
    return [Training(group[0], {"charts": group}) for group in groups]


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
    if format in ("stray table", "console", "entries", "wandb") and file.name.lower() not in _STANDARD_NAMES:
        return file
    # An evaluation environment's episodes are not among the training's.
    if format == "monitor" and re.search("eval|test", file.name.lower()):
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
    if name in _STANDARD_NAMES:
        return _STANDARD_NAMES[name]
    if name.endswith(".wandb"):
        return "wandb"
    if name.endswith(".jsonl"):
        return "entries"
    return (
        "console" if _PRINTED.fullmatch(name) else "stray table" if name.endswith((".csv", ".tsv")) else None
    )


def _holds(file: Path, format: Format) -> bool:
    """Datasets, notes and other programs' output have such names too, and are passed over."""
    if format not in ("entries", "console") and file.name.lower() != "progress.txt":
        return True
    with suppress(OSError), file.open("rb") as stream:
        start = stream.read(_START).replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n")
        if format == "console":
            return bool(STEP_LINE.search(start.decode(errors="replace")))
        return any(map(is_entry, start.split(b"\n", 3)[:3])) if format == "entries" else b"\t" in start
    return True  # Reading it will say what is wrong.


def _format_by_content(file: Path) -> Format:
    with reading(file), file.open("rb") as stream:
        start = stream.read(64)
    if begins_with_event(start):
        return "events"
    if start.startswith(WANDB_MARK):
        return "wandb"
    if start.startswith(MEMBER_MARK):
        if file.suffix.lower() != ".npz":
            raise InputError("{file} is an archive or a workbook. Unpack it, or save it as CSV.", file=file)
        return "evaluations"
    with reading(file), open_text(file) as text:
        beginning = text.start(_START).lstrip()
    if STEP_LINE.search(beginning):
        return "console"
    if not beginning.startswith("{"):
        return "table"
    first_line = beginning.partition("\n")[0].rstrip()
    return "entries" if first_line.endswith("}") and '"log_history"' not in first_line else "state"


def _merge_chart_lines(found: dict[Path, Training]) -> None:
    """The folders that `add_scalars` made belong to the training whose writer made them."""
    writers = {home for home, training in found.items() if "events" in training.files}
    for home in [home for home in found if found[home].files.keys() == {"events"}]:
        if above := [parent for parent in home.parents if parent in writers and parent in found]:
            with suppress(InputError, OSError):
                tag = next(filter(None, map(only_tag, found[home].files["events"])), "")
                if owner := next((each for each in above if line_name(tag, home.relative_to(each))), None):
                    found[owner].files["events"] += found.pop(home).files["events"]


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
