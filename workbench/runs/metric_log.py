"""`metrics.jsonl`: one appended line per step, and its reading as curves.

A line is `{"step": 512, "seconds": 0.4, "metrics": {"entropy": 0.69}}`, with null for a value that is
not finite. A point whose step is not past its metric's last one supersedes those from that step on.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import orjson
from numpy.typing import NDArray

Metrics = dict[str, float]


class MetricWriter:
    def __init__(self, path: Path) -> None:
        self._file = path.open("ab", buffering=0)

    def append(self, step: int, seconds: float, metrics: Mapping[str, float]) -> None:
        line = {"step": int(step), "seconds": round(seconds, 4), "metrics": metrics}
        self._file.write(orjson.dumps(line, option=orjson.OPT_APPEND_NEWLINE | orjson.OPT_SERIALIZE_NUMPY))

    def close(self) -> None:
        self._file.close()


@dataclass(frozen=True)
class Curve:
    """One metric's points, in rising order of step."""

    steps: NDArray[np.float64]
    values: NDArray[np.float64]
    seconds: NDArray[np.float64]


class _GrowingCurve:
    """Points in a buffer that doubles, so that adding some costs the same however many there are."""

    def __init__(self) -> None:
        self._points = np.empty((3, 0))
        self._count = 0

    def extend(self, rows: list[tuple[float, float, float]]) -> None:
        new = np.array(rows).T
        earliest_later_step = np.minimum.accumulate(new[0, ::-1])[::-1]
        new = new[:, np.append(new[0, :-1] < earliest_later_step[1:], True)]
        kept = int(np.searchsorted(self._points[0, : self._count], new[0, 0]))
        count = kept + new.shape[1]
        # Curves already handed out are views, so superseding their points takes a new buffer too.
        if count > self._points.shape[1] or kept < self._count:
            self._points = np.concatenate([self._points[:, :kept], np.empty((3, 2 * count - kept))], axis=1)
        self._points[:, kept:count] = new
        self._count = count

    def curve(self) -> Curve:
        return Curve(*self._points[:, : self._count])


class MetricReader:
    """Follows a log, reading only what was added. Damaged lines are skipped; a half-written one waits."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._offset = 0
        self._curves: dict[str, _GrowingCurve] = {}

    def read(self) -> dict[str, Curve]:
        """The whole curve of each metric that has new points."""
        rows: dict[str, list[tuple[float, float, float]]] = {}
        try:
            with self._path.open("rb") as file:
                file.seek(self._offset)
                for line in file:
                    if not line.endswith(b"\n"):
                        break
                    self._offset += len(line)
                    for name, row in _parse(line):
                        rows.setdefault(name, []).append(row)
        except FileNotFoundError:
            return {}
        for name, new in rows.items():
            self._curves.setdefault(name, _GrowingCurve()).extend(new)
        return {name: self._curves[name].curve() for name in rows}


def _parse(line: bytes) -> list[tuple[str, tuple[float, float, float]]]:
    try:
        point = orjson.loads(line)
        step, seconds = float(point["step"]), float(point["seconds"])
        return [
            (name, (step, math.nan if value is None else float(value), seconds))
            for name, value in point["metrics"].items()
        ]
    except (ValueError, KeyError, TypeError, AttributeError):
        return []
