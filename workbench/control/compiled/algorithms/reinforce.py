"""`algorithms/reinforce.py`, compiled."""

import numpy as np

from workbench.control.agent import Agent
from workbench.control.compiled.acting import Behaviour
from workbench.control.compiled.batches import (
    Experience,
    Policy,
    advantages_of,
    fit,
)
from workbench.control.compiled.networks import Network, Optimizer
from workbench.control.compiled.policy_gradient import Objective
from workbench.control.compiled.rollouts import fastest_environments
from workbench.control.envs.spaces import Array
from workbench.control.networks.layout import actor_weights, critic_weights
from workbench.control.networks.normalisation import Normaliser
from workbench.control.rollouts.collector import Collector
from workbench.control.rollouts.rollout import Rollout
from workbench.control.trainers.setup import Setup
from workbench.control.trainers.snapshots import policy_agent
from workbench.control.trainers.state import Parts
from workbench.experiment.control.settings import (
    BASELINE_MINIBATCH,
    BASELINE_STEPS,
    ReinforceSettings,
)
from workbench.runs.metrics.log import Metrics
from workbench.training.protocol import Update


class Reinforce:
    def __init__(self, setup: Setup[ReinforceSettings]) -> None:
        self.setup, self.settings = setup, (settings := setup.settings)
        self.normaliser = Normaliser(setup.spaces.observations, settings)
        self.collector = Collector(setup, settings.episodes, self.normaliser, fastest_environments)
        self.actor = Network(actor_weights(setup), settings.activation)
        self.act = Behaviour(
            self.actor, self.normaliser.observations, setup.spaces.actions, settings.episodes
        )
        self.optimizer = Optimizer([self.actor], settings.max_gradient_norm, epsilon=1e-5)
        self.critic = (
            Network(critic_weights(setup), settings.activation) if settings.baseline == "learned" else None
        )
        if self.critic:
            self.critic_optimizer = Optimizer([self.critic], settings.max_gradient_norm, epsilon=1e-5)
        self.random = setup.stream("minibatches")

    def iterate(self, step: int) -> Update:
        rollout = self.collector.collect_episodes(self.act)
        self.normaliser.rewards.observe(rollout)
        rollout, rate = self.normaliser(rollout), self.setup.learning_rate(step)
        returns, values = self.returns_to_go(rollout), self.values(rollout.observations)
        advantages = self.advantages(returns[0], values[0], rollout.ended[0])
        experience = Experience(rollout, self.actor, values, advantages, returns)
        metrics = self.update_actor(experience, rate)
        if self.critic:
            order = self.random.integers(rollout.size, size=(BASELINE_STEPS, BASELINE_MINIBATCH))
            batch, optimizer = experience.batch, self.critic_optimizer
            losses = fit(None, self.critic, optimizer, rate, batch, order, BASELINE_MINIBATCH, Objective())
            metrics["loss/value"] = losses["loss/value"]
            metrics["value/mean"] = float(values.mean()) * self.normaliser.rewards.unit
        metrics["loss/total"] = metrics["loss/policy"] + metrics.get("loss/value", 0)
        return Update(step + rollout.size, self.collector.episode_metrics() | metrics)

    def values(self, observations: Array) -> Array:
        return (
            self.critic(observations)[..., 0] if self.critic else np.zeros(observations.shape[:2], np.float32)
        )

    def returns_to_go(self, rollout: Rollout) -> Array:
        zeros, cut_off = np.zeros_like(rollout.rewards), np.zeros_like(rollout.rewards)
        cut_off[rollout.ended] = self.values(rollout.next_observations[rollout.ended][None])[0]
        return advantages_of(rollout, zeros, cut_off, self.settings.gamma, gae_lambda=1.0)

    def advantages(self, returns: Array, values: Array, ended: Array) -> Array:
        advantages = returns - values
        if self.settings.returns == "whole":
            is_first = np.roll(ended, 1)
            advantages = advantages[is_first][is_first.cumsum() - 1]
        return advantages - advantages.mean() if self.settings.baseline == "mean" else advantages

    def update_actor(self, experience: Experience, rate: float) -> Metrics:
        settings, batch, size = self.settings, experience.batch, len(experience.old_values)
        objective = Objective(
            entropy_coef=settings.entropy_coef, normalise_advantages=settings.normalise_returns
        )
        order = np.arange(size, dtype=np.int64)[None]
        losses = fit(self.actor, None, self.optimizer, rate, batch, order, size, objective)
        return {
            "loss/policy": losses["loss/total"],
            "kl/update": experience.old_policy.mean_kl(Policy(self.actor, batch.features)),
            "entropy": experience.old_policy.mean_entropy(),
            "optimiser/gradient_norm": losses["optimiser/gradient_norm"],
        }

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
