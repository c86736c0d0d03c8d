"""A log that is text, however it is packed and encoded."""

import csv
import lzma
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from pathlib import Path

from workbench.data.formats.file import DataFile
from workbench.data.source import DataSource
from workbench.runs.importers import limits
from workbench.system.errors import InputError
from workbench.system.translation import tr


class Text:
    def __init__(self, path: Path, file: DataFile) -> None:
        self.path, self._stream = path, file.decode()
        self.head_lines = file.head_lines()
        self.ending = "\n"
        """The last character of the line that was read last."""

    @property
    def is_unended(self) -> bool:
        return self.ending != "\n"

    def start(self, characters: int) -> str:
        self._stream.seek(0)
        return self._stream.read(characters).removeprefix("\ufeff")

    def lines(self) -> Iterator[str]:
        self._stream.seek(0)
        while line := self._stream.readline(limits.LONGEST_LINE + 1):
            self.ending = line[-1]
            yield line.strip("\0\x1a\ufeff")

    def every(self, stride: int) -> Iterator[str]:
        """One line in so many, once `count_cells` has shown that none is too long."""
        self._stream.seek(0)
        return (line.strip("\0") for line in islice(self._stream, stride, None, stride))

    def count_cells(self, separators: Sequence[str]) -> int:
        """Counting separators takes a moment, where reading up to a limit would take minutes."""
        self._stream.seek(0)
        counts, cells, unended = dict.fromkeys((*separators, "\n"), 0), 0, 0
        while chunk := self._stream.read(limits.LONGEST_LINE):
            line, ended, _ = chunk.partition("\n")
            limits.check(
                self.path, unended + len(line.strip("\0")), limits.LONGEST_LINE, tr("characters in a line")
            )
            unended = len(chunk.rpartition("\n")[2].strip("\0")) + (0 if ended else unended)
            counts = {mark: count + chunk.count(mark) for mark, count in counts.items()}
            cells = counts["\n"] + max(counts[each] for each in separators)
            limits.check(self.path, cells, limits.MOST_VALUES, "cells")
        return cells


@contextmanager
def open_text(path: Path) -> Iterator[Text]:
    limits.check_size(path, limits.LARGEST_TABLE)
    try:
        with path.open("rb") as raw:
            try:
                text = Text(path, DataFile(raw, str(path), DataSource(str(path), "text", setting="")))
            except InputError as error:  # It may be addressed to a dataset's settings.
                raise InputError(error.problems[0].message.partition(" Use JSON Lines")[0]) from None
            yield text
    except (csv.Error, EOFError, zlib.error, lzma.LZMAError, UnicodeError):
        raise InputError("{path} is damaged, or is not a table. Save it again as CSV.", path=path) from None
