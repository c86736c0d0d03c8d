"""The metrics that only PPO and GRPO on language models log."""

from workbench.runs.metric import Metric

METRICS: tuple[Metric, ...] = ()
