"""Copying an algorithm's networks, from either back end, into an `Agent`."""

from typing import Any

import numpy as np

from workbench.control.agent import Agent, AgentSpec, Kind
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
    tensors = _network(weights, "network")
    if "log_std" in weights:
        tensors[stored_names.LOG_STD] = weights["log_std"]
    if critic is not None:
        tensors |= _network(state_of(critic), "critic", normaliser.rewards.unit)
    return _agent("policy", setup, normaliser, tensors)


def q_network_agent(
    setup: Setup[NetworkSettings], normaliser: Normaliser, network: Any, explorer: Explorer
) -> Agent:
    unit = normaliser.rewards.unit
    if explorer.kind == "boltzmann":
        explorer = Explorer(kind="boltzmann", amount=explorer.amount * unit)
    return _agent("q-network", setup, normaliser, _network(state_of(network), "network", unit), explorer)


def bounded_agent(
    kind: Kind,
    setup: Setup[NetworkSettings],
    normaliser: Normaliser,
    actor: Any,
    critics: Any,
    noise: float = 0,
) -> Agent:
    """Of an actor that ends in a tanh, and its `TwinCritics`. `noise` is its fixed exploring std."""
    twins = state_of(critics)
    for depth in range(len(critics.weights)):
        twins[f"{layer_name(depth)}.weight"] = twins.pop(f"weights.{depth}").mT
        twins[f"{layer_name(depth)}.bias"] = twins.pop(f"biases.{depth}")
    tensors = _network(state_of(actor), "network") | _network(twins, "critic", normaliser.rewards.unit)
    if noise:
        tensors[stored_names.LOG_STD] = np.full(setup.spaces.actions.size, np.log(noise), np.float32)
    return _agent(kind, setup, normaliser, tensors)


def _agent(
    kind: Kind,
    setup: Setup[NetworkSettings],
    normaliser: Normaliser,
    tensors: State,
    explorer: Explorer | None = None,
) -> Agent:
    own, activation = setup.settings.own_encoder, setup.settings.activation
    spec = AgentSpec(
        kind=kind, spaces=setup.spaces, activation=activation, explorer=explorer, has_own_encoder=bool(own)
    )
    return Agent(spec, tensors | normaliser.observations.tensors(), own)


def _network(weights: State, name: str, unit: float = 1.0) -> State:
    """Its tensors as an agent names them, with the outputs multiplied by `unit`."""
    count = sum(key.startswith("network.") for key in weights) // 2
    layers = {
        f"{name}.{depth}.{kind}": weights[f"{layer_name(depth)}.{kind}"]
        * np.float32(unit if depth == count - 1 else 1)
        for depth in range(count)
        for kind in ("weight", "bias")
    }
    role = "critic_" if name == "critic" else ""
    return layers | {
        role + key: each for key, each in weights.items() if key.startswith(("encoder.", "lstm."))
    }
