"""Reading the history in the .wandb file of a run's folder, without the wandb package.

It is a LevelDB log of protocol buffers. The numbers of their fields are those of wandb_internal.proto.
"""

import struct
import zlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from google.protobuf.empty_pb2 import Empty
from google.protobuf.message import DecodeError
from google.protobuf.unknown_fields import UnknownFieldSet
from pydantic_core import from_json

from workbench.runs.importers import limits
from workbench.runs.importers.formats.json_lines import read_entries
from workbench.runs.importers.log import Log, printable

MARK = b":W&B"
_FILE_HEADER, _BLOCK = 7, 2**15
# A piece of a record: its checksum, its size, and whether it is the whole, first, a middle or the last.
_PIECE = struct.Struct("<IHB")
_WHOLE, _LAST = 1, 4
_HISTORY, _RUN = 2, 17
_ITEM, _DISPLAY_NAME = 1, 8
_KEY, _NESTED_KEY, _VALUE = 1, 2, 16
_BEFORE_A_VALUE = b"\x82\x01"
_LENGTH_DELIMITED = 2


def read_wandb_run(files: Sequence[Path]) -> list[Log]:
    (file,), notes, values = files, Log(), 0
    limits.check_size(file, limits.LARGEST_TABLE)
    with file.open("rb") as stream:
        while block := stream.read(2**22):
            limits.check(file, values := values + block.count(_BEFORE_A_VALUE), limits.MOST_VALUES, "values")
    logs = read_entries(file, _history(file, notes), notes)
    for log in logs:
        log.part = f"{notes.part} {log.part}".strip()
    return logs


def _history(file: Path, notes: Log) -> Iterator[dict[str, Any]]:
    for record in map(_fields, _records(file, notes)):
        for title in (title for run in record[_RUN] for title in _fields(run)[_DISPLAY_NAME]):
            notes.part = printable(title.decode(errors="replace"))[:200]
        for history in record[_HISTORY]:
            entry = {}
            for item in map(_fields, _fields(history)[_ITEM]):
                with suppress(ValueError):
                    name = b"/".join(item[_NESTED_KEY] or item[_KEY]).decode()
                    entry[name] = from_json(b"".join(item[_VALUE]))
            # A picture or a table is a set of nested keys, among them its type.
            media = tuple(name.removesuffix("_type") for name in entry if name.endswith("/_type"))
            yield {name: value for name, value in entry.items() if not name.startswith(media)}


def _records(file: Path, notes: Log) -> Iterator[bytes]:
    with file.open("rb") as stream:
        pieces, position = [], _FILE_HEADER
        while block := stream.read(_BLOCK):
            while position + _PIECE.size <= len(block):
                checksum, size, kind = _PIECE.unpack_from(block, position)
                position += _PIECE.size + size
                if zlib.crc32(block[position - size - 1 : position]) != checksum:  # It covers the kind too.
                    notes.note_cut(file)
                    return
                pieces.append(block[position - size : position])
                if kind in (_WHOLE, _LAST):
                    yield b"".join(pieces)
                    pieces = []
            position = 0
    if pieces:
        notes.note_cut(file)


def _fields(message: bytes) -> dict[int, list[bytes]]:
    """The texts and messages in a message, by their field's number."""
    fields = defaultdict(list)
    with suppress(DecodeError):
        for field in UnknownFieldSet(Empty.FromString(message)):
            if field.wire_type == _LENGTH_DELIMITED:
                fields[field.field_number].append(field.data)
    return fields
