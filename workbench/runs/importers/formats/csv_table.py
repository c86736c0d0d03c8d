"""Reading CSV logs: those of Stable-Baselines3, RLlib and Spinning Up, W&B's exports, and anyone's own."""

from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

from workbench.data.layouts.columns import plain_name
from workbench.runs.importers.formats import wandb_export
from workbench.runs.importers.formats.monitors import MONITOR_NAMES, read_monitors
from workbench.runs.importers.log import Log
from workbench.runs.importers.tables import headings
from workbench.runs.importers.tables.cells import Table
from workbench.runs.importers.tables.series import check_counts, split_into_runs
from workbench.runs.importers.tables.sheet import Sheet
from workbench.runs.importers.tables.text import open_text
from workbench.system.errors import InputError

_METRIC_NAMES = ("name", "metric", "tag", "key")
_PHASE_COLUMNS = ("split", "phase", "mode", "stage")
_PHASES = ("train", "training", "val", "valid", "validation", "eval", "test")


def read_table(files: Sequence[Path], needs_steps: bool = False) -> list[Log]:
    """A column to a metric, or the columns name and value. A column such as seed splits it into runs."""
    (file,), notes = files, Log()
    with open_text(file) as text:
        table = Table(text)
        has_steps = not set(map(plain_name, table.names)).isdisjoint(headings.STEPS)
        is_export = wandb_export.is_export(table.names)
        if set(MONITOR_NAMES) <= set(table.names) and not has_steps:
            return read_monitors(files)
        if needs_steps and not (has_steps or is_export):
            raise InputError(
                "{file} has no column of steps. If it is a log, import that file by itself.", file=file
            )
        # A table of too many runs or metrics is refused in seconds, wherever in it they are.
        check_counts(_read_sheet(table, table.sample()))
        sheet = _read_sheet(table, table.rows(notes, ends_every_line="time/total_timesteps" in table.names))
    return wandb_export.runs_of(sheet, table.names, notes) if is_export else split_into_runs(sheet, notes)


def _read_sheet(table: Table, rows: Iterable[list[str]]) -> Sheet:
    plain = [plain_name(name) for name in table.names]
    value_place = plain.index("value") if "value" in plain else None
    name_place = next((plain.index(name) for name in _METRIC_NAMES if name in plain), None)
    name_place = None if value_place is None else name_place
    phase_place = next((plain.index(name) for name in _PHASE_COLUMNS if name in plain), None)
    labels, axes, metrics = [], [], []
    for place, name in enumerate(_metric_names(table, value_place)):
        if not name or place in (name_place, phase_place):
            continue
        if plain[place] in (*headings.STEPS, *headings.CLOCKS):
            axes.append((place, name))
        elif plain[place] in headings.RUNS or (name_place is not None and place != value_place):
            labels.append((place, name))
        else:
            metrics.append((place, name))
    sheet = Sheet(table.path, table.number)
    for cells in rows:
        sheet.begin_row()
        prefix = "" if name_place is None else "\0"
        if phase_place is not None and (phase := cells[phase_place].strip().lower()) in _PHASES:
            prefix = f"{phase}/"
        elif phase_place is not None:
            sheet.add_text(table.names[phase_place], cells[phase_place])
        for place, name in labels:
            sheet.add_text(name, cells[place])
        for place, name in axes:
            if cells[place]:
                sheet.add(name, cells[place])
        for place, name in metrics:
            if cells[place]:
                sheet.add(
                    name, cells[place], prefix + (name if name_place is None else cells[name_place].strip())
                )
    return sheet


def _metric_names(table: Table, value_place: int | None) -> list[str]:
    """The header, with no name twice. TensorBoard's download has its one metric in the file's name."""
    names, seen = [], Counter[str]()
    for name in table.names:
        seen[name] += 1
        names.append(name if seen[name] == 1 or not name else f"{name} ({seen[name]})")
    if value_place is not None and "-tag-" in table.path.stem:
        names[value_place] = table.path.stem.rpartition("-tag-")[2] or "value"
    return names
