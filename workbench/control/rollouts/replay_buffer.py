"""A replay buffer: a ring of the latest steps."""

import numpy as np

from workbench.control.envs.spaces import Array, Spaces
from workbench.control.rollouts.rollout import Rollout
from workbench.control.trainers.state import SavedState, State


class ReplayBuffer:
    """Observations and rewards are kept as they came, since the normaliser keeps moving."""

    def __init__(self, spaces: Spaces, capacity: int) -> None:
        self._stored: dict[str, Array] = vars(Rollout.blank(spaces, capacity))
        del self._stored["ended"]  # A step drawn alone has no neighbour to be parted from.
        self.capacity, self.added = capacity, 0

    def add(self, rollout: Rollout) -> None:
        """The rollout is of one environment."""
        places = np.arange(self.added, self.added + rollout.size)[-self.capacity :] % self.capacity
        for name, stored in self._stored.items():
            stored[places] = getattr(rollout, name)[0, -self.capacity :]
        self.added += rollout.size

    def sample(self, size: int, random: np.random.Generator) -> Rollout:
        places = random.integers(min(self.added, self.capacity), size=size)
        drawn = {name: stored.take(places, axis=0) for name, stored in self._stored.items()}
        return Rollout(**drawn, ended=drawn["terminated"])

    def has_seen(self, steps: int) -> bool:
        """Whether more than `steps` were added, or it is full. A checkpoint may come without its buffer."""
        return self.added > min(steps, self.capacity - 1)

    def state(self) -> State:
        """Oldest first, so that a buffer of another size can take them."""
        places = np.arange(max(0, self.added - self.capacity), self.added) % self.capacity
        steps = {name: stored.take(places, axis=0) for name, stored in self._stored.items()}
        return steps | {"added": np.array(self.added)}

    def restore(self, saved: SavedState) -> None:
        held = min(len(saved["rewards"]), self.capacity)
        # A larger ring has not been round yet.
        self.added = int(saved["added"]) if held == self.capacity else held
        places = np.arange(self.added - held, self.added) % self.capacity
        for name, stored in self._stored.items():
            stored[places] = saved[name][len(saved[name]) - held :]
