"""Each member's replay buffer: a ring of its latest steps."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from workbench.control.envs.spaces import Array
from workbench.control.rollouts.collector import Rollout
from workbench.control.trainers.state import SavedState, State


@dataclass(frozen=True)
class Transitions:
    """Arrays of [members, samples, ...], with observations packed and not yet normalised."""

    observations: Array
    actions: Array
    rewards: Array
    next_observations: Array
    terminated: Array
    places: Array
    """Where each lies in the buffer, which tells a step that was drawn twice."""


class ReplayBuffer:
    def __init__(self, members: int, capacity: int, columns: int) -> None:
        size = (members, capacity)
        self._stored: dict[str, Array] = {
            "observations": np.zeros((*size, columns), np.float32),
            "actions": np.zeros(size, np.int64),
            "rewards": np.zeros(size, np.float32),
            "next_observations": np.zeros((*size, columns), np.float32),
            "terminated": np.zeros(size, bool),
        }
        self._capacity, self.added = capacity, 0

    def add(self, rollout: Rollout) -> None:
        """The rollout is of one environment for each member."""
        steps = rollout.rewards.shape[2]
        places = np.arange(self.added, self.added + steps)[-self._capacity :] % self._capacity
        for name, stored in self._stored.items():
            stored[:, places] = getattr(rollout, name)[:, 0, -self._capacity :]
        self.added += steps

    def state(self, member: int) -> State:
        """Oldest first, so that a buffer of another size can take them."""
        places = np.arange(max(0, self.added - self._capacity), self.added) % self._capacity
        steps = {name: stored[member, places] for name, stored in self._stored.items()}
        return steps | {"added": np.array(self.added)}

    def restore(self, member: int, saved: SavedState) -> None:
        held = min(len(saved["rewards"]), self._capacity)
        # A larger ring has not been round yet.
        self.added = int(saved["added"]) if held == self._capacity else held
        places = np.arange(self.added - held, self.added) % self._capacity
        for name, stored in self._stored.items():
            stored[member, places] = saved[name][len(saved[name]) - held :]

    def sample(self, size: int, streams: Sequence[np.random.Generator]) -> Transitions:
        held = min(self.added, self._capacity)
        places = np.stack([random.integers(held, size=size) for random in streams])
        rows = places + self._capacity * np.arange(len(streams))[:, None]
        drawn = {
            name: stored.reshape(-1, *stored.shape[2:]).take(rows, axis=0)
            for name, stored in self._stored.items()
        }
        return Transitions(**drawn, places=places)
