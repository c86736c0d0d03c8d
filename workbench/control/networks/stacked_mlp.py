"""A stack of multilayer perceptrons, one for each seed, that runs as batched matrix products."""

import math
from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np
import torch
from torch import Tensor

from workbench.control.agent import Agent, Perceptron
from workbench.control.envs.spaces import Array
from workbench.control.trainers.state import SavedState, State, copies
from workbench.experiment.control.fields import Activation

Layers = list[tuple[Tensor, Tensor]]
"""Each layer's weight [members, outputs, inputs] and bias [members, 1, outputs]."""

_ROW_ALIGNMENT = 64
_NARROW = 16
"""BLAS is slow at a product with fewer columns than this, and fast at its transpose."""
_PIECE = 512
_TOO_LARGE_TO_COPY = 128 * 128
_WIDE_LAYER = 256 * 256
_MOST_WEIGHTS_FOR_NUMPY = 2_000_000
"""Up to this many, acting on a copy in main memory saves a trip to the GPU at every step."""
_tanh_backward = torch.ops.aten.tanh_backward.grad_input
_relu_backward = torch.ops.aten.threshold_backward.grad_input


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
        """The columns of parameters that belong to no layer, such as a policy's log std."""
        # Whole SIMD vectors in every row: a member's rounding then does not depend on its place.
        rows = np.pad(rows, ((0, 0), (0, -rows.shape[1] % _ROW_ALIGNMENT)))
        self.weights = torch.tensor(rows, device=device)
        self.gradient = torch.zeros_like(self.weights)
        self.layers, self._layer_gradients = self.split(self.weights), self.split(self.gradient)
        self.free_weights = self.weights[:, self.free].detach().requires_grad_()
        self._transposed = [(weight.mT, bias) for weight, bias in self.layers]
        self._minus_one = torch.tensor(-1.0, device=device)
        self._in_numpy = self._copy_to_numpy()
        self._passes: list[list[Tensor]] = []

    def __call__(self, inputs: Tensor) -> Tensor:
        """Autograd sees the outputs as leaves. `backpropagate` carries their gradient on to the weights."""
        if not torch.is_grad_enabled():
            return self.predict(inputs)
        activations = self.activations(inputs)
        self._passes.append(activations)
        return activations[-1].requires_grad_()

    def backpropagate(self) -> Tensor:
        """The gradient of `weights`, over all calls since the last time, once `backward` has run.

        The chain rule is written out because autograd's bookkeeping costs more than layers this small.
        """
        for number, (*inputs, outputs) in enumerate(self._passes):
            earlier = self.gradient.clone() if number else None
            assert outputs.grad is not None
            slope = outputs.grad.contiguous()
            for depth in reversed(range(len(self.layers))):
                weight_gradient, bias_gradient = self._layer_gradients[depth]
                torch.sum(slope, 1, keepdim=True, out=bias_gradient)
                if not depth:
                    _product(slope.mT, inputs[0], weight_gradient)
                    break
                slope = self._through_layer(depth, slope, inputs)
                if self.activation == "tanh":
                    _tanh_backward(slope, inputs[depth], grad_input=slope)
                else:
                    _relu_backward(slope, inputs[depth], 0, grad_input=slope)
            if earlier is not None:
                self.gradient += earlier
        self._passes.clear()
        if self.free_weights.grad is not None:
            self.gradient[:, self.free], self.free_weights.grad = self.free_weights.grad, None
        return self.gradient

    def _through_layer(self, depth: int, slope: Tensor, inputs: list[Tensor]) -> Tensor:
        """Writes a layer's weight gradient, and returns the slope at its input."""
        weight, gradient = self.layers[depth][0], self._layer_gradients[depth][0]
        wide = weight.is_cpu and weight.shape[1] * weight.shape[2] >= _WIDE_LAYER
        if not (wide and self.activation == "relu" and depth + 1 < len(inputs)):
            _product(slope.mT, inputs[depth], gradient)
            return _product(slope, weight)
        # Most of a wide layer's ReLUs soon fire for no sample, and their gradient is exactly zero.
        below, fired = torch.empty_like(inputs[depth]), inputs[depth + 1].sum(1).numpy()
        gradient.zero_()
        members = zip(fired, *map(torch.unbind, (slope, inputs[depth], weight, gradient, below)), strict=True)
        for firing, own_slope, own_inputs, own_weight, own_gradient, own_below in members:
            units = torch.from_numpy(firing.nonzero()[0])
            live = own_slope.index_select(1, units)
            own_gradient.numpy()[units.numpy()] = (live.T @ own_inputs).numpy()
            torch.mm(live, own_weight.index_select(0, units), out=own_below)
        return below

    def plain(self, weights: Tensor, inputs: Tensor) -> Tensor:
        """The same function through autograd alone: slower, but it has second derivatives."""
        *hidden, head = self.split(weights)
        for weight, bias in hidden:
            inputs = _product(inputs, weight.mT) + bias
            inputs = inputs.tanh() if self.activation == "tanh" else inputs.relu()
        return _product(inputs, head[0].mT) + head[1]

    def predict(self, inputs: Tensor, names: Array | None = None) -> Tensor:
        """Outputs that need no gradient. A CPU takes many inputs in pieces that fit its cache.

        `names` are [members, batch] numbers. Inputs with the same name are equal, and are computed once.
        """
        if not inputs.is_cpu or inputs.shape[1] <= _PIECE:
            return self.activations(inputs)[-1]
        members = []
        for member, own in enumerate(inputs.split(1)):
            layers = [(weight[member, None], bias[member, None]) for weight, bias in self._transposed]
            if names is not None:
                _, distinct, repeats = np.unique(names[member], return_index=True, return_inverse=True)
                own = own[:, distinct]
            outputs = torch.cat([self.activations(piece, layers)[-1] for piece in own.split(_PIECE, 1)], 1)
            members.append(outputs if names is None else outputs[:, repeats])
        return torch.cat(members)

    def activations(self, inputs: Tensor, transposed: Layers | None = None) -> list[Tensor]:
        """The input of each layer, and last the output."""
        outputs, layers = [inputs], transposed or self._transposed
        for weight, bias in layers[:-1]:
            if self.activation == "relu":
                outputs.append(torch.baddbmm(bias, outputs[-1], weight).relu_())
            else:
                # tanh(x) = 2 sigmoid(2x) - 1, and torch's sigmoid takes a third of the time.
                doubled = torch.baddbmm(bias, outputs[-1], weight, beta=2, alpha=2)
                outputs.append(torch.add(self._minus_one, doubled.sigmoid_(), alpha=2, out=doubled))
        weight, bias = layers[-1]
        return [*outputs, _product(outputs[-1], weight) + bias]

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

    def state(self, member: int) -> State:
        return copies({"weights": self.weights[member]})

    def restore(self, member: int, saved: SavedState) -> None:
        saved.copy_into({"weights": self.weights[member]})

    def load_weights(self, member: int, agent: Agent, name: str) -> None:
        """Take the layers that `tensors` gave an agent, if it has them."""
        for index, (weight, bias) in enumerate(self.layers if f"{name}.0.bias" in agent.tensors else ()):
            layer = {f"{name}.{index}.weight": weight[member], f"{name}.{index}.bias": bias[member, 0]}
            SavedState(agent.tensors).copy_into(layer)

    def _copy_to_numpy(self) -> Perceptron:
        """On the CPU nothing is copied, so the result follows later updates."""
        layers = self.split(self.weights.cpu())
        return Perceptron([(weight.mT.numpy(), bias.numpy()) for weight, bias in layers], self.activation)


def _product(left: Tensor, right: Tensor, into: Tensor | None = None) -> Tensor:
    """`left @ right`, steered round the shapes at which BLAS is several times slower."""
    (_, rows, inner), columns = left.shape, right.shape[2]
    if inner == 1:
        product = left * right
    elif columns < min(_NARROW, rows):
        product = torch.bmm(right.mT, left.mT).mT
    elif into is not None and rows * columns >= _TOO_LARGE_TO_COPY:
        return torch.bmm(left, right, out=into)
    else:
        product = torch.bmm(left, right)
    return product if into is None else into.copy_(product)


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
