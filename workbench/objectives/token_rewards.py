"""The reward of each token in RLHF, the controller of its KL price, and the loss of its value.

Tensors are [responses, actions]: only the tokens that the policy chose, moved to the left. Whatever lay
between two actions, such as a tool's output, is gone, so GAE steps straight from one to the next.
"""

import math
from typing import Literal

import torch
from torch import Tensor

from workbench.objectives.advantages import standardised

KlPenalty = Literal["kl", "abs", "full"]

_GREATEST_ERROR = 0.2


def kl_penalties(kind: KlPenalty, logprobs: Tensor, reference_logprobs: Tensor, exact_kl: Tensor) -> Tensor:
    log_ratios = logprobs - reference_logprobs
    return {"kl": log_ratios, "abs": log_ratios.abs(), "full": exact_kl}[kind]


def token_rewards(scores: Tensor, penalties: Tensor, beta: float, mask: Tensor) -> Tensor:
    """-beta * penalty for every action, and the response's score ([responses]) on its last."""
    return torch.where(mask, -beta * penalties + scores[:, None] * last_actions(mask), 0.0)


def last_actions(mask: Tensor) -> Tensor:
    return mask & (mask.cumsum(1) == mask.sum(1, keepdim=True))


def whiten(values: Tensor, mask: Tensor) -> Tensor:
    """Mean 0 and deviation 1 within the mask, and 0 outside it."""
    return torch.zeros_like(values).masked_scatter(mask, standardised(values[mask]))


def clipped_value_loss(values: Tensor, old_values: Tensor, returns: Tensor, clip_range: float) -> Tensor:
    """Half the squared error, which stops falling once a value has moved `clip_range` from its old one."""
    clipped = values.clamp(old_values - clip_range, old_values + clip_range)
    return 0.5 * torch.maximum((values - returns).square(), (clipped - returns).square())


def adapted_beta(beta: float, kl: float, target: float, responses: int, horizon: int) -> float:
    """The proportional controller of Ziegler et al. (2019), with its error clipped to 20%.

    It is the paper's 1 + error * responses / horizon, compounded, so that no horizon makes beta negative.
    """
    error = min(max(kl / target - 1, -_GREATEST_ERROR), _GREATEST_ERROR)
    return beta * math.exp(error * responses / horizon)
