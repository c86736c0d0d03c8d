"""A rollout as tensors with advantages, which is what an actor and a critic learn from."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch import Tensor

from workbench.control.networks.memory import Memory
from workbench.control.networks.modules import Actor, Critic
from workbench.control.networks.sequences import Sequences
from workbench.control.rollouts.rollout import Rollout
from workbench.experiment.control.settings import ActorCriticSettings
from workbench.objectives.advantages import explained_variance, generalized_advantages
from workbench.objectives.distributions import Distribution
from workbench.runs.metrics.log import Metrics


@dataclass(frozen=True)
class Steps:
    """A `Rollout` as tensors."""

    observations: Tensor
    actions: Tensor
    rewards: Tensor
    next_observations: Tensor
    terminated: Tensor
    ended: Tensor

    @classmethod
    def of(cls, rollout: Rollout, device: torch.device) -> "Steps":
        return cls(*(torch.from_numpy(array).to(device) for array in vars(rollout).values()))


@dataclass(frozen=True)
class Batch:
    """Every tensor is [samples, ...]. *Old* is what the networks gave before the update."""

    observations: Tensor | Sequences
    actions: Tensor
    old_policy: Distribution
    old_log_probs: Tensor
    old_values: Tensor
    advantages: Tensor
    value_targets: Tensor

    def __getitem__(self, rows: Any) -> "Batch":
        return Batch(*(field[rows] for field in vars(self).values()))


@torch.no_grad()
def estimate_advantages(
    rollout: Rollout,
    actor: Actor,
    critic: Critic,
    settings: ActorCriticSettings,
    memory: Memory | None = None,
) -> Batch:
    """`rollout` has been normalised. Networks with an LSTM need the `memory` that they played it with."""
    steps = Steps.of(rollout, critic.device)
    features = steps.observations.flatten(0, 1), steps.next_observations.flatten(0, 1)
    observations, next_observations = memory.sequences(*features, rollout.ended) if memory else features
    values, next_values = (critic(each).view_as(steps.rewards) for each in (observations, next_observations))

    def advantages_at(gae_lambda: float) -> Tensor:
        return generalized_advantages(
            steps.rewards, values, next_values, steps.terminated, steps.ended, settings.gamma, gae_lambda
        )

    advantages, target_lambda = advantages_at(settings.gae_lambda), settings.target_lambda()
    targets = values + (advantages if target_lambda == settings.gae_lambda else advantages_at(target_lambda))
    actions, policy = steps.actions.flatten(0, 1), actor(observations)
    return Batch(
        observations=observations,
        actions=actions,
        old_policy=policy,
        old_log_probs=policy.log_prob(actions),
        old_values=values.flatten(),
        advantages=advantages.flatten(),
        value_targets=targets.flatten(),
    )


def minibatches(batch: Batch, epochs: int, size: int, random: np.random.Generator) -> Iterator[Batch]:
    """Each epoch is the whole batch, in a new order."""
    samples = len(batch.actions)
    for _ in range(epochs):
        if size >= samples:
            yield batch
        elif isinstance(batch.observations, Sequences):
            yield from (batch[rows] for rows in batch.observations.shuffled(size, random))
        else:
            shuffled = batch[torch.from_numpy(random.permutation(samples)).to(batch.actions.device)]
            yield from (shuffled[start : start + size] for start in range(0, samples, size))


def update_metrics(batch: Batch, new_policy: Distribution, reward_unit: float) -> Metrics:
    """What an update did to the policy, and how good the critic was before it."""
    return {
        "kl/update": batch.old_policy.kl(new_policy).mean().clamp(min=0).item(),
        "entropy": batch.old_policy.entropy().mean().item(),
        "value/mean": batch.old_values.mean().item() * reward_unit,
        "value/explained_variance": explained_variance(batch.old_values, batch.value_targets).item(),
    }
