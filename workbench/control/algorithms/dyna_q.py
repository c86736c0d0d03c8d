"""Dyna-Q (Sutton, 1990): Q-learning on each real step, and on steps that a learned model makes up."""

from random import Random

from workbench.control.agent import Agent
from workbench.control.networks.q_table import QTable
from workbench.control.rollouts.environments import Episode, episode_means, first_seeds
from workbench.control.rollouts.random_streams import reset_seeds
from workbench.control.rollouts.table_model import TableModel, Transition
from workbench.control.trainers.setup import Setup
from workbench.control.trainers.state import Parts
from workbench.experiment.control.settings import DynaQSettings
from workbench.training.protocol import Update


class DynaQ:
    def __init__(self, setup: Setup[DynaQSettings]) -> None:
        self.setup, self.settings = setup, setup.settings
        self.table = QTable(setup)
        self.model = TableModel(len(self.table.actions))
        self.episode = Episode(setup, *first_seeds(setup, 1))
        self.planning_random = Random(*reset_seeds(1, setup.seed, "minibatches"))

    def iterate(self, step: int) -> Update:
        table, episode, point, finished = self.table, self.episode, self.setup.next_point(step), []
        table.begin_point(step)
        for _ in range(point - step):
            state = table.state_of(episode.observation)
            action = table.explore(state)
            reward, terminated, ended = episode.step(table.actions[action])
            real = Transition(state.key, action, reward, table.state_of(episode.observation), terminated)

            table.record_visit(state, self.learn(real))
            self.model.add(real)
            for _ in range(self.settings.planning_steps):
                self.learn(self.model.sample(self.planning_random))

            if ended:
                finished.append(episode.finish())
            self.setup.heartbeat()
        return Update(point, table.metrics() | episode_means(finished))

    def learn(self, step: Transition) -> float:
        """Q-learning's update, whether the step was real or made up. It returns the TD error."""
        next_value = 0.0 if step.terminated else self.table.best_value(step.next_state)
        return self.table.update(step.key, step.action, step.reward, next_value)

    def agent(self) -> Agent:
        return self.table.agent()

    def parts(self) -> Parts:
        """The table itself is saved in the agent."""
        return {
            "episode": self.episode,
            "random": self.table.random,
            "model": self.model,
            "planning_random": self.planning_random,
        }
