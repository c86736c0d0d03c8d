"""The pieces that keep a policy update small: PPO's clip, and TRPO's solver."""

from collections.abc import Callable

import torch
from torch import Tensor


def clipped_surrogate(
    ratios: Tensor, advantages: Tensor, clip_range: float, clip_range_high: float | None = None
) -> Tensor:
    """min(r A, clip(r, 1 - ε, 1 + ε) A) for each sample; to be maximised. DAPO has a higher ε above 1."""
    limits = 1 - clip_range, 1 + (clip_range_high or clip_range)
    plain, clipped = ratios * advantages, ratios.detach().clamp(*limits) * advantages
    # Where the clipped term is the smaller it is a constant, so no gradient need pass through it.
    return torch.where(clipped < plain, clipped, plain)


def conjugate_gradient(product: Callable[[Tensor], Tensor], target: Tensor, steps: int) -> Tensor:
    """Solves A x = target for a vector x, given only the product with A."""
    solution, residual, direction = torch.zeros_like(target), target, target
    error = residual @ residual
    for _ in range(steps):
        if not error > 1e-10:
            break
        image = product(direction)
        length = error / (direction @ image)
        solution, residual = solution + length * direction, residual - length * image
        last_error, error = error, residual @ residual
        direction = residual + error / last_error * direction
    return solution
