"""Detecting how a CSV file separates and quotes its cells, for datasets and for imported logs.

`csv.Sniffer` is misled by titles above the header, and finds a separator in a single column of sentences.
"""

import csv
from collections.abc import Callable
from itertools import islice
from typing import Any, NamedTuple

from workbench.system.translation import marked

SEPARATORS = {",": marked("commas"), ";": marked("semicolons"), "\t": marked("tabs"), "|": marked("bars")}
_SAMPLE = 200  # rows
csv.field_size_limit(1 << 24)


class Header(NamedTuple):
    number: int  # 0 when the table has none
    cells: list[str]
    known: int  # how many of the cells are recognised as names of columns


class Dialect(NamedTuple):
    options: dict[str, Any]  # for csv.reader
    header: Header
    body: list[list[str]]  # the first rows under the header


def count_filled(cells: list[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)


def find_dialect(
    lines: list[str], find_header: Callable[[list[list[str]]], Header], usual: str = ","
) -> Dialect:
    """The separator that gives the best header, and then the most rows as wide as it. `usual` wins a tie."""
    lines = [f"{line}\n" for line in lines]
    separators = sorted(SEPARATORS, key=lambda separator: separator != usual)
    if lines and (hint := lines[0].strip('"\n')).lower().startswith("sep=") and len(hint) == 5:
        separators = [hint[4]]  # Excel's way to name it

    def attempt(separator: str) -> Dialect:
        options: dict[str, Any] = {"delimiter": separator}
        if separator == "\t" and _has_literal_quotes(lines):
            options["quoting"] = csv.QUOTE_NONE
        sample = list(islice(csv.reader(lines, **options), _SAMPLE))
        header = find_header(sample)
        if header.number and len(header.cells) > 1 and all(cell.startswith(" ") for cell in header.cells[1:]):
            options["skipinitialspace"] = True
        return Dialect(options, header, [cells for cells in sample[header.number :] if count_filled(cells)])

    return max(map(attempt, separators), key=_score)


def _score(dialect: Dialect) -> tuple[int, bool, float]:
    width = len(dialect.header.cells)
    fitting = sum(len(cells) == width for cells in dialect.body) / max(1, len(dialect.body))
    return dialect.header.known, width > 1 and fitting > 0.8, fitting


def _has_literal_quotes(lines: list[str]) -> bool:
    """Spreadsheets quote tab-separated cells as in CSV. Most programs leave quotes as they are."""
    try:
        for _ in csv.reader(lines, delimiter="\t", strict=True):
            pass
    except csv.Error as error:
        return "end of data" not in str(error) or len("".join(lines)) < 1 << 17
    return False
