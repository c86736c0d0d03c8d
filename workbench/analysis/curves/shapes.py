"""What a plot or a figure draws for one run or one group of seeds, against steps, time or another metric."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from workbench.analysis.curves.bands import Membership, Points, Tenure, aligned, band, common_places
from workbench.analysis.curves.smoothing import smoothing_for
from workbench.analysis.curves.thinning import Series
from workbench.analysis.statistics.estimates import LARGEST, Array, Centre
from workbench.runs.metrics.log import Curve

STEPS, SECONDS = "steps", "seconds"
"""What a metric is drawn against, unless it is another metric."""

_PATH_POINTS = 600
_RESAMPLES = 1000


def _nothing() -> Array:
    return np.empty(0)


@dataclass(frozen=True)
class Style:
    metric: str
    against: str = STEPS
    smoothing: float = 0.0
    centre: Centre = "iqm"

    @property
    def is_path(self) -> bool:
        """Against another metric, the line may turn back on itself."""
        return self.against not in (STEPS, SECONDS)


@dataclass(frozen=True)
class Outline:
    """A few points to a pixel. `raw` and `band` go with `x`."""

    x: Array
    line: Array
    raw: Array | None = None
    band: tuple[Array, Array] | None = None
    strands: Sequence[Points] = ()
    """Each seed's own path; against steps or time, only where the band lacks another seed."""
    gaps: Array = field(default_factory=_nothing)
    """Where a value was not finite."""
    spikes: Points = field(default_factory=lambda: (_nothing(), _nothing()))
    """Values of single seeds that lie far from all the rest, which a centre would hide."""

    @property
    def has_marks(self) -> bool:
        return bool(len(self.gaps) or len(self.spikes[0]))


@dataclass(frozen=True)
class Reading:
    step: float
    value: float


