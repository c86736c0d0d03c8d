"""Advantage actor-critic (the synchronous form of Mnih et al., 2016)."""

from torch import Tensor

from workbench.control.networks.optimizers import RmsProp
from workbench.control.trainers.base import ControlContext
from workbench.control.trainers.network import Measures, averaged
from workbench.control.trainers.policy import ActorCritic, Batch
from workbench.experiment.control.settings import A2cSettings
from workbench.objectives.advantages import standardised


class A2c(ActorCritic[A2cSettings]):
    def __init__(self, context: ControlContext[A2cSettings]) -> None:
        self._rollout_size = context.settings.envs * context.settings.rollout_steps
        super().__init__(context, self._rollout_size)
        self.optimizer = RmsProp([self.actor, self.critic], self.settings.max_gradient_norm)

    def iterate(self) -> Measures:
        """Several short updates make one point, which shows their mean losses and the last one's KL."""
        steps = min(self.point_steps, self.training.steps - self.steps[self.members[0]])
        updates = []
        for _ in range(0, steps, self._rollout_size):
            batch = self.prepare(self.collect_rollout())
            updates.append(self.improve(batch))
        return averaged(updates) | self.diagnose(batch)

    def improve(self, batch: Batch) -> dict[str, Tensor]:
        settings = self.settings
        policy = self.policy(batch.features)
        advantages = standardised(batch.advantages) if settings.normalise_advantages else batch.advantages
        policy_loss = -(advantages * policy.log_prob(batch.actions)).mean(1)
        value_loss = (self.values(batch.features) - batch.value_targets).square().mean(1)
        total = (
            policy_loss + settings.value_coef * value_loss - settings.entropy_coef * policy.entropy().mean(1)
        )
        return {
            "optimiser/gradient_norm": self.optimizer.minimize(total, self.rates()),
            "loss/total": total.detach(),
            "loss/policy": policy_loss.detach(),
            "loss/value": value_loss.detach(),
        }
