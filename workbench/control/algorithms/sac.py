"""Soft actor-critic with a learned temperature (Haarnoja et al., 2018)."""

import math
from copy import deepcopy

import torch
from torch import Tensor, nn

from workbench.control.agent import Agent
from workbench.control.envs.spaces import Array
from workbench.control.networks.modules import SquashedActor, TwinCritics
from workbench.control.networks.normalisation import Normaliser
from workbench.control.networks.updates import averaged, descend, move_towards, set_learning_rate
from workbench.control.rollouts.batches import Steps
from workbench.control.rollouts.collector import Collector
from workbench.control.rollouts.exploration import uniform_actions, uniform_entropy
from workbench.control.rollouts.replay_buffer import ReplayBuffer
from workbench.control.trainers.setup import Setup
from workbench.control.trainers.snapshots import bounded_agent
from workbench.control.trainers.state import Parts
from workbench.experiment.control.settings import SacSettings
from workbench.objectives.distributions import SquashedGaussian
from workbench.training.protocol import Update


class Temperature(nn.Module):
    """α, the reward for a nat of entropy. Its logarithm is what is learnt, which keeps it positive."""

    def __init__(self, settings: SacSettings) -> None:
        super().__init__()
        self.log = nn.Parameter(torch.tensor(math.log(settings.initial_temperature)))


class Sac:
    def __init__(self, setup: Setup[SacSettings]) -> None:
        self.setup, self.settings = setup, setup.settings
        self.normaliser = Normaliser(setup.spaces.observations, self.settings)
        self.collector = Collector(setup, 1, self.normaliser)
        self.replay = ReplayBuffer(setup.spaces, min(self.settings.buffer_size, setup.total_steps))
        self.actor, self.critics = SquashedActor(setup), TwinCritics(setup)
        self.target_critics = deepcopy(self.critics)
        self.temperature = Temperature(self.settings).to(self.actor.device)
        self.optimizer = torch.optim.Adam(
            [*self.temperature.parameters(), *self.actor.parameters()], fused=True
        )
        self.critic_optimizer = torch.optim.Adam(self.critics.parameters(), fused=True)
        self.random = setup.stream("minibatches")
        target = self.settings.target_entropy
        self.target_entropy = -setup.spaces.actions.size if target is None else target

    def iterate(self, step: int) -> Update:
        """Play and learn in turn until there are enough steps for a point."""
        settings, point, logged = self.settings, self.setup.next_point(step), []
        for optimizer in (self.optimizer, self.critic_optimizer):
            set_learning_rate(optimizer, self.setup.learning_rate(step))
        while step < point:
            behaviour = self.act if step >= settings.learning_starts else uniform_actions
            rollout = self.collector.collect(
                behaviour, min(settings.rollout_steps, self.setup.total_steps - step)
            )
            self.normaliser.rewards.observe(rollout)
            self.replay.add(rollout)
            step += rollout.size

            if step > settings.learning_starts and self.replay.has_seen(settings.learning_starts):
                for _ in range(settings.gradient_steps):
                    minibatch = self.normaliser(self.replay.sample(settings.minibatch_size, self.random))
                    batch = Steps.of(minibatch, self.actor.device)
                    losses, old_policy = self.update(batch, *self.draw_noise(batch))
                    logged.append(losses)
                    self.setup.heartbeat()

        metrics = {"entropy": uniform_entropy(self.setup.spaces.actions)} | averaged(logged)
        if logged:
            with torch.no_grad():  # The point shows its last update's KL.
                metrics["kl/update"] = (
                    old_policy.kl(self.actor(batch.observations)).mean().clamp(min=0).item()
                )
            metrics["value/mean"] *= self.normaliser.rewards.unit
        return Update(step, self.collector.episode_metrics() | metrics)

    @torch.inference_mode()
    def act(self, observations: Array, noise: Array) -> Array:
        features, device = self.normaliser.observations(observations), self.actor.device
        policy = self.actor(torch.from_numpy(features).to(device))
        return policy.sample(torch.from_numpy(noise).to(device))[0].cpu().numpy()

    def draw_noise(self, batch: Steps) -> Tensor:
        """For an action in each state of the batch, and for one in each next state."""
        noise = self.random.standard_normal((2, *batch.actions.shape), dtype="float32")
        return torch.from_numpy(noise).to(self.actor.device)

    def update(
        self, batch: Steps, noise: Tensor, next_noise: Tensor
    ) -> tuple[dict[str, Tensor], SquashedGaussian]:
        """One gradient step for the critics, and one for the actor and α. Also returns the policy before."""
        settings, alpha = self.settings, self.temperature.log.detach().exp()
        with torch.no_grad():
            next_actions, next_log_probs = self.actor(batch.next_observations).sample(next_noise)
            next_values = self.target_critics(batch.next_observations, next_actions).amin(0)
            # A time limit ends the episode but not the return, so only termination drops the next value.
            targets = batch.rewards + settings.gamma * ~batch.terminated * (
                next_values - alpha * next_log_probs
            )
        value_loss = (self.critics(batch.observations, batch.actions) - targets).square().mean()
        descend(self.critic_optimizer, value_loss, settings.max_gradient_norm)

        policy = self.actor(batch.observations)
        actions, log_probs = policy.sample(noise)
        values, entropy = self.critics(batch.observations, actions).amin(0).mean(), -log_probs.mean()
        policy_loss = -(values + alpha * entropy)
        # α falls while the entropy is above its target, and rises while it is below.
        temperature_loss = self.temperature.log * (entropy.detach() - self.target_entropy)
        loss = policy_loss + temperature_loss if settings.learn_temperature else policy_loss
        descend(self.optimizer, loss, settings.max_gradient_norm)

        move_towards(self.target_critics, self.critics, settings.tau)
        logged = {
            "loss/total": policy_loss + value_loss,
            "loss/policy": policy_loss,
            "loss/value": value_loss,
            "entropy": entropy,
            "value/mean": values,
            "policy/temperature": alpha,
        }
        return {name: value.detach() for name, value in logged.items()}, policy

    def agent(self) -> Agent:
        return bounded_agent("squashed-policy", self.setup, self.normaliser, self.actor, self.critics)

    def parts(self) -> Parts:
        learned = {"temperature": self.temperature} if self.settings.learn_temperature else {}
        return learned | {
            "normaliser": self.normaliser,
            "collector": self.collector,
            "replay": self.replay,
            "actor": self.actor,
            "critics": self.critics,
            "target_critics": self.target_critics,
            "optimizer": self.optimizer,
            "critic_optimizer": self.critic_optimizer,
            "random": self.random,
        }
