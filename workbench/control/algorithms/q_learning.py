"""Tabular Q-learning (Watkins, 1989)."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from random import Random

import numpy as np

from workbench.control.agent import Agent
from workbench.control.envs.bins import TableState
from workbench.control.envs.masks import ILLEGAL
from workbench.control.networks.tables import TableLayout, table_metrics
from workbench.control.rollouts.environments import Episode, episode_means, first_seeds
from workbench.control.rollouts.exploration import Explorer
from workbench.control.rollouts.random_streams import reset_seeds
from workbench.control.trainers.setup import Setup
from workbench.control.trainers.state import Parts
from workbench.experiment.control.settings import QLearningSettings
from workbench.training.protocol import Update


class QLearning:
    """A row of the table appears when its state is first seen."""

    def __init__(self, setup: Setup[QLearningSettings]) -> None:
        self.setup, self.settings = setup, setup.settings
        self.layout = TableLayout(setup)
        self.actions = self.layout.choices.tolist()
        states, values = self.layout.first_rows()
        self.table: dict[TableState, list[float]] = defaultdict(
            lambda: [self.settings.initial_value] * len(self.actions),
            zip(map(tuple, states.tolist()), values.tolist(), strict=True),
        )
        self.explorer = self.layout.first_explorer()
        self.episode = Episode(setup, *first_seeds(setup, 1))
        self.random = Random(*reset_seeds(1, setup.seed, "actions"))

    def iterate(self, step: int) -> Update:
        table, gamma, rate = self.table, self.settings.gamma, self.setup.learning_rate(step)
        last_explorer, self.explorer = self.explorer, Explorer.at(self.settings, self.setup.progress(step))
        steps, squared_errors, finished, before = self.setup.next_point(step) - step, 0.0, [], {}
        visits: Counter[TableState] = Counter()
        state, legal = self.observe()
        for _ in range(steps):
            values = table[state]
            if state not in before:
                before[state] = [value if action in legal else ILLEGAL for action, value in enumerate(values)]
            visits[state] += 1

            action = legal[self.explorer.choose([values[each] for each in legal], self.random)]
            reward, terminated, ended = self.episode.step(self.actions[action])
            state, legal = self.observe()
            # A time limit ends the episode but not the return, so only termination drops the next value.
            target = reward + (0.0 if terminated else gamma * max([table[state][each] for each in legal]))
            error = target - values[action]
            values[action] += rate * error

            squared_errors += error * error
            if ended:
                finished.append(self.episode.finish())
                state, legal = self.observe()

        counts, old_values = np.array(list(visits.values())), np.array(list(before.values()))
        new_values = np.array([table[state] for state in visits])
        metrics = table_metrics(counts, old_values, new_values, last_explorer, self.explorer)
        return Update(
            step + steps, {"loss/total": squared_errors / steps} | metrics | episode_means(finished)
        )

    def observe(self) -> tuple[TableState, Sequence[int]]:
        """The state, and the actions that its mask allows."""
        packed, space = self.episode.observation, self.setup.spaces.observations
        legal = np.flatnonzero(space.mask_of(packed)).tolist() if space.mask else range(len(self.actions))
        return self.layout.bins.state(packed.tolist()), legal

    def agent(self) -> Agent:
        states, values = np.array(list(self.table), np.int64), np.array(list(self.table.values()))
        return self.layout.agent(states, values, self.explorer)

    def parts(self) -> Parts:
        """The table itself is saved in the agent."""
        return {"episode": self.episode, "random": self.random}
