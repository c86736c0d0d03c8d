"""Elo ratings over a run's checkpoints. Each plays the last two before it, and random play is 0."""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.optimize import brentq

from workbench.control.rollouts.random_streams import stream
from workbench.control.trainers.state import SavedState, State, as_array, restore, state_of, within
from workbench.games.agent import Agent
from workbench.games.matches import Player, play_match, random_player, searching_player

_RIVALS = 2
_OPENING_MOVES = 2


def expected_score(lead: float) -> float:
    return 1 / (1 + 10 ** (-lead / 400))


def performance_rating(rivals: Sequence[float], scores: Sequence[float], games: int) -> float:
    """The rating at which these scores, each over `games` games, are what one would expect.

    One draw is added against each rival, since winning every game would give an infinite rating.
    """
    total = sum((score * games + 0.5) / (games + 1) for score in scores)

    def surplus(rating: float) -> float:
        return sum(expected_score(rating - rival) for rival in rivals) - total

    return float(brentq(surplus, min(rivals) - 4000, max(rivals) + 4000))


class _Rated(NamedTuple):
    step: int
    rating: float
    agent: Agent


class Ratings:
    """It keeps its own copies of the rivals, since their checkpoints may be pruned."""

    def __init__(self, agent: Agent, games: int, seed: int) -> None:
        self._agent, self._games, self._seed = agent, games, seed
        self._rated: list[_Rated] = []

    def rate(self, step: int) -> float:
        """Of the agent as it is now. It changes nothing, so stopping a run does not alter later ratings."""
        if self._rated and self._rated[-1].step == step:
            return self._rated[-1].rating
        rivals: list[tuple[float, Player]] = [(each.rating, _player(each.agent)) for each in self._rated]
        if len(rivals) < _RIVALS:
            rivals.append((0.0, random_player))
        game, ours, random = self._agent.game, _player(self._agent), stream(self._seed, "evaluation", step, 1)
        scores = [play_match(game, ours, theirs, self._games, random, _OPENING_MOVES) for _, theirs in rivals]
        return performance_rating([rating for rating, _ in rivals], scores, self._games)

    def enter(self, step: int) -> None:
        """Rate the agent, and keep it as a rival for the next ones."""
        if not (self._rated and self._rated[-1].step == step):
            self._rated = [*self._rated, _Rated(step, self.rate(step), self._copy())][-_RIVALS:]

    def state(self) -> State:
        state = {"rated": np.array(as_array([(each.step, each.rating) for each in self._rated]))}
        for index, each in enumerate(self._rated):
            state |= within(str(index), state_of(each.agent.network))
        return state

    def restore(self, saved: SavedState) -> None:
        self._rated = [_Rated(step, rating, self._copy()) for step, rating in saved.plain("rated")]
        for index, each in enumerate(self._rated):
            restore(each.agent.network, saved.part(str(index)))

    def _copy(self) -> Agent:
        return replace(self._agent, network=deepcopy(self._agent.network))


def _player(agent: Agent) -> Player:
    """It samples its moves, or two agents would play the same game every time."""
    return searching_player(agent.search(), samples=True)
