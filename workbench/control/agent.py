"""One seed's trained agent: what is evaluated, saved, played and exported. Only an encoder needs torch.

A checkpoint is `agent.json`, which holds an `AgentSpec`, and `agent.safetensors`, which holds:

    network.N.weight, network.N.bias   the layers of the policy or Q-network, as torch.nn.Linear has them
    encoder.*, lstm.*                  what comes before those layers, as the torch modules name it
    log_spread                         the log standard deviation of a continuous policy
    critic.N.weight, critic.N.bias     the critic's layers; twin critics are stacked along a first axis
    critic_encoder.*, critic_lstm.*    what comes before the critic's
    input_mean, input_deviation        the observation normaliser, where there is one
    states, values, edges, choices     a table's rows, its bins' edges and the action of each column
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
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
from workbench.control.trainers.state import SavedState
from workbench.experiment.control.fields import Activation
from workbench.runs import stored_names
from workbench.system.errors import InputError

FORMAT_VERSION = 2
Kind = Literal["policy", "squashed-policy", "deterministic-policy", "q-network", "q-table"]
"""A squashed policy's layers give means, then log stds. Its action, like a deterministic one's, is a tanh."""
_ROLES = ("", "critic_")
"""How the names of the actor's and the critic's tensors begin."""


class AgentSpec(BaseModel):
    format: int = FORMAT_VERSION
    kind: Kind
    spaces: Spaces
    activation: Activation = "tanh"
    explorer: Explorer | None = None
    initial_value: float = 0.0
    """What a table holds for a state that it has not seen."""
    has_own_encoder: bool = False
    """Only the experiment says which, since that is what the user agrees to run."""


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
    """Its methods take packed observations, [batch, columns].

    An agent with an LSTM acts on its `memory`, which `remember` gives after each observation. Without one,
    it takes an observation for an episode's first.
    """

    def __init__(self, spec: AgentSpec, tensors: Mapping[str, Array], own_encoder: str = "") -> None:
        self.spec, self.spaces, self.own_encoder = (
            spec,
            spec.spaces,
            own_encoder if spec.has_own_encoder else "",
        )
        self.tensors = {name: np.array(tensor, order="C") for name, tensor in tensors.items()}
        self._network, self._critic = self._perceptron("network"), self._perceptron("critic")
        self.memory_size = self.tensors["lstm.weight_hh_l0"].shape[1] if "lstm.bias_hh_l0" in tensors else 0
        if spec.kind == "q-table":
            self._bins = Bins(self.spaces.observations, tensors["edges"])
            self._rows = {tuple(state): row for row, state in enumerate(tensors["states"].tolist())}
            unseen = np.full((1, len(tensors["choices"])), spec.initial_value)
            self._table = np.concatenate([tensors["values"], unseen])

    @property
    def chooses(self) -> bool:
        """Whether `outputs` scores separate actions, rather than giving a continuous one."""
        return self.spaces.actions.discrete or self.spec.kind == "q-table"

    @property
    def has_q_values(self) -> bool:
        return self.spec.kind in ("q-network", "q-table")

    def blank_memory(self, episodes: int) -> Array:
        """The actor's and the critic's (h, c), [episodes, 2, 2, size]. It is empty without an LSTM."""
        return np.zeros((episodes, len(_ROLES), 2, self.memory_size), np.float32)

    def remember(self, observations: Array, memory: Array) -> Array:
        """The memory after reading the next observation of each episode."""
        if not self.memory_size:
            return memory
        steps = [self._lstm(role, observations, memory[:, at]) for at, role in enumerate(_ROLES)]
        return np.stack(steps, axis=1)

    def outputs(self, observations: Array, memory: Array | None = None) -> Array:
        """Each action's logit or Q-value, or the centre of a continuous action, in the agent's units."""
        if self.spec.kind == "q-table":
            outputs = self._table[
                [self._rows.get(self._bins.state(row), -1) for row in observations.tolist()]
            ]
        else:
            outputs = self._network(self._read("", observations, memory))
        if self.spec.kind in ("squashed-policy", "deterministic-policy"):
            return np.tanh(outputs[:, : self.spaces.actions.size])
        return self.spaces.observations.masked(outputs, observations)

    def act(self, observations: Array, memory: Array | None = None) -> Array:
        """The greedy actions."""
        outputs = self.outputs(observations, memory)
        if self.spec.kind == "q-table":
            return np.asarray(self.tensors["choices"][outputs.argmax(-1)])
        return self.spaces.actions.best(outputs) if self.chooses else outputs

    def probabilities(self, observations: Array, memory: Array | None = None) -> Array:
        """Of each action, or of each value of each choice, under the policy that acts in training."""
        explorer, actions = self.spec.explorer or Explorer(kind="boltzmann", amount=1.0), self.spaces.actions
        edges = np.cumsum(actions.counts[:-1] if actions.is_factored else (), dtype=int)
        groups = np.split(self.outputs(observations, memory), edges, axis=-1)
        with np.errstate(all="ignore"):
            return np.exp(np.concatenate([explorer.log_probabilities(group) for group in groups], axis=-1))

    def stds(self, observations: Array) -> Array | None:
        """Of a continuous action in training, in the agent's units. Under a tanh, it is to first order."""
        if self.spec.kind == "squashed-policy":
            means, log_stds = np.split(self._network(self._read("", observations, None)), 2, axis=-1)
            return np.asarray(np.exp(log_stds.clip(max=2)) * (1 - np.tanh(means) ** 2))
        log_std = self.tensors.get(stored_names.LOG_STD)
        return None if log_std is None else np.tile(np.exp(log_std), (len(observations), 1))

    def values(self, observations: Array, memory: Array | None = None) -> Array | None:
        if self.has_q_values:
            return np.asarray(self.outputs(observations).max(-1))
        if not self._critic.layers:
            return None
        inputs = self._read("critic_", observations, memory)
        if self.spec.kind == "policy":
            return self._critic(inputs)[:, 0]
        return np.asarray(
            self._critic(np.concatenate([inputs, self.outputs(observations)], axis=1)).min(0)[:, 0]
        )

    def save(self, folder: Path) -> None:
        (folder / "agent.json").write_text(self.spec.model_dump_json(indent=1), encoding="utf-8")
        (folder / "agent.safetensors").write_bytes(safetensors.save(self.tensors))

    @classmethod
    def load(cls, folder: Path, own_encoder: str = "") -> "Agent":
        """`own_encoder` is the `file.py:Class` that the run's experiment names, if it names one."""
        try:
            spec = orjson.loads((folder / "agent.json").read_bytes())
            if spec["format"] > FORMAT_VERSION:
                raise InputError(
                    "{folder} was written by a newer RL Workbench. Upgrade to open it.", folder=folder
                )
            tensors = safetensors.load((folder / "agent.safetensors").read_bytes())
            agent = cls(AgentSpec.model_validate(spec), tensors, own_encoder)
        except (OSError, ValueError, KeyError, TypeError, SafetensorError) as error:
            raise InputError(
                "The checkpoint {folder} is missing or damaged. Choose another one.", folder=folder
            ) from error
        if agent.spec.has_own_encoder and not own_encoder:
            raise InputError(
                "The checkpoint {folder} was trained with an encoder of its own. Name that class again.",
                "algorithm.network",
                folder=folder,
            )
        return agent

    def features(self, observations: Array) -> Array:
        features = self.spaces.observations.features(observations)
        if "input_mean" not in self.tensors:
            return features
        return standardise(features, self.tensors["input_mean"], self.tensors["input_deviation"])

    def _read(self, role: str, observations: Array, memory: Array | None) -> Array:
        """What the layers get."""
        if not self.memory_size:
            return self._encode(role, observations)
        if memory is None:
            memory = self.remember(observations, self.blank_memory(len(observations)))
        return memory[:, _ROLES.index(role), 0]

    def _encode(self, role: str, observations: Array) -> Array:
        features = self.features(observations)
        if self.spaces.observations.images or self.own_encoder:
            return self._encoders(role)(features)
        return features[:, : self.spaces.observations.feature_count]

    @cached_property
    def _encoders(self) -> Callable[[str], Callable[[Array], Array]]:
        """Each is built when it is first needed, since most copies of an agent are only saved."""
        from workbench.control.networks.encoders import saved_encoder

        space, own, tensors = self.spaces.observations, self.own_encoder, SavedState(self.tensors)
        return cache(lambda role: saved_encoder(space, own, tensors.part(f"{role}encoder").arrays).predict)

    def _lstm(self, role: str, observations: Array, memory: Array) -> Array:
        """One step of torch.nn.LSTM, from and to (h, c), [batch, 2, size]."""
        own = SavedState(self.tensors).part(f"{role}lstm")
        gates = self._encode(role, observations) @ own["weight_ih_l0"].T + own["bias_ih_l0"]
        gates += memory[:, 0] @ own["weight_hh_l0"].T + own["bias_hh_l0"]
        admit, keep, _, show = np.split((1 + np.tanh(gates / 2)) / 2, 4, axis=1)  # the sigmoid
        cell = keep * memory[:, 1] + admit * np.tanh(np.split(gates, 4, axis=1)[2])
        return np.stack([show * np.tanh(cell), cell], axis=1)

    def _perceptron(self, name: str) -> Perceptron:
        names = takewhile(lambda layer: f"{layer}.bias" in self.tensors, (f"{name}.{n}" for n in count()))
        layers = [(self.tensors[f"{layer}.weight"].mT, self.tensors[f"{layer}.bias"]) for layer in names]
        return Perceptron(layers, self.spec.activation)
