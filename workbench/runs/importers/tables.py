"""Reading CSV logs: Stable-Baselines3's progress.csv and monitor.csv, and anyone's own."""

import math
import re
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np
import orjson

from workbench.data.layouts.columns import plain_name
from workbench.runs.importers import limits
from workbench.runs.importers.cells import Table, open_table
from workbench.runs.importers.log import LARGEST_STEP, Log, printable
from workbench.runs.metrics.log import Array
from workbench.system.errors import InputError
from workbench.system.translation import tr

# Names without case or punctuation, likeliest first.
_STEPS = (
    *("timetotaltimesteps", "totaltimesteps", "timestepstotal", "totalenvinteracts", "totalsteps"),
    *("envsteps", "globalstep", "trainglobalstep", "step", "timestep", "timesteps", "iteration", "iter"),
    *("update", "episode", "epoch", "steps", "episodes", "步数"),
)
_CLOCKS = ("timetimeelapsed", "seconds", "timetotals", "elapsed", "runtime", "walltime", "timestamp", "time")
_RUNS = ("group", "run", "runid", "runname", "experiment", "algorithm", "algo", "method", "seed")
_METRIC_NAMES = ("name", "metric", "tag", "key")
_PHASE_COLUMNS = ("split", "phase", "mode", "stage")
_PHASES = ("train", "training", "val", "valid", "validation", "eval", "test")
_MISSING = ("", "-", "na", "n/a", "#n/a", "none", "null")
_MOST_CURVES = 100_000
_YEAR_2001 = 1e9


class _Column:
    __slots__ = ("rows", "values")

    def __init__(self) -> None:
        self.rows, self.values = array("I"), array("d")

    def at(self, rows: np.ndarray) -> Array:
        """Its values in these rows, and NaN where it has none."""
        own = np.asarray(self.rows)
        places = np.minimum(np.searchsorted(own, rows), len(own) - 1)
        return np.where(own[places] == rows, np.asarray(self.values)[places], np.nan)


_Columns = dict[str, _Column]


def read_table(files: Sequence[Path], needs_steps: bool = False) -> list[Log]:
    """A column to a metric, or the columns name and value. A column such as seed splits it into runs."""
    (file,), notes = files, Log()
    with open_table(file) as table:
        if _is_monitor(table):
            return read_monitors(files)
        if needs_steps and not set(map(plain_name, table.names)) & set(_STEPS):
            raise InputError(
                "{file} has no column of steps. If it is a log, import that file by itself.", file=file
            )
        is_written_by_sb3 = "time/total_timesteps" in table.names
        parts = _read_columns(table, notes, is_written_by_sb3)
    logs = []
    for key, columns in parts.items():
        labels = dict(key)
        seed = labels.pop("seed", "").removesuffix(".0")
        log = Log(notes=list(notes.notes), seed=int(seed) if re.fullmatch("[0-9]{1,18}", seed) else None)
        if "group" in labels and log.seed is not None:
            labels = {"group": labels["group"]}
        log.part = printable(" ".join([*labels.values(), seed * (log.seed is None)]).strip())[:200]
        _add_curves(log, file, columns)
        logs.append(log)
    return logs or [notes]


def read_monitors(files: Sequence[Path]) -> list[Log]:
    """One point to an episode. Those of several environments are merged in the order in which they ended."""
    log, episodes, starts = Log(), [], []
    for file in files:
        try:
            with open_table(file) as table:
                table.names = [name.lower() if len(name) == 1 else name for name in table.names]
                columns = _read_columns(table, log, ends_every_line=True).get((), {})
            if not {"r", "l", "t"} <= columns.keys():
                raise InputError(
                    " ".join([tr("{file} has no episodes under r, l and t.", file=file), *log.notes])
                )
        except InputError as error:
            if len(files) == 1:
                raise
            log.notes.append(str(error))
            continue
        began, log.task = _monitor_heading(table.first_line)
        rows = np.asarray(columns["l"].rows)
        found = {name: column.at(rows) for name, column in columns.items()}
        episodes.append(found | {"t": found["t"] + began})
        starts.append(began)
        limits.check(file, sum(len(each) * len(each["t"]) for each in episodes), limits.MOST_VALUES, "values")
    if episodes:
        names = [name for name in episodes[0] if all(name in each for each in episodes)]
        merged = {name: np.concatenate([each[name] for each in episodes]) for name in names}
        ends = merged.pop("t") - min(starts)
        order = np.argsort(ends, kind="stable") if len(episodes) > 1 else np.arange(len(ends))
        steps = np.floor(np.nancumsum(merged["l"][order]))
        for name, values in merged.items():
            log.add(f"monitor/{name}", steps, values[order], ends[order])
    return [log]


def _is_monitor(table: Table) -> bool:
    return {"r", "l", "t"} <= set(table.names) and not set(map(plain_name, table.names)) & set(_STEPS)


def _monitor_heading(line: str) -> tuple[float, str]:
    """When it began, and in which environment."""
    with suppress(ValueError, TypeError, LookupError):
        heading = orjson.loads(line.removeprefix("#"))
        environment = str(dict(heading).get("env_id"))
        return float(heading["t_start"]), "" if environment == "None" else printable(environment)[:200]
    return 0.0, ""


