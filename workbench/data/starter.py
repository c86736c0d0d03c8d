"""The datasets that the project generates, so that training needs no download."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from workbench.data.rows import Kind


@dataclass(frozen=True)
class StarterSet:
    """`rows()` gives the same rows every time, in TRL's column names."""

    kind: Kind
    description: str
    rows: Callable[[], Iterable[dict[str, Any]]]


STARTER_SETS: dict[str, StarterSet] = {}
