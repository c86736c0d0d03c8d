"""Measuring a random policy's return on a task, and reading the score that solves it."""

import math
import time
import warnings
from contextlib import suppress
from copy import deepcopy
from numbers import Real
from statistics import fmean, stdev

from workbench.analysis.reference_scores import changes_returns, stored_scores
from workbench.control.envs.factory import make_environment
from workbench.control.envs.lookup import find_spec
from workbench.control.envs.masks import random_action
from workbench.control.envs.wrappers.monitor import Monitor
from workbench.experiment.control.experiment import ControlTask
from workbench.experiment.control.wrappers import return_changing
from workbench.runs.record import ReferenceScores

_FEWEST_EPISODES = 5
_SEED = 4321


def measure_scores(task: ControlTask) -> ReferenceScores:
    """The stored scores where they hold, since those rest on more episodes."""
    stored = stored_scores({"task": task.model_dump(mode="json")})
    return stored if stored.random is not None else play_at_random(task, episodes=20, seconds=1.5)


def play_at_random(task: ControlTask, episodes: int, seconds: float) -> ReferenceScores:
    """It plays a copy of its own. A task that is too slow for a few whole episodes gets no random score."""
    with make_environment(task) as environment, warnings.catch_warnings(action="ignore"):
        solved, returns = _solved_score(task, environment), []
        # The check before training reports an environment that fails under random actions.
        with suppress(Exception):
            returns = _returns(environment, episodes, time.perf_counter() + seconds)
    if len(returns) < _FEWEST_EPISODES or not all(abs(each) < 1e150 for each in returns):
        return ReferenceScores(solved=solved)
    error = stdev(returns) / math.sqrt(len(returns))
    return ReferenceScores(solved=solved, random=fmean(returns), random_error=error)


def _returns(environment: Monitor, episodes: int, deadline: float) -> list[float]:
    environment.action_space = deepcopy(environment.action_space)  # All copies may share the class's.
    environment.action_space.seed(_SEED)
    returns: list[float] = []
    for episode in range(episodes):
        (observation, info), ended = environment.reset(seed=_SEED + episode), False
        while not ended:
            if time.perf_counter() > deadline:
                return returns
            action = random_action(environment, observation, info)
            observation, _, terminated, truncated, info = environment.step(action)
            ended = terminated or truncated
        returns.append(environment.summary().true_return)
    return returns


def _solved_score(task: ControlTask, environment: Monitor) -> float | None:
    """The environment's own `reward_threshold` can follow its arguments. That of its registration cannot."""
    document = {"task": task.model_dump(mode="json")}
    if environment.has_wrapper_attr("reward_threshold"):
        score = environment.get_wrapper_attr("reward_threshold")
        holds = not (task.max_episode_steps or return_changing(document))
    else:
        score, holds = find_spec(task.env).reward_threshold, not changes_returns(document)
    return float(score) if holds and isinstance(score, Real) and math.isfinite(score) else None
