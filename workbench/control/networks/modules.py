"""The networks of the plain algorithms. Each reads features, [..., features]."""

from itertools import pairwise

import torch
from torch import Tensor, nn

from workbench.control.envs.spaces import Array
from workbench.control.networks import layout
from workbench.control.trainers.setup import Setup
from workbench.experiment.control.settings import NetworkSettings, PolicySettings
from workbench.objectives.distributions import Categorical, Distribution, Gaussian


class Mlp(nn.Module):
    """A multilayer perceptron, which starts from the same weights as its compiled counterpart."""

    def __init__(self, setup: Setup[NetworkSettings], weights: layout.Weights) -> None:
        super().__init__()
        activation = {"tanh": nn.Tanh, "relu": nn.ReLU}[setup.settings.activation]
        layers: list[nn.Module] = []
        for inputs, outputs in pairwise(weights.layout.sizes):
            layers += [nn.Linear(inputs, outputs), activation()]
        self.network = nn.Sequential(*layers[:-1])
        if weights.layout.log_stds:
            self.log_std = nn.Parameter(torch.empty(weights.layout.log_stds))
        first = weights.layout.named(weights.vector)
        self.load_state_dict({name: torch.from_numpy(array) for name, array in first.items()})
        self.device = setup.device.torch
        self.to(self.device)

    @torch.inference_mode()
    def predict(self, features: Array) -> Array:
        """The last layer's outputs, from numpy to numpy."""
        outputs: Tensor = self.network(torch.from_numpy(features).to(self.device))
        return outputs.cpu().numpy()


class Actor(Mlp):
    """A policy that is categorical over discrete actions and Gaussian over continuous ones."""

    def __init__(self, setup: Setup[PolicySettings]) -> None:
        super().__init__(setup, layout.actor_weights(setup))
        self.discrete = setup.spaces.actions.discrete

    def forward(self, features: Tensor) -> Distribution:
        outputs = self.network(features)
        if self.discrete:
            return Categorical(outputs.log_softmax(-1))
        # The copy keeps a distribution as it was when the optimizer moves the parameter.
        return Gaussian(outputs, self.log_std.clone().expand_as(outputs))

    def sample(self, features: Array, noise: Array) -> Array:
        """With Gumbel noise, the largest noisy logit is a sample of the softmax. Other noise is normal."""
        if self.discrete:
            return (self.predict(features) + noise).argmax(-1)
        return self.predict(features) + self.log_std.detach().exp().cpu().numpy() * noise


class Critic(Mlp):
    """V(s), [...]."""

    def __init__(self, setup: Setup[NetworkSettings]) -> None:
        super().__init__(setup, layout.critic_weights(setup))

    def forward(self, features: Tensor) -> Tensor:
        return self.network(features).squeeze(-1)


class QNetwork(Mlp):
    """Q(s, a) for each action, [..., actions]."""

    def __init__(self, setup: Setup[NetworkSettings]) -> None:
        super().__init__(setup, layout.q_weights(setup))

    def forward(self, features: Tensor) -> Tensor:
        return self.network(features)


class Discriminator(Mlp):
    """log D - log(1 - D), where D is the chance that a step is the expert's."""

    def __init__(self, setup: Setup[NetworkSettings]) -> None:
        super().__init__(setup, layout.discriminator_weights(setup))

    def forward(self, features: Tensor, actions: Tensor) -> Tensor:
        return self.network(torch.cat([features, actions], dim=-1)).squeeze(-1)
