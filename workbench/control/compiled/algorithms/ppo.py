"""`algorithms/ppo.py`, compiled."""

import numpy as np

from workbench.control.agent import Agent
from workbench.control.compiled import policy_gradient
from workbench.control.compiled.acting import Behaviour
from workbench.control.compiled.batches import (
    Experience,
    Policy,
    epoch_orders,
    estimate_advantages,
    fit,
)
from workbench.control.compiled.networks import Network, Optimizer
from workbench.control.compiled.policy_gradient import Objective
from workbench.control.compiled.rollouts import fastest_environments
from workbench.control.networks.layout import actor_weights, critic_weights
from workbench.control.networks.normalisation import Normaliser
from workbench.control.networks.schedules import KlPenalty, scheduled
from workbench.control.rollouts.collector import Collector
from workbench.control.trainers.setup import Setup
from workbench.control.trainers.snapshots import policy_agent
from workbench.control.trainers.state import Parts
from workbench.experiment.control.settings import (
    PpoSettings,
)
from workbench.runs.metrics.log import Metrics
from workbench.training.protocol import Update

_GAINS = {"clip": policy_gradient.CLIP, "penalty": policy_gradient.PENALTY, "plain": policy_gradient.PLAIN}


class Ppo:
    def __init__(self, setup: Setup[PpoSettings]) -> None:
        self.setup, self.settings = setup, (settings := setup.settings)
        self.normaliser = Normaliser(setup.spaces.observations, settings)
        self.collector = Collector(setup, settings.envs, self.normaliser, fastest_environments)
        self.actor = Network(actor_weights(setup), settings.activation)
        self.critic = Network(critic_weights(setup), settings.activation)
        self.act = Behaviour(self.actor, self.normaliser.observations, setup.spaces.actions, settings.envs)
        self.optimizer = Optimizer([self.actor, self.critic], settings.max_gradient_norm, epsilon=1e-5)
        self.kl_penalty = KlPenalty(settings.kl_coef, settings.target_kl)
        self.random = setup.stream("minibatches")

    def iterate(self, step: int) -> Update:
        rollout = self.collector.collect(self.act, self.settings.rollout_steps)
        self.normaliser.rewards.observe(rollout)
        experience = estimate_advantages(self.normaliser(rollout), self.actor, self.critic, self.settings)
        metrics = self.update(experience, step)
        return Update(step + rollout.size, self.collector.episode_metrics() | metrics)

    def update(self, experience: Experience, step: int) -> Metrics:
        settings, batch, rate = self.settings, experience.batch, self.setup.learning_rate(step)
        objective = Objective(
            gain=_GAINS[settings.objective],
            clip_range=scheduled(settings.clip_range, settings.clip_schedule, self.setup.progress(step)),
            beta=self.kl_penalty.beta,
            entropy_coef=settings.entropy_coef,
            value_coef=settings.value_coef,
            normalise_advantages=settings.normalise_advantages,
        )
        size = settings.minibatch_size
        order = epoch_orders(len(batch.actions), settings.epochs, size, self.random)
        metrics = fit(self.actor, self.critic, self.optimizer, rate, batch, order, size, objective)

        policy = Policy(self.actor, batch.features)
        ratios = np.exp(policy.log_prob(batch.actions) - batch.old_log_probs)
        metrics |= experience.update_metrics(policy, self.normaliser.rewards.unit)
        metrics["policy/clip_fraction"] = float((abs(ratios - 1) > objective.clip_range).mean())
        if settings.objective == "penalty":
            metrics["kl/coefficient"] = self.kl_penalty.beta
            self.kl_penalty.adapt(metrics["kl/update"])
        return metrics

    def agent(self) -> Agent:
        return policy_agent(self.setup, self.normaliser, self.actor, self.critic)

    def parts(self) -> Parts:
        return {
            "normaliser": self.normaliser,
            "collector": self.collector,
            "actor": self.actor,
            "critic": self.critic,
            "optimizer": self.optimizer,
            "kl_penalty": self.kl_penalty,
            "random": self.random,
        }
