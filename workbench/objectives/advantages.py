"""Returns and advantages over steps of an environment."""

import torch
from torch import Tensor


def generalized_advantages(
    rewards: Tensor,
    values: Tensor,
    next_values: Tensor,
    terminated: Tensor,
    ended: Tensor,
    gamma: float,
    gae_lambda: float,
) -> Tensor:
    """GAE (Schulman et al., 2016). Every tensor is [..., steps].

    `next_values` are those of each step's own next observation, even where an episode `ended` there.
    Termination drops that value. A time limit keeps it, and only stops the sum at the episode's edge.
    """
    deltas = rewards + gamma * next_values.masked_fill(terminated, 0) - values
    carries = gamma * gae_lambda * ~ended
    advantages = [torch.zeros_like(deltas[..., 0])]
    for delta, carry in zip(deltas.unbind(-1)[::-1], carries.unbind(-1)[::-1], strict=True):
        advantages.append(delta + carry * advantages[-1])
    return torch.stack(advantages[:0:-1], dim=-1)


def standardised(advantages: Tensor) -> Tensor:
    """Mean 0 and deviation 1 along the last axis. A lone sample has no deviation, and stays as it is."""
    if advantages.shape[-1] < 2:
        return advantages
    centred = advantages - advantages.mean(-1, keepdim=True)
    variance = centred.square().sum(-1, keepdim=True) / (advantages.shape[-1] - 1)
    return centred / (variance.sqrt() + 1e-8)


def explained_variance(values: Tensor, targets: Tensor) -> Tensor:
    """1 - Var(targets - values) / Var(targets) along the last axis; NaN where the targets are constant."""
    variance = targets.var(-1, correction=0)
    return (1 - (targets - values).var(-1, correction=0) / variance).masked_fill(variance == 0, torch.nan)
