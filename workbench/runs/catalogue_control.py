"""The metrics that only control algorithms log."""

from workbench.runs.metric import Metric

METRICS: tuple[Metric, ...] = ()
