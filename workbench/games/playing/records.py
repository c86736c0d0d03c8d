"""A position and the agent's search of it, as the window and the terminal show them. It imports no torch."""

from dataclasses import dataclass

from workbench.games.rules.game import Scene

DEFAULT_SIMULATIONS = 200
MOST_SIMULATIONS = 100_000


@dataclass(frozen=True)
class Candidate:
    move: int
    visits: int
    prior: float
    """The network's own probability for it."""
    value: float | None
    """For the player to move, if the search tried it."""


@dataclass(frozen=True)
class Analysis:
    candidates: tuple[Candidate, ...]
    """Every legal move: the one that the agent chooses, and then the others from the most visited down."""
    value: float
    """For the player to move: from -1 for a sure loss to 1 for a sure win."""

    @property
    def move(self) -> int:
        return self.candidates[0].move


@dataclass(frozen=True, eq=False)
class Turn:
    scene: Scene
    player: int
    legal: tuple[int, ...]
    """None are left once the game is over."""
    result: int
    """For the first player: 1, 0 or -1."""
    analysis: Analysis | None = None

    @property
    def is_over(self) -> bool:
        return not self.legal

    @property
    def winner(self) -> int | None:
        return {1: 0, -1: 1}.get(self.result)

    @property
    def first_players_value(self) -> float | None:
        if self.is_over:
            return self.result
        return None if self.analysis is None else self.analysis.value * (1 - 2 * self.player)
