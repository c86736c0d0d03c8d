"""A replay buffer: a ring of the latest steps."""

import numpy as np

from workbench.control.envs.spaces import Array, Spaces
from workbench.control.rollouts.frames import Frames, holds_frames
from workbench.control.rollouts.rollout import Rollout
from workbench.control.trainers.state import SavedState, State


class ReplayBuffer:
    """Observations and rewards are kept as they came, since the normaliser keeps moving."""

    def __init__(self, spaces: Spaces, capacity: int) -> None:
        has_frames = any(map(holds_frames, spaces.observations.parts))
        self._frames = Frames(spaces.observations) if has_frames else None
        # A step drawn alone has no neighbour to be parted from, so it needs no `ended`.
        left_out = ("ended", "observations", "next_observations") if has_frames else ("ended",)
        self._stored: dict[str, Array] = {
            name: np.zeros((capacity, *blank.shape[1:]), blank.dtype)
            for name, blank in vars(Rollout.blank(spaces, 0)).items()
            if name not in left_out
        }
        self.capacity, self.added = capacity, 0

    def add(self, rollout: Rollout) -> None:
        """The rollout is of one environment."""
        places = np.arange(self.added, self.added + rollout.size)[-self.capacity :] % self.capacity
        newest = (0, slice(-self.capacity, None))
        for name, stored in self._stored.items():
            stored[places] = getattr(rollout, name)[newest]
        if self._frames:
            self._frames.put(places, rollout.observations[newest], rollout.next_observations[newest])
        self.added += rollout.size

    def sample(self, size: int, random: np.random.Generator) -> Rollout:
        places = random.integers(min(self.added, self.capacity), size=size)
        drawn = {name: stored.take(places, axis=0) for name, stored in self._stored.items()}
        if self._frames:
            drawn["observations"], drawn["next_observations"] = self._frames.take(places)
        return Rollout(**drawn, ended=drawn["terminated"])

    def has_seen(self, steps: int) -> bool:
        """Whether more than `steps` were added, or it is full. A checkpoint may come without its buffer."""
        return self.added > min(steps, self.capacity - 1)

    def state(self) -> State:
        """Oldest first, so that a buffer of another size can take them."""
        places = np.arange(max(0, self.added - self.capacity), self.added) % self.capacity
        steps = {name: stored.take(places, axis=0) for name, stored in self._stored.items()}
        return steps | (self._frames.state(places) if self._frames else {}) | {"added": np.array(self.added)}

    def restore(self, saved: SavedState) -> None:
        held = min(len(saved["rewards"]), self.capacity)
        # A larger ring has not been round yet.
        self.added = int(saved["added"]) if held == self.capacity else held
        places = np.arange(self.added - held, self.added) % self.capacity
        newest = slice(len(saved["rewards"]) - held, None)
        for name, stored in self._stored.items():
            stored[places] = saved[name][newest]
        if self._frames and "observations" in saved.arrays:  # Earlier releases stored images whole.
            self._frames.put(places, saved["observations"][newest], saved["next_observations"][newest])
        elif self._frames:
            self._frames.restore(saved, places)
