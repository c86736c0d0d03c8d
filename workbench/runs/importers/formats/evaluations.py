"""Reading Stable-Baselines3's evaluations.npz, without ever unpickling.

A zip file's index is at its end, so numpy cannot open one that is cut off. This walks its members instead.
"""

import io
import struct
import warnings
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from workbench.runs.importers import limits
from workbench.runs.importers.log import Log
from workbench.runs.metrics.log import Array
from workbench.system.errors import InputError
from workbench.system.translation import tr

MEMBER_MARK = b"PK\x03\x04"
# Flags, compression, checksum, packed size, and the lengths of the name and of the extra field.
_MEMBER = struct.Struct("<6xHH4xII4xHH")
_IN_EXTRA_FIELD = 0xFFFFFFFF
_DEFLATED = 8
_SIZES_FOLLOW = 0x08
_MOST_MEMBERS = 100
_MOST_NUMBERS = 10_000_000
_NAMES = {
    "results": "eval/mean_reward",
    "ep_lengths": "eval/mean_ep_length",
    "successes": "eval/success_rate",
}


def read_evaluations(files: Sequence[Path]) -> list[Log]:
    (file,), log, count = files, Log(), 0
    limits.check_size(file, limits.LARGEST_ARCHIVE)
    arrays: dict[str, Array] = {}
    for name, content in _members(file, log):
        if (numbers := _rows(content)) is None:
            log.note(
                "{name} in {file} is not an array of numbers, and was left out.",
                name=repr(name[:80]),
                file=file.name,
            )
        else:
            limits.check(file, count := count + numbers.size, _MOST_NUMBERS, "values")
            arrays[name.removesuffix(".npy")] = numbers.astype(float)
    if (timesteps := arrays.pop("timesteps", None)) is None:
        message = tr(
            "{file} has no timesteps. Choose the evaluations.npz that Stable-Baselines3 wrote.", file=file
        )
        raise InputError(" ".join([message, *log.notes]))
    for name, episodes in arrays.items():
        rows = min(len(timesteps), len(episodes))
        steps, episodes = np.floor(timesteps[:rows, 0]), episodes[:rows]
        log.add(_NAMES.get(name, f"eval/{name}"), steps, episodes.mean(axis=1))
        if name == "results":
            log.add("eval/std_reward", steps, episodes.std(axis=1))
    log.note_repeats(file)
    return [log]


def _members(file: Path, log: Log) -> Iterator[tuple[str, bytes]]:
    archive, position, unpacked = file.read_bytes(), 0, 0
    for _ in range(_MOST_MEMBERS):
        if not archive.startswith(MEMBER_MARK, position) or len(archive) < position + _MEMBER.size:
            break
        flags, compression, checksum, size, name_size, extra_size = _MEMBER.unpack_from(archive, position)
        extra = position + _MEMBER.size + name_size
        name = archive[extra - name_size : extra].decode(errors="replace")
        if size == _IN_EXTRA_FIELD:
            size = int.from_bytes(archive[extra + 12 : extra + 20], "little")
        position = extra + extra_size + size
        content = archive[position - size : position]
        if compression == _DEFLATED:
            try:
                content = zlib.decompressobj(-15).decompress(content, limits.LARGEST_ARCHIVE + 1 - unpacked)
            except zlib.error:
                content = b""
        limits.check(file, unpacked := unpacked + len(content), limits.LARGEST_ARCHIVE, tr("bytes unpacked"))
        if position > len(archive):
            log.note_cut(file)
            return
        if flags & _SIZES_FOLLOW or zlib.crc32(content) != checksum:
            log.note("{name} in {file} is damaged, and was left out.", name=repr(name[:80]), file=file.name)
        else:
            yield name, content
    if not archive[-22:].startswith(b"PK\x05\x06"):
        log.note_cut(file)


def _rows(content: bytes) -> np.ndarray | None:
    """(evaluations, episodes), or None unless it is an array of numbers."""
    try:
        with warnings.catch_warnings(action="ignore"):
            array = np.lib.format.read_array(io.BytesIO(content), allow_pickle=False)
    except Exception:  # numpy parses the header as Python, which a damaged one fails in many ways.
        return None
    return array.reshape(len(array), -1) if array.dtype.kind in "biuf" and array.ndim and array.size else None
