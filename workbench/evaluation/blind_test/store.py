"""A blind test's file: its setup on the first line, and then a line for each choice and each undoing."""

import os
from contextlib import suppress
from pathlib import Path

from pydantic import BaseModel, TypeAdapter, ValidationError

from workbench.evaluation.blind_test.records import FORMAT_VERSION, Choice, Setup, Undoing
from workbench.runs.files.lines import whole_lines
from workbench.runs.store import new_run_id
from workbench.system.atomic import replace_file
from workbench.system.errors import InputError, writing
from workbench.system.locations import data_folder

LONGEST_LINE = 4_000_000
_FILE = "choices.jsonl"
_EVENT: TypeAdapter[Choice | Undoing] = TypeAdapter(Choice | Undoing)


class _Versioned(BaseModel):
    format: int


def blind_tests_folder() -> Path:
    return data_folder() / "blind-tests"


class BlindTestStore:
    """Lines are only ever appended, each in one write, so a kill can cost at most the one being written."""

    def __init__(self, file: Path) -> None:
        self.file = file
        self.choices: dict[int, Choice] = {}
        """By their pair's number, in the order in which they were made."""
        self.damaged_lines = 0
        lines = (line for _, line in whole_lines(file, LONGEST_LINE, unended=True) if line.strip())
        self.setup = _read_setup(file, next(lines, b"").removeprefix(b"\xef\xbb\xbf"))
        for line in lines:
            try:
                self._apply(_EVENT.validate_json(line))
            except ValidationError:
                self.damaged_lines += 1

    @classmethod
    def create(cls, setup: Setup) -> "BlindTestStore":
        file = blind_tests_folder() / new_run_id() / _FILE
        with writing(file):
            file.parent.mkdir(parents=True)
            replace_file(file, _line(setup))
        return cls(file)

    def append(self, event: Choice | Undoing) -> None:
        """When it returns, the line outlives the process. `atomic.sync` makes it outlive a power cut."""
        if len(line := _line(event)) >= LONGEST_LINE:
            raise InputError("This pair is too long to be saved. Start a test with shorter prompts.")
        try:
            descriptor = os.open(self.file, os.O_RDWR | os.O_APPEND | getattr(os, "O_BINARY", 0))
            with os.fdopen(descriptor, "r+b") as file:
                file.seek(-1, os.SEEK_END)
                file.write(line if file.read(1) == b"\n" else b"\n" + line)
        except OSError as error:
            raise InputError(
                "Nothing was saved, because {file} cannot be written: {cause}. Fix that, and try again.",
                file=self.file,
                cause=error.strerror,
            ) from None
        self._apply(event)

    def delete(self) -> None:
        """Pairs that were copied out beside it stay, because runs name them as their data."""
        try:
            self.file.unlink(missing_ok=True)
        except OSError as error:
            raise InputError(
                "{file} cannot be deleted: {cause}.", file=self.file, cause=error.strerror
            ) from None
        with suppress(OSError):
            self.file.parent.rmdir()

    def _apply(self, event: Choice | Undoing) -> None:
        self.choices.pop(event.undo if isinstance(event, Undoing) else event.pair.number, None)
        if isinstance(event, Choice):
            self.choices[event.pair.number] = event


def saved_blind_tests() -> tuple[list[BlindTestStore], list[str]]:
    """Newest first, and why each of the others did not open."""
    tests, unreadable = [], []
    for file in sorted(blind_tests_folder().glob(f"*/{_FILE}")):
        try:
            tests.append(BlindTestStore(file))
        except InputError as error:
            unreadable.append(str(error))
    return sorted(tests, key=lambda test: -test.setup.created), unreadable


def _read_setup(file: Path, line: bytes) -> Setup:
    with suppress(ValidationError):
        if _Versioned.model_validate_json(line).format > FORMAT_VERSION:
            raise InputError("{file} was written by a newer RL Workbench. Upgrade to open it.", file=file)
        return Setup.model_validate_json(line)
    raise InputError("The first line of {file} is damaged. Restore it from a copy.", file=file)


def _line(record: BaseModel) -> bytes:
    return record.model_dump_json().encode() + b"\n"
