"""Importing whatever a path holds."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from filelock import FileLock

from workbench.runs.importers.finding import Training, find_logs, joined_charts
from workbench.runs.importers.reading import read_training
from workbench.runs.importers.saving import Imported, ImportIndex
from workbench.runs.run import Run
from workbench.runs.store import RunStore
from workbench.system.errors import InputError
from workbench.system.translation import tr


def import_paths(folder: Path, paths: Sequence[Path], group: str = "") -> Iterator[Imported | str]:
    """Each run in `folder` that the logs gave, once, or why a log gave none."""
    store, seen = RunStore(folder), set()
    roots = [Path(os.path.realpath(os.path.expanduser(path))) for path in paths]  # noqa: PTH111
    joined = joined_charts([root for root in roots if os.path.isfile(root)])  # noqa: PTH113 - it never raises
    charts = {file: training for training in joined for file in training.files["charts"]}
    for path in roots:
        if path in charts and path != charts[path].home:
            continue
        try:
            for outcome in _import(store, path, [charts[path]] if path in charts else find_logs(path), group):
                if isinstance(outcome, str) or outcome.run not in seen:
                    seen.add(getattr(outcome, "run", None))
                    yield outcome
        except InputError as error:
            yield str(error)
        except OSError as error:
            yield tr(
                "{path} could not be imported into {folder}: {reason}. Check the path, and that the "
                "folder of runs has room and can be written to.",
                path=path,
                folder=store.folder,
                reason=error.strerror or error,
            )


def _import(
    store: RunStore, root: Path, found: Sequence[Training | Run], group: str
) -> Iterator[Imported | str]:
    if not found:
        raise InputError(
            "{root} holds no logs. Choose a folder with TensorBoard event files, the logs of a training "
            "library, or a CSV or JSON Lines table of steps and metrics.",
            root=root,
        )
    # Runs of our own stay where they are, so that they go on updating and are joined by new ones.
    ours = [each.path for each in found if isinstance(each, Run)]
    for folder in dict.fromkeys(path if root.is_relative_to(path) else path.parent for path in ours):
        for run in store.link(folder):
            try:
                yield Imported(run, run.record(), "linked")
            except InputError as error:
                yield str(error)
    if trainings := [each for each in found if isinstance(each, Training)]:
        store.folder.mkdir(parents=True, exist_ok=True)
        with FileLock(store.folder / ".import.lock"):
            index = ImportIndex(store, root, group)
            for training in trainings:
                try:
                    yield from (index.save(training, log) for log in read_training(training))
                except InputError as error:
                    yield str(error)
