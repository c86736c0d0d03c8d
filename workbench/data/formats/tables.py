"""CSV, TSV and Excel: finding the sheet and the header under any title, and reading the rows."""

import csv
import datetime
import re
import warnings
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing
from itertools import islice
from typing import IO, Any

from workbench.data.formats.dialects import SEPARATORS, Dialect, Header, count_filled
from workbench.data.formats.file import DataFile
from workbench.data.formats.limits import MOST_COLUMNS, MOST_SHEET_ROWS, TOO_PACKED
from workbench.data.layouts.columns import is_known_name, plain_name
from workbench.data.layouts.hints import hinted_roles
from workbench.data.source import Record
from workbench.system.errors import suggest
from workbench.system.translation import tr

_SAMPLE = 40  # rows in which the header is looked for


def find_header(file: DataFile, sample: list[list[str]]) -> Header:
    """The first row with the most known names, or else the first that is as wide as the table."""
    sample = sample[:_SAMPLE]
    wanted = {plain_name(column) for column in file.source.columns.values() if column}
    widths = Counter(width for cells in sample if (width := count_filled(cells)))
    if not widths:
        return Header(0, [], 0)
    width = max(widths, key=lambda width: (widths[width], width))
    first_full = next(number for number, cells in enumerate(sample, 1) if count_filled(cells) >= width)
    best = Header(first_full, sample[first_full - 1], 0)
    # Further down, a cell that reads "test" or "good" is data.
    for number, cells in enumerate(sample[: first_full + 4], 1):
        known = sum(len(cell) < 80 and (is_known_name(cell) or plain_name(cell) in wanted) for cell in cells)
        # A title such as "Prompts" is a known name too, but is narrower than the header or set apart from it.
        set_apart = number > best.number + 1 and not any(map(count_filled, sample[best.number : number - 1]))
        follows_title = known == best.known > 0 and (
            count_filled(cells) > count_filled(best.cells) or set_apart
        )
        is_clear = (2 * known > count_filled(cells) or known > 1) and not _holds_values(
            cells, sample[number:]
        )
        if (known > best.known or follows_title) and (number <= first_full or is_clear):
            best = Header(number, cells, known)
    if not best.known and _reads_as_data(best.cells, wanted):
        return Header(0, [""] * max(map(len, sample)), 0)
    return best


def _holds_values(cells: list[str], below: list[list[str]]) -> bool:
    """Known names are values, such as ratings, if a sentence is beside them or more are below them."""
    places = [place for place, cell in enumerate(cells) if len(cell) < 80 and is_known_name(cell)]
    under = [row[place] for row in below if row != cells for place in places if place < len(row)]
    has_sentence = any(cell.strip().endswith(tuple(".?!。？！")) and " " in cell.strip() for cell in cells)
    return has_sentence or 2 * sum(len(cell) < 80 and is_known_name(cell) for cell in under) > len(under)


def _reads_as_data(cells: list[str], wanted: set[str]) -> bool:
    """Sentences are data, unless they stand beside names such as "Good answer" and "Bad answer"."""
    names = [
        cell for cell in cells if len(cell.split()) <= 4 and not cell.strip().endswith(tuple(".?!。？！"))
    ]
    is_read_by_place = any(re.fullmatch(r"column\d+", name) for name in wanted)
    return len(names) < len(cells) and (is_read_by_place or len(hinted_roles(names)) < 2)


def _column_names(file: DataFile, header: Header) -> list[str]:
    if len(header.cells) > MOST_COLUMNS:
        raise file.refuse(
            "it has more than {most:,} columns. Check its separator and line endings", most=MOST_COLUMNS
        )
    names: list[str] = []
    taken: set[str] = set()
    for place, cell in enumerate(header.cells, 1):
        name = cell.strip().strip("\ufeff")
        if name and plain_name(name) in taken:
            if is_known_name(name) and not file.source.columns:
                raise file.refuse(
                    "two columns are named '{name}'. Rename one, or say which to use", name=name
                )
            name = ""
        names.append(name or f"column {place}")
        taken.add(plain_name(names[-1]))
    if header.number != 1:
        file.notes.append(
            tr("header in row {number}", number=header.number) if header.number else tr("no header")
        )
    return names


