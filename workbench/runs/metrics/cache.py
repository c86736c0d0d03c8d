"""Long metric logs, kept as arrays so that opening one again needs no parsing.

The copies are in the user's cache folder, never the run's: that may be read-only, synced or a stranger's.
A file is a CRC-32 of the rest, a line of JSON, and each metric's steps, values and seconds as doubles.
"""

import hashlib
import os
import zlib
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import orjson
from numpy.typing import NDArray

from workbench.system.atomic import replace_file
from workbench.system.locations import cache_folder

MOST_BYTES = 2 * 2**30
"""Past this, the copies that were used longest ago go."""


@dataclass(frozen=True)
class Parsed:
    """What the log's first `offset` bytes hold, so long as they still have this checksum."""

    offset: int
    checksum: int
    damaged: int
    points: dict[str, NDArray[np.float64]]
    """By metric, (3, count): steps, values and seconds."""


def load(log: Path) -> Parsed | None:
    try:
        with (path := _place(log)).open("rb") as file:
            expected, header = file.read(4), file.readline()
            numbers = np.fromfile(file, "<f8")
        if zlib.crc32(numbers.data, zlib.crc32(header)).to_bytes(4) != expected:
            return None
        path.touch()
    except OSError:
        return None
    with suppress(ValueError):
        offset, checksum, damaged, counts = orjson.loads(header)
        parts = np.split(numbers, 3 * np.cumsum(list(counts.values()), dtype=int))
        points = {name: part.reshape(3, -1) for name, part in zip(counts, parts, strict=False)}
        return Parsed(offset, checksum, damaged, points)
    return None


def save(log: Path, parsed: Parsed) -> None:
    """A cache that cannot be written costs only time."""
    counts = {name: points.shape[1] for name, points in parsed.points.items()}
    parts = [
        orjson.dumps(
            [parsed.offset, parsed.checksum, parsed.damaged, counts], option=orjson.OPT_APPEND_NEWLINE
        ),
        *(row.astype("<f8", copy=False).data for points in parsed.points.values() for row in points),
    ]
    checksum = 0
    for part in parts:
        checksum = zlib.crc32(part, checksum)
    with suppress(OSError):
        (path := _place(log)).parent.mkdir(parents=True, exist_ok=True)
        replace_file(path, b"".join([checksum.to_bytes(4), *parts]))
        _prune(path.parent)


def _place(log: Path) -> Path:
    return cache_folder() / "curves" / f"{hashlib.sha256(os.fsencode(log.resolve())).hexdigest()[:32]}.1"


def _prune(folder: Path) -> None:
    total = 0
    for path in sorted(folder.iterdir(), key=lambda path: -path.stat().st_mtime):
        if (total := total + path.stat().st_size) > MOST_BYTES:
            path.unlink()
