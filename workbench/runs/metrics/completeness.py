"""Whether a metric log holds all that its run wrote. A copy that was broken off may not."""

import math
from collections.abc import Mapping

from workbench.runs.metrics.log import Curve
from workbench.runs.record import Record
from workbench.system.translation import tr


def last_step(curves: Mapping[str, Curve]) -> float:
    return max((float(curve.steps[-1]) for curve in curves.values()), default=0.0)


def cut_short(run_id: str, record: Record, curves: Mapping[str, Curve]) -> str:
    """A warning if the record of an ended run knows of later points than these, and otherwise nothing."""
    # The record of a run that is training, or was killed, is not written in step with its log.
    if record.status not in ("finished", "stopped", "failed") or not record.summary:
        return ""
    is_short = record.status == "finished" and last_step(curves) < record.step
    if not is_short and not any(lacks_last_point(record, curves, name) for name in record.summary):
        return ""
    return tr(
        "The metric log of run {id} is cut short: it ends at step {step:,.0f}, and the run wrote more, up to "
        "step {total:,}. Its final scores come from run.json. Copy metrics.jsonl again if you can.",
        id=run_id,
        step=last_step(curves),
        total=record.step,
    )


def lacks_last_point(record: Record, curves: Mapping[str, Curve], metric: str) -> bool:
    if metric not in record.summary:
        return False
    if metric not in curves:
        return True
    curve, final = curves[metric], record.summary[metric]
    last = float(curve.values[-1])
    return bool(curve.steps[-1] < record.step and final != (last if math.isfinite(last) else None))
