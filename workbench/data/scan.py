"""One pass over a dataset, in bounded memory, giving each row or the reason why it is left out."""

import re
import sqlite3
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from hashlib import blake2b
from itertools import chain, count, groupby, islice

from workbench.data.gold_column import GoldColumn
from workbench.data.labels import Labels
from workbench.data.layouts.cells import Cells, LeftOut
from workbench.data.layouts.columns import guess_columns, is_known_name, missing_roles, plain_name
from workbench.data.layouts.conventions import Layout, scale_of_labels, settle
from workbench.data.layouts.conversion import read_rows
from workbench.data.reading import Reading
from workbench.data.rows import (
    CodeRow,
    FeedbackRow,
    Kind,
    QaRow,
    Row,
    RowProblem,
    as_chat,
    prompt_text,
    response_messages,
)
from workbench.data.source import DataSource, Record
from workbench.data.splits import split_marked, split_named
from workbench.system.errors import InputError
from workbench.system.translation import tr

SAMPLE = 200  # records that the columns are guessed from
_EXCERPT = 240
_MOST_EXCERPTS = 20_000  # later problems are listed without one, to keep a hopeless file's report small
_TOTAL = re.compile(
    r"((grand |sub-?)?totals?|totale?s?|sum|summe|gesamt(summe)?|average|合计|总计|小计|合計|итого)"
    r"( ?\(.*\)| (questions|rows|items|score|marks|points))?\W*\d*",
    re.IGNORECASE,
)
_FIGURE = re.compile(r"[\W\d]*|=.*")


def column_names(reading: Reading) -> tuple[str, ...]:
    """The columns that the beginning of a dataset has."""
    with closing(reading.records()) as records:
        return _column_names(islice(records, SAMPLE))


def scan(source: DataSource, reading: Reading | None = None) -> Generator[Row | RowProblem, None, None]:
    """Every row, in order. Pass a `reading` to follow its progress, and to get its notices."""
    reading, problems = reading or Reading(source), count()
    with closing(_SeenRows()) as seen, closing(reading.records()) as everything:
        for file, records in groupby(everything, lambda record: record.file):
            sample = list(islice(records, SAMPLE))
            if not (layout := _layout(reading, sample)):
                continue
            golds = GoldColumn(reading, sample) if source.kind in ("qa", "prompt") else None
            labels = Labels(reading, sample, layout.columns)
            has_marks = "split" not in source.columns and not _is_all_held_out(sample)
            for record, cells in _with_cells(reading, layout, sample, records):
                named = cells.prose("split")
                split = record.split or split_named(named)
                split = split or (split_marked(record.fields) if has_marks else "")
                if part := reading.part_by_column:
                    if plain_name(named) != plain_name(part):
                        continue
                    split = ""
                for row in _rows(source.kind, record, cells, golds, labels):
                    if not isinstance(row, LeftOut):
                        row = replace(row, split=split) if split else row
                        if earlier := seen.first_place(row, file):
                            row = LeftOut("duplicate", tr("it is a duplicate of {earlier}", earlier=earlier))
                    if isinstance(row, LeftOut):
                        excerpt = _excerpt(record) if next(problems) < _MOST_EXCERPTS else ""
                        # A test set often comes without its answers, which is no reason to refuse training.
                        broken = row.broken and not split
                        yield RowProblem(record.number, row.cause, row.category, broken, excerpt, file)
                    else:
                        reading.unused_columns.update(
                            name for name in cells.unused_columns() if name != labels.column
                        )
                        reading.unused_fields.update(sorted(cells.unused_fields))
                        yield row


def _is_all_held_out(sample: Sequence[Record]) -> bool:
    """Then it is a test file, and whoever names it as their dataset has chosen to train on it."""
    return all(split_marked(record.fields) for record in sample)


def _with_cells(
    reading: Reading, layout: Layout, sample: list[Record], rest: Iterator[Record]
) -> Iterator[tuple[Record, Cells]]:
    """In JSON, a column such as `tools` or `split` may first appear in any row. It then gets its role."""
    known, batch = set(_column_names(sample)), sample
    while batch:
        if new := set(_column_names(batch)) - known:
            known |= new
            layout = _extended(layout, reading.source, [*sample, *batch], new)
            reading.columns = layout.columns | reading.columns
        yield from ((record, Cells(record, layout.columns, layout.notation)) for record in batch)
        batch = list(islice(rest, SAMPLE))


def _extended(layout: Layout, source: DataSource, records: list[Record], new: set[str]) -> Layout:
    """The roles that are filled already keep their columns."""
    kept = {**source.columns, **layout.columns}
    guessed = guess_columns(source.kind, [*_column_names(records), *layout.columns.values()], kept)
    columns = layout.columns | {role: name for role, name in guessed.items() if name in new}
    settled = settle(columns, records, kept, source.kind)
    return settled._replace(notation=layout.notation) if "options" in layout.columns else settled


def _rows(
    kind: Kind, record: Record, cells: Cells, golds: GoldColumn | None, labels: Labels
) -> Sequence[Row | LeftOut]:
    if record.error:
        return [LeftOut("unreadable", record.error, broken=True)]
    if record.tabular and is_total(record):
        return [LeftOut(tr("total row"), tr("it is a total of the rows above it"))]
    try:
        rows = [labels.applied(row, record) for row in read_rows(kind, cells)]
        return [golds.settled(row, record) if golds else row for row in rows]
    except LeftOut as why:
        return [why]


