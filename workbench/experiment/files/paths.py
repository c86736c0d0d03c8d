"""The files that an experiment names: absolute in a run, and relative in a file that is to be shared."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from workbench.experiment.base import Experiment
from workbench.experiment.settings import CODE_PICKERS, Document, Picker, walk
from workbench.experiment.validation import validate


def anchor_paths(experiment: Experiment, folders: Sequence[Path]) -> Experiment:
    """Resolve each relative path against the first of `folders` in which it exists."""
    document = experiment.document()
    for _, description, table in walk(type(experiment), document):
        if description.picker and isinstance(value := table[description.name], str):
            table[description.name] = anchored(value, description.picker, folders)
    return validate(document)


def portable_document(experiment: Experiment, folder: Path) -> Document:
    """With the files that are inside `folder` named from there, so that it can be moved or shared."""
    document = experiment.document()
    for _, description, table in walk(type(experiment), document):
        if description.picker and description.name in table:
            table[description.name] = portable(table[description.name], folder)
    return document


def portable(value: Any, folder: Path) -> Any:
    inside = os.path.join(folder.resolve(), "")  # noqa: PTH118 - it ends with the separator
    if not isinstance(value, str) or not value.startswith(inside):
        return value
    name = value.removeprefix(inside).replace(os.sep, "/")
    return f"./{name}" if name.startswith(("starter", "~")) else name


def anchored(value: str, picker: Picker, folders: Sequence[Path]) -> str:
    if picker in CODE_PICKERS:
        module, colon, attribute = value.rpartition(":")
        file = _locate(module if module.endswith(".py") else f"{module}.py", folders) if colon else None
        return f"{file}:{attribute}" if file else value
    built_in = picker in ("device", "host") or (value.startswith("starter") and not set(value) & set("./\\"))
    if built_in or not value:
        return value
    if found := _locate(value, folders):
        return str(found)
    whole, _, part = value.partition("#")  # A dataset may name a sheet or a split.
    found = _locate(whole, folders) if picker == "dataset" and whole and part else None
    return f"{found}#{part}" if found else value


def _locate(name: str, folders: Sequence[Path]) -> Path | None:
    # os.path copes with text that is no path at all, where pathlib raises.
    candidates = (folder / os.path.expanduser(name) for folder in folders)  # noqa: PTH111
    return next((path.resolve() for path in candidates if os.path.exists(path)), None)  # noqa: PTH110
