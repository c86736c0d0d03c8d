"""Reading the `log_history` of transformers' trainer_state.json."""

import math
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from json import detect_encoding
from pathlib import Path
from typing import Any

import numpy as np
from pydantic_core import from_json

from workbench.runs.importers import limits
from workbench.runs.importers.log import Log, Points
from workbench.system.errors import InputError
from workbench.system.translation import tr

# Parsed, each takes far more memory than the byte that begins it.
_MOST_TABLES, _MOST_ITEMS = 1_000_000, 4_000_000


def read_trainer_state(files: Sequence[Path]) -> list[Log]:
    """Each checkpoint's file repeats those before it, so the first that can be read is enough."""
    log = Log()
    try:
        state = _parse(files[0], log)
    except InputError as error:
        for other in files[1:]:
            with suppress(InputError):
                (log,) = read_trainer_state([other])
                log.note(
                    "{error} The one in {folder} was read in its place.",
                    error=error,
                    folder=other.parent.name,
                )
                return [log]
        raise
    found: dict[str, Points] = defaultdict(Points)
    for entry in state["log_history"]:
        if isinstance(entry, dict) and (step := _number(entry.get("step"))) is not None and step % 1 == 0:
            for name, given in entry.items():
                if name != "step" and (value := _number(given)) is not None:
                    found[name].append(step, value)
            limits.check(files[0], len(found), limits.MOST_METRICS, tr("different metrics"))
    for name, points in found.items():
        # A second entry at one step is a later measurement, such as that of the best model.
        log.add(name, *points.arrays(), sessions=np.arange(len(points.steps), dtype=float))
    log.note_repeats(files[0])
    if runtime := log.curves.get("train_runtime"):
        log.seconds = float(runtime.values[-1])
    return [log]


def _parse(file: Path, log: Log) -> dict[str, Any]:
    limits.check_size(file, limits.LARGEST_STATE)
    content = file.read_bytes()
    limits.check(file, content.count(b"{") + content.count(b"["), _MOST_TABLES, tr("lists and objects"))
    limits.check(file, content.count(b","), _MOST_ITEMS, "values")
    if (encoding := detect_encoding(content)) != "utf-8":
        content = content.decode(encoding, errors="replace").encode()
    try:
        state = from_json(content)
    except ValueError as error:
        if "recursion" in str(error):
            raise InputError(
                "{file} is nested more than 200 levels deep, so it is no trainer's state.", file=file
            ) from None
        try:
            # Up to the last whole entry, so that no number is read with digits missing.
            state = from_json(content[: content.rfind(b"}") + 1], allow_partial=True)
        except ValueError:
            raise InputError(
                "{file} is not valid JSON ({error}). Copy it again.", file=file, error=error
            ) from None
        if content.rstrip().endswith(b"\n}"):
            log.note("{file} is damaged ({error}). What comes before was read.", file=file.name, error=error)
        else:
            log.note_cut(file)
    if not isinstance(state, dict) or not isinstance(state.get("log_history"), list):
        raise InputError(
            "{file} has no log_history. Choose the trainer_state.json that transformers wrote.", file=file
        )
    return state


def _number(value: Any) -> float | None:
    """Some releases of transformers log numbers as text."""
    try:
        return float(value) if isinstance(value, int | float | str) else None
    except ValueError:
        return None
    except OverflowError:
        return math.nan
