"""The files that runs were read from, which nothing that is made from those runs may replace."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from workbench.experiment.documents import flatten
from workbench.runs.run import RECORD_FILE, Run
from workbench.runs.store import RunStore
from workbench.system.errors import InputError

# No run reads these, so an earlier one may be replaced even in a folder of inputs.
_ONLY_WRITTEN = (".html", ".pdf", ".svg", ".png", ".gif")


def refuse_overwriting(paths: Sequence[Path], runs: Sequence[Run]) -> None:
    """Raises InputError if a path is a run's own file, an imported log, or a file that a run names."""
    if not (existing := [path for path in paths if os.path.isfile(path)]):  # noqa: PTH113 - never raises
        return
    # A file is known by its identity, so a link or another spelling of its name is the same file.
    readers = {identity: run for run, source in _sources(runs) if (identity := _identity(source))}
    for path in existing:
        real = path.resolve()
        folders = [] if real.suffix.lower() in _ONLY_WRITTEN else list(real.parents)
        found = [readers[identity] for identity in map(_identity, (real, *folders)) if identity in readers]
        if real.suffix.lower() != ".csv":  # A run's own folder holds no table but one that was exported.
            found += [Run(folder) for folder in folders if os.path.isfile(folder / RECORD_FILE)]  # noqa: PTH113
        if found:
            raise InputError(
                "{path} is an input of run {id}, so it was not written over. Choose another name.",
                path=path,
                id=found[0].id,
            )


def _sources(runs: Sequence[Run]) -> Iterator[tuple[Run, Path]]:
    """Of these runs and of all that lie beside them, since those need their inputs just as much."""
    beside = [run for folder in {run.path.parent for run in runs} for run in RunStore(folder).runs()]
    for run in dict.fromkeys([*runs, *beside]):
        yield from ((run, file) for file in (run.metrics_file, run.experiment_file))
        with suppress(InputError):
            if log := run.stored_record().imported_from:
                yield run, Path(log)
            for value in flatten(run.document()).values():
                if isinstance(value, str):
                    # Code is file.py:name, and a dataset may end in #sheet.
                    names = map(Path, (value, value.rpartition(":")[0], value.rpartition("#")[0]))
                    yield from ((run, name) for name in names if name.is_absolute())


def _identity(path: Path) -> tuple[int, int] | None:
    try:
        status = path.stat()
    except (OSError, ValueError):
        return None
    return status.st_dev, status.st_ino
