"""Trust region policy optimisation (Schulman et al., 2015)."""

import torch
from torch import Tensor

from workbench.control.networks.optimizers import Adam
from workbench.control.trainers.base import ControlContext
from workbench.control.trainers.network import Measures, averaged
from workbench.control.trainers.policy import ActorCritic, Batch
from workbench.experiment.control.settings import TrpoSettings
from workbench.objectives.advantages import standardised
from workbench.objectives.policy import conjugate_gradient

_SHRINK = 0.8
_TRIES = 10


class Trpo(ActorCritic[TrpoSettings]):
    def __init__(self, context: ControlContext[TrpoSettings]) -> None:
        super().__init__(context, context.settings.envs * context.settings.rollout_steps)
        self.optimizer = Adam([self.critic], self.settings.max_gradient_norm)

    def iterate(self) -> Measures:
        batch = self.prepare(self.collect_rollout())
        measures = self.improve_policy(batch) | self.fit_critic(batch) | self.diagnose(batch)
        return measures | {"loss/total": measures["loss/policy"] + measures["loss/value"]}

    def improve_policy(self, batch: Batch) -> Measures:
        settings, weights = self.settings, self.actor.weights.clone().requires_grad_()
        advantages = standardised(batch.advantages) if settings.normalise_advantages else batch.advantages

        def gain_and_kl(candidate: Tensor) -> tuple[Tensor, Tensor]:
            policy = self.policy(batch.features, candidate)
            ratios = (policy.log_prob(batch.actions) - batch.old_logprobs).exp()
            return (ratios * advantages).mean(1), batch.old_policy.kl(policy).mean(1)

        gain, kl = gain_and_kl(weights)
        (gradient,) = torch.autograd.grad(gain.sum(), weights, retain_graph=True)
        (kl_gradient,) = torch.autograd.grad(kl.sum(), weights, create_graph=True)

        def fisher_product(vector: Tensor) -> Tensor:
            # The Fisher matrix is the Hessian of the KL, so its product is a gradient of a gradient.
            (product,) = torch.autograd.grad((kl_gradient * vector).sum(), weights, retain_graph=True)
            return product + settings.damping * vector

        direction = conjugate_gradient(fisher_product, gradient, settings.conjugate_steps)
        # To second order, a step s spends a KL of s·Fs / 2.
        curvature = (direction * fisher_product(direction)).sum(1, keepdim=True)
        full_step = direction * (2 * settings.max_kl / curvature).sqrt()

        with torch.no_grad():
            gain, taken = gain.detach(), torch.zeros_like(gain)
            for share in (_SHRINK**attempt for attempt in range(_TRIES)):
                candidate = weights + share * full_step
                new_gain, new_kl = gain_and_kl(candidate)
                accepted = (taken == 0) & (new_kl < settings.max_kl) & (new_gain > gain)
                self.actor.weights[accepted] = candidate[accepted]
                taken, gain = taken.masked_fill(accepted, share), torch.where(accepted, new_gain, gain)
                if taken.all():
                    break
        return {
            "loss/policy": -gain,
            "policy/step_fraction": taken,
            "optimiser/gradient_norm": torch.linalg.vector_norm(gradient, dim=1),
        }

    def fit_critic(self, batch: Batch) -> Measures:
        steps, rates = [], self.rates()
        for minibatch in self.minibatches(batch, self.settings.epochs, self.settings.minibatch_size):
            loss = (self.values(minibatch.features) - minibatch.value_targets).square().mean(1)
            self.optimizer.minimize(loss, rates)
            steps.append({"loss/value": loss.detach()})
        return averaged(steps)
