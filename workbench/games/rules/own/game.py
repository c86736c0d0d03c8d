"""A user's PettingZoo environment as a `Game`."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from workbench.experiment.games.experiment import GameTask
from workbench.games.rules.game import Array, Positions, Scene, Symmetry
from workbench.games.rules.own.copying import copy_of
from workbench.games.rules.own.environment import Environment, State
from workbench.games.rules.own.scenes import scene_of
from workbench.games.rules.own.trial import can_be_copied, trial_games
from workbench.system.translation import tr

_REMEMBERED = 10_000
"""States. A search meets many of those that the last move's search met."""


class OwnGame:
    symmetries: Sequence[Symmetry] = ()

    def __init__(self, task: GameTask) -> None:
        self._environment = environment = Environment(task)
        self.spec = environment.spec
        with environment.blamed():
            self._trials = trial_games(environment)
            self._copies = can_be_copied(environment, self._trials)
        self._has_one_start = len({game[0].seen for game in self._trials}) == 1
        self._after = lru_cache(_REMEMBERED)(self._step)
        self.notices = self._notices()

    def start(self, seeds: Array) -> Positions:
        wanted = [0] * len(seeds) if self._has_one_start else seeds.tolist()
        with self._environment.blamed():
            starts = {seed: self._reset(seed) for seed in dict.fromkeys(wanted)}
        return self._positions([starts[seed] for seed in wanted])

    def play(self, states: Array, moves: Array) -> Positions:
        with self._environment.blamed():
            return self._positions(list(map(self._after, states, moves.tolist())))

    def scene(self, state: State) -> Scene:
        with self._environment.blamed():
            return scene_of(self._environment, state, self._trials[0][-1])

    def _notices(self) -> Sequence[str]:
        found, ends = [], [game[-1] for game in self._trials]
        if not self._copies:
            found.append(
                tr(
                    "The environment cannot be copied, so the search replays the game for every position, "
                    "which is slow. Keep its whole state in plain attributes."
                )
            )
        if not any(end.result for end in ends):
            found.append(
                tr(
                    "None of {count} random games had a winner, so there may be nothing to learn from. The "
                    "winner is the player with more reward at the end. Check the rewards and task.max_moves.",
                    count=len(ends),
                )
            )
        if any(state.rewards[0] != state.rewards[1] for game in self._trials for state in game[:-1]):
            found.append(
                tr(
                    "The game gives rewards before its end. Only who has more in total is learnt, so the "
                    "observation should show the score."
                )
            )
        seen = np.array([state.observation for game in self._trials for state in game[:-1]])
        low, high = self.spec.low, self.spec.high
        if low < high and not low <= seen.min() <= seen.max() <= high:
            found.append(
                tr(
                    "The observations leave their space, and the network may not tell such values apart. "
                    "They ran from {least:g} to {most:g}, and the space from {low:g} to {high:g}. Widen the "
                    "space.",
                    least=seen.min(),
                    most=seen.max(),
                    low=low,
                    high=high,
                )
            )
        return found

    def _reset(self, seed: int) -> State:
        own = self._environment.own
        return self._environment.reset(copy_of(own) if self._copies else own, seed)

    def _step(self, state: State, move: int) -> State:
        if self._copies:
            return self._environment.step(copy_of(state.environment), state, move)
        return self._environment.replay(state.seed, (*state.moves, move))

    def _positions(self, states: Sequence[State]) -> Positions:
        return Positions(
            np.array(states, object),
            np.array([each.observation for each in states], np.float32).reshape(-1, *self.spec.shape),
            np.array([each.legal for each in states], bool).reshape(-1, self.spec.moves),
            np.array([each.player for each in states], np.int64),
            np.array([each.is_over for each in states], bool),
            np.array([each.result for each in states], np.int8),
        )
