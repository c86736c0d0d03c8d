"""What a job needs besides its own runs: earlier runs, datasets, models, the user's code and secrets."""

import ast
import hashlib
import os
from collections.abc import Sequence
from pathlib import Path

from workbench.experiment.base import Experiment
from workbench.experiment.code import named_code
from workbench.experiment.secrets import named_variables
from workbench.experiment.settings import walk
from workbench.jobs.remote.host import RUNS, files_of
from workbench.jobs.resuming import changed_experiment
from workbench.runs.checkpoints.store import Checkpoint
from workbench.runs.run import Run
from workbench.runs.store import RunStore
from workbench.system.errors import InputError


class Inputs:
    """Names there are relative to the host's folder. A file always gets the same, so it goes up only once."""

    def __init__(self, runs: Sequence[Run], working_folder: Path) -> None:
        self._store, self._working_folder = RunStore(runs[0].path.parent), working_folder
        self.runs = list(runs)
        """The job's own, and then those that they build on."""
        self.checkpoints = {"last"}
        """Those of earlier runs that a setting names."""
        self.places: dict[str, str] = {}
        """The name there of each path in the settings."""
        self.files: dict[str, Path] = {}
        self.folders: list[str] = []
        """Those that go up whole, and so must hold nothing else there."""
        self.secrets: dict[str, str] = {}
        for run in self.runs:  # It grows as earlier runs are found.
            try:
                asked = run.stored_record().resumption if run in runs else None
                experiment = changed_experiment(run, asked.changes if asked else {})
            except InputError:
                continue  # The trainer's own checks say what is wrong with it.
            self._add_experiment(experiment, run in runs)

    @property
    def working_folder(self) -> str:
        return _folder_there(self._working_folder)

    def _add_experiment(self, experiment: Experiment, is_to_train: bool) -> None:
        """Of an earlier run, only the models and code that loading it needs."""
        document = experiment.document()
        for module in named_code(experiment).values():
            self._add_code(module)
        for name in named_variables(document):
            if name in os.environ:
                self.secrets[name] = os.environ[name]
        for _, description, table in walk(type(experiment), document):
            value, picker = table[description.name], description.picker
            if description.name.endswith("checkpoint"):
                self.checkpoints.add(str(value))
            if not value or not isinstance(value, str) or picker not in ("model", "run", "dataset"):
                continue
            if earlier := self._store.lookup(value):
                if value != earlier.id:
                    self.places[value] = f"{RUNS}/{earlier.id}"
                if earlier not in self.runs:
                    self.runs.append(earlier)
                if picker != "model":
                    self.checkpoints.add("best")  # That is what an expert is taken from.
            elif is_to_train or picker == "model":
                self._add_path(value)
                self._add_path(value.partition("#")[0])  # A dataset may name a sheet or a split.

    def _add_code(self, module: str) -> None:
        """A module that is named without a full path is looked for in the working folder."""
        if os.path.isabs(module):  # noqa: PTH117 - pathlib raises on odd text
            self._add_path(module)
            return
        folder = self._working_folder
        named = (
            [folder / module] if module.endswith(".py") else _module_files(folder, module.partition(".")[0])
        )
        if ".." not in Path(module).parts and all(map(os.path.isfile, named)):
            self._add_files(_with_imports(named, folder), folder)

    def _add_path(self, name: str) -> None:
        if name in self.places or not (os.path.isabs(name) and os.path.exists(name)):  # noqa: PTH110, PTH117
            return
        path = Path(name)
        self.places[name] = f"{_folder_there(path.parent)}/{path.name}"
        if path.is_dir():
            Checkpoint(path, 0, {}).fetch()  # A model may be named by a checkpoint's own folder.
            self.folders.append(self.places[name])
            self._add_files(files_of(path), path.parent)
        else:
            self._add_files(_with_imports([path], path.parent), path.parent)

    def _add_files(self, files: Sequence[Path], folder: Path) -> None:
        self.files |= {
            f"{_folder_there(folder)}/{file.relative_to(folder).as_posix()}": file for file in files
        }


def _folder_there(folder: Path) -> str:
    """Neighbours stay neighbours, so that two settings can name the same module or import each other."""
    return f"files/{hashlib.sha256(os.fsencode(folder)).hexdigest()[:12]}"


def _with_imports(scripts: Sequence[Path], folder: Path) -> list[Path]:
    """Python files, and the modules and packages in the folder that they import, directly or not."""
    files = list(scripts)
    for file in files:
        for name in _imported_names(file) if file.suffix == ".py" else ():
            files += [each for each in _module_files(folder, name) if each not in files]
    return files


def _module_files(folder: Path, name: str) -> list[Path]:
    package = files_of(folder / name) if name.isidentifier() else []
    is_package = any(each.suffix == ".py" for each in package)
    return [each for each in (folder / f"{name}.py", *(package if is_package else ())) if each.is_file()]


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
