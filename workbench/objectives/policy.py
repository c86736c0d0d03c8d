"""The pieces that keep a policy update small: PPO's clip and penalty, and TRPO's solver."""

from collections.abc import Callable

import torch
from torch import Tensor

_BETA_RANGE = (1e-4, 1e4)


def clipped_surrogate(ratios: Tensor, advantages: Tensor, clip_range: float) -> Tensor:
    """min(r A, clip(r, 1 - ε, 1 + ε) A) for each sample; to be maximised."""
    plain, clipped = ratios * advantages, ratios.detach().clamp(1 - clip_range, 1 + clip_range) * advantages
    # Where the clipped term is the smaller it is a constant, so no gradient need pass through it.
    return torch.where(clipped < plain, clipped, plain)


def adapted_kl_coefficient(beta: Tensor, kl: Tensor, target: float) -> Tensor:
    """Doubled above 1.5 times the target and halved below two thirds of it.

    It is bounded because many small updates would halve it to zero, from where it could never double.
    """
    adapted = torch.where(kl > 1.5 * target, beta * 2, torch.where(kl < target / 1.5, beta / 2, beta))
    return adapted.clamp(*_BETA_RANGE)


def conjugate_gradient(product: Callable[[Tensor], Tensor], target: Tensor, steps: int) -> Tensor:
    """Solves A x = target for each row of [systems, size], given only the product with A."""
    solution, residual, direction = torch.zeros_like(target), target, target
    error = residual.square().sum(1, keepdim=True)
    for _ in range(steps):
        unsolved = error > 1e-10
        if not unsolved.any():
            break
        image = product(direction)
        length = torch.where(unsolved, error / (direction * image).sum(1, keepdim=True), 0)
        solution, residual = solution + length * direction, residual - length * image
        last_error, error = error, residual.square().sum(1, keepdim=True)
        direction = residual + torch.where(unsolved, error / last_error, 0) * direction
    return solution
