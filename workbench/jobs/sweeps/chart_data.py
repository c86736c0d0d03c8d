"""Where a sweep's trials fall on the axes of a heat map or of parallel coordinates."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any

from workbench.experiment.search.axes import value_text
from workbench.jobs.sweeps.folder import Dimension
from workbench.jobs.sweeps.results import Outcome, by_task

_BINS = 5


@dataclass(frozen=True)
class Scale:
    """Listed values stand evenly, in order. A searched range spans the numbers that were tried."""

    dimension: Dimension
    low: float = 0.0
    high: float = 0.0

    @classmethod
    def of(cls, dimension: Dimension, outcomes: Sequence[Outcome]) -> "Scale":
        tried = [each.values.get(dimension.key) for each in outcomes]
        return cls.spanning(dimension, tried) if not dimension.values else cls(dimension)

    @classmethod
    def spanning(cls, dimension: Dimension, values: Sequence[Any]) -> "Scale":
        numbers = [value for value in values if cls(dimension)._is_number(value)]
        return cls(dimension, min(numbers, default=0.0), max(numbers, default=0.0))

    def position(self, value: Any) -> float | None:
        """From 0 to 1, or None for a value that is not on it."""
        if listed := self.dimension.values:
            if value not in listed:
                return None
            return listed.index(value) / (len(listed) - 1) if len(listed) > 1 else 0.5
        if not self._is_number(value):
            return None
        low, high, at = (math.log(each) if self._is_log else each for each in (self.low, self.high, value))
        return float((at - low) / (high - low)) if high > low else 0.5

    def place(self, outcome: Outcome) -> float | None:
        key = self.dimension.key
        return self.position(outcome.values[key]) if key in outcome.values else None

    def ticks(self) -> list[tuple[float, str]]:
        if self.dimension.values:
            text = self.dimension.text if self.dimension.titles else _short
            return [(self.position(value) or 0.0, text(value)) for value in self.dimension.values]
        return [
            (share, self._text_at(share)) for share in ((0.0, 0.5, 1.0) if self.high > self.low else (0.5,))
        ]

    def bins(self) -> list[str]:
        if self.dimension.values or self.high <= self.low:
            return [text for _, text in self.ticks()]
        return [f"≈ {self._text_at((at + 0.5) / _BINS, digits=2)}" for at in range(_BINS)]

    def bin(self, outcome: Outcome) -> int | None:
        if (place := self.place(outcome)) is None:
            return None
        if listed := self.dimension.values:
            return round(place * (len(listed) - 1))
        return min(int(place * _BINS), _BINS - 1) if self.high > self.low else 0

    @property
    def _is_log(self) -> bool:
        return self.dimension.logarithmic and self.low > 0

    def _is_number(self, value: Any) -> bool:
        return type(value) in (int, float) and (value > 0 or not self.dimension.logarithmic)

    def _text_at(self, share: float, digits: int = 3) -> str:
        if self._is_log:
            number = self.low * (self.high / self.low) ** share
        else:
            number = self.low + share * (self.high - self.low)
        if isinstance(self.low, int) and isinstance(self.high, int):
            return _short(round(number))
        gap = min(abs(number) or math.inf, self.high - self.low or abs(number)) or 1.0
        return _short(round(number, digits - 1 - math.floor(math.log10(gap))) + 0.0)


@dataclass(frozen=True)
class HeatMap:
    columns: list[str]
    rows: list[str]
    cells: dict[tuple[int, int], list[Outcome]]
    """The trials at each column and row, ranked. A cell of one task shows its first."""


def heat_map(outcomes: Sequence[Outcome], across: Dimension, down: Dimension | None) -> HeatMap:
    """`outcomes` are ranked."""
    columns, rows = Scale.of(across, outcomes), down and Scale.of(down, outcomes)
    cells: dict[tuple[int, int], list[Outcome]] = {}
    for outcome in outcomes:
        column, row = columns.bin(outcome), rows.bin(outcome) if rows else 0
        if column is not None and row is not None:
            cells.setdefault((column, row), []).append(outcome)
    return HeatMap(columns.bins(), rows.bins() if rows else [""], cells)


def cell_merit(trials: Sequence[Outcome], merits: Mapping[int, float]) -> float | None:
    """That of its best trial. Of several tasks it is the mean, in which a task with no result has none."""
    found = [merits.get(own[0].number) for own in by_task(trials).values()]
    return None if all(merit is None for merit in found) else fmean(merit or 0 for merit in found)


def _short(value: Any) -> str:
    if isinstance(value, float) and 0 < abs(value) < 1e-3:
        mantissa, _, exponent = f"{value:.2e}".partition("e")
        return f"{mantissa.rstrip('0').removesuffix('.')}e{int(exponent)}"
    return value_text(value).replace("\\", "/").rpartition("/")[2] or value_text(value)