def _records(file: DataFile, header: Header, rows: Iterable[list[str] | Record]) -> Iterator[Record]:
    names = _column_names(file, header)
    unnamed = [name for name, cell in zip(names, header.cells, strict=True) if not cell.strip()]
    for number, cells in enumerate(rows, 1):
        if number <= header.number:
            continue
        if isinstance(cells, Record):
            yield cells._replace(number=number)
            continue
        text = " ".join(cells)
        # Files that were joined end to end repeat their header.
        if not text.strip().strip("\x1a") or cells == header.cells:
            continue
        if len(cells) > len(names) and count_filled(cells[len(names) :]):
            cause = tr(
                "it has {count} cells but the header has {expected}", count=len(cells), expected=len(names)
            )
            yield file.broken(
                number, tr("{cause}; text that holds the separator needs quotes", cause=cause), text
            )
            continue
        fields = dict(zip(names, cells, strict=False))
        for name in unnamed:
            if header.number and not fields.get(name):
                fields.pop(name, None)
        yield file.undecodable(number, text) or Record(file.name, number, fields, tabular=True)


def read_delimited(file: DataFile, text: IO[str], dialect: Dialect) -> Iterator[Record]:
    separator = dialect.options["delimiter"]
    if len(dialect.header.cells) > 1:
        file.notes.append(
            tr("separated by {separator}", separator=tr(SEPARATORS.get(separator, repr(separator))))
        )
    reader = csv.reader(file.lines(text), strict=True, **dialect.options)

    def rows() -> Iterator[list[str] | Record]:
        while True:
            first = reader.line_num + 1
            try:
                yield next(reader)
            except StopIteration:
                return
            except csv.Error:
                lines = f"line {first}" if first == reader.line_num else f"lines {first} to {reader.line_num}"
                cause = tr(
                    'a quotation mark on {lines} is not closed, or not doubled ("") inside quoted text',
                    lines=lines,
                )
                yield file.broken(0, cause, "")

    return _records(file, dialect.header, rows())


def read_workbook(file: DataFile, sheet_name: str) -> Iterator[Record]:
    try:
        yield from _workbook_records(file, sheet_name)
    except (ValueError, TypeError, LookupError, AttributeError, ArithmeticError, NotImplementedError):
        # openpyxl has no error of its own for a damaged part, and lets any of these through.
        raise file.refuse("the workbook is damaged. Open it in a spreadsheet and save it again") from None


def _workbook_records(file: DataFile, sheet_name: str) -> Iterator[Record]:
    import openpyxl

    if sum(member.file_size for member in zipfile.ZipFile(file.binary).infolist()) > file.largest_unpacked:
        raise file.refuse(TOO_PACKED)
    with warnings.catch_warnings(action="ignore"):  # about styles and extensions, which are not read
        try:
            book = openpyxl.load_workbook(file.binary, read_only=True, data_only=True)
        except (KeyError, OSError):
            raise file.refuse(
                "this is an archive but not an Excel workbook. Unpack it, or save it as .xlsx"
            ) from None
    with closing(book):
        sheets = {sheet.title: sheet for sheet in book.worksheets}
        file.sheets += [title for title, sheet in sheets.items() if sheet.sheet_state == "visible"]
        if sheet_name and sheet_name not in sheets:
            hint = suggest(sheet_name, sheets).removesuffix(".")
            raise file.refuse("it has no sheet '{name}'. {hint}", name=sheet_name, hint=hint)
        titles = [sheet_name] if sheet_name else file.sheets
        headers = {
            t: find_header(file, list(islice(_sheet_rows(file, sheets[t], 0), _SAMPLE))) for t in titles
        }
        most = max((header.known for header in headers.values()), default=0)
        likely = [title for title, header in headers.items() if header.cells and header.known == most]
        if not most:  # Without a known name to go by, a lone column of text is a cover sheet.
            likely = [title for title in likely if len(headers[title].cells) > 1] or likely
        if len(likely) > 1:
            raise file.refuse(
                "the sheets {sheets} each hold a table. Name one, as in {example}",
                sheets=" and ".join(map(repr, likely)),
                example=f"{file.name}#{likely[0]}",
            )
        for title in likely:
            file.notes.append(f"sheet '{title}'")
            header = headers[title]
            yield from _records(file, header, _sheet_rows(file, sheets[title], len(header.cells)))


def _sheet_rows(file: DataFile, sheet: Any, width: int) -> Iterator[list[str]]:
    sheet.reset_dimensions()  # some programs write wrong ones, and rows beyond them would be lost
    for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
        if number > MOST_SHEET_ROWS:
            raise file.refuse(
                "a sheet has more than Excel's {rows:,} rows. Save it as CSV", rows=MOST_SHEET_ROWS
            )
        cells = [_cell_text(value) for value in values] + [""] * (width - len(values))
        yield cells[:width] if width else cells  # a note beside the table is not part of it


def _cell_text(value: Any) -> str:
    """What the cell shows."""
    match value:
        case None:
            return ""
        case str():
            return value.replace("_x000D_", "").replace("\r\n", "\n")
        case bool():
            return str(value).upper()
        case float():
            return f"{value:.15g}"
        case datetime.datetime():
            return str(value).removesuffix(" 00:00:00")
    return str(value)
