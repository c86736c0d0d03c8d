"""Reading logs with a JSON object on each line: LlamaFactory's, RLlib's result.json, verl's and W&B's."""

import math
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from pydantic_core import from_json

from workbench.data.layouts.columns import plain_name
from workbench.runs.importers import limits
from workbench.runs.importers.log import Log, printable
from workbench.runs.importers.tables import headings
from workbench.runs.importers.tables.series import split_into_runs
from workbench.runs.importers.tables.sheet import Sheet
from workbench.runs.importers.tables.text import Text, open_text

_WRAPPERS = ("data", "metrics")
_LARGEST_FLOAT = 1e308


def is_entry(line: str | bytes) -> bool:
    """Whether it is an object with a step in it, as a dataset's row is not."""
    cells = _cells(_parsed(line) or {})
    return any(plain_name(name) in headings.STEPS and isinstance(cell, int | float) for name, cell in cells)


def read_json_lines(files: Sequence[Path]) -> list[Log]:
    (file,), notes = files, Log()
    with open_text(file) as text:
        text.count_cells([","])
        return read_entries(file, _entries(text, notes), notes)


def read_entries(file: Path, entries: Iterable[dict[str, Any]], notes: Log) -> list[Log]:
    """Nested names are joined by slashes. Lists are histograms or the like, and no curves."""
    sheet, is_label = Sheet(file), dict[str, bool]()
    for entry in entries:
        sheet.begin_row()
        if isinstance(config := entry.pop("config", None), dict) and isinstance(config.get("env"), str):
            notes.task = printable(config["env"])[:200]
        for name, cell in dict(_cells(entry)).items():
            if name not in is_label:
                is_label[name] = plain_name(name) in headings.RUNS
                limits.check(file, len(is_label), 2 * limits.MOST_METRICS, "columns")
            if is_label[name]:
                sheet.add_text(name, str(cell))
            elif isinstance(cell, str):
                sheet.add(name, cell)
            else:
                sheet.add_number(name, cell if abs(cell) < _LARGEST_FLOAT else math.nan)
    return split_into_runs(sheet, notes)


def _entries(text: Text, notes: Log) -> Iterator[dict[str, Any]]:
    damaged = 0
    for line in filter(str.strip, text.lines()):
        if (entry := _parsed(line)) is not None:
            yield entry
        elif text.is_unended:
            notes.note_cut(text.path)
        else:
            damaged += 1
    if damaged:
        notes.note("Damaged lines of {file} were left out: {count:,}.", file=text.path.name, count=damaged)


def _parsed(line: str | bytes) -> dict[str, Any] | None:
    try:
        entry = from_json(line.encode(errors="replace") if isinstance(line, str) else line)
    except ValueError:
        return None
    return entry if isinstance(entry, dict) else None


def _cells(entry: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, str | float]]:
    for name, value in entry.items():
        if isinstance(value, dict) and name in _WRAPPERS and not prefix:
            # verl wraps its metrics, and its writer turns NaN into null.
            yield from _cells({key: math.nan if each is None else each for key, each in value.items()})
        elif isinstance(value, dict) and "_type" not in value:  # W&B's pictures and tables have a type.
            yield from _cells(value, f"{prefix}{name}/")
        elif name and isinstance(value, str | int | float) and not isinstance(value, bool):
            yield prefix + name, value
