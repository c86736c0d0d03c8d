"""What the catalogue knows of a metric."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Metric:
    name: str
    label: str
    meaning: str
    unit: str = ""
    better: Literal["higher", "lower"] | None = None
