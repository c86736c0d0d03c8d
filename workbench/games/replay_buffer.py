"""The latest positions of self-play, with what the network should learn of each."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from workbench.control.trainers.state import SavedState, State
from workbench.games.rules.game import Array, Symmetry


class Examples(NamedTuple):
    observations: Array
    legal: Array
    players: Array
    policies: Array
    values: Array
    """For the player to move."""

    @classmethod
    def joined(cls, pieces: Sequence["Examples"]) -> "Examples":
        return cls(*map(np.concatenate, zip(*pieces, strict=True)))

    def at(self, rows: Array | slice) -> "Examples":
        return Examples(*(each[rows] for each in self))

    def transformed(self, symmetry: Symmetry) -> "Examples":
        cells = self.observations.reshape(len(self.values), len(symmetry.cells), -1)
        return self._replace(
            observations=cells[:, symmetry.cells].reshape(self.observations.shape),
            legal=self.legal[:, symmetry.moves],
            policies=self.policies[:, symmetry.moves],
        )


class ReplayBuffer:
    def __init__(self, size: int, symmetries: Sequence[Symmetry]) -> None:
        self._size, self._symmetries = size, symmetries
        self._held: list[Examples] = []
        """Empty at first, and then one set of examples, oldest first."""

    def add(self, examples: Examples) -> None:
        self._held = [Examples.joined([*self._held, examples]).at(slice(-self._size, None))]

    def sample(self, count: int, random: np.random.Generator) -> Examples:
        """An equal share of them is turned by each symmetry."""
        (held,) = self._held
        rows = random.integers(len(held.values), size=count)
        if not (symmetries := self._symmetries):
            return held.at(rows)
        shares = np.array_split(rows, min(count, len(symmetries)))
        order = random.permutation(len(symmetries))
        return Examples.joined(
            [
                held.at(share).transformed(symmetries[which])
                for share, which in zip(shares, order, strict=False)
            ]
        )

    def state(self) -> State:
        return {name: array.copy() for held in self._held for name, array in held._asdict().items()}

    def restore(self, saved: SavedState) -> None:
        self._held = [Examples(**saved.arrays)] if saved.arrays else []
