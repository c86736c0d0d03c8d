"""Generative adversarial imitation learning (Ho and Ermon, 2016): PPO on a discriminator's reward."""

from dataclasses import replace

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import logsigmoid

from workbench.control.algorithms.ppo import Ppo
from workbench.control.envs.spaces import Array
from workbench.control.networks.optimizers import Adam
from workbench.control.rollouts import demonstrations
from workbench.control.rollouts.collector import Rollout
from workbench.control.trainers.base import ControlContext
from workbench.control.trainers.network import Measures, averaged
from workbench.experiment.control.settings import GailSettings


class Gail(Ppo[GailSettings]):
    def __init__(self, context: ControlContext[GailSettings]) -> None:
        super().__init__(context)
        self.expert = demonstrations.load(context, self.spaces)
        self.discriminator = self.network(
            "discriminator", 1, head_gain=1.0, extra_inputs=self.spaces.actions.size
        )
        self.discriminator_optimizer = Adam([self.discriminator], max_gradient_norm=0)

    def iterate(self) -> Measures:
        rollout = self.collect_rollout()
        measures = self.fit_discriminator(rollout)
        rewards = self.imitation_rewards(rollout)
        # From here on the environment's reward is gone: the collector alone keeps it, for the curve.
        rollout = replace(rollout, rewards=rewards.reshape(rollout.rewards.shape))
        measures |= self.improve(self.prepare(rollout))
        return measures | {"imitation/reward": rewards.mean(1)} | self.expert.measures(len(self.seeds))

    def fit_discriminator(self, rollout: Rollout) -> Measures:
        settings, members = self.settings, np.arange(len(self.seeds))[:, None]
        played, steps = rollout.rewards[0].size, []
        for _ in range(settings.discriminator_steps):
            drawn = np.stack(
                [random.integers(played, size=settings.minibatch_size) for random in self.random]
            )
            samples = (members, *np.divmod(drawn, settings.rollout_steps))
            own = self.logits(rollout.observations[samples], rollout.actions[samples])
            expert = self.logits(*self.expert.sample(settings.minibatch_size, self.random))
            loss = -(logsigmoid(expert) + logsigmoid(-own)).mean(1) / 2
            self.discriminator_optimizer.minimize(loss, [settings.discriminator_learning_rate])
            accuracy = torch.cat([expert > 0, own < 0], dim=1).float().mean(1)
            steps.append({"loss/discriminator": loss.detach(), "imitation/discriminator_accuracy": accuracy})
        return averaged(steps)

    @torch.no_grad()
    def imitation_rewards(self, rollout: Rollout) -> Array:
        logits = self.logits(rollout.observations, rollout.actions)
        rewards = {"positive": -logsigmoid(-logits), "negative": logsigmoid(logits), "signed": logits}
        return rewards[self.settings.imitation_reward].cpu().numpy()

    def logits(self, observations: Array, actions: Array) -> Tensor:
        """log D - log(1 - D), [members, samples], where D is the chance that a step is the expert's."""
        space = self.spaces.actions
        # Unclipped actions would give the policy away, since the expert's are recorded as they were taken.
        taken = (
            actions[..., None] == np.arange(space.size)
            if space.discrete
            else actions.clip(space.low, space.high)
        )
        action_features = self.tensor(taken.astype(np.float32).reshape(len(actions), -1, space.size))
        inputs = torch.cat([self.features(observations), action_features], dim=-1)
        return self.discriminator(inputs).squeeze(-1)
