"""Experiment files with a `[sweep]` table."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from workbench.experiment.files.paths import portable
from workbench.experiment.files.toml_files import ExperimentFile, read_with_sweep, write_experiment
from workbench.experiment.search.sweep import Sweep
from workbench.experiment.settings import Document
from workbench.system.errors import InputError


def read_sweep(
    path: Path, overrides: Mapping[str, Any] | None = None, vary: Mapping[str, Any] | None = None
) -> Sweep:
    """`vary` adds to the file's varied settings. One that `overrides` sets is no longer varied."""
    overrides = overrides or {}
    file, table = read_with_sweep(path, overrides)
    settings, varied = _parts({} if table is None else table)
    varied = {key: values for key, values in varied.items() if key not in overrides}
    return Sweep(file, settings, varied | dict(vary or {}), [path.parent])


def read_experiment_or_sweep(path: Path) -> ExperimentFile | Sweep:
    file, table = read_with_sweep(path, {})
    return file if table is None else Sweep(file, *_parts(table), [path.parent])


def write_sweep(path: Path, sweep: Sweep, to_share: bool = False) -> None:
    table = sweep.settings.model_dump(exclude_none=True)
    vary = {axis.key: axis.written() for axis in sweep.axes}
    for key, values in vary.items():
        if to_share and isinstance(values, list):
            vary[key] = [portable(value, path.parent) for value in values]
    write_experiment(path, sweep.base, sweep.seeds, table | {"vary": vary}, to_share)


def _parts(table: object) -> tuple[Document, Document]:
    if not isinstance(table, dict) or not isinstance(vary := table.get("vary", {}), dict):
        raise InputError(
            "This must be a table: write [sweep.vary], and below it algorithm.gamma = [0.9, 0.99].", "sweep"
        )
    return {key: value for key, value in table.items() if key != "vary"}, dict(_by_dotted_key(vary))


def _by_dotted_key(table: Document, prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in table.items():
        if isinstance(value, dict):
            yield from _by_dotted_key(value, f"{prefix}{name}.")
        else:
            yield prefix + name, value
