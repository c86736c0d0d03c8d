"""The shapes, names and first values of a multilayer perceptron's parameters, for both back ends."""

import math
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from workbench.control.envs.spaces import Array
from workbench.control.trainers.setup import Setup
from workbench.experiment.control.settings import NetworkSettings, PolicySettings


def layer_name(depth: int) -> str:
    """In an `nn.Sequential`, the activations take the odd places."""
    return f"network.{2 * depth}"


@dataclass(frozen=True)
class Layout:
    """As one vector, the parameters are each layer's weight and bias, and then a policy's log stds."""

    sizes: tuple[int, ...]
    log_stds: int = 0
    is_masked: bool = False
    """Whether an action mask follows its inputs, and applies to its outputs."""

    def named(self, vector: Array) -> dict[str, Array]:
        """Views of a vector, with the names and in the order of the torch module's parameters."""
        layers, start = {}, 0
        for depth, (inputs, outputs) in enumerate(pairwise(self.sizes)):
            for kind, shape in (("weight", (outputs, inputs)), ("bias", (outputs,))):
                end = start + math.prod(shape)
                layers[f"{layer_name(depth)}.{kind}"], start = vector[start:end].reshape(shape), end
        return {"log_std": vector[start : start + self.log_stds]} | layers if self.log_stds else layers


@dataclass(frozen=True)
class Weights:
    layout: Layout
    vector: Array


def actor_weights(setup: Setup[PolicySettings], inputs: int = 0) -> Weights:
    """A small last layer makes the first policy all but uniform. `inputs` is an encoder's size, if any."""
    actions = setup.spaces.actions
    sizes = _sizes(setup, inputs, actions.size)
    log_stds = [] if actions.discrete else [math.log(setup.settings.initial_spread)] * actions.size
    layers = _orthogonal(sizes, setup.stream("actor"), head_gain=0.01)
    return Weights(
        Layout(sizes, len(log_stds), _is_masked(setup)), np.append(layers, log_stds).astype(np.float32)
    )


def critic_weights(setup: Setup[NetworkSettings], inputs: int = 0) -> Weights:
    sizes = _sizes(setup, inputs, 1)
    return Weights(Layout(sizes), _orthogonal(sizes, setup.stream("critic"), head_gain=1.0))


def discriminator_weights(setup: Setup[NetworkSettings], inputs: int) -> Weights:
    sizes = _sizes(setup, inputs + setup.spaces.actions.size, 1)
    return Weights(Layout(sizes), _orthogonal(sizes, setup.stream("discriminator"), head_gain=1.0))


def q_weights(setup: Setup[NetworkSettings], inputs: int = 0) -> Weights:
    return _uniform(_sizes(setup, inputs, setup.spaces.actions.size), setup)


def squashed_weights(setup: Setup[NetworkSettings], inputs: int) -> Weights:
    return _uniform(_sizes(setup, inputs, 2 * setup.spaces.actions.size), setup)


def _uniform(sizes: tuple[int, ...], setup: Setup[NetworkSettings]) -> Weights:
    """As torch.nn.Linear starts."""
    random = setup.stream("actor")
    layers = [
        random.uniform(-1, 1, outputs * (inputs + 1)) / math.sqrt(inputs)
        for inputs, outputs in pairwise(sizes)
    ]
    return Weights(Layout(sizes, is_masked=_is_masked(setup)), np.concatenate(layers).astype(np.float32))


def _is_masked(setup: Setup[NetworkSettings]) -> bool:
    return setup.spaces.observations.mask > 0


def _sizes(setup: Setup[NetworkSettings], inputs: int, outputs: int) -> tuple[int, ...]:
    return (inputs or setup.spaces.observations.feature_count, *setup.settings.hidden_sizes, outputs)


def _orthogonal(sizes: tuple[int, ...], random: np.random.Generator, head_gain: float) -> Array:
    """Orthogonal weights (Saxe et al., 2014) and zero biases."""
    pieces = []
    for depth, (inputs, outputs) in enumerate(pairwise(sizes), start=1):
        basis, triangle = np.linalg.qr(random.standard_normal((max(inputs, outputs), min(inputs, outputs))))
        basis *= np.sign(np.diag(triangle)) * (head_gain if depth == len(sizes) - 1 else math.sqrt(2))
        pieces += [(basis if outputs >= inputs else basis.T).ravel(), np.zeros(outputs)]
    return np.concatenate(pieces).astype(np.float32)
