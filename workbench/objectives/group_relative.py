"""The advantages and losses of GRPO and RLOO, which measure a response against others to the same prompt.

Scores are [groups, responses in a group]. Tensors of tokens are [responses, actions], as in `token_rewards`.
"""

from typing import Literal

import torch
from torch import Tensor

Scaling = Literal["group", "batch", "none"]
Averaging = Literal["dapo", "grpo", "dr_grpo"]


def tied(scores: Tensor) -> Tensor:
    """[groups]: whether all of a group's responses scored the same."""
    return scores.amax(dim=1) == scores.amin(dim=1)


def group_advantages(scores: Tensor, scaling: Scaling) -> Tensor:
    """(score - group's mean) / deviation (Shao et al., 2024). In a tied group it is exactly 0."""
    centred = (scores - scores.mean(dim=1, keepdim=True)).masked_fill(tied(scores)[:, None], 0)
    if scaling == "none":
        return centred
    return centred / ((scores.std(dim=1, keepdim=True) if scaling == "group" else scores.std()) + 1e-4)


def leave_one_out_advantages(rewards: Tensor) -> Tensor:
    """reward - mean of the group's others (Ahmadian et al., 2024), or k / (k - 1) of the centred one."""
    size = rewards.shape[1]
    return group_advantages(rewards, "none") * size / (size - 1)


def sequence_log_ratios(log_ratios: Tensor, mask: Tensor) -> Tensor:
    """[responses, 1]: GSPO's ratio (Zheng et al., 2025), the geometric mean of its tokens' ratios."""
    return (log_ratios * mask).sum(dim=1, keepdim=True) / mask.sum(dim=1, keepdim=True).clamp(min=1)


def kl_estimates(logprobs: Tensor, old_logprobs: Tensor, reference_logprobs: Tensor) -> Tensor:
    """e^u - u - 1, with u = log(reference / policy), which is never negative.

    It is weighted by the ratio to the policy that sampled. That makes its gradient the KL's, even at 1.
    """
    u = reference_logprobs - logprobs
    return (u.exp() - u - 1) * (logprobs - old_logprobs).exp()


def token_weights(mask: Tensor, averaging: Averaging, max_length: int) -> Tensor:
    """Each token's share of the loss of a whole minibatch."""
    if averaging == "dapo":
        return mask / mask.sum().clamp(min=1)
    lengths = mask.sum(dim=1, keepdim=True).clamp(min=1) if averaging == "grpo" else torch.tensor(max_length)
    return mask / (lengths * len(mask))
