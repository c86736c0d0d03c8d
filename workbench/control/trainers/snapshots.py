"""Copying an algorithm's networks, from either back end, into an `Agent`."""

from typing import Any

import numpy as np

from workbench.control.agent import Agent, AgentSpec
from workbench.control.envs.spaces import Array
from workbench.control.networks.layout import layer_name
from workbench.control.networks.normalisation import Normaliser
from workbench.control.rollouts.exploration import Explorer
from workbench.control.trainers.setup import Setup
from workbench.control.trainers.state import State, state_of
from workbench.experiment.control.settings import NetworkSettings
from workbench.runs import stored_names


def policy_agent(
    setup: Setup[NetworkSettings], normaliser: Normaliser, actor: Any, critic: Any = None
) -> Agent:
    weights = state_of(actor)
    tensors = _layers(weights, "network") | normaliser.observations.tensors()
    if "log_std" in weights:
        tensors[stored_names.LOG_STD] = weights["log_std"]
    if critic is not None:
        tensors |= _layers(state_of(critic), "critic", normaliser.rewards.unit)
    return Agent(AgentSpec(kind="policy", spaces=setup.spaces, activation=setup.settings.activation), tensors)


def q_network_agent(
    setup: Setup[NetworkSettings], normaliser: Normaliser, network: Any, explorer: Explorer
) -> Agent:
    unit = normaliser.rewards.unit
    if explorer.kind == "boltzmann":
        explorer = Explorer(kind="boltzmann", amount=explorer.amount * unit)
    activation = setup.settings.activation
    spec = AgentSpec(kind="q-network", spaces=setup.spaces, activation=activation, explorer=explorer)
    return Agent(spec, _layers(state_of(network), "network", unit) | normaliser.observations.tensors())


def _layers(weights: State, name: str, unit: float = 1.0) -> dict[str, Array]:
    """The layers as an agent names them, with the outputs multiplied by `unit`."""
    count = sum(key.endswith(".bias") for key in weights)
    return {
        f"{name}.{depth}.{kind}": weights[f"{layer_name(depth)}.{kind}"]
        * np.float32(unit if depth == count - 1 else 1)
        for depth in range(count)
        for kind in ("weight", "bias")
    }
