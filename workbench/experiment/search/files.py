"""Experiment files with a `[sweep]` table."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from workbench.experiment.control.wrappers import with_names
from workbench.experiment.documents import whole_setting
from workbench.experiment.files.paths import portable
from workbench.experiment.files.presets import TASK_SETTINGS
from workbench.experiment.files.toml_files import ExperimentFile, read_with_sweep, write_experiment
from workbench.experiment.recommended.choosing import recommended_document
from workbench.experiment.recommended.facts import Facts
from workbench.experiment.search.starts import Starts
from workbench.experiment.search.sweep import Sweep
from workbench.experiment.settings import Document
from workbench.experiment.validation import validate
from workbench.system.errors import InputError

_TABLES = ("task.", "algorithm.", "training.", "stages.")


def read_sweep(
    path: Path | None,
    overrides: Mapping[str, Any] | None = None,
    vary: Mapping[str, Any] | None = None,
    facts: Facts | None = None,
) -> Sweep:
    """`vary` adds to the file's varied settings. One that `overrides` sets is no longer varied.

    With no file it is a benchmark of the tasks that are named, each with its recommended settings.
    """
    overrides, folders = overrides or {}, [path.parent] if path else []
    kind = {} if path else {"task.kind": _kind_named_in([*overrides, *(vary or {})])}
    file, table = read_with_sweep(path, {**kind, **overrides})
    settings, varied = _parts({} if table is None else table)
    varied = {key: values for key, values in varied.items() if key not in overrides} | dict(vary or {})
    sweep = Sweep(file, settings, varied, folders)
    chosen = {*sweep.starts.keep, *(key for key in map(whole_setting, overrides) if key.startswith(_TABLES))}
    starts = Starts(keep=tuple(sorted(chosen)), facts=sweep.starts.facts | (facts or Facts()))
    if sweep.uses_recommendations and file.written is not None and not file.is_preset:
        # Its own algorithm must not be the only one that is left with its defaults.
        filled = recommended_document(file.experiment.document(), file.written, starts.facts)
        file = replace(file, experiment=validate(filled))
    is_same = (file.experiment, starts) == (sweep.base, sweep.starts)
    return sweep if is_same else Sweep(file, settings | {"starts": starts}, varied, folders)


def read_stored_sweep(path: Path) -> Sweep:
    """From a sweep's folder. One that was started before there were recommendations goes on without them."""
    file, table = read_with_sweep(path, {})
    settings, varied = _parts(table)
    return Sweep(file, {"recommended": False} | settings, varied, [path.parent])


def read_experiment_or_sweep(path: Path) -> ExperimentFile | Sweep:
    file, table = read_with_sweep(path, {})
    return file if table is None else read_sweep(path)


def write_sweep(path: Path, sweep: Sweep, to_share: bool = False) -> None:
    table = sweep.settings.model_dump(exclude_none=True)
    if sweep.uses_recommendations:
        table["starts"] = sweep.starts.model_dump(mode="json", exclude={"facts"} if to_share else None)
    vary = {axis.key: axis.written() for axis in sweep.axes}
    for key, values in vary.items():
        if to_share and key == "task.wrappers":
            vary[key] = with_names(values, lambda name: portable(name, path.parent))
        elif to_share and isinstance(values, list):
            vary[key] = [portable(value, path.parent) for value in values]
    write_experiment(path, sweep.base, sweep.seeds, table | {"vary": vary}, to_share)


def _kind_named_in(keys: list[str]) -> str:
    for kind, key in TASK_SETTINGS.items():
        if key in keys:
            return kind
    raise InputError("Name an experiment file or a preset, or else vary task.env.", "sweep")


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
