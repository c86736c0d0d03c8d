"""A table's cells, gathered by column: its numbers, and the texts that may tell its runs apart."""

from array import array
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize

import numpy as np
from numpy.typing import NDArray

from workbench.data.layouts.columns import plain_name
from workbench.runs.importers import limits
from workbench.runs.importers.log import Log
from workbench.runs.importers.tables import headings, numbers
from workbench.runs.metrics.log import Array
from workbench.system.translation import tr

Rows = NDArray[np.integer]

_MISSING = ("", "-", "na", "n/a", "#n/a", "none", "null")
_FIRST_CODE = 1e15
"""Texts are numbered from here, apart from any numbers in the same column."""


class Column(NamedTuple):
    rows: Rows
    """Rising."""
    values: Array

    def at(self, rows: Rows) -> Array:
        """Its values in these rows, and NaN where it has none."""
        places = np.minimum(np.searchsorted(self.rows, rows), len(self.rows) - 1)
        return np.where(self.rows[places] == rows, self.values[places], np.nan)


Columns = dict[str, Column]
"""A name that was read from a column of names begins with a NUL, so that none is taken for an axis."""


class Sheet:
    def __init__(self, path: Path, number: Callable[[str], float] = numbers.with_decimal_point) -> None:
        self.path, self._number = path, number
        self.height = 0
        self.texts: dict[str, dict[str, float]] = {}
        """The number of each text, in each column that has any."""
        self._numbers: dict[str, tuple[array[int], array[float]]] = {}
        self._codes: dict[str, tuple[array[int], array[float]]] = {}
        self._spellings: dict[tuple[str, str], float] = {}
        self._is_time: dict[str, bool] = {}

    def begin_row(self) -> None:
        self.height += 1

    def add(self, name: str, cell: str, metric: str = "") -> None:
        """A number goes under `metric`, if the row gives it a name other than its column's."""
        try:
            self.add_number(metric or name, self._number(cell))
        except ValueError:
            if name not in self._is_time:
                self._is_time[name] = plain_name(name).endswith(headings.CLOCKS)
            if not (self._is_time[name] and self._add_time(name, cell)):
                self.add_text(name, cell)

    def add_number(self, name: str, value: float) -> None:
        if (column := self._numbers.get(name)) is None:
            column = self._numbers[name] = array("I"), array("d")
            limits.check(self.path, len(self._numbers), limits.MOST_METRICS, tr("different metrics"))
        column[0].append(self.height - 1)
        column[1].append(value)

    def add_text(self, name: str, cell: str) -> None:
        text = cell.strip()[: limits.LONGEST_NAME]
        if text.lower() in _MISSING and plain_name(name) not in headings.RUNS:
            return
        if name not in self.texts:
            self.texts[name], self._codes[name] = {}, (array("I"), array("d"))
            limits.check(self.path, len(self.texts), limits.MOST_METRICS, "columns")
        codes, code = self.texts[name], _FIRST_CODE + len(self.texts[name])
        if text in codes:
            code = codes[text]
        elif len(codes) <= limits.MOST_LOGS:
            # CartPole and cartpole are one environment, but two runs may be named so.
            spelling = text if plain_name(name) in headings.RUNS else normalize("NFKC", text).casefold()
            code = codes[text] = self._spellings.setdefault((name, spelling), code)
        elif plain_name(name) in headings.RUNS:
            limits.check(self.path, len(codes), limits.MOST_LOGS, "runs")
        self._codes[name][0].append(self.height - 1)
        self._codes[name][1].append(code)

    def columns(self) -> Columns:
        return {name: Column(*map(np.asarray, column)) for name, column in self._numbers.items()}

    def codes(self, name: str) -> Array:
        """A number for each row, which is equal where the column's cells are. An empty cell's is infinite."""
        codes = np.full(self.height, np.inf)
        for rows, values in filter(None, (self._numbers.get(name), self._codes.get(name))):
            codes[np.asarray(rows)] = values
        return codes

    def titles(self, name: str, codes: Array) -> list[str]:
        """The cells that these codes stand for. A number is given with its column's name."""
        texts = {code: text for text, code in reversed(self.texts.get(name, {}).items())} | {np.inf: ""}
        return [texts.get(code, f"{name}={code:.12g}") for code in codes.tolist()]

    def note_texts(self, log: Log, used: list[str]) -> None:
        counts = Counter({name: len(rows) for name, (rows, _) in self._codes.items() if name not in used})
        if texts := [f"{count:,} under {name[:40]!r}" for name, count in counts.most_common(5)]:
            log.note(
                "Cells of {name} that are not numbers were left out: {counts}.",
                name=self.path.name,
                counts=", ".join(texts + ["…"] * (len(counts) > len(texts))),
            )

    def _add_time(self, name: str, cell: str) -> bool:
        try:
            self.add_number(name, numbers.seconds_of(cell))
        except (ValueError, OverflowError):
            return False
        return True
