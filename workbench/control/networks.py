"""A stack of multilayer perceptrons, one for each seed, that runs as batched matrix products."""

import math
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
import torch
from torch import Tensor

from workbench.control.agent import Perceptron
from workbench.control.spaces import Array
from workbench.experiment.control_fields import Activation

Layers = list[tuple[Tensor, Tensor]]
"""Each layer's weight [members, outputs, inputs] and bias [members, 1, outputs]."""

_ROW_ALIGNMENT = 64
_NARROW = 16
_MOST_WEIGHTS_FOR_NUMPY = 2_000_000


class Network:
    """Maps [members, batch, inputs] to [members, batch, outputs], each member through its own weights.

    All of a member's weights lie in one row of `weights`, so that its gradient is one row too.
    With a `head_gain` it starts orthogonal, as policies do; without, as torch.nn.Linear does.
    """

    def __init__(
        self,
        sizes: Sequence[int],
        activation: Activation,
        streams: Sequence[np.random.Generator],
        device: torch.device,
        head_gain: float | None,
        free: Sequence[float] = (),
    ) -> None:
        self.sizes, self.activation = tuple(sizes), activation
        rows = np.array(
            [np.append(_initial_weights(sizes, head_gain, random), free) for random in streams], np.float32
        )
        self.free = slice(rows.shape[1] - len(free), rows.shape[1])
        """The columns of parameters that belong to no layer, such as a policy's log spread."""
        # Whole SIMD vectors in every row: a member's rounding then does not depend on its place.
        rows = np.pad(rows, ((0, 0), (0, -rows.shape[1] % _ROW_ALIGNMENT)))
        self.weights = torch.tensor(rows, device=device, requires_grad=True)
        self.layers = self.split(self.weights.detach())
        self._minus_one = torch.tensor(-1.0, device=device)
        self._in_numpy = self._copy_to_numpy()

    def __call__(self, inputs: Tensor) -> Tensor:
        if torch.is_grad_enabled():
            return _Backpropagation.apply(self.weights, inputs, self)  # type: ignore[no-any-return]
        return self.activations(inputs)[-1]

    def plain(self, weights: Tensor, inputs: Tensor) -> Tensor:
        """The same function through autograd alone: slower, but it has second derivatives."""
        *hidden, head = self.split(weights)
        for weight, bias in hidden:
            inputs = _product(inputs, weight.mT) + bias
            inputs = inputs.tanh() if self.activation == "tanh" else inputs.relu()
        return _product(inputs, head[0].mT) + head[1]

    def activations(self, inputs: Tensor) -> list[Tensor]:
        """The input of each layer, and last the output."""
        outputs = [inputs]
        for weight, bias in self.layers[:-1]:
            if self.activation == "relu":
                outputs.append(torch.baddbmm(bias, outputs[-1], weight.mT).relu_())
            else:
                # tanh(x) = 2 sigmoid(2x) - 1, and torch's sigmoid takes a third of the time.
                doubled = torch.baddbmm(bias, outputs[-1], weight.mT, beta=2, alpha=2)
                outputs.append(torch.add(self._minus_one, doubled.sigmoid_(), alpha=2, out=doubled))
        weight, bias = self.layers[-1]
        return [*outputs, _product(outputs[-1], weight.mT) + bias]

    def split(self, weights: Tensor) -> Layers:
        """Views of each layer in a [members, parameters] tensor."""
        shapes = [
            shape for inputs, outputs in pairwise(self.sizes) for shape in ((outputs, inputs), (1, outputs))
        ]
        counts = [rows * columns for rows, columns in shapes]
        pieces = weights.split_with_sizes([*counts, weights.shape[1] - sum(counts)], dim=1)
        views = [piece.view(-1, *shape) for piece, shape in zip(pieces, shapes, strict=False)]
        return list(zip(views[::2], views[1::2], strict=True))

    def for_acting(self) -> Callable[[Array], Array]:
        """The network as it now stands, on numpy arrays, which cost far less per call than tensors."""
        if self.weights.is_cpu:
            return self._in_numpy
        if self.weights.numel() <= _MOST_WEIGHTS_FOR_NUMPY:
            return self._copy_to_numpy()
        return lambda inputs: (
            self.activations(torch.from_numpy(inputs).to(self.weights.device))[-1].cpu().numpy()
        )

    def tensors(self, member: int, name: str, unit: float = 1.0) -> dict[str, Array]:
        """A member's layers as a checkpoint names them, with the outputs multiplied by `unit`."""
        tensors = {}
        for index, (weight, bias) in enumerate(self.layers):
            scale = np.float32(unit if index == len(self.layers) - 1 else 1)
            tensors[f"{name}.{index}.weight"] = weight[member].cpu().numpy() * scale
            tensors[f"{name}.{index}.bias"] = bias[member, 0].cpu().numpy() * scale
        return tensors

    def _copy_to_numpy(self) -> Perceptron:
        """On the CPU nothing is copied, so the result follows later updates."""
        layers = self.split(self.weights.detach().cpu())
        return Perceptron([(weight.mT.numpy(), bias.numpy()) for weight, bias in layers], self.activation)


class _Backpropagation(torch.autograd.Function):
    """The whole network as one node of the graph, with its chain rule written out."""

    @staticmethod
    def forward(context: Any, weights: Tensor, inputs: Tensor, network: Network) -> Tensor:
        *context.inputs, outputs = network.activations(inputs)
        context.network = network
        return outputs

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None, None]:
        network: Network = context.network
        pieces = [gradient.new_zeros(len(gradient), network.weights.shape[1] - network.free.start)]
        gradient = gradient.contiguous()
        for depth in reversed(range(len(network.layers))):
            inputs = context.inputs.pop()
            pieces += [gradient.sum(1), _product(gradient.mT, inputs).flatten(1)]
            if depth:
                gradient = _product(gradient, network.layers[depth][0])
                if network.activation == "tanh":
                    torch.ops.aten.tanh_backward.grad_input(gradient, inputs, grad_input=gradient)
                else:
                    torch.ops.aten.threshold_backward.grad_input(gradient, inputs, 0, grad_input=gradient)
        return torch.cat(pieces[::-1], dim=1), None, None


def _product(left: Tensor, right: Tensor) -> Tensor:
    """`left @ right`, steered round the shapes at which BLAS is several times slower."""
    if left.shape[2] == 1:
        return left * right
    if right.shape[2] < min(_NARROW, left.shape[1]):
        return torch.bmm(right.mT, left.mT).mT
    return torch.bmm(left, right)


def _initial_weights(sizes: Sequence[int], head_gain: float | None, random: np.random.Generator) -> Array:
    pieces = []
    for depth, (inputs, outputs) in enumerate(pairwise(sizes), start=1):
        if head_gain is None:
            pieces.append(random.uniform(-1, 1, outputs * (inputs + 1)) / math.sqrt(inputs))
            continue
        basis, triangle = np.linalg.qr(random.standard_normal((max(inputs, outputs), min(inputs, outputs))))
        basis *= np.sign(np.diag(triangle)) * (head_gain if depth == len(sizes) - 1 else math.sqrt(2))
        pieces += [(basis if outputs >= inputs else basis.T).ravel(), np.zeros(outputs)]
    return np.concatenate(pieces)
