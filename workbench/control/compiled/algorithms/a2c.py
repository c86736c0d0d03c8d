"""`algorithms/a2c.py`, compiled."""

import numpy as np

from workbench.control.agent import Agent
from workbench.control.compiled.acting import Behaviour
from workbench.control.compiled.batches import (
    Policy,
    estimate_advantages,
    fit,
)
from workbench.control.compiled.networks import Network, Optimizer, averaged
from workbench.control.compiled.policy_gradient import Objective
from workbench.control.compiled.rollouts import fastest_environments
from workbench.control.networks.layout import actor_weights, critic_weights
from workbench.control.networks.normalisation import Normaliser
from workbench.control.rollouts.collector import Collector
from workbench.control.trainers.setup import Setup
from workbench.control.trainers.snapshots import policy_agent
from workbench.control.trainers.state import Parts
from workbench.experiment.control.settings import (
    A2cSettings,
)
from workbench.training.protocol import Update


class A2c:
    def __init__(self, setup: Setup[A2cSettings]) -> None:
        self.setup, self.settings = setup, (settings := setup.settings)
        self.normaliser = Normaliser(setup.spaces.observations, settings)
        self.collector = Collector(setup, settings.envs, self.normaliser, fastest_environments)
        self.actor = Network(actor_weights(setup), settings.activation)
        self.critic = Network(critic_weights(setup), settings.activation)
        self.act = Behaviour(self.actor, self.normaliser.observations, setup.spaces.actions, settings.envs)
        networks = [self.actor, self.critic]
        self.optimizer = Optimizer(networks, settings.max_gradient_norm, epsilon=1e-5, is_adam=False)
        self.objective = Objective(
            entropy_coef=settings.entropy_coef,
            value_coef=settings.value_coef,
            normalise_advantages=settings.normalise_advantages,
        )

    def iterate(self, step: int) -> Update:
        point, rate, logged = self.setup.next_point(step), self.setup.learning_rate(step), []
        while step < point:
            rollout = self.collector.collect(self.act, self.settings.rollout_steps)
            self.normaliser.rewards.observe(rollout)
            experience = estimate_advantages(self.normaliser(rollout), self.actor, self.critic, self.settings)
            batch, size = experience.batch, rollout.size
            order = np.arange(size, dtype=np.int64)[None]
            logged.append(
                fit(self.actor, self.critic, self.optimizer, rate, batch, order, size, self.objective)
            )
            step += size

        metrics = experience.update_metrics(Policy(self.actor, batch.features), self.normaliser.rewards.unit)
        return Update(step, self.collector.episode_metrics() | averaged(logged) | metrics)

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
