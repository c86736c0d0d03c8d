"""Tabular Q-learning (Watkins, 1989)."""

from collections import Counter, defaultdict
from random import Random
from typing import Any

import gymnasium as gym
import numpy as np
import torch

from workbench.control.agent import Agent, AgentSpec
from workbench.control.envs.bins import Bins, TableState, action_choices
from workbench.control.envs.factory import make_environment
from workbench.control.networks.schedules import scheduled
from workbench.control.rollouts.episode_state import EpisodeState, random_state
from workbench.control.rollouts.exploration import Explorer, entropy, kl_divergence
from workbench.control.rollouts.random_streams import reset_seeds
from workbench.control.trainers.base import ControlContext, ControlTrainer
from workbench.control.trainers.state import SavedState, State, as_array
from workbench.experiment.control.settings import QLearningSettings
from workbench.runs.metrics.log import Metrics
from workbench.system.translation import tr
from workbench.training.devices import Device
from workbench.training.protocol import Update


class Learner:
    """One seed's table, and the episode that it is in. A row appears when its state is first seen."""

    def __init__(self, trainer: "QLearning", seed: int) -> None:
        self._trainer, settings = trainer, trainer.settings
        self.table: dict[TableState, list[float]] = defaultdict(
            lambda: [settings.initial_value] * len(trainer.choices)
        )
        self.explorer = Explorer.at(settings, 0.0)
        self.environment: gym.Env = make_environment(trainer.task)
        self._random = Random(reset_seeds(1, seed, "actions")[0])
        (self._first_seed,) = reset_seeds(1, seed, "environments")
        self._begin(self._first_seed)

    def _begin(self, seed: int | None = None) -> None:
        self._beginning = random_state(self.environment) if seed is None else None
        self._observation = self.environment.reset(seed=seed)[0]
        self._state, self._return = self._state_of(self._observation), 0.0
        self._taken: list[int] = []
        """The actions of the episode so far."""

    def learn(self, steps: int, rate: float, explorer: Explorer) -> Metrics:
        table, gamma = self.table, self._trainer.settings.gamma
        actions = self._trainer.spaces.actions.for_environment(self._trainer.choices)
        visited, before, episodes, squared_errors = [], {}, [], 0.0
        for _ in range(steps):
            values = table[self._state]
            visited.append(self._state)
            if self._state not in before:
                before[self._state] = values.copy()

            action = explorer.choose(values, self._random)
            observation, reward, terminated, truncated, _ = self.environment.step(actions[action])
            self._taken.append(action)
            next_state = self._state_of(observation)
            # A time limit ends the episode but not the return, so only termination drops the next value.
            target = float(reward) + (0.0 if terminated else gamma * max(table[next_state]))
            error = target - values[action]
            values[action] += rate * error

            squared_errors += error * error
            self._observation, self._state = observation, next_state
            self._return += float(reward)
            if terminated or truncated:
                episodes.append((self._return, len(self._taken)))
                self._begin()

        metrics = {"loss/total": squared_errors / steps} | self._policy_metrics(visited, before, explorer)
        if episodes:
            metrics["reward/mean"], metrics["episode/length"] = np.mean(episodes, axis=0).tolist()
        self.explorer = explorer
        return metrics

    def save_episode(self) -> State:
        packed = self._trainer.spaces.observations.pack([self._observation])[0]
        episode = EpisodeState.of(self.environment, self._beginning, packed, self._return)
        own = {"random": as_array(self._random.getstate()), "actions": np.array(self._taken, np.int64)}
        return own | episode.arrays()

    def restore_episode(self, saved: SavedState) -> None:
        trainer, taken = self._trainer, saved["actions"].tolist()
        version, numbers, gauss = saved.plain("random")
        self._random.setstate((version, tuple(numbers), gauss))
        episode = EpisodeState.read(saved)
        actions = trainer.spaces.actions.for_environment(trainer.choices)
        seen = trainer.replayer.replay(
            self.environment, self._first_seed, episode, [actions[each] for each in taken]
        )
        if seen is None:
            self._begin()
        else:
            self._observation, self._state = seen, self._state_of(seen)
            self._beginning, self._return, self._taken = episode.beginning, episode.earned, taken

    def _policy_metrics(
        self, visited: list[TableState], before: dict[TableState, list[float]], explorer: Explorer
    ) -> Metrics:
        """Means over the visits, with KL from the exploring policy of the last point to this one's."""
        visits = Counter(visited)
        values = np.array([self.table[state] for state in visits])
        policy = explorer.log_probabilities(values)
        last_policy = self.explorer.log_probabilities(np.array([before[state] for state in visits]))
        weights = np.array(list(visits.values())) / visits.total()
        return {
            "kl/update": float(weights @ kl_divergence(last_policy, policy)),
            "entropy": float(weights @ entropy(policy)),
            "value/mean": float(weights @ values.max(-1)),
            explorer.metric: explorer.amount,
        }

    def _state_of(self, observation: Any) -> TableState:
        if isinstance(observation, int) and self._trainer.spaces.observations.parts[0].categories:
            return (observation,)
        return self._trainer.bins.state(self._trainer.spaces.observations.pack([observation])[0].tolist())


class QLearning(ControlTrainer[QLearningSettings]):
    def __init__(self, context: ControlContext[QLearningSettings]) -> None:
        super().__init__(context)
        self.device = Device(torch.device("cpu"), tr("A table has no matrix products for a GPU to speed up."))
        observations = self.spaces.observations
        if context.checkpoints:  # A fork's environment may have other bounds than the table's rows.
            self.bins = Bins(observations, self.saved_agent(context.checkpoints[0]).tensors["edges"])
        else:
            with make_environment(self.task) as environment:
                self.bins = Bins.survey(environment, observations, self.settings.bins)
        self.choices = action_choices(self.spaces.actions, self.settings.action_bins)
        self.learners = [Learner(self, seed) for seed in self.seeds]

    def advance(self) -> dict[int, Update]:
        updates = {}
        for member in self.members:
            progress, done = self.progress(member), self.steps[member]
            steps = min(self.point_steps, self.training.steps - done)
            rate = scheduled(self.settings.learning_rate, self.settings.learning_rate_schedule, progress)
            metrics = self.learners[member].learn(steps, rate, Explorer.at(self.settings, progress))
            updates[member] = Update(done + steps, metrics | {"optimiser/learning_rate": rate})
        return updates

    def snapshot(self, member: int) -> Agent:
        learner = self.learners[member]
        spec = AgentSpec(
            kind="q-table",
            spaces=self.spaces,
            explorer=learner.explorer,
            initial_value=self.settings.initial_value,
        )
        tensors = {
            "states": np.array(list(learner.table), np.int64).reshape(-1, self.spaces.observations.columns),
            "values": np.array(list(learner.table.values())).reshape(-1, len(self.choices)),
            "edges": self.bins.edges,
            "choices": self.choices,
        }
        return Agent(spec, tensors)

    def state(self, member: int) -> State:
        return self.learners[member].save_episode()

    def load_state(self, member: int, agent: Agent, saved: SavedState | None) -> None:
        learner = self.learners[member]
        states, values = agent.tensors["states"].tolist(), agent.tensors["values"].tolist()
        learner.table.update(zip(map(tuple, states), values, strict=True))
        learner.explorer = agent.spec.explorer or learner.explorer
        if saved and self.keeps_episodes:
            learner.restore_episode(saved)

    def close(self) -> None:
        for learner in self.learners:
            learner.environment.close()
