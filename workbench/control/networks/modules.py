"""The networks of the plain algorithms. Each reads features, [..., features]."""

from collections.abc import Callable
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from workbench.control.envs.masks import ILLEGAL
from workbench.control.envs.spaces import Array
from workbench.control.networks import layout
from workbench.control.networks.encoders import Encoder, seeded
from workbench.control.networks.sequences import Sequences
from workbench.control.rollouts.random_streams import Purpose
from workbench.control.trainers.setup import Setup
from workbench.experiment.control.settings import NetworkSettings, PolicySettings
from workbench.objectives.distributions import (
    Categorical,
    Distribution,
    Gaussian,
    MultiCategorical,
    SquashedGaussian,
)
from workbench.training.products import Linear, linear

_LOG_STD_RANGE = (-20.0, 2.0)


class Reader(nn.Module):
    """The first stages of a network: an encoder and an LSTM, where the settings ask for them."""

    def __init__(self, setup: Setup[NetworkSettings], role: Purpose) -> None:
        super().__init__()
        self.role, self.device, self.observations = role, setup.device.torch, setup.spaces.observations
        settings, self.size = setup.settings, self.observations.feature_count
        self.encoder: Encoder | None = None
        self.lstm: nn.LSTM | None = None
        with seeded(setup.stream(role, 1)):
            if self.observations.images or settings.own_encoder:
                self.encoder = Encoder(self.observations, settings.own_encoder)
                self.size = self.encoder.size
            if settings.memory_size:
                self.lstm, self.size = nn.LSTM(self.size, settings.memory_size), settings.memory_size

    def encode(self, features: Tensor) -> Tensor:
        if self.encoder is not None:
            return self.encoder(features.flatten(0, -2)).unflatten(0, features.shape[:-1])
        count = self.observations.feature_count
        return features if features.shape[-1] == count else features[..., :count]

    def read(self, inputs: Tensor | Sequences) -> Tensor:
        """What the layers get, [..., size]."""
        if isinstance(inputs, Tensor):
            return self.encode(inputs)
        assert self.lstm is not None
        return inputs.through(self.lstm, self.encode(inputs.features), self.role)


class Network(Reader):
    """A multilayer perceptron on what it has read. It starts as its compiled counterpart does."""

    def __init__(
        self,
        setup: Setup[NetworkSettings],
        role: Purpose,
        first_weights: Callable[[Any, int], layout.Weights],
    ) -> None:
        super().__init__(setup, role)
        weights = first_weights(setup, self.size)
        activation = nn.Tanh if setup.settings.activation == "tanh" else partial(nn.ReLU, inplace=True)
        layers: list[nn.Module] = []
        for inputs, outputs in pairwise(weights.layout.sizes):
            layers += [Linear(inputs, outputs), activation()]
        self.network = nn.Sequential(*layers[:-1])
        if weights.layout.log_stds:
            self.log_std = nn.Parameter(torch.empty(weights.layout.log_stds))
        first = weights.layout.named(weights.vector)
        self.load_state_dict({name: torch.from_numpy(array) for name, array in first.items()}, strict=False)
        self.to(self.device)

    def scores(self, inputs: Tensor | Sequences) -> Tensor:
        """The last layer's outputs, which are `ILLEGAL` for the actions that a mask forbids."""
        outputs: Tensor = self.network(self.read(inputs))
        if not self.observations.mask:
            return outputs
        mask = self.observations.mask_of(inputs if isinstance(inputs, Tensor) else inputs.features)
        return outputs.masked_fill(mask == 0, ILLEGAL)

    @torch.inference_mode()
    def predict(self, features: Array) -> Array:
        """`scores`, from numpy to numpy."""
        return self.scores(torch.from_numpy(features).to(self.device)).cpu().numpy()


