"""Distributions over actions, without the checks that make torch.distributions slow on small batches."""

import math
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import softplus

_HALF_LOG_TWO_PI = math.log(2 * math.pi) / 2


@dataclass(frozen=True)
class Categorical:
    logprobs: Tensor
    """[..., actions], already normalised."""

    def log_prob(self, actions: Tensor) -> Tensor:
        return self.logprobs.gather(-1, actions.unsqueeze(-1)).squeeze(-1)

    def entropy(self) -> Tensor:
        return -(self.logprobs.exp() * self.logprobs).sum(-1)

    def kl(self, other: Any) -> Tensor:
        """KL(self ‖ other), exactly."""
        return (self.logprobs.exp() * (self.logprobs - other.logprobs)).sum(-1)

    def __getitem__(self, rows: Tensor | slice) -> "Categorical":
        return Categorical(self.logprobs[rows])


@dataclass(frozen=True)
class MultiCategorical(Categorical):
    """Independent choices, whose log-probabilities lie side by side. Entropy and KL are sums over them."""

    counts: tuple[int, ...]
    """How many values each choice has."""

    @classmethod
    def of(cls, logits: Tensor, counts: tuple[int, ...]) -> "MultiCategorical":
        return cls(torch.cat([each.log_softmax(-1) for each in logits.split(list(counts), -1)], -1), counts)

    def log_prob(self, actions: Tensor) -> Tensor:
        """`actions` is [..., choices]."""
        offsets = actions.new_tensor([0, *accumulate(self.counts[:-1])])
        return self.logprobs.gather(-1, actions + offsets).sum(-1)

    def __getitem__(self, rows: Tensor | slice) -> "MultiCategorical":
        return MultiCategorical(self.logprobs[rows], self.counts)


@dataclass(frozen=True)
class Gaussian:
    """Independent normal distributions, [..., dimensions]. Each method sums over the dimensions."""

    mean: Tensor
    log_std: Tensor

    def log_prob(self, actions: Tensor) -> Tensor:
        deviations = (actions - self.mean) / self.log_std.exp()
        return (-deviations.square() / 2 - self.log_std - _HALF_LOG_TWO_PI).sum(-1)

    def entropy(self) -> Tensor:
        return (self.log_std + (0.5 + _HALF_LOG_TWO_PI)).sum(-1)

    def kl(self, other: Any) -> Tensor:
        """KL(self ‖ other), exactly."""
        log_ratio = self.log_std - other.log_std
        shift = (self.mean - other.mean) / other.log_std.exp()
        return (((2 * log_ratio).exp() - 1 + shift.square()) / 2 - log_ratio).sum(-1)

    def __getitem__(self, rows: Tensor | slice) -> "Gaussian":
        return Gaussian(self.mean[rows], self.log_std[rows])


@dataclass(frozen=True)
class SquashedGaussian:
    """The distribution of tanh(u), where u is Gaussian."""

    inner: Gaussian

    def sample(self, noise: Tensor) -> tuple[Tensor, Tensor]:
        """Actions for standard normal `noise`, and their log-probabilities. Gradients pass through both."""
        unbounded = torch.addcmul(self.inner.mean, self.inner.log_std.exp(), noise)
        # log(1 - tanh(u)²), in a form that stays finite where tanh rounds to 1.
        log_slopes = 2 * (math.log(2) - unbounded - softplus(-2 * unbounded))
        log_probs = (-noise.square() / 2 - _HALF_LOG_TWO_PI) - self.inner.log_std - log_slopes
        return unbounded.tanh(), log_probs.sum(-1)

    def kl(self, other: "SquashedGaussian") -> Tensor:
        """Exact, since one invertible map of both distributions leaves their KL as it is."""
        return self.inner.kl(other.inner)


Distribution = Categorical | Gaussian