class Shape:
    """Follows a trace's curves as they grow. Nothing that it does costs more for a longer curve."""

    def __init__(self, style: Style) -> None:
        self.style = style
        self._membership = Membership()
        self._series: list[Series] = []
        self._across: list[Series] = []
        self._path: tuple[Array, Outline] | None = None

    def follow(self, curves: Sequence[Curve], across: Sequence[Curve] = (), most: int | None = None) -> int:
        """Take in new points, up to `most`, and return how many. `across` gives each curve's x in a path."""
        style, taken = self.style, 0
        if len(curves) != len(self._series):
            weight = smoothing_for(style.metric, style.smoothing)
            self._series = [Series(weight, style.against == SECONDS) for _ in curves]
            self._across = [Series(smoothing_for(style.against, style.smoothing)) for _ in across]
        for series, curve in zip([*self._series, *self._across], [*curves, *across], strict=True):
            taken += series.follow(curve, None if most is None else most - taken)
        if taken:
            self._path = None
        return taken

    def count_as(self, membership: Membership) -> None:
        if membership != self._membership:
            self._membership, self._path = membership, None

    def has_positive(self) -> bool:
        return any(series.has_positive() for series in self._series)

    def extent(self) -> tuple[float, float] | None:
        """The least and greatest x."""
        if self.style.is_path:
            _, path = self._trace_path()
            xs = np.concatenate([path.x, *(x for x, _ in path.strands)])
        else:
            xs = np.concatenate([series.x[[0, -1]] for series in self._series])
        xs = xs[np.isfinite(xs)]
        return (float(xs.min()), float(xs.max())) if len(xs) else None

    def outline(self, low: float, high: float, bins: int) -> Outline:
        if self.style.is_path:
            return self._trace_path()[1]
        gaps = np.concatenate([series.gaps(low, high, bins // 3) for series in self._series])
        thinned = [series.thinned(low, high, bins) for series in self._series]
        if not self._is_group:
            x, line, raw = thinned[0]
            is_smoothed = self._series[0].line is not self._series[0].raw
            return Outline(x, _clipped(line), _clipped(raw) if is_smoothed else None, gaps=gaps)
        places = common_places([series.x for series in self._series], low, high, 2 * bins)
        seeds = band(self._seeds_at(places), self.style.centre, _RESAMPLES)
        x, _, raw = np.concatenate(thinned, axis=1)
        spikes = _spikes(x, raw, len(thinned))
        strands = self._strands(places, np.isfinite(seeds.centre))
        return Outline(places, seeds.centre, None, (seeds.low, seeds.high), strands, gaps, spikes)

    def read_at(self, x: float) -> Reading | None:
        """The point nearest to `x`, or None beyond the curve's ends."""
        low, high = self.extent() or (np.inf, -np.inf)
        margin = 0.02 * max(abs(low), abs(high))
        if not low - margin <= x <= high + margin:
            return None
        if self.style.is_path:
            steps, path = self._trace_path()
            at = int(np.nan_to_num(np.abs(path.x - x), nan=np.inf).argmin())
            return Reading(float(steps[at]), float(path.line[at]))
        series, at = min(
            ((series, at) for series in self._series for at in range(*_around(series.x, x))),
            key=lambda point: abs(point[0].x[point[1]] - x),
        )
        if not self._is_group:
            return Reading(float(series.steps[at]), float(series.line[at]))
        seeds = band(self._seeds_at(series.x[at : at + 1]), self.style.centre, 1)
        return Reading(float(series.steps[at]), float(seeds.centre[0]))

    def place_of(self, step: float) -> float:
        """The x at which the first curve reaches a step."""
        if self.style.against == STEPS:
            return step
        if self.style.is_path:
            steps, path = self._trace_path()
            return float(np.interp(step, steps, path.x))
        return float(np.interp(step, self._series[0].steps, self._series[0].x))

    @property
    def _is_group(self) -> bool:
        return len(self._series) + len(self._membership.absent) > 1

    def _tenures(self) -> Sequence[Tenure]:
        return self._membership.tenures or [Tenure()] * len(self._series)

    def _seeds_at(self, places: Array) -> list[Array]:
        """What each seed of the group counts as."""
        worst, seeds = self._membership.worst, []
        curves = [
            *(series.finite() for series in self._series),
            *[(_nothing(), _nothing())] * len(self._membership.absent),
        ]
        for curve, tenure in zip(curves, [*self._tenures(), *self._membership.absent], strict=True):
            until = tenure.seconds if self.style.against == SECONDS else tenure.step
            until = until if len(curve[0]) else -np.inf
            seeds.append(aligned(curve, places, until, worst if tenure.is_lost else np.nan))
        return seeds

    def _strands(self, places: Array, has_band: NDArray[np.bool_]) -> list[Points]:
        """Each joins the band's first or last point."""
        outside = np.convolve(~has_band, [1, 1, 1])[1:-1] > 0
        if not outside.any():
            return []
        return [
            (places, np.where(outside, aligned(series.finite(), places, series.x[-1]), np.nan))
            for series in self._series
        ]

    def _trace_path(self) -> tuple[Array, Outline]:
        if self._path is None:
            xs = [series.x for series in self._series]
            steps = common_places(xs, min(x[0] for x in xs), max(x[-1] for x in xs), _PATH_POINTS)
            strands = []
            for across, series, tenure in zip(self._across, self._series, self._tenures(), strict=True):
                x, y = (aligned(each.finite(), steps, tenure.step) for each in (across, series))
                is_whole = np.isfinite(x + y)
                strands.append((np.where(is_whole, x, np.nan), np.where(is_whole, y, np.nan)))
            absent = [np.full(len(steps), np.nan) for _ in self._membership.absent]
            x, y = (
                band([*(strand[side] for strand in strands), *absent], self.style.centre, 1).centre
                for side in (0, 1)
            )
            self._path = steps, Outline(x, y, strands=strands if self._is_group else ())
        return self._path


def _clipped(values: Array) -> Array:
    return np.clip(values, -LARGEST, LARGEST)


def _around(xs: Array, x: float) -> tuple[int, int]:
    after = int(xs.searchsorted(x))
    return max(0, after - 1), min(len(xs), after + 1)


def _spikes(x: Array, values: Array, seeds: int) -> Points:
    """Those that lie further from the bulk than it is wide. Each seed may have one."""
    ordered = np.sort(_clipped(values[np.isfinite(values)]))
    if not len(ordered):
        return _nothing(), _nothing()
    outside = max(len(ordered) // 100, min(seeds, len(ordered) // 4))
    low, high = ordered[outside], ordered[-1 - outside]
    margin = high - low
    far = (values > high + margin) | (values < low - margin)
    return x[far], _clipped(values[far])
