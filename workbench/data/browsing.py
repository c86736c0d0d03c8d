"""A dataset's check in batches, so that the Data page can show it while it runs."""

import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import islice
from typing import TypeVar

from workbench.data.checks import DataReport, checked_rows
from workbench.data.layouts.cells import Cells
from workbench.data.layouts.columns import guess_columns, guess_kind, missing_roles
from workbench.data.layouts.conventions import is_bad, settle
from workbench.data.reading import Reading
from workbench.data.rows import Kind, Row, RowProblem
from workbench.data.scan import SAMPLE, column_names
from workbench.data.solutions.marks import marked_answer
from workbench.data.source import DataSource
from workbench.data.starter.sets import STARTER_SETS
from workbench.system.errors import InputError

ROWS_SHOWN = 5000
"""How many usable rows can be browsed. Every row is checked, and every problem is shown."""

_SECONDS = 0.1
_MOST_AT_ONCE = 500  # so that receiving a batch never stalls the window

T = TypeVar("T")


@dataclass(frozen=True)
class Outline:
    """How the source is understood. It comes first, so that columns can be corrected if the check fails."""

    kind: Kind
    format: str
    names: tuple[str, ...]
    columns: dict[str, str]  # role -> name
    corrections: dict[str, str]  # the user's


@dataclass(frozen=True)
class Sheets:
    """Those of a workbook that has several. They come even if it is refused, so that one can be chosen."""

    names: tuple[str, ...]
    read: str


@dataclass(frozen=True)
class CheckProgress:
    """The counts in `report` are totals so far, but its problems, like `rows`, are only the new ones."""

    report: DataReport
    rows: list[Row]
    done: float


def in_batches(items: Iterable[T]) -> Iterator[list[T]]:
    batch, deadline = [], time.monotonic() + _SECONDS
    for item in items:
        batch.append(item)
        if len(batch) >= _MOST_AT_ONCE or time.monotonic() > deadline:
            yield batch
            batch, deadline = [], time.monotonic() + _SECONDS
    yield batch


def _guess(source: DataSource, names: Sequence[str]) -> DataSource:
    """Text to imitate is taken for problems where it brings an answer to check, as GSM8K's does."""
    if starter := STARTER_SETS.get(source.name):
        return replace(source, kind=starter.kind)
    kind = guess_kind(names)
    source = replace(source, kind=kind, columns={})
    if kind == "text" and _holds_feedback(replace(source, kind="feedback"), names):
        return replace(source, kind="feedback")
    problem = guess_columns("qa", names, {})
    if kind != "text" or missing_roles("qa", problem):
        return source
    with closing(Reading(source).records()) as records:
        first = next(records).fields.get(problem["answer"])
    has_own_column = problem["answer"] != guess_columns(kind, names, {}).get("completion")
    is_number = type(first) in (int, float)
    is_problem = has_own_column or is_number or "options" in problem or marked_answer(str(first))
    return replace(source, kind="qa") if is_problem else source


def _holds_feedback(source: DataSource, names: Sequence[str]) -> bool:
    """Whether the first rows judge their answers, and find some of them bad."""
    if missing_roles("feedback", columns := guess_columns("feedback", names, {})):
        return False
    with closing(Reading(source).records()) as records:
        sample = list(islice(records, SAMPLE))
    has_verdicts = "label" in settle(columns, sample, {}).columns
    return has_verdicts and any(is_bad(Cells(record, columns)) for record in sample if not record.error)


def _sheets(reading: Reading) -> Iterator[Sheets]:
    if len(reading.sheets) > 1:
        yield Sheets(
            tuple(reading.sheets), next((s for s in reading.sheets if f"sheet '{s}'" in reading.format), "")
        )


def browse(source: DataSource, held_out: str, guess: bool) -> Iterator[Sheets | Outline | CheckProgress]:
    """With `guess`, the kind comes from the columns rather than from `source`."""
    reading = Reading(source)
    try:
        names = column_names(reading)
    except InputError:
        yield from _sheets(reading)
        raise
    yield from _sheets(reading)
    source = _guess(source, names) if guess else source
    columns = guess_columns(source.kind, names, source.columns)
    with closing(Reading(source).records()) as records:
        columns = settle(columns, list(islice(records, SAMPLE)), source.columns, source.kind).columns
    yield Outline(source.kind, reading.format, names, columns, dict(source.columns))
    report, reading = DataReport(), Reading(source)
    for batch in in_batches(checked_rows(source, held_out, reading)):
        rows = [row for row in batch if not isinstance(row, RowProblem)][: max(0, ROWS_SHOWN - report.usable)]
        for row in batch:
            report.add(row)
        report.unused = reading.notices()
        yield CheckProgress(report, rows, reading.fraction())
        report = replace(report, problems=[])
