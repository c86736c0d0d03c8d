"""SARSA (Rummery and Niranjan, 1994): Q(s, a) ← Q(s, a) + α [r + γ Q(s′, a′) − Q(s, a)]."""

import numpy as np

from workbench.control.agent import Agent
from workbench.control.networks.q_table import QTable
from workbench.control.rollouts.environments import Episode, episode_means, first_seeds
from workbench.control.trainers.setup import Setup
from workbench.control.trainers.state import Parts
from workbench.experiment.control.settings import SarsaSettings
from workbench.training.protocol import Update

_NOT_CHOSEN = -1


class Sarsa:
    def __init__(self, setup: Setup[SarsaSettings]) -> None:
        self.setup, self.settings = setup, setup.settings
        self.table = QTable(setup)
        self.episode = Episode(setup, *first_seeds(setup, 1))
        self.next_action = np.array([_NOT_CHOSEN])
        """The a′ of the last update, which the next iteration must really take."""

    def iterate(self, step: int) -> Update:
        table, episode, point, finished = self.table, self.episode, self.setup.next_point(step), []
        table.begin_point(step)
        state, action = table.state_of(episode.observation), self.next_action.item()
        if action not in state.legal:
            action = table.explore(state)
        for _ in range(point - step):
            reward, terminated, ended = episode.step(table.actions[action])
            next_state = table.state_of(episode.observation)

            # The target follows the action that the agent will take, even where that is a random one.
            next_action = _NOT_CHOSEN if terminated else table.explore(next_state)
            next_value = 0.0 if terminated else table.value(next_state, next_action)
            error = table.update(state.key, action, reward, next_value)
            table.record_visit(state, error)

            state, action = next_state, next_action
            if ended:
                finished.append(episode.finish())
                state = table.state_of(episode.observation)
                action = table.explore(state)
        self.next_action[0] = action
        return Update(point, table.metrics() | episode_means(finished))

    def agent(self) -> Agent:
        return self.table.agent()

    def parts(self) -> Parts:
        """The table itself is saved in the agent."""
        return {"episode": self.episode, "random": self.table.random, "next_action": self.next_action}
