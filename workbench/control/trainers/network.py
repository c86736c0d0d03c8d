"""What the algorithms with networks share: the device, the normalisers and a collector."""

import math
from abc import abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import pairwise
from typing import TypeVar

import numpy as np
import torch
from torch import Tensor

from workbench.control.agent import Agent
from workbench.control.envs.spaces import Array
from workbench.control.networks.normalisation import Inputs
from workbench.control.networks.schedules import scheduled
from workbench.control.networks.stacked_mlp import Network
from workbench.control.rollouts.collector import Behaviour, Collector, Rollout
from workbench.control.rollouts.random_streams import Purpose, stream
from workbench.control.trainers.base import ControlContext, ControlTrainer
from workbench.control.trainers.state import SavedState, State, Stateful, as_array, within
from workbench.experiment.control.settings import NetworkSettings
from workbench.runs import stored_names
from workbench.system.translation import tr
from workbench.training.devices import choose_device
from workbench.training.protocol import Report, Update

S = TypeVar("S", bound=NetworkSettings, covariant=True)
Measures = dict[str, Tensor | Array]
"""Metrics for the whole stack: each is [members]."""

_PARALLEL_THRESHOLD = 3e7
"""Multiply-adds in a forward pass. Below it, launching GPU kernels or threads costs more than it saves."""


class NetworkTrainer(ControlTrainer[S]):
    def __init__(self, context: ControlContext[S], envs: int, batch_size: int) -> None:
        super().__init__(context)
        self._sizes = (self.spaces.observations.feature_count, *self.settings.hidden_sizes)
        self._work = batch_size * sum(inputs * outputs for inputs, outputs in pairwise(self._sizes))
        small = self._work * len(self.seeds) < _PARALLEL_THRESHOLD
        reason = tr(
            "Networks this small train faster on the CPU. Name the GPU as the device to use it anyway."
        )
        self.device = choose_device(self.training.device, reason if small else "")
        self.collector = Collector(self.task, self.spaces, self.seeds, envs, self.heartbeat)
        self.inputs = Inputs(self.spaces.observations, len(self.seeds), self.settings.normalise_observations)
        self.random = [stream(seed, "minibatches") for seed in self.seeds]
        self.networks: list[Network] = []
        self._has_collected = False

    @abstractmethod
    def iterate(self) -> Measures:
        """Collect and learn, for one point of the curves."""

    def steps_taken(self) -> Sequence[int]:
        return self.collector.steps.tolist()

    def advance(self) -> dict[int, Update]:
        self.collector.active = np.isin(range(len(self.seeds)), self.members)
        rates = self.rates()
        measures = {name: values.tolist() for name, values in self.iterate().items()}
        finite = torch.stack([network.weights.sum(1) for network in self.networks]).isfinite().all(0).tolist()
        steps, updates = self.steps_taken(), {}
        for member in self.members:
            metrics = self.collector.episode_metrics(member) | {
                name: values[member] for name, values in measures.items()
            }
            metrics["optimiser/learning_rate"] = rates[member]
            if not finite[member]:
                # The loss was measured before the step that broke the weights.
                metrics["loss/total"] = math.nan
            updates[member] = Update(steps[member], metrics)
        return updates

    def train(self, report: Report) -> None:
        with _tuned_for_small_networks(one_thread=self._work < _PARALLEL_THRESHOLD):
            super().train(report)

    def close(self) -> None:
        self.collector.close()

    def network(
        self,
        purpose: Purpose,
        outputs: int,
        head_gain: float | None,
        free: Sequence[float] = (),
        extra_inputs: int = 0,
    ) -> Network:
        sizes = (self._sizes[0] + extra_inputs, *self._sizes[1:], outputs)
        streams = [stream(seed, purpose) for seed in self.seeds]
        network = Network(sizes, self.settings.activation, streams, self.device.torch, head_gain, free)
        self.networks.append(network)
        return network

    def collect(self, behaviour: Behaviour, steps: int | None) -> Rollout:
        """`steps` steps in each environment, or with None a whole episode in each.

        The normaliser takes a rollout in only when the next begins, so a policy learns from the very inputs
        that it acted on. The first cannot wait, and need not: an untrained policy ignores its inputs.
        """
        self.inputs.observe_pending()
        rollout = (
            self.collector.collect(behaviour, steps) if steps else self.collector.collect_episodes(behaviour)
        )
        observe = self.inputs.observe_later if self._has_collected else self.inputs.observe
        observe(rollout.observations, rollout.played)
        self._has_collected = True
        return rollout

    def state(self, member: int) -> State:
        state = within("episodes", self.collector.save_episodes(member))
        for name, part in self._parts().items():
            state |= within(name, part.state(member))
        return state | {"random": as_array(self.random[member].bit_generator.state)}

    def load_state(self, member: int, agent: Agent, saved: SavedState | None) -> None:
        step = self.collector.steps[member] = self.steps[member]
        self._has_collected = step > 0
        if saved is None:
            self.inputs.load_weights(member, agent.tensors, step)
            self.load_weights(member, agent)
            return
        for name, part in self._parts().items():
            if (own := saved.part(name)).arrays or not self.context.changed:  # A fork may add a part.
                part.restore(member, own)
        if "seed" not in self.context.changed:
            self.random[member].bit_generator.state = saved.plain("random")
        if self.keeps_episodes:
            self.collector.restore_episodes(member, saved.part("episodes"), self.replayer)

    @abstractmethod
    def load_weights(self, member: int, agent: Agent) -> None:
        """Take the weights of a checkpoint that holds nothing else."""

    def _parts(self) -> dict[str, Stateful]:
        parts = {name: part for name, part in vars(self).items() if isinstance(part, Stateful)}
        return {stored_names.TRAINER_PARTS[name]: part for name, part in parts.items()}

    def rates(self) -> list[float]:
        """Each member's learning rate. One that has left borrows another's, so that they stay alike."""
        settings = self.settings
        sources = [member if member in self.members else self.members[0] for member in range(len(self.seeds))]
        return [
            scheduled(settings.learning_rate, settings.learning_rate_schedule, self.progress(member))
            for member in sources
        ]

    def tensor(self, array: Array) -> Tensor:
        return torch.from_numpy(array).to(self.device.torch)

    def features(self, packed: Array) -> Tensor:
        """[members, ..., columns] to the networks' input, [members, samples, features]."""
        return self.tensor(np.ascontiguousarray(self.inputs(packed)))


def averaged(measures: Sequence[dict[str, Tensor]]) -> Measures:
    """Each metric's mean over several gradient steps."""
    with torch.no_grad():
        return {name: torch.stack([step[name] for step in measures], dim=1).mean(1) for name in measures[0]}


@contextmanager
def _tuned_for_small_networks(one_thread: bool) -> Iterator[None]:
    threads = torch.get_num_threads()
    torch.set_num_threads(1 if one_thread else threads)
    # Adam's averages for a dead unit decay into denormal numbers, which many CPUs are very slow at.
    torch.set_flush_denormal(True)
    # Once it has freed a block this large, glibc keeps smaller ones instead of faulting them in each step.
    torch.empty(30 * 2**20, dtype=torch.uint8)
    try:
        yield
    finally:
        torch.set_flush_denormal(False)
        torch.set_num_threads(threads)
