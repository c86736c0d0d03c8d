"""What a job uploads to a node: its runs, the earlier runs that it builds on, and the files that it names."""

import ast
import json
import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from workbench.experiment.settings import CODE_PICKERS, walk
from workbench.jobs.remote.host import KEPT_APART, RUNS, files_of
from workbench.runs.checkpoints.manifest import TRAINING_STATE
from workbench.runs.files.small_files import read_table
from workbench.runs.run import RECORD_FILE, Run
from workbench.runs.store import RunStore
from workbench.system.errors import InputError

T = TypeVar("T")

PIECE = 4 << 20
_NEWEST_CHECKPOINTS = 3


def in_batches(pieces: Iterable[T], size_of: Callable[[T], int]) -> Iterator[list[T]]:
    """Pieces of files, a few megabytes at a time."""
    batch, size = [], 0
    for piece in pieces:
        batch.append(piece)
        if (size := size + size_of(piece)) >= PIECE:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


class Renaming:
    """Puts the other machine's paths in place of this one's, in a run's settings and notes."""

    def __init__(self, paths: Mapping[str, str]) -> None:
        self._paths = dict(paths)
        self._quoted = {_quoted(old): _quoted(new) for old, new in paths.items()}
        longest_first = sorted(self._quoted, key=len, reverse=True)
        self._pattern = re.compile(rb"(?:%b)(?![\w-]|\.\w)" % b"|".join(map(re.escape, longest_first)))

    def reversed(self) -> "Renaming":
        return Renaming({new: old for old, new in self._paths.items()})

    def concerns(self, name: str) -> bool:
        return bool(self._paths) and name.endswith((".json", ".toml"))

    def apply(self, content: bytes) -> bytes:
        return self._pattern.sub(lambda found: self._quoted[found[0]], content) if self._paths else content


class Upload:
    def __init__(self, runs: Sequence[Run], scratch: str) -> None:
        """`scratch` is the job's folder on the node."""
        self._store = RunStore(runs[0].path.parent)
        self._runs = list(runs)
        self._places: dict[str, str] = {}
        self._files: dict[str, Path] = {}
        self._steps: set[str] = set()
        for run in self._runs:  # It grows as the runs that they build on are found.
            self._add_run(run, is_to_train=run in runs)
            with suppress(InputError):
                self._add_inputs(run, is_to_train=run in runs)
        self.renaming = Renaming({old: f"{scratch}/{new}" for old, new in self._places.items()})

    def batches(self) -> Iterator[list[tuple[str, bytes]]]:
        return in_batches(self._pieces(), lambda piece: len(piece[1]))

    def _pieces(self) -> Iterator[tuple[str, bytes]]:
        for run in self._runs:
            record = run.stored_record().model_copy(update={"owner": None})
            yield f"{RUNS}/{run.id}/{RECORD_FILE}", self.renaming.apply(record.model_dump_json().encode())
        for name, path in self._files.items():
            with path.open("rb") as file:
                if name.startswith(f"{RUNS}/") and self.renaming.concerns(name):
                    yield name, self.renaming.apply(file.read())
                    continue
                yield name, file.read(PIECE)
                while content := file.read(PIECE):
                    yield name, content

    def _add_run(self, run: Run, is_to_train: bool) -> None:
        checkpoints = run.checkpoints()
        saved, best = checkpoints.all(), checkpoints.best()
        newest = saved[-_NEWEST_CHECKPOINTS if is_to_train else -1 :]
        own = [path for path in run.path.iterdir() if path.is_file() and not path.name.startswith(".")]
        files = (
            [path for path in own if path.name not in KEPT_APART]
            if is_to_train
            else [run.experiment_file, run.split_file]
        )
        left_out = () if is_to_train else TRAINING_STATE
        for checkpoint in saved:
            if checkpoint in newest or checkpoint == best or str(checkpoint.step) in self._steps:
                files += [each for each in files_of(checkpoint.path) if each.name not in left_out]
                with suppress(OSError, ValueError):
                    self._steps.add(str(read_table(checkpoint.path / "origin.json").get("step")))
        for path in filter(Path.exists, files):
            self._files[f"{RUNS}/{run.id}/{path.relative_to(run.path).as_posix()}"] = path

    def _add_inputs(self, run: Run, is_to_train: bool) -> None:
        """Of an earlier run, only the models and code that loading it needs."""
        experiment = run.experiment()
        for _, description, table in walk(type(experiment), experiment.document()):
            value, picker = table[description.name], description.picker
            if description.name.endswith("checkpoint"):
                self._steps.add(str(value))
            if not value or not isinstance(value, str) or picker in (None, "device"):
                continue
            if picker in CODE_PICKERS:
                self._add_path(value.rpartition(":")[0])
            elif earlier := self._store.lookup(value):
                if value != earlier.id:
                    self._places[value] = f"{RUNS}/{earlier.id}"
                if earlier not in self._runs:
                    self._runs.append(earlier)
            elif is_to_train or picker == "model":
                self._add_path(value)
                self._add_path(value.partition("#")[0])  # A dataset may name a sheet or a split.

    def _add_path(self, name: str) -> None:
        if name in self._places or not (os.path.isabs(name) and os.path.exists(name)):  # noqa: PTH110, PTH117
            return
        path = Path(name)
        # Neighbours stay neighbours, so that two settings can name the same module or import each other.
        folders = {
            str(Path(old).parent): new.rpartition("/")[0]
            for old, new in self._places.items()
            if new.startswith("files")
        }
        folder = folders.get(str(path.parent), f"files/{len(self._places)}")
        self._places[name] = f"{folder}/{path.name}"
        files = files_of(path) if path.is_dir() else _with_imports(path) if path.suffix == ".py" else [path]
        self._files |= {f"{folder}/{file.relative_to(path.parent).as_posix()}": file for file in files}


def _with_imports(script: Path) -> list[Path]:
    """A Python file, and the modules and packages beside it that it imports, directly or not."""
    files = [script]
    for file in files:
        for name in _imported_names(file) if file.suffix == ".py" else ():
            package = [each for each in files_of(script.parent / name) if each.suffix != ".pyc"]
            is_package = any(each.suffix == ".py" for each in package)
            beside = [script.parent / f"{name}.py", *(package if is_package else ())]
            files += [each for each in beside if each.is_file() and each not in files]
    return files


def _imported_names(file: Path) -> set[str]:
    try:
        nodes = list(ast.walk(ast.parse(file.read_bytes())))
    except (SyntaxError, ValueError):
        return set()  # Importing it will say what is wrong.
    names = [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    names += [
        node.module for node in nodes if isinstance(node, ast.ImportFrom) and node.module and not node.level
    ]
    return {name.partition(".")[0] for name in names}


def _quoted(path: str) -> bytes:
    """As JSON and TOML both write it within quotes."""
    return json.dumps(path, ensure_ascii=False)[1:-1].encode()
