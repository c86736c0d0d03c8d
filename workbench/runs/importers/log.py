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
    kind: str = ""
    algorithm: str = ""

    def add(self, name: str, steps: Array, values: Array, seconds: Array | None = None) -> int:
        """Returns how many points were superseded by a later one at the same or an earlier step."""
        usable = (steps >= 0) & (steps <= LARGEST_STEP)
        if not usable.any():
            return 0
        steps, values = steps[usable], np.where(np.isfinite(values), values, np.nan)[usable]
        seconds = np.full(len(steps), np.nan) if seconds is None else seconds[usable]
        earliest_later_step = np.minimum.accumulate(steps[::-1])[::-1]
        kept = np.append(steps[:-1] < earliest_later_step[1:], True)
        self.curves[self._free_name(name)] = Curve(steps[kept], values[kept], seconds[kept])
        repeats = np.append((np.diff(steps) == 0) & (np.diff(values) == 0), False)
        return int((~kept & ~repeats).sum())

    def note(self, message: str, **values: object) -> None:
        self.notes.append(tr(message, **values))

    def note_superseded(self, file: Path, count: int) -> None:
        if count:
            self.note(
                "In {file} a step comes more than once, as after a restart. The later points were kept, "
                "and {count:,} earlier ones left out.",
                file=file.name,
                count=count,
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
