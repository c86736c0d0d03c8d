"""What reads an observation before a network's layers do: a CNN for each image, or the user's own module."""

import inspect
import math
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

import gymnasium as gym
import numpy as np
import torch
from torch import Tensor, nn

from workbench.control.envs.images import ImageShape
from workbench.control.envs.spaces import Array, Observations, Part
from workbench.system.errors import InputError, suggest
from workbench.system.user_code import import_user_module

_SETTING = "algorithm.network"
_AT_ONCE = 256
"""Samples are encoded in pieces, so that a whole rollout of frames is never held as floats."""


class Encoder(nn.Module):
    """From features, [samples, features], to [samples, size]. `own` is empty or `file.py:Class`."""

    def __init__(self, observations: Observations, own: str) -> None:
        super().__init__()
        self.observations, self.parts = observations, [*observations.vectors, *observations.images]
        self.own = build_own(own, _own_space(self.parts)) if own else None
        self.cnns = nn.ModuleList([] if own else [_cnn(part.image) for part in observations.images])
        # Dropout or batch statistics would make the policy that learns differ from the one that acted.
        self.eval()
        self.size = self._try(own)

    def forward(self, features: Tensor) -> Tensor:
        return torch.cat([self.encode(piece.float()) for piece in features.split(_AT_ONCE)])

    @torch.inference_mode()
    def predict(self, features: Array) -> Array:
        """From numpy to numpy, on the CPU."""
        return self(torch.from_numpy(features)).numpy()

    def inputs(self, features: Tensor) -> list[Tensor]:
        """Each part in its own shape. An image is [samples, planes, height, width], and about 0 to 1."""
        sizes = [part.feature_count for part in self.parts]
        pieces = features[:, : sum(sizes)].split(sizes, dim=1)
        return [_shaped(piece, part) for piece, part in zip(pieces, self.parts, strict=True)]

    def own_input(self, features: Tensor) -> Tensor | dict[str, Tensor]:
        inputs = self.inputs(features)
        return dict(zip(map(_key, self.parts), inputs, strict=True)) if self.parts[0].path else inputs[0]

    def encode(self, features: Tensor) -> Tensor:
        if self.own is not None:
            return self.own(self.own_input(features)).flatten(1)
        images = self.inputs(features)[len(self.observations.vectors) :]
        encoded = [cnn(image) for cnn, image in zip(self.cnns, images, strict=True)]
        return torch.cat([features[:, : self.observations.feature_count], *encoded], dim=1)

    @torch.no_grad()
    def _try(self, own: str) -> int:
        """The size of its result."""
        features = torch.zeros(3, sum(part.feature_count for part in self.parts))
        if self.own is None:
            return self(features).shape[1]
        try:
            result = self.own(self.own_input(features))
        except Exception as error:
            raise InputError(
                "{name} failed on a batch of three observations with {kind}: {error}. Its forward gets "
                "float tensors of the shapes {shapes}.",
                _SETTING,
                name=own,
                kind=type(error).__name__,
                error=error,
                shapes=", ".join(str(list(each.shape)) for each in self.inputs(features)),
            ) from error
        if not (isinstance(result, Tensor) and result.ndim > 1 and len(result) == 3):
            raise InputError("{name} must return one tensor of [batch, features].", _SETTING, name=own)
        return result[0].numel()


def saved_encoder(observations: Observations, own: str, tensors: Mapping[str, Array]) -> Encoder:
    with torch.random.fork_rng(devices=[]):
        encoder = Encoder(observations, own)
    try:
        encoder.load_state_dict({name: torch.tensor(array) for name, array in tensors.items()})
    except RuntimeError as error:
        raise InputError(
            "The layers of {name} are not those that the checkpoint was trained with. Restore the class, "
            "or train again.",
            _SETTING,
            name=own or "CNN",
        ) from error
    return encoder


@contextmanager
def seeded(random: np.random.Generator) -> Iterator[None]:
    """Modules that are built inside draw their first weights from `random`, and leave torch's as it was."""
    with torch.random.fork_rng(devices=[]):
        torch.default_generator.manual_seed(int(random.integers(2**63)))
        yield


def _cnn(image: ImageShape) -> nn.Sequential:
    layers: list[nn.Module] = []
    for (inputs, _, _), convolution in zip(image.feature_maps, image.convolutions, strict=False):
        layers += [nn.Conv2d(inputs, *convolution), nn.ReLU(inplace=True)]
    layers += [nn.Flatten(), nn.Linear(math.prod(image.feature_maps[-1]), image.encoded_size), nn.ReLU()]
    for layer in layers:
        if isinstance(layer, nn.Conv2d | nn.Linear) and layer.bias is not None:
            nn.init.kaiming_uniform_(layer.weight, nonlinearity="relu")
            nn.init.zeros_(layer.bias)
    return nn.Sequential(*layers)


def _shaped(piece: Tensor, part: Part) -> Tensor:
    if not part.image_scale:
        return piece if part.ranges else piece.unflatten(1, part.shape or (1,))
    frames, channels, height, width, channels_last = part.image
    if channels_last:
        piece = piece.unflatten(1, (frames, height * width, channels)).transpose(2, 3)
    return piece.reshape(-1, frames * channels, height, width) / part.image_scale


def _own_space(parts: list[Part]) -> gym.Space:
    spaces = {_key(part): _space(part) for part in parts}
    return gym.spaces.Dict(spaces) if parts[0].path else spaces[""]


def build_own(name: str, space: gym.Space) -> nn.Module:
    """It is built as Stable-Baselines3 builds a features extractor, so one of those works unchanged."""
    module_name, _, class_name = name.rpartition(":")
    members = vars(import_user_module(module_name, _SETTING))
    classes = {
        key: each for key, each in members.items() if inspect.isclass(each) and issubclass(each, nn.Module)
    }
    if class_name not in classes:
        raise InputError(
            "{module_name} has no torch.nn.Module class '{name}'. {advice}",
            _SETTING,
            module_name=module_name,
            name=class_name,
            advice=suggest(class_name, list(classes)),
        )
    takes_space = classes[class_name].__init__ is not nn.Module.__init__ and any(
        each.default is each.empty or "space" in key
        for key, each in inspect.signature(classes[class_name]).parameters.items()
    )
    try:
        return classes[class_name](space) if takes_space else classes[class_name]()
    except Exception as error:
        raise InputError(
            "Building {name} failed with {kind}: {error}. Its constructor must take the observation space, "
            "or nothing.",
            _SETTING,
            name=name,
            kind=type(error).__name__,
            error=error,
        ) from error


def _key(part: Part) -> str:
    return ".".join(map(str, part.path))


def _space(part: Part) -> gym.Space:
    if part.categories:
        return gym.spaces.Discrete(part.categories)
    if part.counts:
        return gym.spaces.MultiDiscrete(list(part.counts))
    shape = part.image.feature_maps[0] if part.image_scale else part.shape or (1,)
    return (
        gym.spaces.Box(0, 255, shape, np.uint8) if part.is_bytes else gym.spaces.Box(-np.inf, np.inf, shape)
    )
