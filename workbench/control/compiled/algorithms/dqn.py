"""`algorithms/dqn.py`, compiled."""

import math
from typing import NamedTuple

import numpy as np

from workbench.control.agent import Agent
from workbench.control.compiled.acting import Behaviour
from workbench.control.compiled.kernels import Flags, Floats, Floats2, Integers, Integers2, kernel
from workbench.control.compiled.mlp import (
    Descent,
    Mlp,
    Moments,
    backward,
    descend,
    forward_rows,
    output_slopes,
    squared_norm,
)
from workbench.control.compiled.networks import Network, Optimizer, averaged
from workbench.control.compiled.rollouts import fastest_environments
from workbench.control.networks.layout import q_weights
from workbench.control.networks.normalisation import Normaliser
from workbench.control.rollouts.collector import Collector
from workbench.control.rollouts.exploration import Explorer, q_network_metrics
from workbench.control.rollouts.replay_buffer import ReplayBuffer
from workbench.control.rollouts.rollout import Rollout
from workbench.control.trainers.setup import Setup
from workbench.control.trainers.snapshots import q_network_agent
from workbench.control.trainers.state import Parts
from workbench.experiment.control.settings import DqnSettings
from workbench.runs.metrics.log import Metrics
from workbench.training.protocol import Update


class _Batch(NamedTuple):
    """A `Rollout` from the replay buffer, for a kernel."""

    observations: Floats2
    actions: Integers
    rewards: Floats
    next_observations: Floats2
    terminated: Flags
    ended: Flags


@kernel
def _fit(
    online: Mlp, target: Mlp, moments: Moments, descent: Descent,
    batch: _Batch, order: Integers2, gamma: float, double: bool, targets: Floats,
) -> tuple[float, float]:  # fmt: skip
    """A gradient step on the Huber loss of each row of `order`. Returns the mean loss and gradient norm."""
    steps, samples = order.shape
    losses = norms = 0.0
    for step in range(steps):
        rows = order[step]
        next_values = forward_rows(target, batch.next_observations, rows)
        selector = forward_rows(online, batch.next_observations, rows) if double else next_values
        for sample in range(samples):
            best = 0
            for action in range(len(selector)):
                best = action if selector[action, sample] > selector[best, sample] else best
            following = 0.0 if batch.terminated[rows[sample]] else gamma * next_values[best, sample]
            targets[sample] = batch.rewards[rows[sample]] + following

        values, slopes = forward_rows(online, batch.observations, rows), output_slopes(online, samples)
        for sample in range(samples):
            taken = batch.actions[rows[sample]]
            error = np.float64(values[taken, sample] - targets[sample])
            slope = math.copysign(1.0, error) if abs(error) > 1 else error
            losses += slope * (error - slope / 2)
            for action in range(len(values)):
                slopes[action, sample] = slope / samples if action == taken else 0.0
        backward(online, samples)
        norm = math.sqrt(squared_norm(online.gradient))
        descend(online, moments, descent, norm)
        norms += norm
    return losses / (steps * samples), norms / steps


class Dqn:
    def __init__(self, setup: Setup[DqnSettings]) -> None:
        self.setup, self.settings = setup, (settings := setup.settings)
        self.normaliser = Normaliser(setup.spaces.observations, settings)
        self.collector = Collector(setup, 1, self.normaliser, fastest_environments)
        self.replay = ReplayBuffer(setup.spaces, min(settings.buffer_size, setup.total_steps))
        first = q_weights(setup)
        self.online, self.target, self.at_last_point = (Network(first, settings.activation) for _ in range(3))
        self.act = Behaviour(self.online, self.normaliser.observations, setup.spaces.actions, envs=1)
        self.optimizer = Optimizer([self.online], settings.max_gradient_norm, epsilon=1e-8)
        self.random = setup.stream("minibatches")
        self.explorer = Explorer.after_warm_up(settings, setup.first_step, setup.total_steps)

    def iterate(self, step: int) -> Update:
        settings, point, rate = self.settings, self.setup.next_point(step), self.setup.learning_rate(step)
        self.at_last_point.weights[:] = self.online.weights
        first_explorer, logged, visited = self.explorer, [], []
        while step < point:
            steps = min(settings.rollout_steps, self.setup.total_steps - step)
            self.act.explore(self.explorer)
            rollout = self.collector.collect(self.act, steps)
            self.normaliser.rewards.observe(rollout)
            self.replay.add(rollout)
            visited.append(rollout.observations[0])
            step += steps
            self.explorer = Explorer.after_warm_up(settings, step, self.setup.total_steps)

            if settings.target_update_every and step % settings.target_update_every < steps:
                self.target.weights[:] = self.online.weights
            if step > settings.learning_starts and self.replay.has_seen(settings.learning_starts):
                drawn = self.replay.sample(settings.gradient_steps * settings.minibatch_size, self.random)
                logged.append(self.update(self.normaliser(drawn), rate))

        states = self.normaliser.observations(np.concatenate(visited))
        before, after, unit = self.at_last_point(states), self.online(states), self.normaliser.rewards.unit
        metrics = averaged(logged) | q_network_metrics(before, after, first_explorer, self.explorer, unit)
        return Update(step, self.collector.episode_metrics() | metrics)

    def update(self, drawn: Rollout, rate: float) -> Metrics:
        """One gradient step on each minibatch of the drawn steps."""
        settings, size = self.settings, self.settings.minibatch_size
        target = self.target if settings.target_update_every else self.online
        order = np.arange(drawn.size, dtype=np.int64).reshape(-1, size)
        loss, norm = _fit(
            self.online.mlp(size), target.mlp(size), self.optimizer.moments[0], self.optimizer.descent(rate),
            _Batch(**vars(drawn)), order, settings.gamma, settings.double, np.empty(size, np.float32),
        )  # fmt: skip
        return {"loss/total": loss, "optimiser/gradient_norm": norm}

    def agent(self) -> Agent:
        return q_network_agent(self.setup, self.normaliser, self.online, self.explorer)

    def parts(self) -> Parts:
        return {
            "normaliser": self.normaliser,
            "collector": self.collector,
            "replay": self.replay,
            "online": self.online,
            "target": self.target,
            "optimizer": self.optimizer,
            "random": self.random,
        }
