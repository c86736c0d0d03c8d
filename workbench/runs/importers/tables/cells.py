"""The rows of a CSV log, however it was saved: its separator, its header and its decimal mark."""

import csv
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import islice
from typing import Any

from workbench.data.formats.dialects import SEPARATORS, Header, count_filled, find_dialect
from workbench.runs.importers import limits
from workbench.runs.importers.log import Log
from workbench.runs.importers.tables import numbers
from workbench.runs.importers.tables.text import Text
from workbench.system.errors import InputError

_BLANKS = " \t\r\n\0\x1a\ufeff"
_COUNTER = re.compile("step|epoch|episode|iter", re.IGNORECASE)
_CELLS_IN_A_SAMPLE = 500_000
_REMARKS = ("# ", "#{", "```")


class Table:
    def __init__(self, text: Text, usual_names: Sequence[str] = ()) -> None:
        """`usual_names` stand for the header where the table begins with numbers."""
        self.path, self._text = text.path, text
        self.first_line = text.head_lines[0].strip(_BLANKS)
        limits.check(self.path, max(map(self.first_line.count, SEPARATORS)), limits.MOST_METRICS, "columns")
        self._cells = text.count_cells(list(SEPARATORS))
        options, self._header, body = find_dialect(text.head_lines, partial(_find_header, usual_names))
        self._options: dict[str, Any] = options | {"skipinitialspace": True}
        if not self._header.cells:
            raise InputError(
                "{path} has no row of names with numbers under it. A log is a table such as 'step,reward', "
                "a TensorBoard event file, trainer_state.json or evaluations.npz.",
                path=self.path,
            )
        self.names = [name.strip(_BLANKS) for name in self._header.cells]
        self.names[0] = self.names[0].removeprefix("# ")  # as numpy.savetxt writes it
        self.number = self._number_reader([cell for row in body for cell in row])
        """Raises ValueError for a cell that is not one."""

    def rows(self, log: Log, ends_every_line: bool) -> Iterator[list[str]]:
        """Those under the header, as wide as it, without blank ones, remarks and repeats of the header."""
        header = [name.lstrip(" ") for name in self._header.cells]
        width, name, too_wide = len(header), self.path.name, 0
        for cells in islice(csv.reader(self._text.lines(), **self._options), self._header.number, None):
            if not any(cells) or cells == header or cells[0].startswith(_REMARKS):
                continue
            if self._text.is_unended and (ends_every_line or len(cells) < width):
                log.note_cut(self.path)
            elif len(cells) > width and any(cells[width:]):
                too_wide += 1
            else:
                if self._text.ending not in '\n"':
                    log.note("{name} ends without a line break, so its last value may be cut off.", name=name)
                yield cells + [""] * (width - len(cells)) if len(cells) < width else cells
        if too_wide:
            log.note(
                "Rows of {file} with more cells than its header were left out: {count:,}.",
                file=name,
                count=too_wide,
            )

    def sample(self) -> Iterator[list[str]]:
        """Rows from all over a large table, and none of a small one."""
        if (stride := self._cells // _CELLS_IN_A_SAMPLE) >= 5:
            with suppress(csv.Error):  # A cell may go on in a line that was passed over.
                rows = csv.reader(self._text.every(stride), **self._options)
                yield from (cells for cells in rows if len(cells) == len(self.names))

    def _number_reader(self, cells: list[str]) -> Callable[[str], float]:
        """1,234 is decided by the table's other numbers, or by commas being its separator."""
        if "," in (marks := numbers.decimal_marks(cells)):
            return numbers.with_decimal_comma
        if not marks and self._options["delimiter"] != "," and (ambiguous := numbers.first_ambiguous(cells)):
            raise InputError(
                "In {path}, {ambiguous} could be {whole} or {decimal}. Save it with decimal points "
                "and no thousands separators.",
                path=self.path,
                ambiguous=ambiguous,
                whole=ambiguous.replace(",", ""),
                decimal=ambiguous.replace(",", "."),
            )
        return numbers.with_decimal_point


def _find_header(usual_names: Sequence[str], rows: list[list[str]]) -> Header:
    """Of the rows of names that have numbers under them, the widest: not a title, nor a row of units."""
    filled = [(number, row) for number, row in enumerate(rows, 1) if any(cell.strip(_BLANKS) for cell in row)]
    number, first = next(
        ((number, row) for number, row in filled if count_filled(row) > 1 and row[0][:1] != "#"), (0, [])
    )
    if usual_names and len(first) >= len(usual_names) and sum(map(numbers.looks_numeric, first)) > 1:
        others = [f"column {place + 1}" for place in range(len(usual_names), len(first))]
        return Header(number - 1, [*usual_names, *others], len(first))
    has_numbers = [any(map(numbers.looks_numeric, row)) for _, row in filled]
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
