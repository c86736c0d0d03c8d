"""Turning PPO's losses into one optimizer step, however many passes and processes share a minibatch."""

from collections.abc import Callable, Sequence
from math import ceil

import torch
from accelerate import Accelerator
from torch import Tensor, nn

from workbench.experiment.language.experiment import LanguageTraining
from workbench.experiment.language.online import PpoSettings
from workbench.language.trainers.accumulation import accumulate_gradients, my_share, start_alike
from workbench.language.trainers.policy import Policy
from workbench.language.trainers.value_head import ActorCritic
from workbench.training.distributed.group import forget_accelerate_state

Losses = Callable[[nn.Module, Sequence[int]], Tensor]
"""Given the model and some rows, their share of the minibatch's loss, followed by any other such sums."""


class SharedOptimizer:
    def __init__(
        self, model: ActorCritic, policy: Policy, settings: PpoSettings, training: LanguageTraining
    ) -> None:
        forget_accelerate_state()
        self._accelerator = Accelerator(cpu=policy.device.torch.type == "cpu", mixed_precision="no")
        self._model, self._micro_batches = model, policy.micro_batches
        self._parameters = [*policy.trainable(), *model.value_head.parameters()]
        start_alike(self._parameters)
        head_rate = settings.value_learning_rate or settings.learning_rate
        self.adam = torch.optim.Adam(policy.trainable(), settings.learning_rate, fused=True)
        self.adam.add_param_group({"params": model.value_head.parameters(), "lr": head_rate})
        self.scaler = torch.amp.GradScaler(policy.device.torch.type, enabled=policy.precision == "fp16")
        self._max_gradient_norm = settings.max_gradient_norm
        minibatch_size = min(settings.minibatch_size or settings.batch_size, settings.batch_size)
        self.pass_size = ceil(minibatch_size / (training.gradient_accumulation * training.processes))

    def step(self, rows: Sequence[int], losses: Losses) -> tuple[Tensor, Tensor]:
        """Descend the first of `losses`. Returns their sums over `rows`, and the policy's gradient norm."""
        # A process with no row must still meet the others, so it brings one that counts for nothing.
        mine, weight = (own, 1.0) if (own := my_share(rows)) else (rows[:1], 0.0)

        def backward(piece: slice) -> Tensor:
            result = weight * losses(self._model, mine[piece])
            self.scaler.scale(result[0]).backward()
            return result.detach()

        self._model.train()
        sums = accumulate_gradients(
            self._parameters, self._micro_batches, len(mine), self.pass_size, backward
        )
        self._model.eval()
        self.scaler.unscale_(self.adam)
        # Apart, so that a wild value head does not shrink the policy's step.
        norm, _ = (
            nn.utils.clip_grad_norm_(group["params"], self._max_gradient_norm)
            for group in self.adam.param_groups
        )
        self.scaler.step(self.adam)
        self.scaler.update()
        self.adam.zero_grad()
        return self._accelerator.reduce(torch.stack(sums).sum(0), "sum"), norm
