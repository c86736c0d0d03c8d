"""Distributions over actions, without the checks that make torch.distributions slow on small batches."""

import math
from dataclasses import dataclass
from typing import Any

from torch import Tensor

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


Distribution = Categorical | Gaussian
