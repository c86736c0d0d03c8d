"""Group relative policy optimisation (Shao et al., 2024), with the variants of DAPO, Dr. GRPO and GSPO.

A response's advantage is its score relative to the other responses to the same prompt. The KL penalty is a
term of the loss.
"""

from torch import Tensor

from workbench.experiment.language.online import GrpoSettings
from workbench.language.trainers.groups import GroupTrainer, Terms
from workbench.language.trainers.rollout import Pass, Rollout, RolloutScorer
from workbench.objectives.group_relative import (
    group_advantages,
    kl_estimates,
    sequence_log_ratios,
    token_weights,
)
from workbench.objectives.policy import clipped_surrogate


class Grpo(GroupTrainer[GrpoSettings]):
    def advantages(self, scores: Tensor, scorer: RolloutScorer) -> Tensor:
        return group_advantages(scores, self.settings.scale_rewards)

    def needs_gradient(self, advantage: float) -> bool:
        """The KL penalty pulls on a tied group too."""
        return advantage != 0 or self.beta != 0

    def loss_weights(self, loss_mask: Tensor) -> Tensor:
        return token_weights(loss_mask, self.settings.loss_type, self.settings.response_length)

    def losses(self, now: Pass, rollout: Rollout, advantages: Tensor) -> Terms:
        settings, old_logprobs = self.settings, rollout.logprobs[now.rows]
        log_ratios = now.logprobs - old_logprobs
        if settings.ratio == "sequence":
            log_ratios = sequence_log_ratios(log_ratios, rollout.loss_mask[now.rows])
        loss = -clipped_surrogate(log_ratios.exp(), advantages, settings.clip_range, settings.clip_range_high)
        if self.beta:
            reference_logprobs = rollout.reference_logprobs[now.rows]
            loss = loss + self.beta * kl_estimates(now.logprobs, old_logprobs, reference_logprobs)
        return Terms(loss, log_ratios)
