"""REINFORCE with a leave-one-out baseline (Ahmadian et al., 2024).

A whole response is one action. Its reward is its score less the KL penalty, and its baseline is the mean
reward of the other responses to the same prompt.
"""

import torch
from torch import Tensor

from workbench.experiment.language.online import RlooSettings
from workbench.language.trainers.groups import GroupTrainer, Terms
from workbench.language.trainers.rollout import Pass, Rollout, RolloutScorer
from workbench.objectives.group_relative import leave_one_out_advantages
from workbench.objectives.policy import clipped_surrogate


class Rloo(GroupTrainer[RlooSettings]):
    def advantages(self, scores: Tensor, scorer: RolloutScorer) -> Tensor:
        if not self.beta:
            return leave_one_out_advantages(scores)
        rollout = scorer.measure_all(for_one_step=self.settings.step_size == self.settings.batch_size)
        log_ratios = (rollout.logprobs - rollout.reference_logprobs).sum(dim=1)
        return leave_one_out_advantages(scores - self.beta * log_ratios.cpu().view_as(scores))

    def loss_weights(self, loss_mask: Tensor) -> Tensor:
        return torch.full((len(loss_mask), 1), 1 / len(loss_mask), device=loss_mask.device)

    def losses(self, now: Pass, rollout: Rollout, advantages: Tensor) -> Terms:
        settings, old_logprobs = self.settings, rollout.logprobs[now.rows]
        if settings.steps_per_batch == 1:
            # An earlier pass may have rounded differently, in 16 bits by enough to get a response clipped.
            old_logprobs = now.logprobs.detach()
        log_ratios = ((now.logprobs - old_logprobs) * rollout.loss_mask[now.rows]).sum(dim=1, keepdim=True)
        # In a batch's first step the ratio is 1, and the gradient is REINFORCE's: A ∇ log π(response).
        loss = -clipped_surrogate(log_ratios.exp(), advantages, settings.clip_range, settings.clip_range_high)
        return Terms(loss, log_ratios)
