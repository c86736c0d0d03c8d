"""Making a rollout ready for the kernels, and measuring an update. It mirrors `rollouts/batches.py`."""

import math

import numpy as np

from workbench.control.compiled import policy_gradient
from workbench.control.compiled.networks import Network, Optimizer
from workbench.control.compiled.policy_gradient import Batch, Objective
from workbench.control.envs.spaces import Array
from workbench.control.rollouts.rollout import Rollout
from workbench.experiment.control.settings import ActorCriticSettings
from workbench.runs.metrics.log import Metrics

_HALF_LOG_TWO_PI = math.log(2 * math.pi) / 2


class Policy:
    """An actor's distributions on a batch, as `objectives.distributions` has them in torch."""

    def __init__(self, actor: Network, features: Array) -> None:
        self.log_std = actor.log_std.copy()
        self.outputs = actor(features).T.copy()
        """[actions, samples], along which numpy is fast: log-probabilities, or a Gaussian's means."""
        if not len(self.log_std):
            self.outputs -= self.outputs.max(0)
            self.outputs -= np.log(np.exp(self.outputs).sum(0))

    def log_prob(self, actions: Array) -> Array:
        """`actions` is [samples, numbers]."""
        if not len(self.log_std):
            return self.outputs[actions[:, 0].astype(int), np.arange(len(actions))]
        deviations = (actions.T - self.outputs) / np.exp(self.log_std)[:, None]
        return -(deviations**2).sum(0) / 2 - (self.log_std + _HALF_LOG_TWO_PI).sum()

    def mean_entropy(self) -> float:
        if not len(self.log_std):
            return -float((np.exp(self.outputs) * self.outputs).sum()) / self.outputs.shape[1]
        return float((self.log_std + (0.5 + _HALF_LOG_TWO_PI)).sum())

    def mean_kl(self, other: "Policy") -> float:
        gaps = self.outputs - other.outputs
        if not len(self.log_std):
            terms = np.exp(self.outputs) * gaps
        else:
            log_ratio, shift = (self.log_std - other.log_std)[:, None], gaps / np.exp(other.log_std)[:, None]
            terms = (np.exp(2 * log_ratio) - 1 + shift**2) / 2 - log_ratio
        return max(float(terms.sum()) / gaps.shape[1], 0.0)


class Experience:
    """A normalised rollout with its advantages, and what the actor made of it before the update."""

    def __init__(
        self, rollout: Rollout, actor: Network, values: Array, advantages: Array, targets: Array
    ) -> None:
        features = rollout.observations.reshape(rollout.size, -1)
        actions = rollout.actions.reshape(rollout.size, -1).astype(np.float32)
        self.old_policy, self.old_values = Policy(actor, features), values.ravel()
        self.batch = Batch(
            features=features,
            actions=actions,
            old_policy=self.old_policy.outputs.T.copy(),
            old_log_std=self.old_policy.log_std,
            old_log_probs=self.old_policy.log_prob(actions),
            advantages=advantages.ravel(),
            value_targets=targets.ravel(),
        )

    def update_metrics(self, new_policy: Policy, reward_unit: float) -> Metrics:
        targets = self.batch.value_targets
        variance, unexplained = float(targets.var()), float((targets - self.old_values).var())
        return {
            "kl/update": self.old_policy.mean_kl(new_policy),
            "entropy": self.old_policy.mean_entropy(),
            "value/mean": float(self.old_values.mean()) * reward_unit,
            "value/explained_variance": 1 - unexplained / variance if variance else math.nan,
        }


def advantages_of(
    rollout: Rollout, values: Array, next_values: Array, gamma: float, gae_lambda: float
) -> Array:
    advantages = np.empty_like(values)
    policy_gradient.generalized_advantages(
        rollout.rewards, values, next_values, rollout.terminated, rollout.ended, gamma, gae_lambda, advantages
    )
    return advantages


def estimate_advantages(
    rollout: Rollout, actor: Network, critic: Network, settings: ActorCriticSettings
) -> Experience:
    values, next_values = critic(rollout.observations)[..., 0], critic(rollout.next_observations)[..., 0]
    advantages = to_targets = advantages_of(rollout, values, next_values, settings.gamma, settings.gae_lambda)
    if (target_lambda := settings.target_lambda()) != settings.gae_lambda:
        to_targets = advantages_of(rollout, values, next_values, settings.gamma, target_lambda)
    return Experience(rollout, actor, values, advantages, values + to_targets)


def epoch_orders(samples: int, epochs: int, size: int, random: np.random.Generator) -> Array:
    """[epochs, samples]. A batch that is one minibatch needs no shuffling."""
    if size >= samples:
        return np.arange(samples, dtype=np.int64)[None].repeat(epochs, axis=0)
    return np.array([random.permutation(samples) for _ in range(epochs)], np.int64)


def fit(
    actor: Network | None, critic: Network | None, optimizer: Optimizer, learning_rate: float,
    batch: Batch, order: Array, minibatch_size: int, objective: Objective,
) -> Metrics:  # fmt: skip
    """`policy_gradient.fit` on the networks that the optimizer holds, which are one or both."""
    size = min(minibatch_size, order.shape[1])
    mlps = [network.mlp(size) for network in (actor, critic) if network]
    policy_loss, value_loss, entropy, norm = policy_gradient.fit(
        mlps[0], optimizer.moments[0], actor is not None, mlps[-1], optimizer.moments[-1], critic is not None,
        batch, order, size, objective, optimizer.descent(learning_rate),
    )  # fmt: skip
    return {
        "loss/total": policy_loss + objective.value_coef * value_loss - objective.entropy_coef * entropy,
        "loss/policy": policy_loss,
        "loss/value": value_loss,
        "optimiser/gradient_norm": norm,
    }
