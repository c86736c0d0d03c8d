"""Hashes of the files that an experiment names, by which a resumed run knows that they are the same."""

import hashlib
import os
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

from workbench.experiment.base import Experiment
from workbench.experiment.settings import CODE_PICKERS, walk
from workbench.runs.run import Run


def hash_files(files: Sequence[Path]) -> str:
    """Of their contents end to end, so that for one file it is what `sha256sum` prints."""
    digest = hashlib.sha256()
    for file in files:
        with file.open("rb") as content:
            while block := content.read(2**22):
                digest.update(block)
    return f"sha256:{digest.hexdigest()}"


def named(experiment: Experiment, pickers: Collection[str]) -> Iterator[tuple[str, str]]:
    """The key and value of each setting in use that names one of these kinds of thing."""
    for key, description, table in walk(type(experiment), experiment.document()):
        siblings = {name: values for name, values in description.when.items() if name in table}
        is_used = all(table[name] in values for name, values in siblings.items())
        if description.picker in pickers and table[description.name] and is_used:
            yield key, table[description.name]


def is_code(key: str) -> bool:
    """Code may change, since fixing it is the usual cure for the crash that a run resumes from."""
    return key.endswith((".env", ".game", ".function")) or key.startswith("task.wrappers.")


def file_fingerprints(
    experiment: Experiment, pickers: Collection[str] = ("dataset", "run", *CODE_PICKERS)
) -> dict[str, str]:
    found = {}
    for key, value in named(experiment, pickers):
        # Code is file.py:name, and a dataset may end in #sheet.
        names = [value.rpartition(":")[0]] if is_code(key) else [value, value.rpartition("#")[0]]
        if file := next(filter(os.path.isfile, names), None):
            found[key] = hash_files([Path(file)])
    return found


def changed_code(run: Run) -> list[str]:
    """The environment's and the functions' files that differ from those that the run trained with."""
    experiment, then = run.experiment(), run.stored_record().inputs
    now, values = file_fingerprints(experiment, CODE_PICKERS), dict(named(experiment, CODE_PICKERS))
    return [
        value.rpartition(":")[0]
        for key, value in values.items()
        if key in then and now.get(key, then[key]) != then[key]
    ]
