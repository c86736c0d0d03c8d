"""Proximal policy optimisation (Schulman et al., 2017), with the paper's three objectives."""

import torch
from torch import Tensor
from torch.nn.functional import mse_loss

from workbench.control.agent import Agent
from workbench.control.envs.spaces import Array
from workbench.control.networks.memory import Memory
from workbench.control.networks.modules import Actor, Critic
from workbench.control.networks.normalisation import Normaliser
from workbench.control.networks.schedules import KlPenalty, scheduled
from workbench.control.networks.updates import averaged, clip_gradient, set_learning_rate
from workbench.control.rollouts.batches import Batch, estimate_advantages, minibatches, update_metrics
from workbench.control.rollouts.collector import Collector
from workbench.control.trainers.setup import Setup
from workbench.control.trainers.snapshots import policy_agent
from workbench.control.trainers.state import Parts
from workbench.experiment.control.settings import ProximalSettings
from workbench.objectives.advantages import standardised
from workbench.objectives.policy import clipped_surrogate
from workbench.runs.metrics.log import Metrics
from workbench.training.protocol import Update


class Ppo:
    def __init__(self, setup: Setup[ProximalSettings]) -> None:
        self.setup, self.settings = setup, setup.settings
        self.normaliser = Normaliser(setup.spaces.observations, self.settings)
        self.collector = Collector(setup, self.settings.envs, self.normaliser)
        self.actor, self.critic = Actor(setup), Critic(setup)
        self.memory = Memory(self.actor, self.critic, self.settings) if self.settings.memory_size else None
        parameters = [*self.actor.parameters(), *self.critic.parameters()]
        self.optimizer = torch.optim.Adam(parameters, eps=1e-5, fused=True)
        self.kl_penalty = KlPenalty(self.settings.kl_coef, self.settings.target_kl)
        self.random = setup.stream("minibatches")

    def iterate(self, step: int) -> Update:
        rollout = self.collector.collect(self.act, self.settings.rollout_steps)
        self.normaliser.rewards.observe(rollout)
        batch = estimate_advantages(
            self.normaliser(rollout), self.actor, self.critic, self.settings, self.memory
        )
        metrics = self.update(batch, step)
        return Update(step + rollout.size, self.collector.episode_metrics() | metrics)

    def act(self, observations: Array, noise: Array) -> Array:
        features = self.normaliser.observations(observations)
        outputs = self.memory.step(features) if self.memory else self.actor.predict(features)
        return self.actor.add_noise(outputs, noise)

    def update(self, batch: Batch, step: int) -> Metrics:
        """Several epochs of gradient steps on one rollout."""
        settings, logged = self.settings, []
        set_learning_rate(self.optimizer, self.setup.learning_rate(step))
        clip_range = scheduled(settings.clip_range, settings.clip_schedule, self.setup.progress(step))
        for minibatch in minibatches(batch, settings.epochs, settings.minibatch_size, self.random):
            losses = self.losses(minibatch, clip_range)
            self.optimizer.zero_grad()
            losses["loss/total"].backward()
            norm = clip_gradient(self.optimizer, settings.max_gradient_norm)
            self.optimizer.step()
            losses["optimiser/gradient_norm"] = norm
            logged.append({name: value.detach() for name, value in losses.items()})
            self.setup.heartbeat()

        metrics = averaged(logged) | self.measure(batch, clip_range)
        if settings.objective == "penalty":
            metrics["kl/coefficient"] = self.kl_penalty.beta
            self.kl_penalty.adapt(metrics["kl/update"])
        return metrics

    def losses(self, batch: Batch, clip_range: float) -> dict[str, Tensor]:
        settings = self.settings
        policy = self.actor(batch.observations)
        ratios = (policy.log_prob(batch.actions) - batch.old_log_probs).exp()
        advantages = standardised(batch.advantages) if settings.normalise_advantages else batch.advantages
        match settings.objective:
            case "clip":  # min(r A, clip(r, 1 - ε, 1 + ε) A)
                surrogate = clipped_surrogate(ratios, advantages, clip_range)
            case "penalty":
                surrogate = ratios * advantages - self.kl_penalty.beta * batch.old_policy.kl(policy)
            case "plain":
                surrogate = ratios * advantages
        policy_loss = -surrogate.mean()
        value_loss = mse_loss(self.critic(batch.observations), batch.value_targets)
        total = policy_loss + settings.value_coef * value_loss
        if settings.entropy_coef:
            total = total - settings.entropy_coef * policy.entropy().mean()
        return {"loss/total": total, "loss/policy": policy_loss, "loss/value": value_loss}

    @torch.no_grad()
    def measure(self, batch: Batch, clip_range: float) -> Metrics:
        """How far the update moved the policy."""
        policy = self.actor(batch.observations)
        ratios = (policy.log_prob(batch.actions) - batch.old_log_probs).exp()
        clipped = ((ratios - 1).abs() > clip_range).float().mean().item()
        return update_metrics(batch, policy, self.normaliser.rewards.unit) | {"policy/clip_fraction": clipped}

    def agent(self) -> Agent:
        return policy_agent(self.setup, self.normaliser, self.actor, self.critic)

    def parts(self) -> Parts:
        memory = {"memory": self.memory} if self.memory else {}
        return memory | {
            "normaliser": self.normaliser,
            "collector": self.collector,
            "actor": self.actor,
            "critic": self.critic,
            "optimizer": self.optimizer,
            "kl_penalty": self.kl_penalty,
            "random": self.random,
        }
