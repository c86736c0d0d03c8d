"""`metrics.jsonl`: one appended line per step, and its reading as curves.

A line is `{"step": 512, "seconds": 0.4, "metrics": {"entropy": 0.69}}`, with null for a value that is
not finite. A point whose step is not past its metric's last one supersedes those from that step on.
A line with `"rewind": true` does that to every metric, as when a run resumes from a checkpoint.
"""

import codecs
import os
import re
from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import orjson
from numpy.typing import NDArray

from workbench.runs.files.tail import Tail
from workbench.runs.metrics import cache as metric_cache
from workbench.system.errors import InputError, reading
from workbench.system.translation import tr

Metrics = dict[str, float]
Array = NDArray[np.float64]

LONGEST_LINE = 2**20
MOST_BYTES = 4 * 2**30
MOST_POINTS = 100_000_000
MOST_METRICS = 5000
MOST_DAMAGED_LINES = 100_000
_LARGEST_STEP = 2.0**63
_FEWEST_BYTES_TO_CACHE = 2**21
# As Python's own json module writes them, in a log that a script made.
_NOT_FINITE = re.compile(rb": ?(?:NaN|-?Infinity)(?=[,}])")


class MetricWriter:
    def __init__(self, path: Path) -> None:
        self._file = path.open("a+b", buffering=0)
        self._file.seek(max(0, self._file.seek(0, os.SEEK_END) - 1))
        # A line that a crash or a full disk cut short must not swallow the next one.
        self._is_mid_line = self._file.read(1) not in (b"", b"\n")

    def append(self, step: int, seconds: float, metrics: Mapping[str, float], rewind: bool = False) -> None:
        point = {"step": int(step), "seconds": round(seconds, 4), "metrics": metrics}
        line = b"\n" * self._is_mid_line + orjson.dumps(
            point | {"rewind": True} if rewind else point,
            option=orjson.OPT_APPEND_NEWLINE | orjson.OPT_SERIALIZE_NUMPY,
        )
        self._is_mid_line = True
        while line:
            # After a short write, it is the next one that raises the cause.
            line = line[self._file.write(line) :]
        self._is_mid_line = False

    def sync(self) -> None:
        os.fsync(self._file.fileno())

    def close(self) -> None:
        self._file.close()


@dataclass(frozen=True)
class Curve:
    """One metric's points, in rising order of step."""

    steps: Array
    values: Array
    seconds: Array
    lineage: object = field(default_factory=object, compare=False, repr=False)
    """Of two curves with the same lineage, one only adds points to the other's end."""


class _GrowingCurve:
    """Points in a buffer that doubles, so that adding some costs the same however many there are."""

    def __init__(self, points: Array | None = None) -> None:
        self._buffer = np.empty((3, 0)) if points is None else points
        self.count = self._buffer.shape[1]
        self._lineage = object()
        self._handed_out = 0

    @property
    def points(self) -> Array:
        """(3, count): steps, values and seconds."""
        return self._buffer[:, : self.count]

    def withdraw_from(self, step: float) -> None:
        self.count = int(np.searchsorted(self.points[0], step))
        if self.count < self._handed_out:
            # Curves already handed out are views, which must not change.
            self._buffer, self._lineage, self._handed_out = self.points.copy(), object(), 0

    def extend(self, new: Array) -> None:
        earliest_later_step = np.minimum.accumulate(new[0, ::-1])[::-1]
        new = new[:, np.append(new[0, :-1] < earliest_later_step[1:], True)]
        self.withdraw_from(new[0, 0])
        count = self.count + new.shape[1]
        if count > self._buffer.shape[1]:
            larger = np.empty((3, 2 * count))
            larger[:, : self.count] = self.points
            self._buffer = larger
        self._buffer[:, self.count : count] = new
        self.count = count

    def curve(self) -> Curve:
        self._handed_out = self.count
        steps, values, seconds = self.points
        return Curve(steps, values, seconds, self._lineage)


