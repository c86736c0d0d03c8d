"""How a learning rate, a clip range or a KL penalty changes over a run."""

import math

import numpy as np

from workbench.control.trainers.state import SavedState, State
from workbench.experiment.control.fields import Schedule

_SMALLEST_BETA, _LARGEST_BETA = 1e-4, 1e4


def scheduled(start: float, schedule: Schedule, progress: float) -> float:
    """`progress` runs from 0 at the first step to 1 at the last."""
    if schedule == "linear":
        return start * (1 - progress)
    return start * (1 + math.cos(math.pi * progress)) / 2 if schedule == "cosine" else start


class KlPenalty:
    """The weight of the KL in PPO's penalty objective."""

    def __init__(self, beta: float, target: float) -> None:
        self.beta, self._target = beta, target

    def adapt(self, kl: float) -> None:
        """Double beta above 1.5 times the target, and halve it below two thirds of it.

        It is bounded because many small updates would halve it to zero, from where it could never double.
        """
        factor = 2 if kl > 1.5 * self._target else 0.5 if kl < self._target / 1.5 else 1
        self.beta = min(max(self.beta * factor, _SMALLEST_BETA), _LARGEST_BETA)

    def state(self) -> State:
        return {"beta": np.array(self.beta)}

    def restore(self, saved: SavedState) -> None:
        self.beta = saved["beta"].item()
