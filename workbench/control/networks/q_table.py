"""The plain Q-table that Q-learning, SARSA and Dyna-Q learn, with its exploring policy and its curves."""

from collections import Counter, defaultdict
from random import Random
from typing import NamedTuple

import numpy as np

from workbench.control.agent import Agent
from workbench.control.envs.bins import TableState
from workbench.control.envs.masks import ILLEGAL
from workbench.control.envs.spaces import Array
from workbench.control.networks.tables import TableLayout, table_metrics
from workbench.control.rollouts.exploration import Explorer
from workbench.control.rollouts.random_streams import reset_seeds
from workbench.control.trainers.setup import Setup
from workbench.experiment.control.settings import TableSettings
from workbench.objectives.temporal_difference import td_update
from workbench.runs.metrics.log import Metrics


class MaskedState(NamedTuple):
    """A state, and the actions that its mask allows."""

    key: TableState
    legal: tuple[int, ...]


class QTable:
    """A row appears when its state is first seen. An action is a column, and `actions` says what it does."""

    def __init__(self, setup: Setup[TableSettings]) -> None:
        self._setup, self._layout = setup, TableLayout(setup)
        self.actions = self._layout.choices.tolist()
        self._all_actions = tuple(range(len(self.actions)))
        states, values = self._layout.first_rows()
        self.rows: dict[TableState, list[float]] = defaultdict(
            lambda: [setup.settings.initial_value] * len(self.actions),
            zip(map(tuple, states.tolist()), values.tolist(), strict=True),
        )
        self.random = Random(*reset_seeds(1, setup.seed, "actions"))
        self._explorer = self._layout.first_explorer()

    def begin_point(self, step: int) -> None:
        """Set the learning rate and the exploration for the steps up to the next point of the curves."""
        setup, self._last_explorer = self._setup, self._explorer
        self._explorer = Explorer.at(setup.settings, setup.progress(step))
        self._rate, self._gamma = setup.learning_rate(step), setup.settings.gamma
        self._before: dict[TableState, list[float]] = {}
        self._legal: dict[TableState, tuple[int, ...]] = {}
        self._visits: Counter[TableState] = Counter()
        self._squared_errors = 0.0

    def state_of(self, packed: Array) -> MaskedState:
        space = self._setup.spaces.observations
        legal = tuple(np.flatnonzero(space.mask_of(packed)).tolist()) if space.mask else self._all_actions
        return MaskedState(self._layout.bins.state(packed.tolist()), legal)

    def explore(self, state: MaskedState) -> int:
        """An action of the exploring policy."""
        row = self.rows[state.key]
        return state.legal[self._explorer.choose([row[action] for action in state.legal], self.random)]

    def value(self, state: MaskedState, action: int) -> float:
        return self.rows[state.key][action]

    def best_value(self, state: MaskedState) -> float:
        row = self.rows[state.key]
        return max([row[action] for action in state.legal])

    def update(self, key: TableState, action: int, reward: float, next_value: float) -> float:
        """Move an entry towards `reward + γ next_value`, and return its TD error."""
        row = self.rows[key]
        if key not in self._before:
            self._before[key] = row.copy()
        _, error, row[action] = td_update(row[action], reward, next_value, self._gamma, self._rate)
        return error

    def record_visit(self, state: MaskedState, error: float) -> None:
        """Count a real step in the curves."""
        self._legal.setdefault(state.key, state.legal)
        self._visits[state.key] += 1
        self._squared_errors += error * error

    def metrics(self) -> Metrics:
        """Of the visits since `begin_point`."""
        before = np.array([self._before[key] for key in self._visits])
        if self._setup.spaces.observations.mask:
            for row, legal in zip(before, self._legal.values(), strict=True):
                row[np.isin(self._all_actions, legal, invert=True)] = ILLEGAL
        visits, after = list(self._visits.values()), [self.rows[key] for key in self._visits]
        return {"loss/total": self._squared_errors / sum(visits)} | table_metrics(
            np.array(visits), before, np.array(after), self._last_explorer, self._explorer
        )

    def agent(self) -> Agent:
        states, values = np.array(list(self.rows), np.int64), np.array(list(self.rows.values()))
        return self._layout.agent(states, values, self._explorer)
