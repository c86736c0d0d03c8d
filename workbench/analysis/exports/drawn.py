"""The lines and bands of one plot, which a figure draws and a table of bands lists."""

from collections.abc import Sequence
from dataclasses import dataclass

from workbench.analysis.comparison.cohorts import Cohort, worst_values
from workbench.analysis.curves.shapes import Outline, Shape, Style
from workbench.analysis.exports.request import Request

_BINS = 400


@dataclass(frozen=True)
class Drawn:
    place: int
    """Of its cohort, among those that are compared."""
    shape: Shape
    outline: Outline


def drawn(cohorts: Sequence[Cohort], metric: str, request: Request) -> list[Drawn]:
    """Each task has a plot of its own, and so its own span."""
    shapes: dict[int, Shape] = {}
    ends: dict[str, list[float]] = {}
    for place, (cohort, worst) in enumerate(zip(cohorts, worst_values(cohorts, metric), strict=True)):
        shape = Shape(Style(metric, request.against, request.smoothing, request.centre))
        shape.count_as(cohort.membership(metric, request.against, worst))
        if shape.follow(*cohort.curves(metric, request.against)) and (extent := shape.extent()):
            shapes[place] = shape
            ends.setdefault(cohort.task, []).extend(extent)
    spans = {task: (min(own), max(own)) for task, own in ends.items()}
    return [
        Drawn(place, shape, shape.outline(*spans[cohorts[place].task], _BINS))
        for place, shape in shapes.items()
    ]
