"""One seed's trained agent in plain numpy: what is evaluated, saved, played and exported.

A checkpoint is `agent.json`, which holds an `AgentSpec`, and `agent.safetensors`, which holds:

    network.N.weight, network.N.bias   the layers of the policy or Q-network, as torch.nn.Linear has them
    log_spread                         the log standard deviation of a continuous policy
    critic.N.weight, critic.N.bias     the critic's layers, where there is one
    input_mean, input_deviation        the observation normaliser, where there is one
    states, values, edges, choices     a table's rows, its bins' edges and the action of each column
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import count, takewhile
from pathlib import Path
from typing import Literal

import numpy as np
import orjson
from pydantic import BaseModel
from safetensors import SafetensorError
from safetensors import numpy as safetensors

from workbench.control.envs.bins import Bins
from workbench.control.envs.spaces import Array, Spaces
from workbench.control.networks.normalisation import standardise
from workbench.control.rollouts.exploration import Explorer
from workbench.experiment.control.fields import Activation
from workbench.system.errors import InputError

FORMAT_VERSION = 1


class AgentSpec(BaseModel):
    format: int = FORMAT_VERSION
    kind: Literal["policy", "q-network", "q-table"]
    spaces: Spaces
    activation: Activation = "tanh"
    explorer: Explorer | None = None
    initial_value: float = 0.0
    """What a table holds for a state that it has not seen."""


@dataclass(frozen=True)
class Perceptron:
    """Layers of (weight [inputs, outputs], bias [outputs])."""

    layers: Sequence[tuple[Array, Array]]
    activation: Activation

    def __call__(self, inputs: Array) -> Array:
        for weight, bias in self.layers[:-1]:
            inputs = inputs @ weight + bias
            inputs = np.tanh(inputs) if self.activation == "tanh" else np.maximum(inputs, 0)
        weight, bias = self.layers[-1]
        return np.asarray(inputs @ weight + bias)


class Agent:
    """Its methods take packed observations, [batch, columns]."""

    def __init__(self, spec: AgentSpec, tensors: Mapping[str, Array]) -> None:
        self.spec, self.spaces = spec, spec.spaces
        self.tensors = {name: np.array(tensor, order="C") for name, tensor in tensors.items()}
        self._network, self._critic = self._perceptron("network"), self._perceptron("critic")
        if spec.kind == "q-table":
            self._bins = Bins(self.spaces.observations, tensors["edges"])
            self._rows = {tuple(state): row for row, state in enumerate(tensors["states"].tolist())}
            unseen = np.full((1, len(tensors["choices"])), spec.initial_value)
            self._table = np.concatenate([tensors["values"], unseen])

    @property
    def chooses(self) -> bool:
        """Whether `outputs` scores separate actions, rather than giving a continuous one."""
        return self.spaces.actions.discrete or self.spec.kind == "q-table"

    def outputs(self, observations: Array) -> Array:
        """Each action's logit or Q-value, or the mean of a continuous action."""
        if self.spec.kind == "q-table":
            return self._table[[self._rows.get(self._bins.state(row), -1) for row in observations.tolist()]]
        return self._network(self._inputs(observations))

    def act(self, observations: Array) -> Array:
        """The greedy actions."""
        outputs = self.outputs(observations)
        if self.spec.kind == "q-table":
            return np.asarray(self.tensors["choices"][outputs.argmax(-1)])
        return outputs.argmax(-1) if self.chooses else outputs

    def probabilities(self, observations: Array) -> Array:
        """Of each action, under the policy that acts in training."""
        explorer = self.spec.explorer or Explorer(kind="boltzmann", amount=1.0)
        with np.errstate(all="ignore"):
            return np.exp(explorer.log_probabilities(self.outputs(observations)))

    def values(self, observations: Array) -> Array | None:
        if self.spec.kind != "policy":
            return np.asarray(self.outputs(observations).max(-1))
        return self._critic(self._inputs(observations))[:, 0] if self._critic.layers else None

    def save(self, folder: Path) -> None:
        (folder / "agent.json").write_text(self.spec.model_dump_json(indent=1), encoding="utf-8")
        (folder / "agent.safetensors").write_bytes(safetensors.save(self.tensors))

    @classmethod
    def load(cls, folder: Path) -> "Agent":
        try:
            spec = orjson.loads((folder / "agent.json").read_bytes())
            if spec["format"] > FORMAT_VERSION:
                raise InputError(
                    "{folder} was written by a newer RL Workbench. Upgrade to open it.", folder=folder
                )
            tensors = safetensors.load((folder / "agent.safetensors").read_bytes())
            return cls(AgentSpec.model_validate(spec), tensors)
        except (OSError, ValueError, KeyError, TypeError, SafetensorError) as error:
            raise InputError(
                "The checkpoint {folder} is missing or damaged. Choose another one.", folder=folder
            ) from error

    def _inputs(self, observations: Array) -> Array:
        features = self.spaces.observations.features(observations)
        if "input_mean" not in self.tensors:
            return features
        return standardise(features, self.tensors["input_mean"], self.tensors["input_deviation"])

    def _perceptron(self, name: str) -> Perceptron:
        names = takewhile(lambda layer: f"{layer}.bias" in self.tensors, (f"{name}.{n}" for n in count()))
        layers = [(self.tensors[f"{layer}.weight"].T, self.tensors[f"{layer}.bias"]) for layer in names]
        return Perceptron(layers, self.spec.activation)
