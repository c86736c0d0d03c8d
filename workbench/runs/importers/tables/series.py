"""Telling apart the runs that one table holds, so that none is drawn over another."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations
from pathlib import Path

import numpy as np

from workbench.data.layouts.columns import plain_name
from workbench.runs.importers import limits, names
from workbench.runs.importers.log import Log, printable
from workbench.runs.importers.tables import axes, headings
from workbench.runs.importers.tables.sheet import Column, Columns, Rows, Sheet
from workbench.runs.metrics.log import Array

_MOST_CURVES = 100_000
_MOST_CANDIDATES = 8
_MOST_ATTEMPTS = 100
# Results, and the numbers of the parallel environments whose episodes end at one step.
_NOT_A_SETTING = re.compile(
    r"reward|return|loss|length|score|success|(?<![a-z])(?:env|worker|actor|rank)(?![a-z])", re.IGNORECASE
)
_TOTALS = ("total", "sum", "average", "mean", "合计", "总计")


def split_into_runs(sheet: Sheet, notes: Log) -> list[Log]:
    columns = sheet.columns()
    labels = _label_columns(sheet, columns)
    tasks = [name for name in sheet.texts if plain_name(name) in headings.TASKS]
    task = next((name for name in tasks if name in labels or len(sheet.texts[name]) == 1), None)
    sheet.note_texts(
        notes,
        used=[
            *labels,
            *(
                name
                for name, seen in sheet.texts.items()
                if len(seen) == 1 and plain_name(name) in headings.VARIANTS
            ),
        ],
    )
    if not (columns := {name: column for name, column in columns.items() if name not in labels}):
        return [notes]
    runs = _runs(sheet, labels)
    first_rows = np.unique(runs, return_index=True)[1]
    limits.check(sheet.path, len(first_rows), limits.MOST_LOGS, "runs")
    titles = {name: sheet.titles(name, sheet.codes(name)[first_rows]) for name in {*labels, task} if name}
    parts = _parted(sheet.path, columns, runs)
    complete = {name for part in parts for name in _complete_metrics(part)} if len(parts) > 1 else set()
    order = list(np.argsort(first_rows))
    if first_rows[order[-1]] == sheet.height - 1 and any(
        titles[name][order[-1]].lower() in _TOTALS for name in labels
    ):
        order.pop()
        notes.note("The last row of {file} is a total, and was left out.", file=sheet.path.name)
    logs = []
    for run in order:
        log = _labelled(notes, {plain_name(name): titles[name][run] for name in labels})
        log.task = printable(titles[task][run]) if task else notes.task
        logs += logs_of_run(log, sheet.path, parts[run], sorted(complete))
    return logs or [notes]


def check_counts(sheet: Sheet) -> None:
    if sheet.height:
        runs = _runs(sheet, [name for name in sheet.texts if plain_name(name) in headings.RUNS])
        limits.check(sheet.path, int(runs.max()) + 1, limits.MOST_LOGS, "runs")
        _parted(sheet.path, sheet.columns(), runs)


def logs_of_run(log: Log, file: Path, columns: Columns, complete: Sequence[str] = ()) -> list[Log]:
    """One for each time that its steps begin again. `complete` metrics fill all of some other run's rows."""
    steps = axes.take_steps(columns)
    if steps:
        _mark_divergence(log, file, columns, steps, complete)
    if not columns:
        return [log]
    attempts = _attempts(columns, steps) if steps else None
    if steps and attempts is not None and _counts_within_episodes(columns, steps, attempts):
        steps, attempts = _counted_on(steps, attempts), None
        log.note("The steps in {file} begin again and again, so they were added up.", file=file.name)
    if steps is None or attempts is None:
        axes.add_curves(log, file, columns, steps)
        return [log]
    log.note("In {file} the steps begin again from the start. Each pass is a run of its own.", file=file.name)
    starts = steps.rows[np.flatnonzero(np.diff(attempts)) + 1]
    by_row = np.searchsorted(starts, np.arange(max(each.rows[-1] for each in columns.values()) + 1), "right")
    logs = []
    for attempt, part in enumerate(_parted(file, columns, by_row), 1):
        logs.append(replace(log, curves={}, lasts=[], notes=list(log.notes), attempt=attempt))
        axes.add_curves(logs[-1], file, part, steps)
    return logs


def _label_columns(sheet: Sheet, columns: Columns) -> list[str]:
    """Those known by name, and the fewest others under which no run's steps repeat or go back."""
    labels = [name for name in sheet.texts if plain_name(name) in headings.RUNS]
    counters, metrics = axes.counters_of(columns), axes.metrics_of(columns)
    if not counters or not metrics:
        return labels
    rows = columns[metrics[0]].rows
    steps = columns[counters[0]].at(rows)
    if not (np.diff(steps) <= 0).any():
        return labels
    texts = [
        name for name in sheet.texts if name not in labels and len(np.unique(sheet.codes(name)[rows])) > 1
    ]
    labels += [name for name in texts if plain_name(name) in headings.VARIANTS]
    texts = [name for name in texts if len(sheet.texts[name]) <= len(rows) / 2]
    before = _disorder(steps, _runs(sheet, labels)[rows])
    # Ray Tune notes the host and the process, which change when a trial restarts.
    if not any(before) or "training_iteration" in columns:
        return labels
    settings = [
        name for name in metrics if len(metrics) > 1 and _is_setting(name, columns[name], sheet.height)
    ]
    candidates = [name for name in (*texts, *settings) if name not in labels][:_MOST_CANDIDATES]
    for chosen in (each for count in (1, 2, 3) for each in combinations(candidates, count)):
        runs = _runs(sheet, [*labels, *chosen])[rows]
        _, first_rows, sizes = np.unique(runs, return_index=True, return_counts=True)
        is_likely = set(chosen) <= set(texts) or np.ptp(steps[first_rows]) == 0
        is_cured = any(had and not has for had, has in zip(before, _disorder(steps, runs), strict=True))
        if is_likely and is_cured and sizes.mean() >= 2:
            return [*labels, *chosen]
    return labels


