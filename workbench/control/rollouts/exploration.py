"""The policies that explore: epsilon-greedy and Boltzmann on action values, and uniform actions."""

import math
from random import Random

import numpy as np
from pydantic import BaseModel

from workbench.control.envs.masks import ILLEGAL
from workbench.control.envs.spaces import Actions, Array
from workbench.control.rollouts.epsilon_greedy import epsilon_greedy
from workbench.experiment.control.fields import Exploration
from workbench.experiment.control.settings import DqnSettings, ExplorationSettings
from workbench.runs.metrics.log import Metrics


class Explorer(BaseModel):
    kind: Exploration
    amount: float
    """Epsilon, or the temperature."""

    @classmethod
    def at(cls, settings: ExplorationSettings, progress: float) -> "Explorer":
        """Epsilon falls along a line. The temperature is a scale, so it falls by equal factors."""
        share = min(1.0, progress / settings.exploration_fraction) if settings.exploration_fraction else 1.0
        if settings.exploration == "boltzmann":
            amount = settings.temperature_start ** (1 - share) * settings.temperature_end**share
        else:
            amount = (1 - share) * settings.epsilon_start + share * settings.epsilon_end
        return cls(kind=settings.exploration, amount=amount)

    @classmethod
    def after_warm_up(cls, settings: DqnSettings, step: int, total_steps: int) -> "Explorer":
        """Until `learning_starts`, every action is random."""
        if step < settings.learning_starts:
            return cls(kind="epsilon-greedy", amount=1.0)
        return cls.at(settings, step / total_steps)

    @property
    def metric(self) -> str:
        return "exploration/temperature" if self.kind == "boltzmann" else "exploration/epsilon"

    def log_probabilities(self, values: Array) -> Array:
        """Of each action, from Q-values [..., actions]. Ties share; `ILLEGAL` values get no chance."""
        gaps = values - values.max(-1, keepdims=True)
        if self.kind == "boltzmann":
            logits = gaps / self.amount
            return logits - np.log(np.exp(logits).sum(-1, keepdims=True))
        greedy = gaps == 0
        exploiting = greedy * ((1 - self.amount) / greedy.sum(-1, keepdims=True))
        legal = values != ILLEGAL
        return np.log(exploiting + legal * (self.amount / legal.sum(-1, keepdims=True)))

    def choose(self, values: list[float], random: Random) -> int:
        """One sample of `log_probabilities`, without numpy's cost per call. `values` are the legal ones."""
        if not math.isfinite(sum(values)):  # It has diverged.
            return random.randrange(len(values))
        if self.kind == "epsilon-greedy":
            return epsilon_greedy(values, self.amount, random)
        best = max(values)
        weights = [math.exp((value - best) / self.amount) for value in values]
        return random.choices(range(len(values)), weights)[0]


def uniform_actions(observations: Array, noise: Array) -> Array:
    """A behaviour that is uniform over [-1, 1], which the error function makes of normal noise."""
    return np.array([math.erf(each / math.sqrt(2)) for each in noise.flat], np.float32).reshape(noise.shape)


def uniform_entropy(actions: Actions) -> float:
    return actions.size * math.log(2)


def q_network_metrics(before: Array, after: Array, first: Explorer, last: Explorer, unit: float) -> Metrics:
    """Means over the visited states, whose Q-values are given from before and after a point's updates."""
    policy = first.log_probabilities(before)
    return {
        "kl/update": float(kl_divergence(policy, last.log_probabilities(after)).mean()),
        "entropy": float(entropy(policy).mean()),
        "value/mean": float(after.max(-1).mean()) * unit,
        first.metric: first.amount,
    }


def entropy(log_probabilities: Array) -> Array:
    probabilities = np.exp(log_probabilities)
    return np.asarray(-(probabilities * np.where(probabilities == 0, 0, log_probabilities)).sum(-1))


def kl_divergence(before: Array, after: Array) -> Array:
    """KL(before ‖ after) from log-probabilities. It is infinite if a possible action became impossible."""
    probabilities = np.exp(before)
    gaps = np.subtract(before, after, out=np.zeros_like(before), where=probabilities != 0)
    return np.asarray(np.maximum((probabilities * gaps).sum(-1), 0))
