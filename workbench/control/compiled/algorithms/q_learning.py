"""`algorithms/q_learning.py`, compiled."""

from random import Random

import numpy as np

from workbench.control.agent import Agent
from workbench.control.compiled.envs import stepping
from workbench.control.compiled.envs.episodes import TwinEpisodes
from workbench.control.compiled.envs.stepping import Copies, Transitions
from workbench.control.compiled.envs.twins import Twin
from workbench.control.compiled.kernels import ZERO, Doubles, Floats, kernel, unchecked
from workbench.control.compiled.table import Stretch, Table, explore, place, update
from workbench.control.envs.spaces import Array
from workbench.control.networks.tables import TableLayout, table_metrics
from workbench.control.rollouts.environments import Episode, episode_means, first_seeds
from workbench.control.rollouts.exploration import Explorer
from workbench.control.rollouts.random_streams import reset_seeds
from workbench.control.trainers.setup import Setup
from workbench.control.trainers.state import Parts, SavedState, State, as_array
from workbench.experiment.control.settings import QLearningSettings
from workbench.runs.metrics.log import Metrics
from workbench.training.protocol import Update


@kernel
def _learn_on_twin(
    table: Table,
    stretch: Stretch,
    actions: Floats,
    copies: Copies,
    transitions: Transitions,
    finished: Doubles,
) -> None:
    packed = copies.observations[0]
    for step in range(len(stretch.rows)):
        action = explore(table, stretch, step, packed)
        reward, terminated, ended = stepping.step(copies, transitions, ZERO, np.float64(actions[action]))
        update(table, stretch, step, action, reward, terminated, packed)
        if ended:
            stepping.finish(copies, transitions, ZERO, finished)


class _TwinEpisode(TwinEpisodes):
    def state(self) -> State:
        return self.state_of(0)

    def restore(self, saved: SavedState) -> None:
        self.restore_one(0, saved)


class _Twister:
    """The state of a `Random` as an array."""

    def __init__(self, seed: int) -> None:
        self._version, numbers, _ = Random(seed).getstate()
        self.numbers = np.array(numbers, np.int64)

    def state(self) -> State:
        return {"state": as_array((self._version, self.numbers, None))}

    def restore(self, saved: SavedState) -> None:
        self.numbers[:] = saved.plain("state")[1]


class QLearning:
    def __init__(self, setup: Setup[QLearningSettings]) -> None:
        self.setup, self.settings = setup, setup.settings
        self.layout = TableLayout(setup)
        self.table = self.table_of(*self.layout.first_rows(), spare=0)
        self.explorer = self.layout.first_explorer()
        twin = Twin.of(setup.task)
        self.episode = _TwinEpisode(setup, twin, 1) if twin else Episode(setup, *first_seeds(setup, 1))
        self.random = _Twister(*reset_seeds(1, setup.seed, "actions"))

    def iterate(self, step: int) -> Update:
        last_explorer, self.explorer = self.explorer, Explorer.at(self.settings, self.setup.progress(step))
        steps = self.setup.next_point(step) - step
        if self.table.used[0] + 2 * steps >= len(self.table.states):  # A step finds at most two new states.
            self.table = self.table_of(*self.rows(), spare=2 * steps)
        stretch = Stretch(
            learning_rate=self.setup.learning_rate(step),
            gamma=self.settings.gamma,
            is_boltzmann=self.explorer.kind == "boltzmann",
            amount=self.explorer.amount,
            generator=self.random.numbers,
            rows=np.empty(steps, np.int64),
            values_before=np.empty((steps, len(self.layout.choices))),
            errors=np.empty(steps),
        )
        episode_metrics = self.learn(stretch)

        rows, first_visits, visits = np.unique(stretch.rows, return_index=True, return_counts=True)
        before, after = stretch.values_before[first_visits], self.table.values[rows]
        metrics = table_metrics(visits, before, after, last_explorer, self.explorer)
        return Update(
            step + steps, {"loss/total": float((stretch.errors**2).mean())} | metrics | episode_metrics
        )

    def learn(self, stretch: Stretch) -> Metrics:
        table, episode, steps = self.table, self.episode, len(stretch.rows)
        if isinstance(episode, _TwinEpisode):
            actions = self.layout.choices.astype(np.float32).ravel()
            _learn_on_twin(table, stretch, actions, episode.copies(steps), episode.table, episode.finished)
            return episode.episode_metrics()
        choices, finished = self.layout.choices.tolist(), []
        explore_fast, update_fast = unchecked(explore), unchecked(update)
        for step in range(steps):
            action = explore_fast(table, stretch, step, episode.observation)
            reward, terminated, ended = episode.step(choices[action])
            update_fast(table, stretch, step, action, reward, bool(terminated), episode.observation)
            if ended:
                finished.append(episode.finish())
        return episode_means(finished)

    def rows(self) -> tuple[Array, Array]:
        return self.table.states[: self.table.used[0]], self.table.values[: self.table.used[0]]

    def table_of(self, states: Array, values: Array, spare: int) -> Table:
        """It holds these rows, with room for more than `spare` others."""
        size, observations = 2 << (len(states) + spare).bit_length(), self.setup.spaces.observations
        table = Table(
            is_discrete=np.array([bool(each) for each in observations.ranges]),
            edges=np.array(self.layout.bins.edges, order="C"),
            states=np.zeros((size, observations.numbers), np.int64),
            values=np.full((size, len(self.layout.choices)), self.settings.initial_value, float),
            used=np.zeros(1, np.int64),
            slots=np.full(2 * size, -1, np.int64),
        )
        table.states[: len(states)], table.values[: len(states)] = states, values
        for _ in states:
            place(table)
        return table

    def agent(self) -> Agent:
        return self.layout.agent(*self.rows(), self.explorer)

    def parts(self) -> Parts:
        return {"episode": self.episode, "random": self.random}
