"""Small steps that every gradient update of the plain algorithms shares."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.utils import clip_grads_with_norm_, get_total_norm
from torch.optim import Optimizer

from workbench.control.trainers.state import SavedState, State
from workbench.runs.metrics.log import Metrics


def set_learning_rate(optimizer: Optimizer, rate: float) -> None:
    for group in optimizer.param_groups:
        group["lr"] = rate


def trained_by(optimizer: Optimizer) -> list[nn.Parameter]:
    """A user's encoder may have frozen parameters too."""
    return [each for group in optimizer.param_groups for each in group["params"] if each.requires_grad]


def clip_gradient(optimizer: Optimizer, max_norm: float) -> Tensor:
    """`clip_grad_norm_` on the optimizer's parameters, where 0 sets no limit. Returns the norm before."""
    parameters = trained_by(optimizer)
    norm = get_total_norm([parameter.grad for parameter in parameters if parameter.grad is not None])
    if max_norm:
        clip_grads_with_norm_(parameters, max_norm, norm)
    return norm


def descend(optimizer: Optimizer, loss: Tensor, max_norm: float) -> None:
    """One gradient step. Where the loss passes through another network, its weights get no gradient."""
    optimizer.zero_grad()
    loss.backward(inputs=trained_by(optimizer))
    if max_norm:
        clip_gradient(optimizer, max_norm)
    optimizer.step()


@torch.no_grad()
def move_towards(target: nn.Module, source: nn.Module, share: float) -> None:
    """Polyak averaging: target ← target + share × (source − target)."""
    for ours, theirs in zip(target.parameters(), source.parameters(), strict=True):
        ours.lerp_(theirs, share)


class StepCount:
    """A count that a checkpoint keeps."""

    def __init__(self) -> None:
        self._count = 0

    def advance(self) -> int:
        self._count += 1
        return self._count

    def state(self) -> State:
        return {"count": np.array(self._count)}

    def restore(self, saved: SavedState) -> None:
        self._count = saved["count"].item()


def averaged(steps: Sequence[dict[str, Tensor]]) -> Metrics:
    """Each metric's mean over several gradient steps."""
    names = steps[0] if steps else ()
    return {name: torch.stack([step[name] for step in steps]).mean().item() for name in names}
