"""Behaviour cloning: fitting a policy to an expert's actions by maximum likelihood."""

import numpy as np
import torch

from workbench.control.networks.optimizers import Adam
from workbench.control.rollouts import demonstrations
from workbench.control.trainers.base import ControlContext
from workbench.control.trainers.network import Measures, averaged
from workbench.control.trainers.policy import PolicyTrainer
from workbench.experiment.control.settings import CloningSettings

_DISPLAY_STEPS = 200


class Cloning(PolicyTrainer[CloningSettings]):
    """A step here is one demonstrated step fitted, since learning takes none in the environment."""

    def __init__(self, context: ControlContext[CloningSettings]) -> None:
        super().__init__(context, envs=1, batch_size=context.settings.minibatch_size)
        self.expert = demonstrations.load(context, self.spaces)
        shown = np.broadcast_to(self.expert.observations, (len(self.seeds), *self.expert.observations.shape))
        self.inputs.observe(shown, np.ones(shown.shape[:2], bool))
        self.optimizer = Adam([self.actor], self.settings.max_gradient_norm, epsilon=1e-8)
        self.fitted = context.checkpoints[0].step if context.checkpoints else 0

    def iterate(self) -> Measures:
        point, updates = min(self.fitted + self.point_steps, self.training.steps), []
        while self.fitted < point:
            size = min(self.settings.minibatch_size, self.training.steps - self.fitted)
            observations, actions = self.expert.sample(size, self.random)
            features = self.features(observations)
            policy = self.policy(features)
            entropy = policy.entropy().mean(1)
            loss = -policy.log_prob(self.tensor(actions)).mean(1) - self.settings.entropy_coef * entropy
            norm = self.optimizer.minimize(loss, self.rates())
            updates.append(
                {"loss/total": loss.detach(), "entropy": entropy.detach(), "optimiser/gradient_norm": norm}
            )
            self.fitted += size

        # These steps only draw the reward curve; nothing is learnt from them.
        self.collector.collect(self.behaviour(), _DISPLAY_STEPS)
        with torch.no_grad():
            kl = policy.kl(self.policy(features)).mean(1).clamp(min=0)
        return averaged(updates) | {"kl/update": kl} | self.expert.measures(len(self.seeds))

    def steps_taken(self) -> list[int]:
        return [self.fitted] * len(self.seeds)
