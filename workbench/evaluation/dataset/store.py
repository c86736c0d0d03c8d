"""Saved evaluations. Each is a folder, named by a digest of all that its answers and scores depend on."""

import shutil
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from filelock import FileLock, Timeout
from pydantic import BaseModel, ValidationError

from workbench.evaluation.dataset.records import FORMAT_VERSION, Answer, DatasetRow, Header, Summary
from workbench.evaluation.dataset.results import Results, by_row
from workbench.runs.files.lines import whole_lines
from workbench.runs.files.small_files import read_small, read_table
from workbench.system.atomic import replace_file
from workbench.system.errors import InputError, writing
from workbench.system.locations import data_folder

R = TypeVar("R", bound=BaseModel)
_LARGEST = 64 * 2**20
_HEADER, _ROWS, _ANSWERS, _SUMMARY = "evaluation.json", "rows.jsonl", "answers.jsonl", "summary.json"


def evaluations_folder() -> Path:
    return data_folder() / "evaluations"


@dataclass(frozen=True)
class SavedEvaluation:
    """Answers are only ever appended, so a kill costs at most those that were being written."""

    folder: Path

    @property
    def is_finished(self) -> bool:
        return (self.folder / _SUMMARY).is_file()

    def header(self) -> Header:
        with self._reading():
            content = read_table(self.folder / _HEADER)
            if content["format"] > FORMAT_VERSION:
                raise InputError(
                    "{folder} was written by a newer RL Workbench. Upgrade to open it.", folder=self.folder
                )
            return Header.model_validate(content)

    def answers(self) -> Iterator[Answer]:
        """Of two for one place, the later counts."""
        return _records(self.folder / _ANSWERS, Answer)

    def results(self) -> Results:
        header, rows = self.header(), list(_records(self.folder / _ROWS, DatasetRow))
        with self._reading():
            summary = Summary.model_validate_json(read_small(self.folder / _SUMMARY, _LARGEST))
            asked = by_row(header, [row for row in rows if not row.left_out], self.answers())
            if sum(row.is_scored for row in asked) != summary.rows or len(summary.models) != len(
                header.titles
            ):
                raise ValueError
            return Results(header, summary, asked, [row for row in rows if row.left_out])

    @contextmanager
    def working(self, header: Header, rows: Sequence[DatasetRow], fresh: bool) -> Iterator[None]:
        """Holds the folder for this process. With `fresh`, the answers so far are dropped."""
        lock = FileLock(self.folder / "lock", thread_local=False)
        with writing(self.folder):
            self.folder.mkdir(parents=True, exist_ok=True)
            try:
                lock.acquire(timeout=0)
            except Timeout:
                raise InputError(
                    "This evaluation is already running elsewhere. Wait for it to end."
                ) from None
        try:
            with writing(self.folder):
                for name in (_SUMMARY, *[_ANSWERS] * fresh):
                    (self.folder / name).unlink(missing_ok=True)
                replace_file(self.folder / _ROWS, _lines(rows))
                replace_file(self.folder / _HEADER, header.model_dump_json(indent=1).encode())
            yield
        finally:
            lock.release()

    def append(self, answers: Iterable[Answer]) -> None:
        with writing(self.folder), (self.folder / _ANSWERS).open("a+b") as file:
            if file.tell():  # The last line may be half-written.
                file.seek(-1, 2)
                file.write(b"" if file.read(1) == b"\n" else b"\n")
            file.write(_lines(answers))

    def finish(self, summary: Summary) -> None:
        with writing(self.folder):
            replace_file(self.folder / _SUMMARY, summary.model_dump_json().encode())

    def delete(self) -> None:
        with writing(self.folder):
            shutil.rmtree(self.folder)

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except (OSError, ValueError, KeyError, TypeError):
            raise InputError(
                "The evaluation in {folder} is damaged or unfinished. Evaluate it again.", folder=self.folder
            ) from None


def saved_evaluations() -> list[tuple[SavedEvaluation, Header]]:
    """Those whose headers open, newest first."""
    found = []
    for file in evaluations_folder().glob(f"*/{_HEADER}"):
        with suppress(InputError):
            found.append((saved := SavedEvaluation(file.parent), saved.header()))
    return sorted(found, key=lambda each: -each[1].created)


def _records(file: Path, kind: type[R]) -> Iterator[R]:
    for _, line in whole_lines(file, _LARGEST, unended=True):
        with suppress(ValidationError):
            yield kind.model_validate_json(line)


def _lines(records: Iterable[BaseModel]) -> bytes:
    return b"".join(record.model_dump_json().encode() + b"\n" for record in records)
