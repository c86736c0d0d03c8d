"""peft's LoRA layer, in three matrix products and nothing else."""

from typing import Any

import torch
from peft.tuners.lora import Linear
from torch import Tensor
from torch.nn.functional import linear

from workbench.models.networks import Network

_FEW_TOKENS = 64


class _LeanLinear(Linear):
    """peft's own casts the input to fp32 for autocast to cast back, and scales and adds in two more steps."""

    def forward(self, x: Tensor, *others: Any, **options: Any) -> Tensor:
        down, up = self.lora_A["default"].weight, self.lora_B["default"].weight
        needs_casts = x.dtype != down.dtype and not torch.is_autocast_enabled(x.device.type)
        if needs_casts or others or options or self.merged:
            return super().forward(x, *others, **options)
        y = self.base_layer(x)
        if self.disable_adapters:
            return y
        if x.is_cpu and x.numel() <= _FEW_TOKENS * x.shape[-1] and not torch.is_grad_enabled():
            # As in sampling. Starting a product in 16 bits takes a CPU longer than these take in 32.
            with torch.autocast("cpu", enabled=False):
                return y.add_(linear(linear(x.float(), down), up), alpha=self.scaling["default"])
        low_rank = linear(x.reshape(-1, x.shape[-1]), down)
        return torch.addmm(y.reshape(-1, y.shape[-1]), low_rank, up.T, alpha=self.scaling["default"]).view_as(
            y
        )


def use_lean_lora(network: Network) -> None:
    """For the plain adapter that a run trains, which has no dropout and no bias."""
    for module in network.modules():
        if type(module) is Linear:
            module.__class__ = _LeanLinear
