"""Deep Q-networks (Mnih et al., 2015), with Double DQN (van Hasselt et al., 2016) as an option."""

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import smooth_l1_loss

from workbench.control.agent import Agent, AgentSpec
from workbench.control.networks.normalisation import RewardScale
from workbench.control.networks.optimizers import Adam
from workbench.control.rollouts.collector import Behaviour
from workbench.control.rollouts.exploration import Explorer, entropy, kl_divergence
from workbench.control.rollouts.replay_buffer import ReplayBuffer, Transitions
from workbench.control.trainers.base import ControlContext
from workbench.control.trainers.network import Measures, NetworkTrainer, averaged
from workbench.experiment.control.settings import DqnSettings

_AT_RANDOM = Explorer(kind="epsilon-greedy", amount=1.0)


class Dqn(NetworkTrainer[DqnSettings]):
    def __init__(self, context: ControlContext[DqnSettings]) -> None:
        settings = context.settings
        super().__init__(context, envs=1, batch_size=settings.minibatch_size)
        self.online = self.network("actor", self.spaces.actions.size, head_gain=None)
        # Drawn from the same stream, it starts as a copy.
        self.target = self.network("actor", self.spaces.actions.size, head_gain=None)
        self.optimizer = Adam([self.online], settings.max_gradient_norm, epsilon=1e-8)
        capacity = min(settings.buffer_size, self.training.steps)
        self.replay = ReplayBuffer(len(self.seeds), capacity, self.spaces.observations.columns)
        self._fewest_to_learn_from = min(settings.learning_starts, capacity - 1)
        self.reward_scale = RewardScale(len(self.seeds), settings.gamma, settings.normalise_rewards)
        self.step = context.checkpoints[0].step if context.checkpoints else 0

    def iterate(self) -> Measures:
        """Play and learn in turn until there are enough steps for a point."""
        settings, updates, visited = self.settings, [], []
        first_weights, explorer = self.online.weights.clone(), self.explorer()
        point = min(self.step + self.point_steps, self.training.steps)
        while self.step < point:
            steps = min(settings.rollout_steps, self.training.steps - self.step)
            rollout = self.collect(self.behaviour(), steps)
            self.reward_scale.observe(rollout)
            self.replay.add(rollout)
            visited.append(rollout.observations)
            self.step += steps
            if settings.target_update_every and self.step % settings.target_update_every < steps:
                self.target.weights.copy_(self.online.weights)
            # A checkpoint without its buffer fills one again before it learns.
            if self.step > settings.learning_starts and self.replay.added > self._fewest_to_learn_from:
                samples = settings.gradient_steps * settings.minibatch_size
                updates += self.learn(self.replay.sample(samples, self.random))
        measures = self.diagnose(self.features(np.concatenate(visited, axis=2)), first_weights, explorer)
        return measures | averaged(updates) if updates else measures

    def learn(self, batch: Transitions) -> list[dict[str, Tensor]]:
        """One gradient step on each minibatch of the batch."""
        settings, rates, updates = self.settings, self.rates(), []
        features, next_features = self.features(batch.observations), self.features(batch.next_observations)
        actions = self.tensor(batch.actions)[..., None]
        rewards = self.tensor(self.reward_scale(batch.rewards))
        # A time limit ends the episode but not the return, so only termination drops the next value.
        discounts = settings.gamma * self.tensor(~batch.terminated)
        # A target network stands still through these steps, so it can value all their next states at once.
        frozen = self.target.predict(next_features, batch.places) if settings.target_update_every else None
        for start in range(0, rewards.shape[1], settings.minibatch_size):
            part = (slice(None), slice(start, start + settings.minibatch_size))
            with torch.no_grad():
                next_values = self.online(next_features[part]) if frozen is None else frozen[part]
                selector = self.online(next_features[part]) if settings.double else next_values
                next_value = next_values.gather(-1, selector.argmax(-1, keepdim=True)).squeeze(-1)
                targets = rewards[part] + discounts[part] * next_value
            values = self.online(features[part]).gather(-1, actions[part]).squeeze(-1)
            loss = smooth_l1_loss(values, targets, reduction="none").mean(1)
            norm = self.optimizer.minimize(loss, rates)
            updates.append({"loss/total": loss.detach(), "optimiser/gradient_norm": norm})
        return updates

    @torch.no_grad()
    def diagnose(self, visited: Tensor, first_weights: Tensor, explorer: Explorer) -> Measures:
        """Means over the visited states, with KL from the last point's exploring policy to this one's."""
        before = self.online.plain(first_weights, visited).cpu().numpy()
        after = self.online(visited).cpu().numpy()
        policy = explorer.log_probabilities(before)
        return {
            "kl/update": kl_divergence(policy, self.explorer().log_probabilities(after)).mean(1),
            "entropy": entropy(policy).mean(1),
            "value/mean": after.max(-1).mean(1) * self.reward_scale.unit,
            explorer.metric: np.full(len(self.seeds), explorer.amount),
        }

    def explorer(self) -> Explorer:
        warming_up = self.step < self.settings.learning_starts
        return _AT_RANDOM if warming_up else Explorer.at(self.settings, self.step / self.training.steps)

    def behaviour(self) -> Behaviour:
        values, inputs, explorer = self.online.for_acting(), self.inputs, self.explorer()
        return lambda observations, noise: (
            explorer.log_probabilities(values(inputs(observations))) + noise
        ).argmax(-1)

    def load_weights(self, member: int, agent: Agent) -> None:
        for network in (self.online, self.target):
            network.load_weights(member, agent, "network")

    def snapshot(self, member: int) -> Agent:
        explorer, unit = self.explorer(), float(self.reward_scale.unit[member])
        if explorer.kind == "boltzmann":
            explorer = Explorer(kind="boltzmann", amount=explorer.amount * unit)
        spec = AgentSpec(
            kind="q-network", spaces=self.spaces, activation=self.online.activation, explorer=explorer
        )
        return Agent(spec, self.online.tensors(member, "network", unit) | self.inputs.tensors(member))
