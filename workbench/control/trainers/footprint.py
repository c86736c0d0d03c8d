"""How large a run's networks and buffers will be, worked out without building them."""

import math
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from workbench.control.envs.spaces import Spaces
from workbench.control.rollouts.frames import holds_frames
from workbench.experiment.control import settings as kinds
from workbench.experiment.control.experiment import ControlExperiment

_FLOAT = 4
_REFERENCES = 400
"""The bytes of the Python objects through which a step refers to its frames."""


class NetworkSize(NamedTuple):
    """Of one network. A user's own encoder is not counted, since only building it would tell."""

    parameters: int = 0
    multiply_adds: int = 0
    activations: int = 0
    """The last two are for one sample."""


@dataclass(frozen=True)
class Footprint:
    parameters: int = 0
    """Of all the networks that learn."""
    memory: dict[str, int] = field(default_factory=dict)
    """Bytes at the peak, by the setting that lowers them."""
    agent_bytes: int = 0
    """On disk, for each checkpoint that is kept."""
    state_bytes: int = 0
    """On disk, besides, for a checkpoint that can be resumed."""


def network_size(settings: kinds.NetworkSettings, spaces: Spaces) -> NetworkSize:
    observations = spaces.observations
    width, layers = observations.feature_count, [NetworkSize(activations=observations.columns)]
    for image in (part.image for part in observations.images):
        for (below, above), convolution in zip(pairwise(image.feature_maps), image.convolutions, strict=True):
            layers.append(_layer(below[0] * convolution.kernel**2, above[0], places=above[1] * above[2]))
        layers.append(_layer(math.prod(image.feature_maps[-1]), image.encoded_size))
        width += image.encoded_size
    if settings.memory_size:
        layers.append(_layer(width + settings.memory_size, 4 * settings.memory_size))
    sizes = (settings.memory_size or width, *settings.hidden_sizes, spaces.actions.size)
    layers += [_layer(inputs, outputs) for inputs, outputs in pairwise(sizes)]
    return NetworkSize(*map(sum, zip(*layers, strict=True)))


def footprint(experiment: ControlExperiment, spaces: Spaces) -> Footprint:
    """A table's is empty, since its rows appear only as states are seen."""
    settings = experiment.algorithm
    if not isinstance(settings, kinds.NetworkSettings):
        return Footprint()
    one, observations = network_size(settings, spaces), spaces.observations
    learning, targets = _networks(settings)
    weights = _FLOAT * one.parameters
    state = weights * (3 * learning + targets)  # An optimizer keeps two moments of each weight.
    # Besides the state there are the gradients, and the copies that a checkpoint is written from.
    memory = {"algorithm.hidden_sizes": 2 * state + 2 * weights * learning}
    batch = "minibatch_size" if hasattr(settings, "minibatch_size") else "rollout_steps"
    batch = "episodes" if isinstance(settings, kinds.ReinforceSettings) else batch
    memory[f"algorithm.{batch}"] = 2 * _FLOAT * learning * settings.samples_per_step() * one.activations
    row = observations.columns * np.dtype(observations.dtype).itemsize
    if isinstance(settings, kinds.ReplaySettings):
        buffer = min(settings.buffer_size, experiment.training.steps) * step_bytes(experiment, spaces)
        state += buffer
        memory["algorithm.buffer_size"] = 2 * buffer
        memory["algorithm.gradient_steps"] = settings.gradient_steps * settings.minibatch_size * 2 * row
    if isinstance(settings, kinds.ActorCriticSettings):
        each_step = 3 * row + _FLOAT * (sum(settings.hidden_sizes) + 16 * settings.memory_size)
        key = "algorithm.rollout_steps"
        memory[key] = memory.get(key, 0) + settings.envs * settings.rollout_steps * each_step
    return Footprint(one.parameters * learning, memory, weights * learning, state)


def step_bytes(experiment: ControlExperiment, spaces: Spaces) -> int:
    """What one step takes in a replay buffer."""
    observations, action = spaces.observations, 8 * math.prod(spaces.actions.stored_shape)
    if not any(map(holds_frames, observations.parts)):
        return 2 * _FLOAT * observations.columns + action + _FLOAT + 1
    is_stacked = any(wrapper.name.endswith("FrameStackObservation") for wrapper in experiment.task.wrappers)
    pieces = [
        part.size * (1 if part.is_bytes else _FLOAT) // (part.shape[0] if is_stacked else 1)
        if holds_frames(part)
        else part.size * _FLOAT
        for part in observations.parts
    ]
    return sum(pieces) + observations.mask + action + _REFERENCES


def _networks(settings: kinds.NetworkSettings) -> tuple[int, int]:
    """How many learn, and how many more are targets."""
    match settings:
        case kinds.DqnSettings():
            return 1, 1
        case kinds.SacSettings():
            return 3, 2
        case kinds.Td3Settings():
            return 3, 3
        case kinds.GailSettings():
            return 3, 0
        case kinds.CloningSettings():
            return 1, 0
    return 2, 0


def _layer(inputs: int, outputs: int, places: int = 1) -> NetworkSize:
    """A convolution is a linear layer that is applied at several places."""
    return NetworkSize((inputs + 1) * outputs, inputs * outputs * places, outputs * places)
