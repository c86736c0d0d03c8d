"""What a reader finds in a log, under the log's own names."""

from array import array
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from workbench.runs.importers import limits
from workbench.runs.metrics.log import Array, Curve
from workbench.system.translation import tr

LARGEST_STEP = 2**53


@dataclass
class Log:
    curves: dict[str, Curve] = field(default_factory=dict)
    """Seconds are NaN where the log does not give them."""
    notes: list[str] = field(default_factory=list)
    seconds: float = 0.0
    """How long training took, where the log says so apart from its points."""
    task: str = ""
    part: str = ""
    """Which run it is, of a table that holds several."""
    seed: int | None = None
    attempt: int = 1
    """Which pass it is, where a log's steps begin again from the start."""
    kind: str = ""
    algorithm: str = ""
    settings: dict[str, float] = field(default_factory=dict)
    lasts: list[Curve] = field(default_factory=list)
    """The last value at each step, of the curves that were averaged. The first release stored these."""
    _averaged: int = 0
    _superseded: int = 0

    def add(
        self,
        name: str,
        steps: Array,
        values: Array,
        seconds: Array | None = None,
        sessions: Array | None = None,
    ) -> None:
        """Points at one step are averaged, if one session logged them: the same number in `sessions`.

        Any other point supersedes those before it from its step on, as after a restart.
        """
        usable = (steps >= 0) & (steps <= LARGEST_STEP)
        if not usable.any():
            return
        steps, values = steps[usable], np.where(np.isfinite(values), values, np.nan)[usable]
        seconds = np.full(len(steps), np.nan) if seconds is None else seconds[usable]
        is_last = np.append(np.diff(steps) != 0, True)
        if sessions is not None:
            is_last[:-1] |= np.diff(sessions[usable]) != 0
        counts = np.diff(np.flatnonzero(is_last), prepend=-1)
        steps, seconds, lasts = steps[is_last], seconds[is_last], values[is_last]
        # As offsets from the last, so that the mean of equal values is exactly that value.
        offsets, starts = values - np.repeat(lasts, counts), np.cumsum(counts) - counts
        means = lasts + np.add.reduceat(offsets, starts) / counts
        earliest_later_step = np.minimum.accumulate(steps[::-1])[::-1]
        kept = np.append(steps[:-1] < earliest_later_step[1:], True)
        self.curves[self._free_name(name)] = Curve(steps[kept], means[kept], seconds[kept])
        if averaged := int(counts[np.logical_or.reduceat(np.abs(offsets) > 0, starts)].sum()):
            self._averaged += averaged
            self.lasts.append(Curve(steps[kept], lasts[kept], seconds[kept]))
        repeats = np.append((np.diff(steps) == 0) & (np.diff(means) == 0), False)
        self._superseded += int(counts[~kept & ~repeats].sum())

    def note(self, message: str, **values: object) -> None:
        self.notes.append(tr(message, **values))

    def note_repeats(self, file: Path) -> None:
        if self._averaged:
            self.note(
                "In {file}, {count:,} points share their step with another. Each step has their mean.",
                file=file.name,
                count=self._averaged,
            )
        if self._superseded:
            self.note(
                "In {file} a step comes more than once, as after a restart. The later points were kept, "
                "and {count:,} earlier ones left out.",
                file=file.name,
                count=self._superseded,
            )

    def note_cut(self, file: Path) -> None:
        self.note("{file} is cut off or still being written. What it has so far was read.", file=file.name)

    def _free_name(self, name: str) -> str:
        free = name = printable(name).strip()[: limits.LONGEST_NAME] or "value"
        number = 1
        while free in self.curves:
            number += 1
            free = f"{name} ({number})"
        return free


class Points:
    """A curve while it is being read, at 24 bytes a point."""

    __slots__ = ("seconds", "steps", "values")

    def __init__(self) -> None:
        self.steps, self.values, self.seconds = array("d"), array("d"), array("d")

    def append(self, step: float, value: float, seconds: float = np.nan) -> None:
        self.steps.append(step)
        self.values.append(value)
        self.seconds.append(seconds)

    def arrays(self) -> tuple[Array, Array, Array]:
        return np.asarray(self.steps), np.asarray(self.values), np.asarray(self.seconds)


def printable(text: str) -> str:
    """Without control characters, and without what is left of bytes that were not text."""
    return (
        text if text.isprintable() else "".join(each if each.isprintable() else " " for each in text[:4096])
    )
