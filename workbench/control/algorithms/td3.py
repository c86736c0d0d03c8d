"""Twin delayed deep deterministic policy gradients (Fujimoto et al., 2018)."""

import math
from copy import deepcopy

import torch
from torch import Tensor

from workbench.control.agent import Agent
from workbench.control.envs.spaces import Array
from workbench.control.networks.modules import DeterministicActor, TwinCritics
from workbench.control.networks.normalisation import Normaliser
from workbench.control.networks.updates import StepCount, averaged, descend, move_towards, set_learning_rate
from workbench.control.rollouts.batches import Steps
from workbench.control.rollouts.collector import Collector
from workbench.control.rollouts.exploration import uniform_actions, uniform_entropy
from workbench.control.rollouts.replay_buffer import ReplayBuffer
from workbench.control.trainers.setup import Setup
from workbench.control.trainers.snapshots import bounded_agent
from workbench.control.trainers.state import Parts
from workbench.experiment.control.settings import Td3Settings
from workbench.objectives.distributions import Gaussian
from workbench.training.protocol import Update


class Td3:
    def __init__(self, setup: Setup[Td3Settings]) -> None:
        self.setup, self.settings = setup, setup.settings
        self.normaliser = Normaliser(setup.spaces.observations, self.settings)
        self.collector = Collector(setup, 1, self.normaliser)
        self.replay = ReplayBuffer(setup.spaces, min(self.settings.buffer_size, setup.total_steps))
        self.actor, self.critics = DeterministicActor(setup), TwinCritics(setup)
        self.target_actor, self.target_critics = deepcopy(self.actor), deepcopy(self.critics)
        self.optimizer = torch.optim.Adam(self.actor.parameters(), fused=True)
        self.critic_optimizer = torch.optim.Adam(self.critics.parameters(), fused=True)
        self.updates = StepCount()
        self.random = setup.stream("minibatches")

    def iterate(self, step: int) -> Update:
        """Play and learn in turn until there are enough steps for a point."""
        settings, point, of_critics, of_actor = self.settings, self.setup.next_point(step), [], []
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
                    of_critics.append(self.update_critics(batch, self.draw_noise(batch)))
                    if self.updates.advance() % settings.policy_delay == 0:
                        states = batch.observations
                        losses, old_actions = self.update_actor(states)
                        of_actor.append(losses)
                    self.setup.heartbeat()

        metrics = averaged(of_critics) | averaged(of_actor)
        if step <= settings.learning_starts:
            metrics["entropy"] = uniform_entropy(self.setup.spaces.actions)
        if of_actor:
            with torch.no_grad():  # The point shows its last update's KL.
                before, after = self.exploring(old_actions), self.exploring(self.actor(states))
            metrics["kl/update"] = before.kl(after).mean().item()
            metrics["entropy"] = before.entropy().mean().item()
            metrics["loss/total"] = metrics["loss/policy"] + metrics["loss/value"]
            metrics["value/mean"] = -metrics["loss/policy"] * self.normaliser.rewards.unit
        return Update(step, self.collector.episode_metrics() | metrics)

    @torch.inference_mode()
    def act(self, observations: Array, noise: Array) -> Array:
        features = torch.from_numpy(self.normaliser.observations(observations)).to(self.actor.device)
        return (self.actor(features).cpu().numpy() + self.settings.exploration_noise * noise).clip(-1, 1)

    def exploring(self, actions: Tensor) -> Gaussian:
        """The policy that `act` samples from, before its actions are clipped."""
        return Gaussian(actions, torch.full_like(actions, math.log(self.settings.exploration_noise)))

    def draw_noise(self, batch: Steps) -> Tensor:
        noise = self.random.standard_normal(tuple(batch.actions.shape), dtype="float32")
        return torch.from_numpy(noise).to(self.actor.device)

    def update_critics(self, batch: Steps, noise: Tensor) -> dict[str, Tensor]:
        """One gradient step towards r + γ min Q_target(s′, a′)."""
        settings = self.settings
        with torch.no_grad():
            # Noise on the next action keeps the actor from exploiting a narrow peak in a critic.
            noise = (settings.target_noise * noise).clamp(
                -settings.target_noise_clip, settings.target_noise_clip
            )
            next_actions = (self.target_actor(batch.next_observations) + noise).clamp(-1, 1)
            next_values = self.target_critics(batch.next_observations, next_actions).amin(0)
            # A time limit ends the episode but not the return, so only termination drops the next value.
            targets = batch.rewards + settings.gamma * ~batch.terminated * next_values
        loss = (self.critics(batch.observations, batch.actions) - targets).square().mean(1).sum()
        descend(self.critic_optimizer, loss, settings.max_gradient_norm)
        return {"loss/value": loss.detach()}

    def update_actor(self, states: Tensor) -> tuple[dict[str, Tensor], Tensor]:
        """One gradient step up the first critic, and the targets follow. Also returns the old actions."""
        actions = self.actor(states)
        loss = -self.critics(states, actions, count=1).mean()
        descend(self.optimizer, loss, self.settings.max_gradient_norm)
        move_towards(self.target_actor, self.actor, self.settings.tau)
        move_towards(self.target_critics, self.critics, self.settings.tau)
        return {"loss/policy": loss.detach()}, actions.detach()

    def agent(self) -> Agent:
        networks, noise = (self.actor, self.critics), self.settings.exploration_noise
        return bounded_agent("deterministic-policy", self.setup, self.normaliser, *networks, noise)

    def parts(self) -> Parts:
        return {
            "normaliser": self.normaliser,
            "collector": self.collector,
            "replay": self.replay,
            "actor": self.actor,
            "critics": self.critics,
            "target_actor": self.target_actor,
            "target_critics": self.target_critics,
            "optimizer": self.optimizer,
            "critic_optimizer": self.critic_optimizer,
            "updates": self.updates,
            "random": self.random,
        }
