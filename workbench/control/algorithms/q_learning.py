"""Tabular Q-learning (Watkins, 1989): Q(s, a) ← Q(s, a) + α [r + γ max Q(s′, ·) − Q(s, a)]."""

from workbench.control.agent import Agent
from workbench.control.networks.q_table import QTable
from workbench.control.rollouts.environments import Episode, episode_means, first_seeds
from workbench.control.trainers.setup import Setup
from workbench.control.trainers.state import Parts
from workbench.experiment.control.settings import QLearningSettings
from workbench.training.protocol import Update


class QLearning:
    def __init__(self, setup: Setup[QLearningSettings]) -> None:
        self.setup, self.settings = setup, setup.settings
        self.table = QTable(setup)
        self.episode = Episode(setup, *first_seeds(setup, 1))

    def iterate(self, step: int) -> Update:
        table, episode, point, finished = self.table, self.episode, self.setup.next_point(step), []
        table.begin_point(step)
        state = table.state_of(episode.observation)
        for _ in range(point - step):
            action = table.explore(state)
            reward, terminated, ended = episode.step(table.actions[action])
            next_state = table.state_of(episode.observation)

            # A time limit ends the episode but not the return, so only termination drops the next value.
            next_value = 0.0 if terminated else table.best_value(next_state)
            error = table.update(state.key, action, reward, next_value)
            table.record_visit(state, error)

            state = next_state
            if ended:
                finished.append(episode.finish())
                state = table.state_of(episode.observation)
        return Update(point, table.metrics() | episode_means(finished))

    def agent(self) -> Agent:
        return self.table.agent()

    def parts(self) -> Parts:
        """The table itself is saved in the agent."""
        return {"episode": self.episode, "random": self.table.random}
