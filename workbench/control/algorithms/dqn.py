"""Deep Q-networks (Mnih et al., 2015), with Double DQN (van Hasselt et al., 2016) as an option."""

from copy import deepcopy

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import smooth_l1_loss

from workbench.control.agent import Agent
from workbench.control.envs.spaces import Array
from workbench.control.networks.modules import QNetwork
from workbench.control.networks.normalisation import Normaliser
from workbench.control.networks.updates import averaged, clip_gradient, set_learning_rate
from workbench.control.rollouts.batches import Steps
from workbench.control.rollouts.collector import Collector
from workbench.control.rollouts.exploration import Explorer, q_network_metrics
from workbench.control.rollouts.replay_buffer import ReplayBuffer
from workbench.control.trainers.setup import Setup
from workbench.control.trainers.snapshots import q_network_agent
from workbench.control.trainers.state import Parts
from workbench.experiment.control.settings import DqnSettings
from workbench.training.protocol import Update


class Dqn:
    def __init__(self, setup: Setup[DqnSettings]) -> None:
        self.setup, self.settings = setup, setup.settings
        self.normaliser = Normaliser(setup.spaces.observations, self.settings)
        self.collector = Collector(setup, 1, self.normaliser)
        self.replay = ReplayBuffer(setup.spaces, min(self.settings.buffer_size, setup.total_steps))
        self.online = QNetwork(setup)
        self.target = deepcopy(self.online)
        self.optimizer = torch.optim.Adam(self.online.parameters(), fused=True)
        self.random = setup.stream("minibatches")
        self.explorer = self.explorer_at(setup.first_step)

    def iterate(self, step: int) -> Update:
        """Play and learn in turn until there are enough steps for a point."""
        settings, point, logged, visited = self.settings, self.setup.next_point(step), [], []
        set_learning_rate(self.optimizer, self.setup.learning_rate(step))
        first_network, first_explorer = deepcopy(self.online), self.explorer
        while step < point:
            steps = min(settings.rollout_steps, self.setup.total_steps - step)
            rollout = self.collector.collect(self.act, steps)
            self.normaliser.rewards.observe(rollout)
            self.replay.add(rollout)
            visited.append(rollout.observations[0])
            step += steps
            self.explorer = self.explorer_at(step)

            if settings.target_update_every and step % settings.target_update_every < steps:
                self.target.load_state_dict(self.online.state_dict())
            if step > settings.learning_starts and self.replay.has_seen(settings.learning_starts):
                for _ in range(settings.gradient_steps):
                    minibatch = self.normaliser(self.replay.sample(settings.minibatch_size, self.random))
                    logged.append(self.update(Steps.of(minibatch, self.online.device)))
                    self.setup.heartbeat()

        states = self.normaliser.observations(np.concatenate(visited))
        before, after = first_network.predict(states), self.online.predict(states)
        unit = self.normaliser.rewards.unit
        metrics = averaged(logged) | q_network_metrics(before, after, first_explorer, self.explorer, unit)
        return Update(step, self.collector.episode_metrics() | metrics)

    def explorer_at(self, step: int) -> Explorer:
        return Explorer.after_warm_up(self.settings, step, self.setup.total_steps)

    def act(self, observations: Array, noise: Array) -> Array:
        """With Gumbel noise, the largest noisy log-probability is a sample of the exploring policy."""
        values = self.online.predict(self.normaliser.observations(observations))
        return (self.explorer.log_probabilities(values) + noise).argmax(-1)

    def update(self, batch: Steps) -> dict[str, Tensor]:
        """One gradient step towards r + γ Q_target(s′, a′), where a′ is the best legal action."""
        settings = self.settings
        with torch.no_grad():
            target = self.target if settings.target_update_every else self.online
            next_values = target(batch.next_observations)
            selector = self.online(batch.next_observations) if settings.double else next_values
            next_value = next_values.gather(1, selector.argmax(1, keepdim=True)).squeeze(1)
            # A time limit ends the episode but not the return, so only termination drops the next value.
            targets = batch.rewards + settings.gamma * ~batch.terminated * next_value
        values = self.online(batch.observations).gather(1, batch.actions[:, None]).squeeze(1)
        loss = smooth_l1_loss(values, targets)

        self.optimizer.zero_grad()
        loss.backward()
        norm = clip_gradient(self.optimizer, settings.max_gradient_norm)
        self.optimizer.step()
        return {"loss/total": loss.detach(), "optimiser/gradient_norm": norm}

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
