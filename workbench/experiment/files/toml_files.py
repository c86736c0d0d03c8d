"""Experiment files: TOML in, TOML out."""

import codecs
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import tomlkit

from workbench.experiment.base import Experiment
from workbench.experiment.documents import settings_in, whole_setting, with_settings, with_values
from workbench.experiment.files.paths import anchor_paths, portable_document
from workbench.experiment.files.toml_text import LARGEST_FILE, TomlError, parse_toml
from workbench.experiment.language.starter_settings import for_own_data
from workbench.experiment.seeds import format_seeds, parse_seeds
from workbench.experiment.settings import Document
from workbench.experiment.validation import validate
from workbench.system.atomic import replace_file
from workbench.system.errors import InputError, reading

_WRITTEN_BY_A_PROGRAM = {"training.keep_checkpoints", "training.save_every_seconds", "training.stop_on_fault"}
"""Every release has saved these with all the other settings, and people seldom write them."""


@dataclass(frozen=True)
class ExperimentFile:
    experiment: Experiment
    seeds: tuple[int, ...]
    """The file's `seeds`, or else its one `seed`."""
    written: frozenset[str] | None = field(default=None, compare=False)
    """The whole settings that the user spelt out. None where a program wrote out all of them."""
    is_preset: bool = field(default=False, compare=False)


def read_document(path: Path) -> Document:
    with reading(path), path.open("rb") as file:
        content = file.read(LARGEST_FILE + 1)
    if len(content) > LARGEST_FILE:
        raise InputError(
            "{path} is larger than {largest_file} MB, which is the limit for an experiment. Check that it "
            "is the right file.",
            path=path,
            largest_file=LARGEST_FILE >> 20,
        )
    wide = content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        return parse_toml(content.decode("utf-16" if wide else "utf-8-sig"))
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise InputError(
            "{path}, line {line}, is not UTF-8 text. Save the file as UTF-8.", path=path, line=line
        ) from None
    except TomlError as error:
        raise InputError(
            "{path} is not valid TOML: {error}. Text needs straight quotes, numbers a decimal point, and a "
            "Windows path single quotes.",
            path=path,
            error=error,
        ) from None


def read_experiment(path: Path, overrides: Mapping[str, Any] | None = None) -> ExperimentFile:
    file, sweep = read_with_sweep(path, overrides or {})
    if sweep is not None:
        raise InputError(
            "{path} varies settings in a [sweep] table. Use `workbench sweep`, or remove that table.",
            path=path,
        )
    return file


def read_with_sweep(path: Path | None, overrides: Mapping[str, Any]) -> tuple[ExperimentFile, object]:
    """The experiment, and its `[sweep]` table as written, or None. With no file, the defaults."""
    document = read_document(path) if path else {}
    if path and not document and not overrides:
        raise InputError(
            "{path} holds no settings. Check that it was saved, or start from a preset.", path=path
        )
    is_preset = document.pop("preset", None) is not None
    if "seed" in overrides:
        document.pop("seeds", None)
    overridden, spelt = set(map(whole_setting, overrides)), {key for key, _ in settings_in(document)}
    written = overridden | (set() if is_preset else spelt)
    if "task.dataset" in overrides:
        chosen = overridden | (written - {"task.reward"})  # Version 0.1 saved the keywords into every file.
        document = with_settings(document, for_own_data(document, overrides["task.dataset"], chosen))
    document = with_values(document, overrides)
    seeds, sweep = document.pop("seeds", None), document.pop("sweep", None)
    experiment = anchor_paths(validate(document), [path.parent, Path.cwd()] if path else [Path.cwd()])
    text = ",".join(map(str, seeds)) if isinstance(seeds, list) else str(seeds)
    all_seeds = (experiment.seed,) if seeds is None else tuple(parse_seeds(text))
    is_whole = spelt >= _WRITTEN_BY_A_PROGRAM
    return ExperimentFile(experiment, all_seeds, None if is_whole else frozenset(written), is_preset), sweep


def write_experiment(
    path: Path,
    experiment: Experiment,
    seeds: Sequence[int] = (),
    sweep: Document | None = None,
    to_share: bool = False,
) -> None:
    """`to_share` names the files beside it by relative paths."""
    document = portable_document(experiment, path.parent) if to_share else experiment.document()
    head = {"name": document.pop("name"), "seed": document.pop("seed")}
    if seeds:
        head["seed"] = seeds[0]
    if len(seeds) > 1:
        head["seeds"] = format_seeds(seeds)
    replace_file(path, tomlkit.dumps(head | document | ({"sweep": sweep} if sweep else {})).encode())
