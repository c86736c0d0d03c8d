"""Frozen weights in four bits, for QLoRA (Dettmers et al., 2023). bitsandbytes packs and multiplies them.

A line of runs is quantised once, where its first run in four bits began. Rounding again would undo what
earlier runs learnt, which is far less than a step of four bits. So their adapters stay beside the weights.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import orjson
import torch
from torch import Tensor, nn
from torch.nn import functional
from transformers.pytorch_utils import Conv1D

from workbench.models.networks import Network, castable_parameters
from workbench.models.sources import read_json

BLOCK = 64
"""How many weights share a scale."""
_FILE = "four_bit.json"


class FourBitLinear(nn.Linear):
    """A linear layer in NF4. It is an `nn.Linear` only so that peft adapts it.

    bitsandbytes' own `Linear4bit` is not used. On some CPUs it repacks its weights when a model samples,
    and then passes no gradient back.
    """

    packed: Tensor
    scales: Tensor
    down: Tensor
    up: Tensor

    def __init__(self, layer: nn.Linear | Conv1D) -> None:
        """Always on the CPU and from fp32, so that a checkpoint has the same base on every machine."""
        from bitsandbytes.functional import quantize_4bit

        nn.Module.__init__(self)
        self._is_transposed = isinstance(layer, Conv1D)
        weight = (layer.weight.T if self._is_transposed else layer.weight).detach().float().contiguous()
        self.out_features, self.in_features = weight.shape
        packed, state = quantize_4bit(weight, blocksize=BLOCK, quant_type="nf4")
        buffers = {
            "packed": packed,
            "scales": state.absmax,
            "down": weight.new_zeros(0, self.in_features),  # the earlier runs' adapters, as one
            "up": weight.new_zeros(self.out_features, 0),
            "weight": layer.weight.new_zeros(0),  # Models and peft ask it for its dtype and device.
        }
        for name, tensor in buffers.items():
            self.register_buffer(name, tensor, persistent=False)
        self.register_parameter("bias", layer.bias)

    def forward(self, input: Tensor) -> Tensor:
        from bitsandbytes import matmul_4bit

        kind = input.device.type
        dtype = torch.get_autocast_dtype(kind) if torch.is_autocast_enabled(kind) else input.dtype
        input, bias = input.to(dtype), None if self.bias is None else self.bias.to(dtype)
        output = matmul_4bit(input, self.packed, self._state(dtype), bias=bias)
        if not len(self.down):
            return output
        return output + functional.linear(functional.linear(input, self.down.to(dtype)), self.up.to(dtype))

    def dequantised(self) -> nn.Linear | Conv1D:
        """A plain layer in fp32 that gives the same numbers."""
        from bitsandbytes.functional import dequantize_4bit

        weight = dequantize_4bit(self.packed, self._state(torch.float32)) + self.up @ self.down
        with torch.device("meta"):
            sizes = (self.in_features, self.out_features)
            layer = Conv1D(*reversed(sizes)) if self._is_transposed else nn.Linear(*sizes)
        layer.weight = nn.Parameter(weight.T.contiguous() if self._is_transposed else weight, False)
        layer.bias = self.bias
        return layer

    def _state(self, dtype: torch.dtype) -> Any:
        from bitsandbytes.functional import QuantState

        shape = torch.Size((self.out_features, self.in_features))
        return QuantState(self.scales, shape, blocksize=BLOCK, quant_type="nf4", dtype=dtype)


def held_in_four_bits(network: Network) -> dict[str, FourBitLinear]:
    return {name: layer for name, layer in network.named_modules() if isinstance(layer, FourBitLinear)}


def quantise(network: Network, names: Sequence[str]) -> None:
    """One layer at a time, so that it needs little memory. A network is never quantised twice."""
    for name in () if held_in_four_bits(network) else names:
        network.set_submodule(name, FourBitLinear(network.get_submodule(name)))


def dequantise(network: Network) -> None:
    for name, layer in held_in_four_bits(network).items():
        network.set_submodule(name, layer.dequantised())


def rounding_error(layer: nn.Linear | Conv1D) -> float:
    """As a share of the weights' size. It is about 0.09, unless they have been in four bits before."""
    weight = layer.weight.detach().float()
    return float((FourBitLinear(layer).dequantised().weight - weight).norm() / weight.norm())


def keep_adapters_beside(adapted: Network) -> None:
    """Takes peft's adapters off the four-bit layers, which cannot merge them and hold them instead."""
    for name, module in list(adapted.named_modules()):
        if isinstance(layer := getattr(module, "base_layer", None), FourBitLinear):
            down, up = (each["default"].weight.detach() for each in (module.lora_A, module.lora_B))
            layer.down = torch.cat([layer.down, down])
            layer.up = torch.cat([layer.up, up * module.scaling["default"]], dim=1)
            adapted.set_submodule(name, layer)


def cast_the_rest(network: Network, dtype: torch.dtype) -> None:
    """As though all that is not in four bits had been loaded in `dtype`."""
    for parameter in castable_parameters(network):
        parameter.data = parameter.data.to(dtype)
    for buffer in network.buffers():
        if buffer.is_floating_point() and (buffer.dtype != torch.float32 or not buffer.numel()):
            buffer.data = buffer.data.to(dtype)


def four_bit_layers(checkpoint: Path) -> list[str]:
    """The layers that were in four bits while the adapter in this folder was trained."""
    return list(read_json(checkpoint / _FILE).get("layers", ()))


def save_four_bit_layers(checkpoint: Path, names: Sequence[str]) -> None:
    if names:
        (checkpoint / _FILE).write_bytes(orjson.dumps({"layers": names}))