def _read_columns(
    table: Table, log: Log, ends_every_line: bool
) -> dict[tuple[tuple[str, str], ...], _Columns]:
    """Each run's columns, under the cells that tell it from the others."""
    plain, number = [plain_name(name) for name in table.names], table.number
    run_places = [place for place, name in enumerate(plain) if name in _RUNS]
    value_place = plain.index("value") if "value" in plain else None
    name_place = next((plain.index(name) for name in _METRIC_NAMES if name in plain), None)
    name_place = None if value_place is None else name_place
    phase_place = next((plain.index(name) for name in _PHASE_COLUMNS if name in plain), None)
    names = _metric_names(table, value_place)
    wanted = [
        (place, names[place], plain[place] in (*_STEPS, *_CLOCKS))
        for place in range(len(plain))
        if names[place] and place not in (*run_places, name_place, phase_place)
    ]
    if name_place is not None:
        wanted = [
            (place, name, is_axis) for place, name, is_axis in wanted if is_axis or place == value_place
        ]
    parts: dict[tuple[tuple[str, str], ...], _Columns] = defaultdict(dict)
    not_numbers: Counter[str] = Counter()
    curves = 0
    for row, cells in enumerate(_whole_rows(table, log, ends_every_line)):
        columns = parts[tuple([(plain[place], cells[place].strip()) for place in run_places])]
        phase = "" if phase_place is None else cells[phase_place].strip().lower()
        for place, name, is_axis in wanted:
            if not (cell := cells[place]):
                continue
            try:
                value = number(cell)
            except ValueError:
                not_numbers[name] += cell.strip().lower() not in _MISSING
                continue
            if not is_axis:
                name = name if name_place is None else f"\0{cells[name_place].strip()}"
                name = f"{phase}/{name.lstrip(chr(0))}" if phase in _PHASES else name
            if (column := columns.get(name)) is None:
                column = columns[name] = _Column()
                limits.check(table.path, len(columns), limits.MOST_METRICS, tr("different metrics"))
                limits.check(table.path, curves := curves + 1, _MOST_CURVES, "curves")
            column.rows.append(row)
            column.values.append(value)
        if len(parts) > limits.MOST_LOGS:
            limits.check(table.path, len(parts), limits.MOST_LOGS, "runs")
    if texts := [f"{count:,} under {name[:40]!r}" for name, count in (+not_numbers).most_common(5)]:
        log.note(
            "Cells of {name} that are not numbers were left out: {counts}.",
            name=table.path.name,
            counts=", ".join(texts),
        )
    return parts


def _metric_names(table: Table, value_place: int | None) -> list[str]:
    """The header, with no name twice. TensorBoard's download has its one metric in the file's name."""
    names, seen = [], Counter[str]()
    for name in table.names:
        seen[name] += 1
        names.append(name if seen[name] == 1 or not name else f"{name} ({seen[name]})")
    if value_place is not None and "-tag-" in table.path.stem:
        names[value_place] = table.path.stem.rpartition("-tag-")[2] or "value"
    return names


def _whole_rows(table: Table, log: Log, ends_every_line: bool) -> Iterator[list[str]]:
    width, name, too_wide = len(table.names), table.path.name, 0
    for cells in table.rows():
        if table.is_unended and (ends_every_line or len(cells) < width):
            log.note_cut(table.path)
        elif len(cells) > width and any(cells[width:]):
            too_wide += 1
        else:
            if table.is_unended:
                log.note("{name} ends without a line break, so its last value may be cut off.", name=name)
            yield cells + [""] * (width - len(cells)) if len(cells) < width else cells
    if too_wide:
        log.note(
            "Rows of {file} with more cells than its header were left out: {count:,}.",
            file=name,
            count=too_wide,
        )


def _add_curves(log: Log, file: Path, columns: _Columns) -> None:
    # A name from a column of names begins with a NUL, so that none is taken for an axis.
    axes = {plain_name(name): name for name in reversed(columns) if name[0] != "\0"}
    counters = [axes[name] for name in _STEPS if name in axes and _holds_steps(columns[axes[name]])]
    rising = [name for name in counters if _is_ordered(columns[name])]
    steps = columns.pop((rising or counters)[0]) if counters else None
    if steps is None:
        log.note("{file} has no column of whole steps, so its rows are numbered from 1.", file=file.name)
    # "Time" or "seconds" may be how long each step took.
    clocks = [
        axes[name]
        for name in _CLOCKS
        if name in axes and ("elapsed" in name or _is_ordered(columns[axes[name]], 0.95))
    ]
    clock = columns.pop(clocks[0]) if clocks and len(columns) > 1 else None
    earliest = float(np.fmin.reduce(clock.values)) if clock else math.nan
    origin, unit = (
        (earliest, 1000 if earliest > 1000 * _YEAR_2001 else 1) if earliest > _YEAR_2001 else (0, 1)
    )
    superseded = stepless = 0
    for name, column in columns.items():
        rows = np.asarray(column.rows)
        at = steps.at(rows) if steps else np.arange(1.0, len(rows) + 1) if name[0] == "\0" else rows + 1.0
        order, stepless = np.argsort(at, kind="stable"), max(stepless, int(np.isnan(at).sum()))
        seconds = (clock.at(rows)[order] - origin) / unit if clock else None
        superseded += log.add(name, at[order], np.asarray(column.values)[order], seconds)
    log.note_superseded(file, superseded)
    if stepless:
        log.note("Rows of {file} that have no step were left out: {count:,}.", file=file.name, count=stepless)


def _holds_steps(column: _Column) -> bool:
    values = np.asarray(column.values)
    values = values[~np.isnan(values)]
    return bool(len(values) and ((values >= 0) & (values <= LARGEST_STEP) & (values % 1 == 0)).all())


def _is_ordered(column: _Column, share: float = 0.8) -> bool:
    """Whether it mostly moves one way, as a count does and an episode's length does not."""
    moves = np.sign(np.diff(column.values))
    moves = moves[np.abs(moves) > 0]
    return bool(len(moves)) and max((moves > 0).mean(), (moves < 0).mean()) >= share
