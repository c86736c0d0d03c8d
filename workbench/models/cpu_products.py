"""Quicker linear layers on a CPU with AVX-512, by calling oneDNN as torch's own compiler does.

- A matrix library first copies the weights into the layout of its kernels. For the few rows of one step of
  sampling, that takes about as long as the product. So it is done once for all the steps.
- In fp32 torch calls MKL, which on AMD's processors reaches about half of oneDNN's rate.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch
from torch import Tensor, nn
from torch.autograd.function import once_differentiable
from transformers.pytorch_utils import Conv1D

_FEWEST_WEIGHTS = 2**16
"""In a smaller layer, the call costs more than it saves."""
_MOST_WEIGHTS_PACKED = 2**29
"""1 GB. It does not depend on the free memory, so that a resumed run rounds as the first did."""
_FEW_ROWS = 64


def one_dnn_product(x: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    """x @ weight.T + bias"""
    return torch.ops.mkldnn._linear_pointwise.default(x, weight, bias, "none", [], "")


class _Product(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, x: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
        ctx.save_for_backward(x if ctx.needs_input_grad[1] else None, weight)
        return one_dnn_product(x, weight, bias)

    @staticmethod
    @once_differentiable
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor | None, ...]:
        (x, weight), (for_x, for_weight, for_bias) = ctx.saved_tensors, ctx.needs_input_grad
        rows, of_weight = gradient.contiguous().view(-1, gradient.shape[-1]), None
        if for_weight:  # In the weight's own layout, or autograd would copy it.
            x = x.contiguous().view(len(rows), -1)
            of_weight = (
                one_dnn_product(rows.T, x.T) if weight.is_contiguous() else one_dnn_product(x.T, rows.T).T
            )
        return (
            one_dnn_product(gradient, weight.T) if for_x else None,
            of_weight,
            rows.sum(0) if for_bias else None,
        )


class _Layer(nn.Module):
    weight: Tensor
    bias: Tensor | None
    replaces_mkl = False
    packed: dict[torch.dtype, Tensor] | None = None
    """The weights in the kernels' layout, while they are known not to change."""

    def matrix(self) -> Tensor:
        """(outputs, inputs)"""
        return self.weight

    def forward(self, x: Tensor) -> Tensor:
        if not (x.is_cpu and x.numel() and torch.backends.mkldnn.enabled):
            return super().forward(x)
        dtype = torch.get_autocast_dtype("cpu") if torch.is_autocast_enabled("cpu") else x.dtype
        is_sampling = not torch.is_grad_enabled() and x.numel() <= _FEW_ROWS * x.shape[-1]
        if self.packed is not None and is_sampling and dtype == torch.bfloat16:
            if dtype not in self.packed:
                self.packed[dtype] = torch.ops.mkldnn._reorder_linear_weight(self.matrix().to(dtype), 16)
            bias = None if self.bias is None else self.bias.to(dtype)
            return one_dnn_product(x.to(dtype), self.packed[dtype], bias)
        if self.replaces_mkl and dtype == self.weight.dtype == torch.float32:
            return _Product.apply(x, self.matrix(), self.bias)
        return super().forward(x)


class _Linear(_Layer, nn.Linear):
    pass


class _Conv1D(_Layer, Conv1D):
    """GPT-2's layer."""

    def matrix(self) -> Tensor:
        return self.weight.T


def use_quick_products(network: nn.Module) -> None:
    cpu = torch.cpu.get_capabilities()
    if not (torch.backends.mkldnn.is_available() and cpu.get("avx512_bf16")):
        return
    quicker = {nn.Linear: _Linear, Conv1D: _Conv1D}
    for module in network.modules():
        if type(module) in quicker and module.weight.is_cpu and module.weight.numel() >= _FEWEST_WEIGHTS:
            module.__class__ = quicker[type(module)]
            module.replaces_mkl = "AMD" in cpu["cpu_name"]


@contextmanager
def packed_weights(network: nn.Module) -> Iterator[None]:
    """For a block in which no weight changes. A copy is made at its first use, and freed at the end."""
    layers = [module for module in network.modules() if isinstance(module, _Layer)]
    room = _MOST_WEIGHTS_PACKED
    for layer in layers:
        room -= layer.weight.numel()
        layer.packed = {} if room >= 0 else None
    try:
        yield
    finally:
        for layer in layers:
            layer.packed = None
