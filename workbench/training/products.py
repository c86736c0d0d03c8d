"""Linear layers by oneDNN, which is called as torch's own compiler calls it.

In fp32 torch uses MKL, which on an AMD processor with AVX-512 reaches about half of oneDNN's rate.
"""

from functools import cache
from typing import Any

import torch
from torch import Tensor, nn

_FEWEST_MULTIPLICATIONS = 2**22
"""In a smaller product, the call costs more than it saves."""


def linear(x: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    """x @ weight.T + bias, by the library that is quicker for it."""
    is_large = x.numel() * weight.shape[0] >= _FEWEST_MULTIPLICATIONS
    is_fp32 = x.dtype == weight.dtype == torch.float32 and not torch.is_autocast_enabled("cpu")
    if (
        is_large
        and is_fp32
        and x.device.type == "cpu"
        and torch.backends.mkldnn.enabled
        and onednn_is_quicker()
    ):
        return OnednnLinear.apply(x, weight, bias)
    return nn.functional.linear(x, weight, bias)


class Linear(nn.Linear):
    def forward(self, x: Tensor) -> Tensor:
        return linear(x, self.weight, self.bias)


@cache
def onednn_is_quicker() -> bool:
    cpu = torch.cpu.get_capabilities()
    return bool(torch.backends.mkldnn.is_available() and cpu.get("avx512_f") and "AMD" in cpu["cpu_name"])


def onednn_product(x: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    """x @ weight.T + bias, without a gradient."""
    return torch.ops.mkldnn._linear_pointwise.default(x, weight, bias, "none", [], "")


class OnednnLinear(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, x: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
        ctx.save_for_backward(x if ctx.needs_input_grad[1] else None, weight)
        return onednn_product(x, weight, bias)

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor | None, ...]:
        """It is made of `linear`, so that it has a derivative too, which TRPO needs."""
        (x, weight), (for_x, for_weight, for_bias) = ctx.saved_tensors, ctx.needs_input_grad
        rows, of_weight = gradient.reshape(-1, gradient.shape[-1]), None
        if for_weight:  # In the weight's own layout, or autograd would copy it.
            x = x.reshape(len(rows), -1)
            of_weight = linear(rows.T, x.T) if weight.is_contiguous() else linear(x.T, rows.T).T
        return linear(gradient, weight.T) if for_x else None, of_weight, rows.sum(0) if for_bias else None
