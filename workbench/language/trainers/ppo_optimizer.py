"""Turning PPO's losses into one optimizer step, however many passes and processes share a minibatch."""

from collections.abc import Callable, Sequence
from contextlib import nullcontext
from math import ceil
from typing import TypeVar

import torch
from accelerate import Accelerator, DistributedDataParallelKwargs
from torch import Tensor, nn

from workbench.experiment.language.experiment import LanguageTraining
from workbench.experiment.language.online import PpoSettings
from workbench.language.trainers.policy import Policy
from workbench.language.trainers.value_head import ActorCritic
from workbench.training.distributed.group import forget_accelerate_state

T = TypeVar("T")

Losses = Callable[[nn.Module, Sequence[int]], Tensor]
"""Given the model and some rows, their share of the minibatch's loss, followed by any other such sums."""


class SharedOptimizer:
    def __init__(
        self, model: ActorCritic, policy: Policy, settings: PpoSettings, training: LanguageTraining
    ) -> None:
        forget_accelerate_state()
        self._accelerator = Accelerator(
            cpu=policy.device.torch.type == "cpu",
            mixed_precision="no",  # The policy casts for itself, when it samples too.
            device_placement=False,
            kwargs_handlers=[
                DistributedDataParallelKwargs(
                    broadcast_buffers=False, find_unused_parameters=policy.parts.some_idle
                )
            ],
        )
        self._model = self._accelerator.prepare_model(model)
        head_rate = settings.value_learning_rate or settings.learning_rate
        self.adam = torch.optim.Adam(policy.trainable(), settings.learning_rate, fused=True)
        self.adam.add_param_group({"params": model.value_head.parameters(), "lr": head_rate})
        self.scaler = torch.amp.GradScaler(policy.device.torch.type, enabled=policy.precision == "fp16")
        self._max_gradient_norm = settings.max_gradient_norm
        minibatch_size = min(settings.minibatch_size or settings.batch_size, settings.batch_size)
        self._pass_size = ceil(minibatch_size / (training.gradient_accumulation * training.processes))

    def my_share(self, items: Sequence[T]) -> Sequence[T]:
        index, count = self._accelerator.process_index, self._accelerator.num_processes
        return items[len(items) * index // count : len(items) * (index + 1) // count]

    def passes(self, items: Sequence[T]) -> list[Sequence[T]]:
        """In pieces small enough for one forward pass."""
        return [items[start : start + self._pass_size] for start in range(0, len(items), self._pass_size)]

    def step(self, rows: Sequence[int], losses: Losses) -> tuple[Tensor, Tensor]:
        """Descend the first of `losses`. Returns their sums over `rows`, and the policy's gradient norm."""
        # A process with no row must still meet the others, so it brings one that counts for nothing.
        mine = self.my_share(rows)
        passes, weight = (self.passes(mine), 1.0) if mine else ([rows[:1]], 0.0)
        sums = []
        self._model.train()
        for number, piece in enumerate(passes, 1):
            with nullcontext() if number == len(passes) else self._accelerator.no_sync(self._model):
                result = weight * losses(self._model, piece)
                # Gradients are averaged over the processes, and these shares are to be added.
                self.scaler.scale(result[0] * self._accelerator.num_processes).backward()
            sums.append(result.detach())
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
