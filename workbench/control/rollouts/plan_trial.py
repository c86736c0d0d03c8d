"""Trying a plan in the real environment, which also shows its masks and any fault of its table."""

import math
from random import Random

import numpy as np

from workbench.control.envs.spaces import Array
from workbench.control.envs.transitions import Transitions
from workbench.control.envs.wrappers.monitor import Summary
from workbench.control.rollouts.environments import Episode, episode_means, first_seeds
from workbench.control.rollouts.random_streams import reset_seeds
from workbench.control.trainers.setup import Setup
from workbench.runs.metrics.log import Metrics
from workbench.system.errors import InputError
from workbench.system.translation import tr


class PlanTrial:
    def __init__(self, setup: Setup, model: Transitions) -> None:
        self._setup, self._model, self._has_differed = setup, model, False
        self.episode = Episode(setup, *first_seeds(setup, 1))
        self.random = Random(*reset_seeds(1, setup.seed, "actions"))
        self.allowed = model.listed.copy()
        """[states, actions]. An environment gives only its present state's mask, so play narrows this."""

    def play(self, values: Array, episodes: int) -> Metrics:
        """Act greedily on `values`, [states, actions], and break ties at random."""
        finished: list[Summary] = []
        best_values, entropies = [], []
        while len(finished) < episodes:
            state = self._state()
            legal = self._legal(state)
            best = legal[values[state, legal] == values[state, legal].max()].tolist()
            action = self.random.choice(best)
            reward, terminated, ended = self.episode.step(action)
            self._compare(state, action, reward, terminated)

            best_values.append(values[state, action])
            entropies.append(math.log(len(best)))
            if ended:
                finished.append(self.episode.finish())
                self._setup.heartbeat()
        means = {"value/mean": float(np.mean(best_values)), "entropy": float(np.mean(entropies))}
        return means | episode_means(finished)

    def _state(self) -> int:
        return int(self.episode.observation[0]) - self._model.first_state

    def _legal(self, state: int) -> Array:
        space, listed = self._setup.spaces.observations, self._model.listed
        mask = space.mask_of(self.episode.observation) != 0 if space.mask else True
        if not (0 <= state < len(listed) and (listed[state] & mask).any()):
            raise InputError(
                "The agent reached state {state}, for which the transition table P has no legal action. Add "
                "it to P, or choose Dyna-Q, which needs no table.",
                "task.env",
                state=state + self._model.first_state,
            )
        self.allowed[state] = listed[state] & mask
        return np.flatnonzero(self.allowed[state])

    def _compare(self, state: int, action: int, reward: float, terminated: bool) -> None:
        if self._has_differed or self._model.predicts(state, action, self._state(), reward, terminated):
            return
        self._has_differed = True
        self._setup.notify(
            tr(
                "The environment does not always do what its transition table P says, and the plan is the "
                "best only for P. Action {action} in state {state} led to state {after} with a reward of "
                "{reward:g}, which P does not list in that form. Remove any wrapper or argument that changes "
                "steps or rewards, or choose Dyna-Q.",
                action=action + self._setup.spaces.actions.start,
                state=state + self._model.first_state,
                after=self._state() + self._model.first_state,
                reward=reward,
            )
        )