class Actor(Network):
    """A policy that is categorical over discrete actions and Gaussian over continuous ones."""

    def __init__(self, setup: Setup[PolicySettings]) -> None:
        super().__init__(setup, "actor", layout.actor_weights)
        self.actions = setup.spaces.actions

    def forward(self, inputs: Tensor | Sequences) -> Distribution:
        outputs = self.scores(inputs)
        if self.actions.is_factored:
            return MultiCategorical.of(outputs, self.actions.counts)
        if self.actions.discrete:
            return Categorical(outputs.log_softmax(-1))
        # The copy keeps a distribution as it was when the optimizer moves the parameter.
        return Gaussian(outputs, self.log_std.clone().expand_as(outputs))

    def sample(self, features: Array, noise: Array) -> Array:
        return self.add_noise(self.predict(features), noise)

    def add_noise(self, outputs: Array, noise: Array) -> Array:
        """With Gumbel noise, the largest noisy logit is a sample of the softmax. Other noise is normal."""
        if self.actions.discrete:
            return self.actions.best(outputs + noise)
        return outputs + self.log_std.detach().exp().cpu().numpy() * noise


class Critic(Network):
    """V(s), [...]."""

    def __init__(self, setup: Setup[NetworkSettings]) -> None:
        super().__init__(setup, "critic", layout.critic_weights)

    def forward(self, inputs: Tensor | Sequences) -> Tensor:
        return self.network(self.read(inputs)).squeeze(-1)


class QNetwork(Network):
    """Q(s, a) for each action, [..., actions]."""

    def __init__(self, setup: Setup[NetworkSettings]) -> None:
        super().__init__(setup, "actor", layout.q_weights)

    def forward(self, features: Tensor) -> Tensor:
        return self.scores(features)


class SquashedActor(Network):
    """SAC's policy. Its last layer gives each action's mean and then each one's log std."""

    def __init__(self, setup: Setup[NetworkSettings]) -> None:
        super().__init__(setup, "actor", layout.squashed_weights)

    def forward(self, features: Tensor) -> SquashedGaussian:
        mean, log_std = self.scores(features).chunk(2, dim=-1)
        return SquashedGaussian(Gaussian(mean, log_std.clamp(*_LOG_STD_RANGE)))


class DeterministicActor(Network):
    """TD3's policy: an action in [-1, 1]."""

    def __init__(self, setup: Setup[NetworkSettings]) -> None:
        super().__init__(setup, "actor", layout.q_weights)

    def forward(self, features: Tensor) -> Tensor:
        return self.scores(features).tanh()


class TwinCritics(Reader):
    """Two estimates of Q(s, a), [2, samples]. They share an encoder, and a tensor has a layer of each."""

    def __init__(self, setup: Setup[NetworkSettings]) -> None:
        super().__init__(setup, "critic")
        sizes = (self.size + setup.spaces.actions.size, *setup.settings.hidden_sizes, 1)
        random = setup.stream("critic")

        def uniform(inputs: int, *shape: int) -> Tensor:
            """As torch.nn.Linear starts."""
            return torch.from_numpy(random.uniform(-1, 1, (2, *shape)) / np.sqrt(inputs)).float()

        self.weights = nn.ParameterList(
            uniform(inputs, inputs, outputs) for inputs, outputs in pairwise(sizes)
        )
        self.biases = nn.ParameterList(uniform(inputs, 1, outputs) for inputs, outputs in pairwise(sizes))
        self.activate = {"tanh": torch.tanh_, "relu": torch.relu_}[setup.settings.activation]
        self.to(self.device)

    def forward(self, features: Tensor, actions: Tensor, count: int = 2) -> Tensor:
        """With a `count` of 1, only the first critic is run."""
        values = [torch.cat([self.encode(features), actions], dim=-1)] * count
        for depth, (weights, biases) in enumerate(zip(self.weights, self.biases, strict=True)):
            if actions.requires_grad:  # The actor is learning, and the critics stay as they are.
                weights, biases = weights.detach(), biases.detach()
            values = [
                linear(self.activate(inputs) if depth else inputs, weight.T, bias)
                for inputs, weight, bias in zip(values, weights, biases.squeeze(1), strict=False)
            ]
        return torch.stack(values).squeeze(-1)


class Discriminator(Network):
    """log D - log(1 - D), where D is the chance that a step is the expert's."""

    def __init__(self, setup: Setup[NetworkSettings]) -> None:
        super().__init__(setup, "discriminator", layout.discriminator_weights)

    def forward(self, features: Tensor, actions: Tensor) -> Tensor:
        return self.network(torch.cat([self.encode(features), actions], dim=-1)).squeeze(-1)
