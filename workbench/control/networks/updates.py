"""Small steps that every gradient update of the plain algorithms shares."""

from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn.utils import clip_grads_with_norm_, get_total_norm
from torch.optim import Optimizer

from workbench.runs.metrics.log import Metrics


def set_learning_rate(optimizer: Optimizer, rate: float) -> None:
    for group in optimizer.param_groups:
        group["lr"] = rate


def clip_gradient(optimizer: Optimizer, max_norm: float) -> Tensor:
    """`clip_grad_norm_` on the optimizer's parameters, where 0 sets no limit. Returns the norm before."""
    parameters = [parameter for group in optimizer.param_groups for parameter in group["params"]]
    norm = get_total_norm([parameter.grad for parameter in parameters])
    if max_norm:
        clip_grads_with_norm_(parameters, max_norm, norm)
    return norm


def averaged(steps: Sequence[dict[str, Tensor]]) -> Metrics:
    """Each metric's mean over several gradient steps."""
    names = steps[0] if steps else ()
    return {name: torch.stack([step[name] for step in steps]).mean().item() for name in names}
