"""Advantage actor-critic (the synchronous form of Mnih et al., 2016)."""

import torch
from torch import Tensor
from torch.nn.functional import mse_loss

from workbench.control.agent import Agent
from workbench.control.envs.spaces import Array
from workbench.control.networks.modules import Actor, Critic
from workbench.control.networks.normalisation import Normaliser
from workbench.control.networks.updates import averaged, clip_gradient, set_learning_rate
from workbench.control.rollouts.batches import Batch, estimate_advantages, update_metrics
from workbench.control.rollouts.collector import Collector
from workbench.control.trainers.setup import Setup
from workbench.control.trainers.snapshots import policy_agent
from workbench.control.trainers.state import Parts
from workbench.experiment.control.settings import A2cSettings
from workbench.objectives.advantages import standardised
from workbench.training.protocol import Update


class A2c:
    def __init__(self, setup: Setup[A2cSettings]) -> None:
        self.setup, self.settings = setup, setup.settings
        self.normaliser = Normaliser(setup.spaces.observations, self.settings)
        self.collector = Collector(setup, self.settings.envs, self.normaliser)
        self.actor, self.critic = Actor(setup), Critic(setup)
        parameters = [*self.actor.parameters(), *self.critic.parameters()]
        self.optimizer = torch.optim.RMSprop(parameters, alpha=0.99, eps=1e-5)

    def iterate(self, step: int) -> Update:
        """Several short updates make one point, which shows their mean losses and the last one's KL."""
        set_learning_rate(self.optimizer, self.setup.learning_rate(step))
        point, logged = self.setup.next_point(step), []
        while step < point:
            rollout = self.collector.collect(self.act, self.settings.rollout_steps)
            self.normaliser.rewards.observe(rollout)
            batch = estimate_advantages(self.normaliser(rollout), self.actor, self.critic, self.settings)
            logged.append(self.update(batch))
            step += rollout.size

        with torch.no_grad():
            metrics = update_metrics(batch, self.actor(batch.observations), self.normaliser.rewards.unit)
        return Update(step, self.collector.episode_metrics() | averaged(logged) | metrics)

    def act(self, observations: Array, noise: Array) -> Array:
        return self.actor.sample(self.normaliser.observations(observations), noise)

    def update(self, batch: Batch) -> dict[str, Tensor]:
        """One gradient step on the whole rollout."""
        settings = self.settings
        policy = self.actor(batch.observations)
        advantages = standardised(batch.advantages) if settings.normalise_advantages else batch.advantages
        policy_loss = -(advantages * policy.log_prob(batch.actions)).mean()
        value_loss = mse_loss(self.critic(batch.observations), batch.value_targets)
        entropy = policy.entropy().mean()
        loss = policy_loss + settings.value_coef * value_loss - settings.entropy_coef * entropy

        self.optimizer.zero_grad()
        loss.backward()
        norm = clip_gradient(self.optimizer, settings.max_gradient_norm)
        self.optimizer.step()
        return {
            "loss/total": loss.detach(),
            "loss/policy": policy_loss.detach(),
            "loss/value": value_loss.detach(),
            "optimiser/gradient_norm": norm,
        }

    def agent(self) -> Agent:
        return policy_agent(self.setup, self.normaliser, self.actor, self.critic)

    def parts(self) -> Parts:
        return {
            "normaliser": self.normaliser,
            "collector": self.collector,
            "actor": self.actor,
            "critic": self.critic,
            "optimizer": self.optimizer,
        }
