"""A data file opened for reading: unpacked if compressed, and decoded if text."""

import bz2
import codecs
import gzip
import io
import lzma
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import IO, Any

from workbench.data.formats.encodings import UNDECODED, Detected, detect_encoding
from workbench.data.formats.limits import LONGEST_ROW, TOO_LONG, TOO_PACKED, Capped, largest_unpacked
from workbench.data.source import DataSource, Record
from workbench.system.errors import InputError
from workbench.system.translation import tr

_UNPACKERS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh91AY": bz2.open,
    b"\xfd7zXZ": lzma.open,
}
PACKED_SUFFIXES = (".gz", ".bz2", ".xz")
_HEAD = 1 << 18
_BINARY = re.compile("[\0-\x08\x0e-\x19]")  # control characters that text hardly ever holds


def format_suffix(path: Path) -> str:
    """`.csv` for both `a.csv` and `a.CSV.gz`."""
    return (path.with_suffix("") if path.suffix.lower() in PACKED_SUFFIXES else path).suffix.lower()


def _beyond_ascii(line: str) -> str:
    """The part of a line around its first character that is not ASCII."""
    at = next((at for at, character in enumerate(line) if not character.isascii()), 0)
    return line[max(0, at - 20) : at + 20].strip()


class DataFile:
    """Readers add to `notes` what they decided, so that the user can see how the file was understood."""

    def __init__(self, raw: IO[bytes], name: str, source: DataSource) -> None:
        self.name, self.source = name, source
        self.notes: list[str] = []
        self.sheets: list[str] = []  # a workbook's visible ones
        start = raw.read(8)
        self.largest_unpacked = largest_unpacked(raw.seek(0, io.SEEK_END))
        raw.seek(0)
        unpack = next((unpack for magic, unpack in _UNPACKERS.items() if start.startswith(magic)), None)
        self.binary: IO[bytes] = raw
        if unpack:
            capped = Capped(unpack(raw), self.largest_unpacked, lambda: self.refuse(TOO_PACKED))
            self.binary = io.BufferedReader(capped, 1 << 16)
        self.magic = self.binary.read(8)
        self.binary.seek(0)
        self.head = ""  # the beginning of the text, once it is decoded
        self.encoding = ""

    def decode(self, exactly: bool = False) -> IO[str]:
        """The text, with every line ending as "\\n". With `exactly`, a doubtful encoding is refused."""
        named = self.source.encoding
        encoding, rival, line = Detected(named) if named else detect_encoding(self.binary)
        if exactly and rival:
            raise InputError(
                "{name} is not UTF-8, and has too little text to tell its encoding: {one} reads '{first}', "
                "and {other} reads '{second}'. Save it as UTF-8, or name its encoding.",
                "task.encoding",
                name=self.name,
                one=encoding,
                first=_beyond_ascii(line.decode(encoding, "replace")),
                other=rival,
                second=_beyond_ascii(line.decode(rival, "replace")),
            )
        self.binary.seek(0)
        try:
            text = io.TextIOWrapper(self.binary, encoding, errors="surrogateescape")
        except LookupError:
            raise InputError(
                "{name}: '{encoding}' is not an encoding. Try utf-8, cp1252 or gb18030.",
                "task.encoding",
                name=self.name,
                encoding=encoding,
            ) from None
        self.encoding = codecs.lookup(encoding).name
        head = text.read(_HEAD)
        self.head = head.removeprefix("\ufeff")
        text.seek(0)
        text.read(len(head) - len(self.head))  # past the byte-order mark
        if len(_BINARY.findall(self.head.rstrip("\0"))) > max(2, len(self.head) // 50):
            raise self.refuse(
                "this is not text. Use JSON Lines, JSON, CSV, TSV, Excel, Parquet or plain text"
            )
        self.notes.append(self.encoding.upper())
        return text

    def lines(self, text: IO[str]) -> Iterator[str]:
        while line := text.readline(LONGEST_ROW + 1):
            if len(line) > LONGEST_ROW:
                raise self.refuse(TOO_LONG)
            yield line

    def head_lines(self) -> list[str]:
        """The whole lines of `head`."""
        lines = self.head.split("\n")
        return lines[:-1] if len(self.head) >= _HEAD - 1 and len(lines) > 1 else lines

    def refuse(self, cause: str, /, **values: object) -> InputError:
        return InputError("{name}: {cause}.", self.source.setting, name=self.name, cause=tr(cause, **values))

    def broken(self, number: int, cause: str, raw: str) -> Record:
        return Record(self.name, number, {}, cause, UNDECODED.sub("\ufffd", raw[:1000]))

    def undecodable(self, number: int, raw: str) -> Record | None:
        """A broken record if this row holds bytes that the file's encoding does not have."""
        if not raw.isascii() and UNDECODED.search(raw):
            cause = tr(
                "it holds bytes that are not {encoding} text, as the rest of the file is",
                encoding=self.encoding.upper(),
            )
            return self.broken(number, cause, raw)
        return None
