"""Reading the scalars of TensorBoard's event files.

TensorBoard's own reader computes checksums in Python, at 5 MB a second, so the records are unpacked here.
"""

import math
import struct
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from google.protobuf.message import DecodeError
from google_crc32c import value as crc32c
from tensorboard.compat.proto.event_pb2 import Event
from tensorboard.util.tensor_util import make_ndarray

from workbench.runs.importers import limits
from workbench.runs.importers.log import Log, Points
from workbench.system.errors import InputError
from workbench.system.translation import tr

# A record is its length, that length's checksum, an event, and the event's checksum.
_HEADER, _FOOTER = struct.Struct("<QI"), struct.Struct("<I")
_LARGEST_EVENT = 2**22
"""A larger one holds pictures or a graph, and is passed over unread."""
_MOST_DAMAGED = 1000


def begins_with_event(start: bytes) -> bool:
    return len(start) >= _HEADER.size and _HEADER.unpack_from(start)[1] == _masked_checksum(start[:8])


def read_events(files: Sequence[Path]) -> list[Log]:
    """A folder's files continue one another, in the order of the times in their names."""
    log, began, count = Log(), math.inf, 0
    found: dict[str, Points] = defaultdict(Points)
    for file in files:
        limits.check_size(file, limits.LARGEST_EVENT_FILE)
        for event in _events(file, log):
            step, moment, values = event.step, event.wall_time, event.summary.value
            if 0 < moment < began:
                began = moment
            count += len(values) or 1
            for value in values:
                if (number := _scalar(value)) is not None:
                    found[value.tag].append(step, number, moment or math.nan)
            if count > limits.MOST_VALUES or len(found) > limits.MOST_METRICS:
                limits.check(file, count, limits.MOST_VALUES, "values")
                limits.check(file, len(found), limits.MOST_METRICS, tr("different metrics"))
    if not found:
        message = tr("{file} holds no scalars, so there is nothing to draw.", file=files[0])
        raise InputError(" ".join([message, *log.notes]))
    superseded, stepless = 0, []
    for name, points in found.items():
        steps, values, moments = points.arrays()
        if len(steps) > 1 and not steps.any():
            steps = np.arange(len(steps), dtype=float)
            stepless.append(name)
        superseded += log.add(name, steps, values, moments - began)
    log.note_superseded(files[-1], superseded)
    if stepless:
        name = repr(stepless[0][:80])
        log.note("{name} was logged without steps, so such points are numbered in order.", name=name)
    return [log]


def _events(file: Path, log: Log) -> Iterator[Any]:
    size, position, damaged = file.stat().st_size, 0, 0
    with file.open("rb") as stream:
        while position < size:
            header = stream.read(_HEADER.size)
            if len(header) == _HEADER.size and not begins_with_event(header):
                log.note(
                    "{file} is damaged from byte {position:,} on. What comes before was read.",
                    file=file.name,
                    position=position,
                )
                break
            length = _HEADER.unpack(header)[0] if len(header) == _HEADER.size else size
            if (position := position + _HEADER.size + length + _FOOTER.size) > size:
                log.note_cut(file)
                break
            if length > _LARGEST_EVENT:
                stream.seek(position)
            elif (event := _parsed(stream.read(length), stream.read(_FOOTER.size))) is not None:
                yield event
            else:
                limits.check(file, damaged := damaged + 1, _MOST_DAMAGED, tr("damaged events"))
    if damaged:
        log.note("Damaged events in {file} were left out: {count:,}.", file=file.name, count=damaged)


def _parsed(content: bytes, footer: bytes) -> Any:
    try:
        return Event.FromString(content) if footer == _FOOTER.pack(_masked_checksum(content)) else None
    except (DecodeError, UnicodeDecodeError):
        return None


def _masked_checksum(content: bytes) -> int:
    crc = crc32c(content)
    return ((crc >> 15 | crc << 17) + 0xA282EAD8) & 0xFFFFFFFF


def _scalar(value: Any) -> float | None:
    """PyTorch writes a simple value, and TensorFlow 2 a tensor with no dimensions."""
    kind = value.WhichOneof("value")
    if kind == "simple_value":
        return value.simple_value
    if kind != "tensor" or value.metadata.plugin_data.plugin_name not in ("", "scalars"):
        return None
    if any(each.size != 1 for each in value.tensor.tensor_shape.dim):
        return None
    try:
        array = make_ndarray(value.tensor)
    except (TypeError, ValueError, LookupError, OverflowError):  # an unknown type, or damaged content
        return None
    return array.item() if array.dtype.kind in "iuf" else None
