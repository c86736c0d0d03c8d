"""The models and rows that a language run depends on: finding them again, and telling them apart."""

import hashlib
import os
from contextlib import suppress
from dataclasses import fields
from pathlib import Path

from workbench.data.rows import Row
from workbench.language.context import LanguageContext
from workbench.language.splits import split_rows
from workbench.models.downloads import hub_cache
from workbench.models.sources import STARTERS, Locator, ModelFiles, read_json, starter_folder
from workbench.runs.checkpoints.store import Checkpoint
from workbench.system.errors import InputError
from workbench.training.fingerprints import hash_files, named


def find_origin(context: LanguageContext) -> ModelFiles:
    """The model that training begins from, or for a resumed run the one that it began from."""
    task, locator = context.experiment.task, Locator(context.store, context.announce)
    if not context.checkpoints:
        return _pinned(locator.find(task.model, task.checkpoint))
    checkpoint = context.checkpoints[0]
    if task.model not in STARTERS:
        step = read_json(checkpoint.path / "origin.json").get("step")
        return _pinned(locator.find(task.model, task.checkpoint if step is None else str(step)))
    own, cached = locator.origin_of(checkpoint.path), ModelFiles(task.model, starter_folder(task.model))
    if cached.weights.is_dir() and _fingerprint(cached) == _fingerprint(own):
        return cached
    checkpoint.pin()  # Each later checkpoint copies its starter from this one.
    return own


def _pinned(files: ModelFiles) -> ModelFiles:
    """An earlier run must not prune what this one is built on, if it is trained further."""
    if files.step is not None:
        Checkpoint(files.folder, files.step, {}).pin()
    return files


def model_fingerprints(context: LanguageContext) -> dict[str, str]:
    found = {"task.model": _fingerprint(find_origin(context))}
    for key, name in named(context.experiment, ("model", "run")):
        with suppress(InputError):  # An algorithm that has no use for a reward has not looked for its model.
            if key not in found and (files := Locator(context.store).check(name)):
                found[key] = _fingerprint(_pinned(files))
    return found


def _fingerprint(files: ModelFiles) -> str:
    if not files.adapters and files.weights.is_relative_to(hub_cache()):
        return f"revision:{files.weights.name}"
    weights: list[Path] = sorted(files.weights.glob("model*.safetensors"))
    return hash_files(weights + [adapter / "adapter_model.safetensors" for adapter in files.adapters])


def row_fingerprints(context: LanguageContext) -> dict[str, str]:
    """For starter sets, folders and hub datasets, a hash of the rows as they were read."""
    experiment = context.experiment
    keys = [
        key
        for key, name in named(experiment, ("dataset",))
        if key in ("task.dataset", "task.held_out")
        and not any(map(os.path.isfile, (name, name.rpartition("#")[0])))
    ]
    if not keys:
        return {}
    split = split_rows(experiment, context.run)
    sides = {"task.dataset": [*split.train, *split.held_out], "task.held_out": split.held_out}
    return {key: _hash_rows(sides[key]) for key in keys}


def _hash_rows(rows: list[Row]) -> str:
    digest = hashlib.sha256()
    for row in rows:
        # Without names and empty fields, so that a field added to a kind of row changes no hash.
        values = [value for field in fields(row) if field.compare and (value := getattr(row, field.name))]
        digest.update(repr(values).encode(errors="replace"))
    return f"rows:{digest.hexdigest()}"
