"""Reading Stable-Baselines3's monitor.csv: each episode's return, length and time."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np
import orjson

from workbench.runs.importers import limits
from workbench.runs.importers.log import Log, printable
from workbench.runs.importers.tables.cells import Table
from workbench.runs.importers.tables.sheet import Sheet
from workbench.runs.importers.tables.text import open_text
from workbench.runs.metrics.log import Array
from workbench.system.errors import InputError
from workbench.system.translation import tr

MONITOR_NAMES = ("r", "l", "t")
"""A monitor that is told to append writes no header."""


def read_monitors(files: Sequence[Path]) -> list[Log]:
    """One point to an episode. Those of several environments are merged in the order in which they ended."""
    _check_total(files)
    log, episodes, starts = Log(), [], []
    for file in files:
        try:
            began, found = _read_episodes(file, log)
        except InputError as error:
            if len(files) == 1:
                raise
            log.notes.append(str(error))
            continue
        episodes.append(found)
        starts.append(began)
    if episodes:
        names = [name for name in episodes[0] if all(name in each for each in episodes)]
        merged = {name: np.concatenate([each[name] for each in episodes]) for name in names}
        ends = merged.pop("t") - min(starts)
        order = np.argsort(ends, kind="stable") if len(episodes) > 1 else np.arange(len(ends))
        steps = np.floor(np.nancumsum(merged["l"][order]))
        for name, values in merged.items():
            log.add(f"monitor/{name}", steps, values[order], ends[order])
        log.note_repeats(files[0])
    return [log]


def _check_total(files: Sequence[Path]) -> None:
    cells = 0
    for file in files if len(files) > 1 else ():
        with suppress(InputError), open_text(file) as text:  # Reading it will say what is wrong.
            cells += text.count_cells([","])
        limits.check(file.parent, cells, limits.MOST_VALUES, "cells")


def _read_episodes(file: Path, log: Log) -> tuple[float, dict[str, Array]]:
    """When the monitor began, and its columns."""
    with open_text(file) as text:
        table = Table(text, MONITOR_NAMES)
        sheet = Sheet(file, table.number)
        names = [name.lower() if len(name) == 1 else name for name in table.names]
        places = {name: place for place, name in reversed(list(enumerate(names))) if name}
        for cells in table.rows(log, ends_every_line=table.first_line.startswith("#")):
            sheet.begin_row()
            for name, place in reversed(places.items()):
                sheet.add(name, cells[place])
    sheet.note_texts(log, used=[])
    if not set(MONITOR_NAMES) <= (columns := sheet.columns()).keys():
        raise InputError(" ".join([tr("{file} has no episodes under r, l and t.", file=file), *log.notes]))
    began, log.task = _heading(table.first_line)
    found = {name: column.at(columns["l"].rows) for name, column in columns.items()}
    # The clock begins again where a later training appended to the file.
    times = found["t"]
    earlier = np.cumsum(np.append(0, np.where(np.diff(times) < 0, times[:-1], 0)))
    return began, found | {"t": began + earlier + times}


def _heading(line: str) -> tuple[float, str]:
    """When it began, and in which environment."""
    with suppress(ValueError, TypeError, LookupError):
        heading = orjson.loads(line.removeprefix("#"))
        environment = str(dict(heading).get("env_id"))
        return float(heading["t_start"]), "" if environment == "None" else printable(environment)[:200]
    return 0.0, ""
