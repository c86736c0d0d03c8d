"""Whether a noisy curve has really risen or fallen."""

from dataclasses import dataclass

import numpy as np

from workbench.analysis.diagnosis.series import Mask, Series, peak
from workbench.runs.metrics.log import Array

_FEWEST_POINTS = 5


@dataclass(frozen=True)
class Progress:
    """A curve's level at each of its points: the mean of the last fifteenth of them, and of at least five."""

    series: Series
    start: float
    level: Array
    error: Array
    """The standard error of the level."""
    best: Array
    widths: Array

    @classmethod
    def of(cls, series: Series) -> "Progress":
        widths = np.maximum(_FEWEST_POINTS, np.arange(len(series)) // 15)
        level = series.mean(widths)
        error = series.noise() / np.sqrt(widths)
        return cls(series, series.start(), level, error, peak(level), widths.astype(float))

    @property
    def has_risen(self) -> Mask:
        return self.level - self.start > 4 * self.error

    @property
    def had_risen(self) -> Mask:
        """Whether its best so far stands clear of where it began."""
        gain = self.best - self.start
        return (gain > 6 * self.error) & (gain > 0.1 * abs(self.start))

    def has_gained(self, amount: float) -> Mask:
        """Whether its best so far is clearly above where it began, and by this much."""
        return (self.best - self.start > 4 * self.error) & (self.best - self.start > amount)

    @property
    def kept(self) -> Array:
        """The share of its greatest gain that it still has."""
        return (self.level - self.start) / (self.best - self.start)

    def place_of_best(self, until: int) -> int:
        return int(np.nanargmax(self.level[: until + 1]))

    def middle(self, place: int) -> int:
        """The step in the middle of the points that give the level at `place`."""
        return int(self.series.steps[max(0, place - int(self.widths[place]) // 2)])