def is_total(record: Record) -> bool:
    """A word such as "Total", with nothing beside it but figures."""
    filled = [text for value in record.fields.values() if (text := str(value).strip())]
    words = [text for text in filled if not _FIGURE.fullmatch(text)]
    return (
        len(record.fields) > 1
        and len(words) == 1
        and bool(_TOTAL.fullmatch(words[0]))
        and words[0] == filled[0]
    )


def _layout(reading: Reading, sample: list[Record]) -> Layout | None:
    """None for a held-out file that lacks the columns."""
    source, first = reading.source, sample[0]
    try:
        layout = settle(_columns(source, sample), sample, source.columns, source.kind)
    except InputError:
        if not (first.split and reading.columns):
            raise
        reading.note(tr("{file} is not used, because it lacks the training rows' columns.", file=first.file))
        return None
    if reading.part_by_column and "split" not in layout.columns:
        raise InputError(
            "{file} has no split column in which to look for '{part}'.",
            source.setting,
            file=first.file,
            part=reading.part_by_column,
        )
    if layout.doubt:
        reading.note(layout.doubt)
    guessed = {
        role: column
        for role, column in layout.columns.items()
        if role not in source.columns and role in ("chosen", "rejected") and not is_known_name(column)
    }
    if guessed:
        roles = ", ".join(f"{role} = '{column}'" for role, column in guessed.items())
        reading.note(tr("Going by the words in their names, {roles}.", roles=roles))
    reading.columns = reading.columns or layout.columns
    return layout


def fingerprint(text: str) -> int:
    """64 bits that are the same on every machine and in every run."""
    digest = blake2b(text.encode(errors="surrogatepass"), digest_size=8).digest()
    return int.from_bytes(digest, "big", signed=True)


def _column_names(records: Iterable[Record]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(name for record in records for name in record.fields))


def _columns(source: DataSource, sample: list[Record]) -> dict[str, str]:
    names, first = _column_names(sample), sample[0]
    if not names and first.error:
        raise InputError(
            "{file}, row {number}: {error}.",
            source.setting,
            file=first.file,
            number=first.number,
            error=first.error,
        )
    columns = guess_columns(source.kind, names, source.columns)
    if missing_roles(source.kind, columns) == ["answer"] and any(
        Cells(record, columns).last_answer("prompt") for record in sample
    ):
        columns["answer"] = columns["prompt"]
    if missing := missing_roles(source.kind, columns):
        present = ", ".join(map(repr, names[:20])) or "none"
        raise InputError(
            "{file}, row {number}: {kind} data needs a column for {missing}, but the columns are "
            "{present}. Say which column holds '{role}', or rename it.",
            source.setting,
            file=first.file,
            number=first.number,
            kind=source.kind,
            missing=" and ".join(map(repr, missing)),
            present=present,
            role=missing[0],
        )
    if source.kind == "feedback" and (scale := scale_of_labels(columns, sample)):
        raise InputError(
            "{file}: column '{name}' holds ratings ({scale}), and feedback is either good or bad. Add a "
            "column 'label' that says which, as true or false.",
            source.setting,
            file=first.file,
            name=columns["label"],
            scale=", ".join(scale[:6]),
        )
    return columns


def _excerpt(record: Record) -> str:
    if record.raw:
        return record.raw[:_EXCERPT]
    # The end of a long value is shown, since two transcripts begin alike.
    room = max(40, _EXCERPT // max(1, len(record.fields)))
    shown = []
    for name, value in islice(record.fields.items(), 6):
        text = " ".join(str(value)[-4 * room :].split())
        shown.append(f"{name}: {text if len(text) <= room else '…' + text[-room:]}")
    return "\n".join(shown)


class _SeenRows:
    """The rows met so far, in a temporary database that spills to disk once it passes 16 MB."""

    def __init__(self) -> None:
        self._files: dict[str, int] = {}
        self._database = sqlite3.connect("", check_same_thread=False)
        self._database.executescript(
            "PRAGMA journal_mode=OFF; PRAGMA cache_size=-16000;"
            "CREATE TABLE seen (fingerprint INTEGER PRIMARY KEY, file INTEGER, number INTEGER)"
        )

    def first_place(self, row: Row, file: str) -> str:
        """Where the same row stood before, or "" if it is new."""
        # A test row that repeats a training row is kept, so that the training row can be left out.
        parts = [row.split, prompt_text(row.prompt), *(answer.text for answer in response_messages(row))]
        turns = (*as_chat(row.prompt), *response_messages(row))
        parts += [turn.tools + "-" * (turn.trained is False) for turn in turns]
        if isinstance(row, FeedbackRow):  # Two people may disagree about one answer.
            parts.append(str(row.good))
        if isinstance(row, QaRow | CodeRow):
            parts += row.answers if isinstance(row, QaRow) else (*row.tests, *chain(*row.cases))
        key, here = fingerprint("\0".join(parts)), self._files.setdefault(file, len(self._files))
        if self._database.execute(
            "INSERT OR IGNORE INTO seen VALUES (?,?,?)", (key, here, row.number)
        ).rowcount:
            return ""
        there, number = self._database.execute(
            "SELECT file, number FROM seen WHERE fingerprint=?", (key,)
        ).fetchone()
        return f"row {number}" if there == here else f"row {number} of {list(self._files)[there]}"

    def close(self) -> None:
        self._database.close()
