"""Quicker linear layers for a language model on a CPU with AVX-512 and bf16.

A matrix library first copies the weights into the layout of its kernels. For the few rows of one step of
sampling, that takes about as long as the product, so here it is done once for all the steps. Other products
go to the library that is quicker for them.
"""

from collections.abc import Iterator
from contextlib import contextmanager

import torch
from torch import Tensor, nn
from transformers.pytorch_utils import Conv1D

from workbench.training.products import linear, onednn_product

_FEWEST_WEIGHTS = 2**16
"""In a smaller layer, the call costs more than it saves."""
_MOST_WEIGHTS_PACKED = 2**29
"""1 GB. It does not depend on the free memory, so that a resumed run rounds as the first did."""
_FEW_ROWS = 64


class _Layer(nn.Module):
    weight: Tensor
    bias: nn.Parameter
    packed: dict[torch.dtype, Tensor] | None = None
    """The weights in the kernels' layout, while they are known not to change."""

    def matrix(self) -> Tensor:
        """(outputs, inputs)"""
        return self.weight

    def forward(self, x: Tensor) -> Tensor:
        dtype = torch.get_autocast_dtype("cpu") if torch.is_autocast_enabled("cpu") else x.dtype
        is_sampling = not torch.is_grad_enabled() and 0 < x.numel() <= _FEW_ROWS * x.shape[-1]
        if self.packed is None or not (is_sampling and x.is_cpu and dtype == torch.bfloat16):
            return linear(x, self.matrix(), self.bias)
        if dtype not in self.packed:
            self.packed[dtype] = torch.ops.mkldnn._reorder_linear_weight(self.matrix().to(dtype), 16)
        bias = None if self.bias is None else self.bias.to(dtype)
        return onednn_product(x.to(dtype), self.packed[dtype], bias)


class _Linear(_Layer, nn.Linear):
    pass


class _Conv1D(_Layer, Conv1D):
    """GPT-2's layer."""

    def matrix(self) -> Tensor:
        return self.weight.T


def use_quick_products(network: nn.Module) -> None:
    if not (torch.backends.mkldnn.is_available() and torch.cpu.get_capabilities().get("avx512_bf16")):
        return
    quicker = {nn.Linear: _Linear, Conv1D: _Conv1D}
    for module in network.modules():
        if type(module) not in quicker:
            continue
        if (weight := module.get_parameter("weight")).is_cpu and weight.numel() >= _FEWEST_WEIGHTS:
            module.__class__ = quicker[type(module)]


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
