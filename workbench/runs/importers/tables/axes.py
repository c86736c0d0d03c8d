"""Finding the steps and the clock among one run's columns, and laying its other columns along them."""

from pathlib import Path

import numpy as np

from workbench.data.layouts.columns import plain_name
from workbench.runs.importers.log import LARGEST_STEP, Log
from workbench.runs.importers.tables import headings
from workbench.runs.importers.tables.sheet import Column, Columns
from workbench.runs.metrics.log import Array

_YEAR_2001 = 1e9
_SPREADSHEET_DAYS = (36_892, 73_051)  # the years 2001 and 2100


def named(columns: Columns, plain_names: tuple[str, ...]) -> list[str]:
    """The columns that have these names, in the names' order."""
    found = {plain_name(name): name for name in reversed(columns) if name[0] != "\0"}
    return [found[name] for name in plain_names if name in found]


def metrics_of(columns: Columns) -> list[str]:
    """Those that are neither a count nor a clock, the fullest first."""
    axes = named(columns, (*headings.STEPS, *headings.CLOCKS))
    return sorted((name for name in columns if name not in axes), key=lambda name: -len(columns[name].rows))


def counters_of(columns: Columns) -> list[str]:
    """The columns that could be the steps, likeliest first."""
    counters = [name for name in named(columns, headings.STEPS) if holds_steps(columns[name])]
    return sorted(counters, key=lambda name: not is_ordered(columns[name].values, may_begin_again=True))


def take_steps(columns: Columns) -> Column | None:
    """Removes them from `columns`. A row that has only a lesser count still gets its step."""
    if not (counters := counters_of(columns)):
        return None
    steps = columns.pop(counters[0])
    for other in (columns[name] for name in counters[1:]):
        rows = np.union1d(steps.rows, other.rows)
        if len(rows) > len(steps.rows):
            is_same_count = not (np.abs(other.at(steps.rows) - steps.values) > 0).any()
            latest = steps.values[np.maximum(np.searchsorted(steps.rows, rows, "right") - 1, 0)]
            steps = Column(rows, np.fmin(steps.at(rows), other.at(rows)) if is_same_count else latest)
    return steps


def add_curves(log: Log, file: Path, columns: Columns, steps: Column | None) -> None:
    if steps is None:
        log.note("{file} has no column of whole steps, so its rows are numbered from 1.", file=file.name)
    clock, stepless = _take_clock(columns), 0
    if steps is None:
        every_row = np.unique(np.concatenate([column.rows for column in columns.values()]))
    for name, (rows, values) in columns.items():
        if steps is None:
            at = (np.searchsorted(rows if name[0] == "\0" else every_row, rows) + 1).astype(float)
        else:
            at = steps.at(rows)
        order, stepless = np.argsort(at, kind="stable"), max(stepless, int((~np.isfinite(at)).sum()))
        seconds = clock.at(rows)[order] if clock else None
        log.add(name, at[order], values[order], seconds, _sessions(at)[order])
    log.note_repeats(file)
    if stepless:
        log.note("Rows of {file} that have no step were left out: {count:,}.", file=file.name, count=stepless)


def holds_steps(column: Column) -> bool:
    values = column.values[np.isfinite(column.values)]
    return bool(len(values) and ((values >= 0) & (values <= LARGEST_STEP) & (values % 1 == 0)).all())


def is_ordered(values: Array, share: float = 0.8, may_begin_again: bool = False) -> bool:
    """Whether they mostly move one way, as a count does and an episode's length does not."""
    moves = np.sign(np.diff(values))
    begins_again = (values[1:] == values[0]) & (values[0] == values.min())
    moves = moves[(np.abs(moves) > 0) & ~(begins_again & may_begin_again)]
    return bool(len(moves)) and max((moves > 0).mean(), (moves < 0).mean()) >= share


def _sessions(steps: Array) -> Array:
    """Training restarted where the steps go back, unless they do so twice running, as in unsorted rows."""
    goes_back = np.append(False, np.diff(steps) < 0)
    falls = np.diff(steps)[np.diff(steps) != 0] < 0
    return np.zeros(len(steps)) if (falls[1:] & falls[:-1]).any() else np.cumsum(goes_back, dtype=float)


def _take_clock(columns: Columns) -> Column | None:
    """In seconds since training began."""
    for name in named(columns, headings.CLOCKS) if len(columns) > 1 else ():
        plain, (rows, values) = plain_name(name), columns[name]
        # "Time" or "seconds" may be how long each step took.
        if plain in headings.ELAPSED or is_ordered(values, 0.95 if plain != "timetotals" else 0.8):
            del columns[name]
            earliest = float(np.fmin.reduce(values))
            if earliest > _YEAR_2001 or plain in headings.CALENDARS:
                is_in_days = _SPREADSHEET_DAYS[0] < earliest < _SPREADSHEET_DAYS[1]
                unit = 1 / 86400 if is_in_days else 1000 if earliest > 1000 * _YEAR_2001 else 1
                return Column(rows, (values - earliest) / unit)
            return Column(rows, values * (3600 if plain.startswith("hour") else 1))
    for name in named(columns, headings.STEP_DURATIONS):
        return Column(columns[name].rows, np.nancumsum(columns[name].values))
    return None
