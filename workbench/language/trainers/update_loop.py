"""The optimizer steps of PPO, GRPO and RLOO on a batch, however many passes and processes share one."""

from collections import Counter
from collections.abc import Callable, Sequence
from math import ceil
from statistics import fmean
from typing import NamedTuple

import numpy as np
import torch
from accelerate import PartialState
from accelerate.utils import gather_object
from torch import Tensor, nn

from workbench.experiment.language.experiment import LanguageTraining
from workbench.experiment.language.online import OnlineAlgorithm
from workbench.language.trainers.accumulation import accumulate_gradients, my_share, start_alike
from workbench.language.trainers.policy import Policy
from workbench.runs.metrics.log import Metrics
from workbench.training.distributed.group import forget_accelerate_state

Losses = dict[str, Tensor]
"""By their metrics' names. `loss/total` is descended, and the others are only logged."""


class Step(NamedTuple):
    rows: Sequence[int]
    """Those of a minibatch that have a gradient."""
    losses: Callable[[Sequence[int]], Losses]
    """The share that some of these rows have in the minibatch's losses, so that passes add up."""


class UpdateLoop:
    def __init__(
        self,
        policy: Policy,
        settings: OnlineAlgorithm,
        training: LanguageTraining,
        parameters: Sequence[nn.Parameter],
    ) -> None:
        forget_accelerate_state()
        PartialState(cpu=policy.device.torch.type == "cpu")  # `gather_object` asks it for the processes.
        self._policy, self._settings = policy, settings
        start_alike(parameters)
        self.adam = torch.optim.Adam(parameters, settings.learning_rate, fused=True)
        self.scaler = torch.amp.GradScaler(policy.device.torch.type, enabled=policy.precision == "fp16")
        self.scaler.scale(torch.zeros((), device=policy.device.torch))  # This starts it, if no pass does.
        self.pass_size = ceil(settings.step_size / (training.gradient_accumulation * training.processes))

    def also_train(self, head: nn.Module, learning_rate: float) -> None:
        """Its gradient is clipped apart, so that a wild head does not shrink the policy's step."""
        start_alike(list(head.parameters()))
        self.adam.add_param_group({"params": head.parameters(), "lr": learning_rate})

    def minibatches(self, seed: Sequence[int], together: int = 1) -> list[list[int]]:
        """The rows of each step. Each run of `together` rows stays in order, so that they share a prompt."""
        settings, random = self._settings, np.random.default_rng(seed)
        count, size = settings.batch_size, settings.step_size
        if size == count:
            return [list(range(count))] * settings.epochs
        runs = np.arange(count).reshape(-1, together)
        orders = (runs[random.permutation(len(runs))].flatten().tolist() for _ in range(settings.epochs))
        return [order[start : start + size] for order in orders for start in range(0, count, size)]

    def descend(self, steps: Sequence[Step]) -> Metrics:
        """Returns the mean of each loss over the steps. The host waits for the device only at the end."""
        passes: list[Losses] = []
        norms = [self._step(step, passes) for step in steps]
        self._policy.network.eval()
        if not norms:
            return {}
        sums = {name: torch.stack([each[name] for each in passes]).sum() for name in (passes or [{}])[0]}
        totals = Counter[str]({"loss/total": 0})
        for own in gather_object([{name: each.item() for name, each in sums.items()}]):
            totals.update(own)
        # A step without rows has a loss of 0, and has measured nothing else.
        means = {"loss/total": totals.pop("loss/total") / len(steps)}
        means |= {name: total / sum(bool(step.rows) for step in steps) for name, total in totals.items()}
        return means | {"optimiser/gradient_norm": fmean(torch.stack(norms).tolist())}

    def _step(self, step: Step, passes: list[Losses]) -> Tensor:
        """Adds this process's losses to `passes`, and returns the norm of the policy's gradient."""
        mine, groups = my_share(step.rows), [group["params"] for group in self.adam.param_groups]
        parameters = [parameter for group in groups for parameter in group]

        def backward(piece: slice) -> Losses:
            losses = step.losses(mine[piece])
            self.scaler.scale(losses["loss/total"]).backward()
            return {name: loss.detach() for name, loss in losses.items()}

        micro_batches = self._policy.micro_batches
        passes += accumulate_gradients(parameters, micro_batches, len(mine), self.pass_size, backward)
        if not step.rows:  # Adam still moves on a gradient of zero, as it would after the passes.
            for parameter in parameters:
                parameter.grad = torch.zeros_like(parameter)
        self.scaler.unscale_(self.adam)
        norms = [_clip(group, self._settings.max_gradient_norm) for group in groups]
        self.scaler.step(self.adam)
        self.scaler.update()
        self.adam.zero_grad()
        return norms[0]


def _clip(parameters: Sequence[nn.Parameter], most: float) -> Tensor:
    """Returns the gradient's norm. A CPU can look at it without waiting, and save a pass over the weights."""
    norm = nn.utils.get_total_norm([each.grad for each in parameters if each.grad is not None])
    if not (norm.is_cpu and norm <= most):
        nn.utils.clip_grads_with_norm_(parameters, most, norm)
    return norm
