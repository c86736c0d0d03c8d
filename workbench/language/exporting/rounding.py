"""Rounding weights to 16 bits without losing what training changed."""

import torch

from workbench.models.networks import Network, castable_parameters


def round_network(network: Network, dtype: torch.dtype) -> None:
    generator = torch.Generator().manual_seed(0)
    for parameter in castable_parameters(network):
        parameter.data = round_without_bias(parameter.data, dtype, generator)
    network.config.dtype = dtype
    for name in network.config.sub_configs:
        if nested := getattr(network.config, name, None):
            nested.dtype = dtype


def round_without_bias(weights: torch.Tensor, dtype: torch.dtype, generator: torch.Generator) -> torch.Tensor:
    """Up or down at random, with odds that keep the mean.

    Most of what training changes is less than half a step of bf16, so rounding to the nearest value
    would give back the untrained weight.
    """
    nearest = weights.to(dtype)
    if not (error := weights - nearest).any():
        return nearest
    other = nearest.nextafter(torch.where(error > 0, torch.inf, -torch.inf).to(dtype))
    chance = error / (other.float() - nearest.float())
    return torch.where(torch.rand(weights.shape, generator=generator) < chance, other, nearest)
