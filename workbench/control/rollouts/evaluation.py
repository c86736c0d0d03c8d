"""Scoring an agent's greedy policy on episodes that training never sees."""

from collections.abc import Mapping
from operator import itemgetter

import numpy as np

from workbench.control.agent import Agent
from workbench.control.envs.conventions import succeeded
from workbench.control.envs.factory import make_environment
from workbench.control.envs.wrappers.monitor import Monitor, info_means
from workbench.control.envs.wrappers.state import use_statistics
from workbench.control.rollouts.random_streams import reset_seeds
from workbench.experiment.control.experiment import FEWEST_FINAL_EPISODES, ControlTask
from workbench.runs.metrics.log import Metrics

Played = tuple[float, int, bool | None, Mapping[str, float]]
"""An episode's return, length, success and the numbers in its info."""
AT_ONCE = FEWEST_FINAL_EPISODES


class Evaluator:
    """Keeps its environments between evaluations, and plays several episodes at once."""

    def __init__(self, task: ControlTask) -> None:
        self._task = task
        self._environments: list[Monitor] = []

    def evaluate(self, agent: Agent, episodes: int, seed: int, step: int) -> Metrics:
        """The episodes follow from the run's seed and step: new at each checkpoint, yet repeatable."""
        starts = reset_seeds(episodes, seed, "evaluation", step)
        # Sorted, so that the rounding of a mean does not depend on the order in which they ended.
        played = sorted(self.play(agent, starts), key=itemgetter(0))
        returns, lengths, successes, numbers = zip(*played, strict=True)
        metrics = {
            "eval/return": float(np.mean(returns)),
            "eval/return_deviation": float(np.std(returns)),
            "eval/length": float(np.mean(lengths)),
        }
        if any(success is not None for success in successes):
            metrics["eval/success"] = successes.count(True) / episodes
        return metrics | info_means(numbers, "eval/info/")

    def play(self, agent: Agent, starts: list[int]) -> list[Played]:
        """An episode from each of these seeds."""
        while len(self._environments) < min(len(starts), AT_ONCE):
            self._environments.append(make_environment(self._task))
        for environment in self._environments:
            use_statistics(environment, agent.tensors)
        groups = [starts[at : at + AT_ONCE] for at in range(0, len(starts), AT_ONCE)]
        return [episode for group in groups for episode in self._play_together(agent, group)]

    def close(self) -> None:
        while self._environments:
            self._environments.pop().close()

    def _play_together(self, agent: Agent, starts: list[int]) -> list[Played]:
        environments, spaces = self._environments, agent.spaces
        observations = [
            spaces.read(environment, *environment.reset(seed=start), is_first=True)
            for environment, start in zip(environments, starts, strict=False)
        ]
        returns, playing, length = [0.0] * len(starts), list(range(len(starts))), 0
        played, memory = [], agent.blank_memory(len(starts))
        while playing:
            packed = np.array(observations)
            memory[playing] = remembered = agent.remember(packed, memory[playing])
            actions = spaces.actions.for_environment(agent.act(packed, remembered))
            stepping, playing, observations, length = playing, [], [], length + 1
            for index, action in zip(stepping, actions, strict=True):
                observation, reward, terminated, truncated, info = environments[index].step(action)
                returns[index] += float(reward)
                if terminated or truncated:
                    success = succeeded(environments[index], terminated, float(reward), info)
                    played.append((returns[index], length, success, environments[index].summary().numbers))
                else:
                    playing.append(index)
                    observations.append(spaces.read(environments[index], observation, info, is_first=False))
        return played
