"""The CSV of a W&B chart: its x axis, then `RUN - METRIC`, `…__MIN` and `…__MAX` for each line in it."""

import csv
import re
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np

from workbench.data.layouts.columns import plain_name
from workbench.runs.importers import limits, names
from workbench.runs.importers.log import Log, printable
from workbench.runs.importers.tables import axes, headings
from workbench.runs.importers.tables.series import logs_of_run
from workbench.runs.importers.tables.sheet import Columns, Sheet

_BANDS = {"__MIN": " (min)", "__MAX": " (max)"}


def is_export(header: Sequence[str]) -> bool:
    if not (lines := set(header) - {_x_axis(header), ""}):
        return False
    if any(f"{name}__MIN" in lines for name in lines):
        return True
    parts = [name.rpartition(" - ") for name in lines]
    return all(run and ("/" in metric or names.known_as(metric)) for run, _, metric in parts)


def charts_of_the_same_runs(files: Sequence[Path]) -> list[list[Path]]:
    """W&B exports a chart to a file. Those with one x axis, and other metrics of its runs, go together."""
    groups: list[tuple[str, set[str], list[Path]]] = []
    for file in files:
        if not is_export(header := _header(file)):
            continue
        lines = set(header) - {x_name := _x_axis(header)}
        own = {name for name in lines if not re.search(r" - _step$|__M(?:IN|AX)$", name)}
        runs = {name.rpartition(" - ")[0] for name in own}
        for other_x, others, members in groups:
            if (
                other_x == x_name
                and own.isdisjoint(others)
                and any(name.rpartition(" - ")[0] in runs for name in others)
            ):
                others.update(own)
                members.append(file)
                break
        else:
            groups.append((x_name, own, [file]))
    return [members for _, _, members in groups if len(members) > 1]


def _x_axis(header: Sequence[str]) -> str:
    return next((name for name in header if name and " - " not in name), header[0])


def _header(file: Path) -> list[str]:
    with suppress(OSError, csv.Error), file.open(encoding="utf-8-sig", errors="replace") as stream:
        return next(csv.reader([stream.readline(limits.LONGEST_LINE)])) or [""]
    return [""]


def runs_of(sheet: Sheet, header: Sequence[str], notes: Log) -> list[Log]:
    sheet.note_texts(notes, used=[])
    columns = sheet.columns()
    x = columns.pop(x_name := _x_axis(header), None)
    runs: dict[str, Columns] = defaultdict(dict)
    for name, column in columns.items():
        run, _, metric = name.rpartition(" - ")
        if (band := name[-5:]) in _BANDS:
            # A band says something of its own only for a group of runs, or for a thinned line.
            centre = columns.get(name[:-5])
            if metric[:-5] == "_step" or (
                centre and np.array_equal(centre.values, column.values, equal_nan=True)
            ):
                continue
            metric = metric[:-5] + _BANDS[band]
        runs[run][metric or "value"] = column
    logs = []
    for run, own in runs.items():
        if x and plain_name(x_name) not in headings.CLOCKS and axes.holds_steps(x):
            # `_step` only counts the calls that logged something.
            own = {name: column for name, column in own.items() if name != "_step"}
            own = {x_name if plain_name(x_name) in headings.STEPS else "step": x} | own
        elif x:
            rows = np.unique(np.concatenate([column.rows for column in own.values()]))
            own = own | {x_name: x._replace(rows=rows, values=x.at(rows))}
        logs += logs_of_run(Log(notes=list(notes.notes), part=printable(run).strip()[:200]), sheet.path, own)
    return logs or [notes]
