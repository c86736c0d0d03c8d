"""Proximal policy optimisation (Schulman et al., 2017), with the paper's three objectives."""

from typing import TypeVar

import torch
from torch import Tensor
from torch.nn.functional import mse_loss

from workbench.control.agent import Agent
from workbench.control.networks.optimizers import Adam
from workbench.control.networks.schedules import scheduled
from workbench.control.trainers.base import ControlContext
from workbench.control.trainers.network import Measures, averaged
from workbench.control.trainers.policy import ActorCritic, Batch
from workbench.control.trainers.state import SavedState, State, copies
from workbench.experiment.control.settings import ProximalSettings
from workbench.objectives.advantages import standardised
from workbench.objectives.policy import adapted_kl_coefficient, clipped_surrogate

S = TypeVar("S", bound=ProximalSettings, covariant=True)


class Ppo(ActorCritic[S]):
    def __init__(self, context: ControlContext[S]) -> None:
        super().__init__(context, context.settings.minibatch_size)
        self.optimizer = Adam([self.actor, self.critic], self.settings.max_gradient_norm)
        self.beta = torch.full((len(self.seeds),), self.settings.kl_coef, device=self.device.torch)

    def iterate(self) -> Measures:
        return self.improve(self.prepare(self.collect_rollout()))

    def improve(self, batch: Batch) -> Measures:
        settings, rates = self.settings, self.rates()
        clip_range = scheduled(settings.clip_range, settings.clip_schedule, self.progress(self.members[0]))
        steps = []
        for minibatch in self.minibatches(batch, settings.epochs, settings.minibatch_size):
            losses = self.losses(minibatch, clip_range)
            norm = self.optimizer.minimize(losses["loss/total"], rates)
            steps.append(
                {name: loss.detach() for name, loss in losses.items()} | {"optimiser/gradient_norm": norm}
            )

        with torch.no_grad():
            policy = self.policy(batch.features)
            ratios = (policy.log_prob(batch.actions) - batch.old_logprobs).exp()
            measures = averaged(steps) | self.diagnose(batch, policy)
            measures["policy/clip_fraction"] = ((ratios - 1).abs() > clip_range).float().mean(1)
            if settings.objective == "penalty":
                measures["kl/coefficient"] = self.beta
                self.beta = adapted_kl_coefficient(
                    self.beta, batch.old_policy.kl(policy).mean(1), settings.target_kl
                )
        return measures

    def state(self, member: int) -> State:
        return super().state(member) | copies({"beta": self.beta[member]})

    def load_state(self, member: int, agent: Agent, saved: SavedState | None) -> None:
        super().load_state(member, agent, saved)
        if saved and "algorithm.kl_coef" not in self.context.changed:
            saved.copy_into({"beta": self.beta[member]})

    def losses(self, batch: Batch, clip_range: float) -> dict[str, Tensor]:
        """Each member's losses on one minibatch."""
        settings = self.settings
        policy = self.policy(batch.features)
        ratios = (policy.log_prob(batch.actions) - batch.old_logprobs).exp()
        advantages = standardised(batch.advantages) if settings.normalise_advantages else batch.advantages
        match settings.objective:
            case "clip":
                surrogate = clipped_surrogate(ratios, advantages, clip_range)
            case "penalty":
                surrogate = ratios * advantages - self.beta[:, None] * batch.old_policy.kl(policy)
            case "plain":
                surrogate = ratios * advantages
        policy_loss = -surrogate.mean(1)
        value_loss = mse_loss(self.values(batch.features), batch.value_targets, reduction="none").mean(1)
        total = policy_loss + settings.value_coef * value_loss
        if settings.entropy_coef:
            total = total - settings.entropy_coef * policy.entropy().mean(1)
        return {"loss/total": total, "loss/policy": policy_loss, "loss/value": value_loss}