def _is_setting(name: str, column: Column, height: int) -> bool:
    """Such as `lr` or `fold`: in every row, with few values, and not a result."""
    is_result = names.known_as(name) not in (None, "optimiser/learning_rate", "exploration/epsilon")
    if is_result or _NOT_A_SETTING.search(name):
        return False
    return len(column.rows) == height and 1 < len(np.unique(column.values)) <= height / 2


def _runs(sheet: Sheet, labels: Sequence[str]) -> Rows:
    """The number of each row's run."""
    runs = np.zeros(sheet.height, np.int64)
    for name in labels:
        codes = np.unique(sheet.codes(name), return_inverse=True)[1]
        runs = np.unique(runs * sheet.height + codes, return_inverse=True)[1]
    return runs


def _disorder(steps: Array, runs: Rows) -> tuple[bool, bool]:
    """Whether some run's steps go back, and whether some run has a step twice."""
    as_written, by_step = np.argsort(runs, kind="stable"), np.lexsort((steps, runs))
    is_same_run = np.diff(runs[by_step]) == 0
    goes_back, repeats = np.diff(steps[as_written]) < 0, np.diff(steps[by_step]) == 0
    return bool((goes_back & is_same_run).any()), bool((repeats & is_same_run).any())


def _parted(file: Path, columns: Columns, part_of_row: Rows) -> list[Columns]:
    parts: list[Columns] = [{} for _ in range(int(part_of_row.max()) + 1)]
    if len(parts) == 1:
        return [columns]
    curves = 0
    for name, (rows, values) in columns.items():
        order = np.argsort(part_of_row[rows], kind="stable")
        present, starts = np.unique(part_of_row[rows[order]], return_index=True)
        limits.check(file, curves := curves + len(present), _MOST_CURVES, "curves")
        for part, own in zip(present, np.split(order, starts[1:]), strict=True):
            parts[part][name] = Column(rows[own], values[own])
    return parts


def _labelled(notes: Log, labels: dict[str, str]) -> Log:
    seed = labels.pop("seed", "").removesuffix(".0")
    log = Log(notes=list(notes.notes), seed=int(seed) if re.fullmatch("[0-9]{1,18}", seed) else None)
    if "group" in labels and log.seed is not None:
        labels = {
            name: title for name, title in labels.items() if name == "group" or name not in headings.RUNS
        }
    log.part = printable(" ".join([*labels.values(), seed * (log.seed is None)]).strip())[:200]
    return log


def _complete_metrics(columns: Columns) -> Iterator[str]:
    height = max((len(column.rows) for column in columns.values()), default=0)
    return (name for name in axes.metrics_of(columns) if len(columns[name].rows) == height > 1)


def _mark_divergence(log: Log, file: Path, columns: Columns, steps: Column, complete: Sequence[str]) -> None:
    """pandas and R write NaN as an empty cell, so a metric that goes blank for good has diverged."""
    has_metrics, blank = bool(axes.metrics_of(columns)), []
    for name in complete:
        rows, values = columns.get(name, (steps.rows[:0], steps.values[:0]))
        is_cut = len(rows) < len(steps.rows) and np.array_equal(rows, steps.rows[: len(rows)])
        if is_cut and (len(rows) or not has_metrics):
            padding = (0, len(steps.rows) - len(rows))
            columns[name] = Column(steps.rows, np.pad(values, padding, constant_values=np.nan))
            blank.append(name.lstrip("\0"))
    if blank:
        log.note(
            "In {file} this run's last rows are empty under {name}, and were read as NaN. "
            "If it only ended early, delete those rows.",
            file=file.name,
            name=repr(blank[0][:80]),
        )


def _attempts(columns: Columns, steps: Column) -> Rows | None:
    """For each of the steps, how often they have gone back to the first. None if they never do."""

    def begins_again(values: Array) -> np.ndarray:
        return np.append(False, (np.diff(values) < 0) & (values[1:] <= values[0]))

    again = begins_again(steps.values)
    # A table that is sorted by metric also goes back, but no one metric does.
    fullest = max(columns.values(), key=lambda column: len(column.rows))
    if not again.any() or again.sum() != begins_again(steps.at(fullest.rows)).sum():
        return None
    attempts = np.cumsum(again)
    if np.bincount(attempts)[:-1].min() == 1 or steps.values[np.argmax(again) - 1] <= steps.values[0]:
        return None
    return attempts if (np.diff(steps.values)[~again[1:]] >= 0).mean() >= 0.8 else None


def _counts_within_episodes(columns: Columns, steps: Column, attempts: Rows) -> bool:
    """As the batch does within an epoch: another count rises just where the steps begin again."""
    counts = (columns[name].at(steps.rows) for name in axes.counters_of(columns))
    return attempts[-1] >= _MOST_ATTEMPTS or any(
        np.array_equal(np.sign(np.diff(count)), np.diff(attempts)) for count in counts
    )


def _counted_on(steps: Column, attempts: Rows) -> Column:
    lengths = steps.values[np.flatnonzero(np.diff(attempts))] + (steps.values[0] == 0)
    return Column(steps.rows, steps.values + np.append(0, np.cumsum(lengths))[attempts])
