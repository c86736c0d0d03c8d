"""Following a file of JSON lines that grows, and that a sync tool may replace, cut short or fill in late."""

import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

import orjson

# Small enough that parsing one never holds the interpreter, and so the window, for more than a few ms.
_CHUNK = 2**17
_COMPARED_BYTES = 2**10  # at each end of what was read
_MOST_HOLES = 64


class Tail:
    """Reads each line once. If what it has read changes, it calls `forget` and starts again.

    It knows the file by its content, not its inode, because rsync replaces a file to add one line.
    """

    _is_skipping: bool

    def __init__(self, path: Path, forget: Callable[[], None], longest_line: int) -> None:
        self._path = path
        self._forget = forget
        self._longest_line = longest_line
        self._reset()

    def batches(self) -> Iterator[list[bytes]]:
        """The new whole lines. One that is too long comes as a question mark; a half-written one waits."""
        if not self._path.is_file():
            return
        with suppress(FileNotFoundError), self._path.open("rb") as file:
            if not self._is_as_read(file):
                self._reset()
                self._forget()
            file.seek(self.offset)
            while chunk := file.read(_CHUNK):
                chunk += file.readline(self._longest_line)
                *lines, rest = chunk.split(b"\n")
                if self._is_skipping and lines:
                    lines[0], self._is_skipping = b"?", False
                self._is_skipping |= len(rest) >= self._longest_line
                if _is_whole(rest) and not self._is_skipping:
                    lines.append(rest)
                elif rest and not self._is_skipping:
                    self._note(chunk[: -len(rest)])
                    yield lines
                    return
                self._note(chunk)
                yield lines

    def skip(self, offset: int, checksum: int) -> bool:
        """Begin at `offset`, if the bytes before it have this checksum."""
        with suppress(OSError), self._path.open("rb") as file:
            while chunk := file.read(min(8 * _CHUNK, offset - self.offset)):
                self._note(chunk)
        if (self.offset, self.checksum) == (offset, checksum):
            return True
        self._reset()
        return False

    def _reset(self) -> None:
        self.offset = self.checksum = 0
        self._first = self._last = b""
        self._holes: list[int] = []
        self._is_skipping = False

    def _note(self, chunk: bytes) -> None:
        # A download in several parts leaves zeros where a part has yet to arrive.
        if len(self._holes) < _MOST_HOLES:
            self._holes += {self.offset + at for at in (chunk.find(0), chunk.rfind(0)) if at >= 0}
        self._first += chunk[: _COMPARED_BYTES - len(self._first)]
        self._last = (self._last + chunk[-_COMPARED_BYTES:])[-_COMPARED_BYTES:]
        self.offset += len(chunk)
        self.checksum = zlib.crc32(chunk, self.checksum)

    def _is_as_read(self, file: BinaryIO) -> bool:
        ends = [(0, self._first), (self.offset - len(self._last), self._last)]
        for offset, content in [*ends, *((hole, b"\0") for hole in self._holes)]:
            file.seek(offset)
            if file.read(len(content)) != content:
                return False
        return True


def _is_whole(line: bytes) -> bool:
    """No beginning of a JSON object is itself one, so a last line that parses lacks only its line end."""
    try:
        return isinstance(orjson.loads(line), dict)
    except ValueError:
        return False
