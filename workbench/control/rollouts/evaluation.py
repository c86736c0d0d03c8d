"""Scoring an agent's greedy policy on episodes that training never sees."""

from operator import itemgetter

import gymnasium as gym
import numpy as np

from workbench.control.agent import Agent
from workbench.control.envs.conventions import succeeded
from workbench.control.envs.factory import make_environment
from workbench.control.rollouts.random_streams import reset_seeds
from workbench.experiment.control.experiment import FEWEST_FINAL_EPISODES, ControlTask
from workbench.runs.metrics.log import Metrics

Played = tuple[float, int, bool | None]
"""An episode's return, length and success."""
AT_ONCE = FEWEST_FINAL_EPISODES


class Evaluator:
    """Keeps its environments between evaluations, and plays several episodes at once."""

    def __init__(self, task: ControlTask) -> None:
        self._task = task
        self._environments: list[gym.Env] = []

    def evaluate(self, agent: Agent, episodes: int, seed: int, step: int) -> Metrics:
        """The episodes follow from the run's seed and step: new at each checkpoint, yet repeatable."""
        starts = reset_seeds(episodes, seed, "evaluation", step)
        # Sorted, so that the rounding of a mean does not depend on the order in which they ended.
        returns, lengths, successes = zip(*sorted(self.play(agent, starts), key=itemgetter(0)), strict=True)
        metrics = {
            "eval/return": float(np.mean(returns)),
            "eval/return_deviation": float(np.std(returns)),
            "eval/length": float(np.mean(lengths)),
        }
        if any(success is not None for success in successes):
            metrics["eval/success"] = successes.count(True) / episodes
        return metrics

    def play(self, agent: Agent, starts: list[int]) -> list[Played]:
        """An episode from each of these seeds."""
        while len(self._environments) < min(len(starts), AT_ONCE):
            self._environments.append(make_environment(self._task))
        groups = [starts[at : at + AT_ONCE] for at in range(0, len(starts), AT_ONCE)]
        return [episode for group in groups for episode in self._play_together(agent, group)]

    def close(self) -> None:
        while self._environments:
            self._environments.pop().close()

    def _play_together(self, agent: Agent, starts: list[int]) -> list[Played]:
        environments, spaces = self._environments, agent.spaces
        observations = [environments[index].reset(seed=start)[0] for index, start in enumerate(starts)]
        returns, playing, length = [0.0] * len(starts), list(range(len(starts))), 0
        played = []
        while playing:
            actions = spaces.actions.for_environment(agent.act(spaces.observations.pack(observations)))
            stepping, playing, observations, length = playing, [], [], length + 1
            for index, action in zip(stepping, actions, strict=True):
                observation, reward, terminated, truncated, info = environments[index].step(action)
                returns[index] += float(reward)
                if terminated or truncated:
                    success = succeeded(environments[index], terminated, float(reward), info)
                    played.append((returns[index], length, success))
                else:
                    playing.append(index)
                    observations.append(observation)
        return played
