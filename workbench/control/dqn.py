"""Deep Q-networks (Mnih et al., 2015), with Double DQN (van Hasselt et al., 2016) as an option."""

from typing import cast

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import smooth_l1_loss

from workbench.control.agent import Agent, Blueprint
from workbench.control.collector import Behaviour
from workbench.control.exploration import Explorer, entropy, kl_divergence
from workbench.control.network_trainer import Measures, NetworkTrainer, averaged
from workbench.control.normalisation import RewardScale
from workbench.control.optimisers import Adam
from workbench.control.replay import ReplayBuffer, Transitions
from workbench.experiment.control_settings import DqnSettings
from workbench.training.protocol import Context

_AT_RANDOM = Explorer(kind="epsilon-greedy", amount=1.0)


class Dqn(NetworkTrainer):
    def __init__(self, context: Context) -> None:
        self.settings = settings = cast(DqnSettings, context.experiment.algorithm)
        super().__init__(context, envs=1, batch_size=settings.minibatch_size)
        self.online = self.network("actor", self.spaces.actions.size, head_gain=None)
        # Drawn from the same stream, it starts as a copy.
        self.target = (
            self.network("actor", self.spaces.actions.size, None)
            if settings.target_update_every
            else self.online
        )
        self.optimiser = Adam([self.online], settings.max_gradient_norm, epsilon=1e-8)
        capacity = min(settings.buffer_size, self.training.steps)
        self.replay = ReplayBuffer(len(self.seeds), capacity, self.spaces.observations.columns)
        self.reward_scale = RewardScale(len(self.seeds), settings.gamma, settings.normalise_rewards)
        self.step = 0

    def iterate(self) -> Measures:
        """Several short updates make one point, which shows their mean loss and the last one's KL."""
        settings, updates = self.settings, []
        point = min(self.step + self.point_steps, self.training.steps)
        while self.step < point:
            explorer = self.explorer()
            steps = min(settings.rollout_steps, self.training.steps - self.step)
            rollout = self.collect(self.behaviour(explorer), steps)
            self.reward_scale.observe(rollout)
            self.replay.add(rollout)
            self.step += steps
            if settings.target_update_every and self.step % settings.target_update_every < steps:
                self.target.weights.detach().copy_(self.online.weights.detach())
            if self.step >= point:
                before = self.online.for_acting()(self.inputs(rollout.observations))
            if self.step > settings.learning_starts:
                rates = self.rates()
                for _ in range(settings.gradient_steps):
                    loss = self.loss(self.replay.sample(settings.minibatch_size, self.random))
                    updates.append(
                        {
                            "loss/total": loss.detach(),
                            "optimiser/gradient_norm": self.optimiser.minimise(loss, rates),
                        }
                    )

        after = self.online.for_acting()(self.inputs(rollout.observations))
        policy = explorer.log_probabilities(before)
        measures: Measures = {
            "entropy": entropy(policy).mean(1),
            "value/mean": before.max(-1).mean(1) * self.reward_scale.unit,
        }
        if updates:
            acting = self.explorer()
            measures["kl/update"] = kl_divergence(
                acting.log_probabilities(before), acting.log_probabilities(after)
            ).mean(1)
            measures |= averaged(updates) | {acting.metric: np.full(len(self.seeds), acting.amount)}
        return measures

    def loss(self, batch: Transitions) -> Tensor:
        with torch.no_grad():
            next_features = self.features(batch.next_observations)
            next_values = self.target(next_features)
            if self.settings.double:
                next_value = next_values.gather(
                    -1, self.online(next_features).argmax(-1, keepdim=True)
                ).squeeze(-1)
            else:
                next_value = next_values.amax(-1)
            # A time limit ends the episode but not the return, so only termination drops the next value.
            future = self.settings.gamma * next_value.masked_fill(self.tensor(batch.terminated), 0)
            targets = self.tensor(self.reward_scale(batch.rewards)) + future
        values = self.online(self.features(batch.observations)).gather(
            -1, self.tensor(batch.actions)[..., None]
        )
        return smooth_l1_loss(values.squeeze(-1), targets, reduction="none").mean(1)

    def explorer(self) -> Explorer:
        warming_up = self.step < self.settings.learning_starts
        return _AT_RANDOM if warming_up else Explorer.at(self.settings, self.step / self.training.steps)

    def behaviour(self, explorer: Explorer) -> Behaviour:
        values, inputs = self.online.for_acting(), self.inputs
        return lambda observations, noise: (
            explorer.log_probabilities(values(inputs(observations))) + noise
        ).argmax(-1)

    def snapshot(self, member: int) -> Agent:
        explorer, unit = self.explorer(), float(self.reward_scale.unit[member])
        if explorer.kind == "boltzmann":
            explorer = Explorer(kind="boltzmann", amount=explorer.amount * unit)
        blueprint = Blueprint(
            kind="q-network", spaces=self.spaces, activation=self.online.activation, explorer=explorer
        )
        return Agent(
            blueprint, self.online.tensors(member, "network", unit) | self.normaliser_tensors(member)
        )