class MetricReader:
    """Follows a log, reading only what was added. Damaged lines are skipped; a half-written one waits."""

    def __init__(self, path: Path) -> None:
        self.curves: dict[str, Curve] = {}
        """All that the log held at the last `read`. A curve that has not changed stays the same object."""
        self.damaged = 0
        """How many lines were skipped."""
        self._path = path
        self._tail = Tail(path, self._forget, LONGEST_LINE)
        self._growing: dict[str, _GrowingCurve] = defaultdict(_GrowingCurve)
        self._changed: dict[str, _GrowingCurve] = {}
        self._cached = 0

    def read(self) -> dict[str, Curve]:
        """The whole curve of each metric that has changed. Raises InputError past the limits."""
        with reading(self._path):
            size = self._path.stat().st_size if self._path.exists() else 0
            self._check(size, MOST_BYTES, "bytes")
            if size >= _FEWEST_BYTES_TO_CACHE and not self._tail.offset:
                self._load_cache()
            self._check_totals()
            for lines in self._tail.batches():
                self._take(lines)
                self._check_totals()
        # Saving only once the log has grown by a share keeps the cost for each new line constant.
        if self._tail.offset - self._cached >= max(_FEWEST_BYTES_TO_CACHE, self._cached // 4):
            self._save_cache()
        changed = {name: each.curve() for name, each in self._changed.items() if each.count}
        self._changed = {}
        self.curves = {
            name: changed.get(name) or self.curves[name] for name, each in self._growing.items() if each.count
        }
        return changed

    def _forget(self) -> None:
        self._growing.clear()
        self._changed.clear()
        self._cached = self.damaged = 0

    def _take(self, lines: list[bytes]) -> None:
        # Lines with the same metrics go into one flat list, which numpy converts in a single call.
        rows: dict[tuple[str, ...], list[Any]] = defaultdict(list)
        for number, line in enumerate(lines):
            try:
                try:
                    point = orjson.loads(line)
                except ValueError:
                    point = orjson.loads(_NOT_FINITE.sub(b":null", line.removeprefix(codecs.BOM_UTF8)))
                metrics = point["metrics"]
                row = (number, point["step"], point["seconds"], *metrics.values())
                if "rewind" in point and point["rewind"] is True and abs(row[1]) < _LARGEST_STEP:
                    self._add(rows)
                    rows.clear()
                    self._rewind(row[1])
                rows[tuple(metrics)] += row
            except (ValueError, KeyError, TypeError, AttributeError):
                self.damaged += bool(line.strip())
        self._add(rows)

    def _add(self, rows: Mapping[tuple[str, ...], list[Any]]) -> None:
        parts: dict[str, list[Array]] = defaultdict(list)
        for names, flat in rows.items():
            table = _table(flat, 3 + len(names))
            self.damaged += len(flat) // len(table) - table.shape[1]
            for place, name in enumerate(names if table.size else (), start=3):
                parts[name].append(table[[1, place, 2, 0]])
        for name, tables in parts.items():
            points = np.concatenate(tables, axis=1)
            self._growing[name].extend(points[:3, np.argsort(points[3], kind="stable")])
            self._changed[name] = self._growing[name]

    def _rewind(self, step: float) -> None:
        for name, growing in self._growing.items():
            if growing.count and growing.points[0, -1] >= step:
                growing.withdraw_from(step)
                self._changed[name] = growing

    def _load_cache(self) -> None:
        if (parsed := metric_cache.load(self._path)) and self._tail.skip(parsed.offset, parsed.checksum):
            self._changed = {name: _GrowingCurve(points) for name, points in parsed.points.items()}
            self._growing.update(self._changed)
            self._cached, self.damaged = parsed.offset, parsed.damaged

    def _save_cache(self) -> None:
        self._cached = self._tail.offset
        points = {name: growing.points for name, growing in self._growing.items()}
        parsed = metric_cache.Parsed(self._tail.offset, self._tail.checksum, self.damaged, points)
        metric_cache.save(self._path, parsed)

    def _check_totals(self) -> None:
        self._check(len(self._growing), MOST_METRICS, tr("different metrics"))
        self._check(sum(growing.count for growing in self._growing.values()), MOST_POINTS, "points")
        self._check(self.damaged, MOST_DAMAGED_LINES, tr("damaged lines"))

    def _check(self, count: int, most: int, things: str) -> None:
        if count > most:
            raise InputError(
                "{path} has more than {most:,} {things}, which is the limit. Check that it is a metric "
                "log, or keep only a part of its lines.",
                path=self._path,
                most=most,
                things=things,
            )


def _table(flat: list[Any], width: int) -> Array:
    """(width, lines): line number, step, seconds and values, of the lines that hold only numbers."""
    try:
        table = np.array(flat, float).reshape(-1, width)
    except (ValueError, TypeError):
        table = np.full((len(flat) // width, width), np.nan)
        for index in range(len(table)):
            with suppress(ValueError, TypeError):
                table[index] = np.array(flat[index * width : (index + 1) * width], float)
    table[np.isinf(table)] = np.nan
    return table[(np.abs(table[:, 1]) < _LARGEST_STEP) & (np.abs(table[:, 2]) < _LARGEST_STEP)].T
