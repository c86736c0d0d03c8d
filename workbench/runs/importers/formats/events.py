"""Reading the scalars of TensorBoard's event files.

TensorBoard's own reader computes checksums in Python, at 5 MB a second, so the records are unpacked here.
"""

import math
import re
import struct
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice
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
_SMALLEST_VALUE = 8  # bytes
# The bytes that begin a summary's value and that value's tag, and those that begin the fields after the tag.
_FIELD_ONE, _AFTER_A_TAG = 0x0A, (0x15, 0x22, 0x2A, 0x32, 0x42, 0x4A)
_CLEANRL_SETTING = re.compile(rb"\|(vf_coef|ent_coef)\|(\d+\.?\d*(?:e-?\d+)?)\|")
_RLLIB_STEPS = (
    "ray/tune/num_env_steps_sampled_lifetime",
    "ray/tune/env_runners/num_env_steps_sampled_lifetime",
)


def begins_with_event(start: bytes) -> bool:
    return len(start) >= _HEADER.size and _HEADER.unpack_from(start)[1] == _masked_checksum(start[:8])


def only_tag(file: Path) -> str:
    """The tag of the first scalars, if they all have the same."""
    tags = {value.tag for event in islice(_events(file, Log()), 50) for value in event.summary.value}
    return tags.pop() if len(tags) == 1 else ""


def line_name(tag: str, folder: Path) -> str:
    """`add_scalars` keeps each line of a chart in a folder, which PyTorch and tensorboardX name apart."""
    for prefix in (f"{tag.replace('/', '_')}_", f"{tag}/"):
        if tag and folder.as_posix().startswith(prefix):
            return f"{tag}/{folder.as_posix().removeprefix(prefix)}"
    return ""


def read_events(files: Sequence[Path]) -> list[Log]:
    """A folder's files continue one another, in the order of the times in their names."""
    _check_sizes(files)
    log, began, count = Log(), math.inf, 0
    found: dict[str, Points] = defaultdict(Points)
    restarts: dict[str, list[int]] = defaultdict(list)
    for file in files:
        own: dict[str, Points] = {}
        for event in _events(file, log):
            step, moment, values = event.step, event.wall_time, event.summary.value
            if 0 < moment < began:
                began = moment
            count += len(values)
            for value in values:
                if (number := _scalar(value)) is None:
                    log.settings |= _cleanrl_settings(value)
                    continue
                if (points := own.get(tag := value.tag)) is None:
                    name = line_name(tag, file.parent.relative_to(files[0].parent)) or tag
                    points = own[tag] = found[name]
                    restarts[name].append(len(points.steps))
                    limits.check(file, len(found), limits.MOST_METRICS, tr("different metrics"))
                points.append(step, number, moment or math.nan)
            if count > limits.MOST_VALUES:
                limits.check(file, count, limits.MOST_VALUES, "values")
    if not found:
        message = tr("{file} holds no scalars, so there is nothing to draw.", file=files[0])
        raise InputError(" ".join([message, *log.notes]))
    stepless = []
    for name, points in found.items():
        steps, numbers, moments = points.arrays()
        if len(steps) > 1 and not steps.any():
            steps = np.arange(len(steps), dtype=float)
            stepless.append(name)
        sessions = np.searchsorted(restarts[name], np.arange(len(steps)), "right").astype(float)
        log.add(name, steps, numbers, moments - began, sessions)
    _find_true_steps(log)
    log.note_repeats(files[-1])
    if stepless:
        name = repr(stepless[0][:80])
        log.note("{name} was logged without steps, so such points are numbered in order.", name=name)
    return [log]


def _find_true_steps(log: Log) -> None:
    """Newer RLlib logs by iteration, and CleanRL logs its final evaluation by the episode's number."""
    sampled = next((log.curves[name] for name in _RLLIB_STEPS if name in log.curves), None)
    if sampled and "ray/tune/timesteps_total" not in log.curves and np.isfinite(sampled.values).all():
        curves, log.curves = log.curves, {}
        for name, curve in curves.items():
            log.add(
                name,
                np.interp(curve.steps, sampled.steps, sampled.values).round(),
                curve.values,
                curve.seconds,
            )
    final, training = log.curves.get("eval/episodic_return"), log.curves.get("charts/episodic_return")
    if final and training and np.array_equal(final.steps, np.arange(len(final.steps))):
        end = max(curve.steps[-1] for curve in log.curves.values())
        log.add("eval/return", np.array([end]), final.values.mean(keepdims=True), final.seconds[-1:])


def _check_sizes(files: Sequence[Path]) -> None:
    """Values are counted by the bytes that begin them, at a hundred times the speed of reading them."""
    for file in files:
        limits.check_size(file, limits.LARGEST_EVENT_FILE)
    if sum(file.stat().st_size for file in files) <= limits.MOST_VALUES * _SMALLEST_VALUE:
        return
    count, overlap = 0, 4 + 255
    for file in files:
        with file.open("rb") as stream:
            while block := stream.read(2**20):
                following = stream.read(overlap)
                stream.seek(-len(following), 1)
                data = np.frombuffer(block + following.ljust(overlap, b"\0"), np.uint8)
                begins = data == _FIELD_ONE
                at = np.flatnonzero(begins[: len(block)] & begins[2 : len(block) + 2])
                value_size, tag_size = data[at + 1], data[at + 3]
                count += int((np.isin(data[at + 4 + tag_size], _AFTER_A_TAG) & (tag_size < value_size)).sum())
                limits.check(file, count, limits.MOST_VALUES, "values")


def _cleanrl_settings(value: Any) -> dict[str, float]:
    """It logs its arguments as a Markdown table."""
    texts = value.tensor.string_val if str(value.tag).startswith("hyperparameters") else ()
    return {name.decode(): float(number) for text in texts for name, number in _CLEANRL_SETTING.findall(text)}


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
