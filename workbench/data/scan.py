"""One pass over a dataset, in bounded memory, giving each row or the reason why it is left out."""

import sqlite3
from collections.abc import Generator, Iterable
from contextlib import closing
from hashlib import blake2b
from itertools import chain, count, groupby, islice

from workbench.data.layouts.cells import Cells, LeftOut
from workbench.data.layouts.columns import guess_columns, missing_roles
from workbench.data.layouts.conversion import ROW_READERS
from workbench.data.reading import Reading
from workbench.data.rows import CodeRow, QaRow, Row, RowProblem, prompt_text, responses
from workbench.data.source import DataSource, Record
from workbench.system.errors import InputError
from workbench.system.translation import tr

_SAMPLE = 200  # records that the columns are guessed from
_EXCERPT = 240
_MOST_EXCERPTS = 20_000  # later problems are listed without one, to keep a hopeless file's report small


def column_names(reading: Reading) -> tuple[str, ...]:
    """The columns that the beginning of a dataset has."""
    with closing(reading.records()) as records:
        return _column_names(islice(records, _SAMPLE))


def scan(source: DataSource, reading: Reading | None = None) -> Generator[Row | RowProblem, None, None]:
    """Every row, in order. Pass a `reading` to follow its progress."""
    read_row = ROW_READERS[source.kind]
    reading, problems = reading or Reading(source), count()
    with closing(_SeenRows()) as seen, closing(reading.records()) as everything:
        for file, records in groupby(everything, lambda record: record.file):
            sample = list(islice(records, _SAMPLE))
            columns = reading.columns = _columns(source, sample)
            for record in chain(sample, records):
                try:
                    if record.error:
                        raise LeftOut("unreadable", record.error, broken=True)
                    row = read_row(Cells(record, columns))
                    if earlier := seen.first_place(row, file):
                        raise LeftOut("duplicate", tr("it is a duplicate of {earlier}", earlier=earlier))
                except LeftOut as why:
                    excerpt = _excerpt(record) if next(problems) < _MOST_EXCERPTS else ""
                    yield RowProblem(record.number, why.cause, why.category, why.broken, excerpt, file)
                else:
                    yield row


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
        parts = [prompt_text(row.prompt), *responses(row).values()]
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
