"""REINFORCE (Williams, 1992): one policy-gradient step on each batch of whole episodes."""

import torch
from torch import Tensor
from torch.nn.functional import mse_loss

from workbench.control.agent import Agent
from workbench.control.envs.spaces import Array
from workbench.control.networks.modules import Actor, Critic
from workbench.control.networks.normalisation import Normaliser
from workbench.control.networks.updates import averaged, clip_gradient, set_learning_rate
from workbench.control.rollouts.batches import Steps
from workbench.control.rollouts.collector import Collector
from workbench.control.trainers.setup import Setup
from workbench.control.trainers.snapshots import policy_agent
from workbench.control.trainers.state import Parts
from workbench.experiment.control.settings import BASELINE_MINIBATCH, BASELINE_STEPS, ReinforceSettings
from workbench.objectives.advantages import generalized_advantages, standardised
from workbench.runs.metrics.log import Metrics
from workbench.training.protocol import Update


class Reinforce:
    """The episodes of a batch lie end to end, so every tensor is [steps, ...]."""

    def __init__(self, setup: Setup[ReinforceSettings]) -> None:
        self.setup, self.settings = setup, setup.settings
        self.normaliser = Normaliser(setup.spaces.observations, self.settings)
        self.collector = Collector(setup, self.settings.episodes, self.normaliser)
        self.actor = Actor(setup)
        self.optimizer = torch.optim.Adam(self.actor.parameters(), eps=1e-5, fused=True)
        self.critic = Critic(setup) if self.settings.baseline == "learned" else None
        if self.critic:
            self.critic_optimizer = torch.optim.Adam(self.critic.parameters(), eps=1e-5, fused=True)
        self.random = setup.stream("minibatches")

    def iterate(self, step: int) -> Update:
        rollout = self.collector.collect_episodes(self.act)
        self.normaliser.rewards.observe(rollout)
        steps = Steps.of(self.normaliser(rollout).map(lambda array: array[0]), self.actor.device)
        returns, values = self.returns_to_go(steps), self.values(steps.observations)
        metrics = self.update_actor(steps, self.advantages(returns, values, steps.ended), step)
        if self.critic:
            metrics |= self.update_critic(self.critic, steps.observations, returns, step)
            metrics["value/mean"] = values.mean().item() * self.normaliser.rewards.unit
        metrics["loss/total"] = metrics["loss/policy"] + metrics.get("loss/value", 0)
        return Update(step + rollout.size, self.collector.episode_metrics() | metrics)

    def act(self, observations: Array, noise: Array) -> Array:
        return self.actor.sample(self.normaliser.observations(observations), noise)

    @torch.no_grad()
    def values(self, observations: Tensor) -> Tensor:
        """The learned baseline, or zeros where there is none."""
        return (
            self.critic(observations)
            if self.critic
            else torch.zeros(len(observations), device=self.actor.device)
        )

    def returns_to_go(self, steps: Steps) -> Tensor:
        """G = r + γ G′. A learned baseline also stands in for the rewards that a time limit cut off."""
        cut_off, zeros = self.values(steps.next_observations) * steps.ended, torch.zeros_like(steps.rewards)
        return generalized_advantages(
            steps.rewards, zeros, cut_off, steps.terminated, steps.ended, self.settings.gamma, gae_lambda=1.0
        )

    def advantages(self, returns: Tensor, values: Tensor, ended: Tensor) -> Tensor:
        settings, advantages = self.settings, returns - values
        if settings.returns == "whole":
            is_first = ended.roll(1)
            advantages = advantages[is_first][is_first.cumsum(0) - 1]
        if settings.baseline == "mean":
            advantages = advantages - advantages.mean()
        return standardised(advantages) if settings.normalise_returns else advantages

    def update_actor(self, steps: Steps, advantages: Tensor, step: int) -> Metrics:
        policy = self.actor(steps.observations)
        entropy = policy.entropy().mean()
        loss = -(advantages * policy.log_prob(steps.actions)).mean() - self.settings.entropy_coef * entropy

        set_learning_rate(self.optimizer, self.setup.learning_rate(step))
        self.optimizer.zero_grad()
        loss.backward()
        norm = clip_gradient(self.optimizer, self.settings.max_gradient_norm)
        self.optimizer.step()

        with torch.no_grad():
            kl = policy.kl(self.actor(steps.observations)).mean().clamp(min=0)
        return {
            "loss/policy": loss.item(),
            "kl/update": kl.item(),
            "entropy": entropy.item(),
            "optimiser/gradient_norm": norm.item(),
        }

    def update_critic(self, critic: Critic, observations: Tensor, returns: Tensor, step: int) -> Metrics:
        set_learning_rate(self.critic_optimizer, self.setup.learning_rate(step))
        logged = []
        for _ in range(BASELINE_STEPS):
            rows = torch.from_numpy(self.random.integers(len(returns), size=BASELINE_MINIBATCH))
            loss = mse_loss(critic(observations[rows]), returns[rows])
            self.critic_optimizer.zero_grad()
            loss.backward()
            clip_gradient(self.critic_optimizer, self.settings.max_gradient_norm)
            self.critic_optimizer.step()
            logged.append({"loss/value": loss.detach()})
        return averaged(logged)

    def agent(self) -> Agent:
        return policy_agent(self.setup, self.normaliser, self.actor, self.critic)

    def parts(self) -> Parts:
        baseline = {"critic": self.critic, "critic_optimizer": self.critic_optimizer} if self.critic else {}
        return baseline | {
            "normaliser": self.normaliser,
            "collector": self.collector,
            "actor": self.actor,
            "optimizer": self.optimizer,
            "random": self.random,
        }
