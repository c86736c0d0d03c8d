"""How a learning rate or a clip range falls over a run."""

import math

from workbench.experiment.control.fields import Schedule


def scheduled(start: float, schedule: Schedule, progress: float) -> float:
    """`progress` runs from 0 at the first step to 1 at the last."""
    if schedule == "linear":
        return start * (1 - progress)
    return start * (1 + math.cos(math.pi * progress)) / 2 if schedule == "cosine" else start
