"""The rows of a CSV log, however it was saved: its separator, its header and its way of writing numbers."""

import csv
import lzma
import re
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Any

from workbench.data.formats.dialects import SEPARATORS, Header, count_filled, find_dialect
from workbench.data.formats.file import DataFile
from workbench.data.source import DataSource
from workbench.runs.importers import limits
from workbench.system.errors import InputError
from workbench.system.translation import tr

_BLANKS = " \t\r\n\0\x1a\ufeff"
_PLAINER = str.maketrans({"−": "-", "–": "-", "－": "-", "．": "."} | dict.fromkeys(" \xa0\u202f\u2009'’"))
_COUNTER = re.compile("step|epoch|episode|iter", re.IGNORECASE)
_GROUPED = {mark: re.compile(rf"[-+]?[1-9]\d{{0,2}}(?:\{mark}\d{{3}})+") for mark in ",."}
_FRACTION = {
    ",": re.compile(r"[-+]?[\d.]*,\d+(?:[eE][-+]?\d+)?%?"),
    ".": re.compile(r"[-+]?[\d,]*\.\d+(?:[eE][-+]?\d+)?%?"),
}


class Table:
    def __init__(self, path: Path, file: DataFile) -> None:
        self.path, self._text = path, file.decode()
        lines = file.head_lines()
        self.first_line = lines[0].strip(_BLANKS)
        self._check_size(file)
        options, self._header, body = find_dialect(lines, _find_header)
        self._options: dict[str, Any] = options | {"skipinitialspace": True}
        if not self._header.number:
            raise InputError(
                "{path} has no row of names with numbers under it. A log is a table such as 'step,reward', "
                "a TensorBoard event file, trainer_state.json or evaluations.npz.",
                path=path,
            )
        self.names = [name.strip(_BLANKS) for name in self._header.cells]
        self.names[0] = self.names[0].removeprefix("# ")  # as numpy.savetxt writes it
        self.number = self._number_reader([cell for row in body for cell in row])
        """Raises ValueError for a cell that is not one."""
        self.is_unended = False
        """Whether the line that was read last lacks its line break."""

    def rows(self) -> Iterator[list[str]]:
        """Those under the header, without blank ones, remarks and repeats of the header."""
        header = [name.lstrip(" ") for name in self._header.cells]
        for cells in islice(csv.reader(self._lines(), **self._options), self._header.number, None):
            if any(cells) and cells != header and not cells[0].startswith(("# ", "#{", "```")):
                yield cells

    def _lines(self) -> Iterator[str]:
        self._text.seek(0)
        while line := self._text.readline(limits.LONGEST_LINE + 1):
            if len(line) > limits.LONGEST_LINE and line.strip("\0"):
                limits.check(self.path, len(line), limits.LONGEST_LINE, tr("characters in a line"))
            self.is_unended = line[-1] != "\n"
            yield line.strip("\0\x1a\ufeff")

    def _check_size(self, file: DataFile) -> None:
        """Counting separators takes a moment, where reading too many cells would take minutes."""
        columns = max(file.head.count(each, 0, len(self.first_line) or None) for each in SEPARATORS)
        limits.check(self.path, columns, limits.MOST_METRICS, "columns")
        counts = dict.fromkeys((*SEPARATORS, "\n"), 0)
        while chunk := self._text.read(2**22):
            counts = {mark: count + chunk.count(mark) for mark, count in counts.items()}
            cells = counts["\n"] + max(counts[each] for each in SEPARATORS)
            limits.check(self.path, cells, limits.MOST_VALUES, "cells")

    def _number_reader(self, cells: list[str]) -> Callable[[str], float]:
        """1,234 is decided by the table's other numbers, or by commas being its separator."""
        texts = [cell.translate(_PLAINER) for cell in cells if len(cell) < 40]
        commas, points = (
            any(_FRACTION[mark].fullmatch(text) and not _GROUPED[mark].fullmatch(text) for text in texts)
            for mark in ",."
        )
        if commas:
            return _with_decimal_comma
        ambiguous = next(
            (text for text in texts if text.count(",") == 1 and _GROUPED[","].fullmatch(text)), ""
        )
        if ambiguous and not points and self._options["delimiter"] != ",":
            raise InputError(
                "In {path}, {ambiguous} could be {whole} or {decimal}. Save it with decimal points "
                "and no thousands separators.",
                path=self.path,
                ambiguous=ambiguous,
                whole=ambiguous.replace(",", ""),
                decimal=ambiguous.replace(",", "."),
            )
        return _with_decimal_point


@contextmanager
def open_table(path: Path) -> Iterator[Table]:
    limits.check_size(path, limits.LARGEST_TABLE)
    try:
        with path.open("rb") as raw:
            try:
                table = Table(path, DataFile(raw, str(path), DataSource(str(path), "text", setting="")))
            except InputError as error:  # It may be addressed to a dataset's settings.
                raise InputError(error.problems[0].message.partition(" Use JSON Lines")[0]) from None
            yield table
    except (csv.Error, EOFError, zlib.error, lzma.LZMAError, UnicodeError):
        raise InputError("{path} is damaged, or is not a table. Save it again as CSV.", path=path) from None


def _find_header(rows: list[list[str]]) -> Header:
    """Of the rows of names that have numbers under them, the widest: not a title, nor a row of units."""
    filled = [(number, row) for number, row in enumerate(rows, 1) if any(cell.strip(_BLANKS) for cell in row)]
    has_numbers = [any(map(_looks_numeric, row)) for _, row in filled]
    headers = []
    for index, (number, row) in enumerate(filled):
        is_unsplit = len(row) == 1 and any(each in row[0] for each in SEPARATORS)
        if is_unsplit or row[0].startswith("#{"):
            continue
        if not has_numbers[index] and any(has_numbers[index + 1 : index + 3]):
            fitting = sum(len(later) == len(row) for _, later in filled[index + 1 :])
            header = Header(number, row, count_filled(row) if fitting else 0)
            headers.append(((header.known, any(map(_COUNTER.search, row)), fitting), header))
    return max(headers, key=lambda scored: scored[0])[1] if headers else Header(0, [], -1)


def _looks_numeric(cell: str) -> bool:
    return bool(
        re.fullmatch(r"[-+]?[.,]?\d[\d.,]*(?:[eE][-+]?\d+)?%?", cell.strip()[:40].translate(_PLAINER))
    )


def _with_decimal_point(cell: str) -> float:
    try:
        return float(cell)
    except ValueError:
        return _number(cell, ".", ",")


def _with_decimal_comma(cell: str) -> float:
    return _number(cell, ",", ".")


def _number(cell: str, point: str, thousands: str) -> float:
    text = cell.strip().translate(_PLAINER)
    if text.endswith("%"):
        return _number(text.rstrip("%"), point, thousands) / 100
    whole, mark, fraction = text.partition(point)
    if _GROUPED[thousands].fullmatch(whole):
        whole = whole.replace(thousands, "")
    return float(f"{whole}.{fraction}" if mark else whole)
