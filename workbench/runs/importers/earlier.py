"""Whether a log is the one that a stored run was made from, as it may have grown since."""

import math
from collections import defaultdict
from collections.abc import Collection, Mapping

import numpy as np

from workbench.runs.importers.log import Log
from workbench.runs.importers.names import score_of
from workbench.runs.metrics.log import Array, Curve

_SCHEDULES = ("optimiser/", "exploration/")


def continues(later: Collection[Curve], earlier: Collection[Curve]) -> bool:
    """Whether each earlier curve's first half is there. The rest may have been redone from a checkpoint.

    Names are not compared, because a file that joins the log may take one over.
    """

    def first_point(curve: Curve) -> tuple[float, float | None]:
        return curve.steps[0], None if math.isnan(curve.values[0]) else np.float32(curve.values[0]).item()

    def agree(one: Curve, other: Curve) -> bool:
        half = min(len(one.steps), len(other.steps)) // 2 + 1
        return np.array_equal(one.steps[:half], other.steps[:half]) and _same(
            one.values[:half], other.values[:half]
        )

    by_first_point = defaultdict(list)
    with np.errstate(all="ignore"):
        for curve in later:
            by_first_point[first_point(curve)].append(curve)
        # A lone point may be a summary that was written when training first ended.
        compared = [curve for curve in earlier if len(curve.steps) > 1] or earlier
        return all(
            any(agree(curve, other) for other in by_first_point[first_point(curve)]) for curve in compared
        )


def results_of(log: Log) -> list[Array]:
    """The values that tell one training from another, as a learning rate's do not."""
    names = dict.fromkeys(("reward/mean", "loss/total", score_of(log.curves)))
    curves = [log.curves[name] for name in names if name in log.curves and not name.startswith(_SCHEDULES)]
    curves += [last for last in log.lasts if any(np.array_equal(last.steps, each.steps) for each in curves)]
    return [curve.values[np.isfinite(curve.values)] for curve in curves]


def growth_since(stored: Mapping[str, Curve], log: Log) -> int | None:
    """How many more points the log's results have than the stored ones. None if they are other results.

    Only values are compared, because the first release found other steps and names in some logs.
    """
    for results in results_of(log):
        for curve in stored.values():
            values = curve.values[np.isfinite(curve.values)]
            shared = min(len(values), len(results))
            if shared > 1 and _same(values[:shared], results[:shared]) and np.ptp(values[:shared]):
                return len(results) - len(values)
    return None


def _same(one: Array, other: Array) -> bool:
    with np.errstate(all="ignore"):
        return np.allclose(one, other, rtol=1e-6, atol=0, equal_nan=True)
