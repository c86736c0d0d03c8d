"""Generative adversarial imitation learning (Ho and Ermon, 2016): PPO on a discriminator's reward."""

from dataclasses import replace

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import logsigmoid

from workbench.control.agent import Agent
from workbench.control.algorithms.ppo import Ppo
from workbench.control.envs.spaces import Array
from workbench.control.networks.modules import Discriminator
from workbench.control.networks.updates import averaged
from workbench.control.rollouts import demonstrations
from workbench.control.rollouts.batches import estimate_advantages
from workbench.control.rollouts.rollout import Rollout
from workbench.control.trainers.setup import Setup
from workbench.control.trainers.state import Parts
from workbench.experiment.control.settings import GailSettings
from workbench.runs.metrics.log import Metrics
from workbench.training.protocol import Update


class Gail:
    def __init__(self, setup: Setup[GailSettings]) -> None:
        self.setup, self.settings = setup, setup.settings
        self.expert = demonstrations.load(setup.context, setup.spaces)
        self.ppo = Ppo(setup)
        self.discriminator = Discriminator(setup)
        self.optimizer = torch.optim.Adam(
            self.discriminator.parameters(), self.settings.discriminator_learning_rate, eps=1e-5, fused=True
        )

    def iterate(self, step: int) -> Update:
        ppo = self.ppo
        rollout = ppo.collector.collect(ppo.act, self.settings.rollout_steps)
        metrics = self.update_discriminator(rollout)
        # From here on the environment's reward is gone: the collector alone keeps it, for the curve.
        rollout = replace(rollout, rewards=self.imitation_rewards(rollout))
        ppo.normaliser.rewards.observe(rollout)
        batch = estimate_advantages(ppo.normaliser(rollout), ppo.actor, ppo.critic, self.settings)
        metrics |= ppo.update(batch, step)

        metrics |= {"imitation/reward": float(rollout.rewards.mean())} | self.expert.metrics()
        return Update(step + rollout.size, ppo.collector.episode_metrics() | metrics)

    def update_discriminator(self, rollout: Rollout) -> Metrics:
        settings, random, logged = self.settings, self.ppo.random, []
        for _ in range(settings.discriminator_steps):
            rows = np.divmod(
                random.integers(rollout.size, size=settings.minibatch_size), settings.rollout_steps
            )
            own = self.logits(rollout.observations[rows], rollout.actions[rows])
            expert = self.logits(*self.expert.sample(settings.minibatch_size, random))
            loss = -(logsigmoid(expert) + logsigmoid(-own)).mean() / 2

            self.optimizer.zero_grad()
            loss.backward()
            self.optimizer.step()
            accuracy = torch.cat([expert > 0, own < 0]).float().mean()
            logged.append({"loss/discriminator": loss.detach(), "imitation/discriminator_accuracy": accuracy})
        return averaged(logged)

    @torch.no_grad()
    def imitation_rewards(self, rollout: Rollout) -> Array:
        logits = self.logits(rollout.observations, rollout.actions)
        rewards = {"positive": -logsigmoid(-logits), "negative": logsigmoid(logits), "signed": logits}
        return rewards[self.settings.imitation_reward].cpu().numpy()

    def logits(self, observations: Array, actions: Array) -> Tensor:
        space, device = self.setup.spaces.actions, self.discriminator.device
        if space.is_factored:
            one_hots = [actions[..., at, None] == np.arange(count) for at, count in enumerate(space.counts)]
            actions = np.concatenate(one_hots, axis=-1)
        elif space.discrete:
            actions = actions[..., None] == np.arange(space.size)
        else:
            # Unclipped actions would give the policy away, since the expert's were recorded clipped.
            actions = actions.clip(*space.from_environment(np.array([space.low, space.high])))
        features = torch.from_numpy(self.ppo.normaliser.observations(observations)).to(device)
        return self.discriminator(features, torch.from_numpy(actions.astype(np.float32)).to(device))

    def agent(self) -> Agent:
        return self.ppo.agent()

    def parts(self) -> Parts:
        return self.ppo.parts() | {
            "discriminator": self.discriminator,
            "discriminator_optimizer": self.optimizer,
        }
