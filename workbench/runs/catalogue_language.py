"""The metrics that only language algorithms log."""

from workbench.runs.metric import Metric

METRICS: tuple[Metric, ...] = ()
