"""What the LSTMs of an actor and a critic remember of each environment's episode."""

import numpy as np
import torch
from torch import Tensor

from workbench.control.envs.spaces import Array
from workbench.control.networks.modules import Actor, Critic
from workbench.control.networks.sequences import Sequences
from workbench.control.trainers.state import SavedState, State, copies
from workbench.experiment.control.settings import ProximalSettings


class Memory:
    """It also keeps what they remembered at each step of a rollout, so that a sequence can begin anywhere."""

    def __init__(self, actor: Actor, critic: Critic, settings: ProximalSettings) -> None:
        self._actor, self._networks = actor, {"actor": actor, "critic": critic}
        self._longest = settings.minibatch_size
        """A longer run of an episode is cut into several sequences."""
        self._now = {
            role: torch.zeros(settings.envs, 2, actor.size, device=actor.device) for role in self._networks
        }
        self._before: list[dict[str, Tensor]] = []
        self._after: list[dict[str, Tensor]] = []

    @torch.no_grad()
    def step(self, features: Array) -> Array:
        """Both networks read each environment's observation. Returns the actor's scores."""
        inputs = torch.from_numpy(features).to(self._actor.device)
        goes_on = (inputs[:, -1] == 0)[:, None, None]  # The last feature marks an episode's first step.
        before = {role: memory * goes_on for role, memory in self._now.items()}
        self._now = {}
        for role, network in self._networks.items():
            assert network.lstm is not None
            (weights,) = network.lstm.all_weights
            # For one step, the cell is several times faster than the whole layer.
            after = torch.lstm_cell(network.encode(inputs), before[role].unbind(1), *weights)
            self._now[role] = torch.stack(after, dim=1)
        self._before.append(before)
        self._after.append(self._now)
        scores = self._actor.network(self._now["actor"][:, 0]).cpu().numpy()
        return self._actor.observations.masked(scores, features)

    def sequences(self, features: Tensor, next_features: Tensor, ended: Array) -> tuple[Sequences, Sequences]:
        """The rollout that was just played, and each step's next observation as a sequence of its own.

        The features are [envs × steps, features], and `ended` is [envs, steps].
        """
        before, after = (
            {role: torch.stack([step[role] for step in steps], dim=1).flatten(0, 1) for role in self._now}
            for steps in (self._before, self._after)
        )
        self._before, self._after = [], []
        begins = np.roll(ended, 1, axis=1)
        begins[:, 0] = True
        rows = np.arange(begins.size)
        age = rows - np.maximum.accumulate(rows * begins.ravel())
        return (
            Sequences(features, before, starts=age % self._longest == 0),
            Sequences(next_features, after, starts=np.ones(begins.size, bool)),
        )

    def state(self) -> State:
        return copies({role: memory.cpu().numpy() for role, memory in self._now.items()})

    def restore(self, saved: SavedState) -> None:
        self._now = {role: torch.tensor(saved[role]).to(self._actor.device) for role in self._now}
