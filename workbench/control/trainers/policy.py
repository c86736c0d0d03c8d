"""What the algorithms that learn a policy share: the actor, the critic and batches of advantages."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from operator import itemgetter
from typing import TypeVar

import numpy as np
import torch
from torch import Tensor

from workbench.control.agent import Agent, AgentSpec
from workbench.control.envs.spaces import Array
from workbench.control.networks.normalisation import RewardScale
from workbench.control.networks.stacked_mlp import Network
from workbench.control.rollouts.collector import Behaviour, Rollout
from workbench.control.trainers.base import ControlContext
from workbench.control.trainers.network import Measures, NetworkTrainer
from workbench.control.trainers.state import SavedState
from workbench.experiment.control.settings import ActorCriticSettings, PolicySettings
from workbench.objectives.advantages import explained_variance, generalized_advantages
from workbench.objectives.distributions import Categorical, Distribution, Gaussian
from workbench.runs import stored_names

S = TypeVar("S", bound=PolicySettings, covariant=True)
A = TypeVar("A", bound=ActorCriticSettings, covariant=True)


class PolicyTrainer(NetworkTrainer[S]):
    """An actor that is categorical over discrete actions and Gaussian over continuous ones."""

    critic: Network | None = None
    reward_scale: RewardScale

    def __init__(self, context: ControlContext[S], envs: int, batch_size: int) -> None:
        super().__init__(context, envs, batch_size)
        actions = self.spaces.actions
        log_std = [] if actions.discrete else [math.log(self.settings.initial_spread)] * actions.size
        self.actor = self.network("actor", actions.size, head_gain=0.01, free=log_std)

    def policy(self, features: Tensor, weights: Tensor | None = None) -> Distribution:
        """The distribution over actions, under the actor's own weights unless others are given."""
        outputs = self.actor(features) if weights is None else self.actor.plain(weights, features)
        if self.spaces.actions.discrete:
            return Categorical(outputs.log_softmax(-1))
        log_std = self.actor.free_weights if weights is None else weights[:, self.actor.free]
        return Gaussian(outputs, log_std[:, None].expand_as(outputs).clone())

    def behaviour(self) -> Behaviour:
        """Samples from the policy as it now stands."""
        actor, inputs = self.actor.for_acting(), self.inputs
        if self.spaces.actions.discrete:
            return lambda observations, noise: (actor(inputs(observations)) + noise).argmax(-1)
        std = np.exp(self._log_std())[:, None]
        return lambda observations, noise: actor(inputs(observations)) + std * noise

    def snapshot(self, member: int) -> Agent:
        tensors = self.actor.tensors(member, "network") | self.inputs.tensors(member)
        if self.critic:
            tensors |= self.critic.tensors(member, "critic", self.reward_scale.unit[member])
        if not self.spaces.actions.discrete:
            tensors[stored_names.LOG_STD] = self._log_std()[member]
        return Agent(AgentSpec(kind="policy", spaces=self.spaces, activation=self.actor.activation), tensors)

    def load_weights(self, member: int, agent: Agent) -> None:
        self.actor.load_weights(member, agent, "network")
        if self.critic:
            self.critic.load_weights(member, agent, "critic")
        if stored_names.LOG_STD in agent.tensors:
            log_std = self.actor.weights[member, self.actor.free]
            SavedState(agent.tensors).copy_into({stored_names.LOG_STD: log_std})

    def _log_std(self) -> Array:
        return self.actor.free_weights.detach().cpu().numpy()


@dataclass(frozen=True)
class Batch:
    """A rollout made ready to learn from. Every tensor is [members, samples, ...]."""

    features: Tensor
    actions: Tensor
    old_policy: Distribution
    old_logprobs: Tensor
    old_values: Tensor
    advantages: Tensor
    value_targets: Tensor

    def shuffled(self, order: Tensor) -> "Batch":
        """Each member's samples in its own order, [members, samples]."""
        members, samples = order.shape
        rows = (order + samples * torch.arange(members, device=order.device)[:, None]).ravel()
        return self._map(lambda tensor: tensor.flatten(0, 1).index_select(0, rows).view(tensor.shape))

    def split(self, size: int) -> Iterator["Batch"]:
        for start in range(0, self.features.shape[1], size):
            yield self._map(itemgetter((slice(None), slice(start, start + size))))

    def _map(self, change: Callable[[Tensor], Tensor]) -> "Batch":
        rest = (self.old_logprobs, self.old_values, self.advantages, self.value_targets)
        return Batch(
            change(self.features), change(self.actions), self.old_policy.map(change), *map(change, rest)
        )


class ActorCritic(PolicyTrainer[A]):
    def __init__(self, context: ControlContext[A], batch_size: int) -> None:
        settings = context.settings
        super().__init__(context, settings.envs, min(batch_size, settings.envs * settings.rollout_steps))
        self.critic: Network = self.network("critic", 1, head_gain=1.0)
        self.reward_scale = RewardScale(len(self.seeds), settings.gamma, settings.normalise_rewards)

    def values(self, features: Tensor) -> Tensor:
        return self.critic(features).squeeze(-1)

    def collect_rollout(self) -> Rollout:
        return self.collect(self.behaviour(), self.settings.rollout_steps)

    @torch.no_grad()
    def prepare(self, rollout: Rollout) -> Batch:
        settings = self.settings
        self.reward_scale.observe(rollout)
        features, actions = self.features(rollout.observations), self.tensor(rollout.actions).flatten(1, 2)
        rewards = self.tensor(self.reward_scale(rollout.rewards))
        values = self.values(features).reshape(rewards.shape)
        next_values = self.values(self.features(rollout.next_observations)).reshape(rewards.shape)
        steps = (rewards, values, next_values, self.tensor(rollout.terminated), self.tensor(rollout.ended))

        advantages = generalized_advantages(*steps, settings.gamma, settings.gae_lambda)
        target_lambda = {"gae": settings.gae_lambda, "monte-carlo": 1.0, "td": 0.0}[settings.critic_target]
        targets = values + advantages
        if target_lambda != settings.gae_lambda:
            targets = values + generalized_advantages(*steps, settings.gamma, target_lambda)
        policy = self.policy(features)
        return Batch(
            features,
            actions,
            policy,
            policy.log_prob(actions),
            values.flatten(1),
            advantages.flatten(1),
            targets.flatten(1),
        )

    def minibatches(self, batch: Batch, epochs: int, size: int) -> Iterator[Batch]:
        samples = batch.features.shape[1]
        for _ in range(epochs):
            if size >= samples:
                yield batch
            else:
                order = self.tensor(np.stack([random.permutation(samples) for random in self.random]))
                yield from batch.shuffled(order).split(size)

    @torch.no_grad()
    def diagnose(self, batch: Batch, new_policy: Distribution | None = None) -> Measures:
        """What the update did to the policy, and how good the critic was before it."""
        return {
            "kl/update": batch.old_policy.kl(new_policy or self.policy(batch.features)).mean(1).clamp(min=0),
            "entropy": batch.old_policy.entropy().mean(1),
            "value/mean": batch.old_values.mean(1) * self.tensor(self.reward_scale.unit),
            "value/explained_variance": explained_variance(batch.old_values, batch.value_targets),
        }
