"""An agent's scores against the fixed opponents."""

from statistics import fmean

import numpy as np

from workbench.control.rollouts.random_streams import stream
from workbench.games.agent import Agent
from workbench.games.matches import fixed_opponents, play_match, searching_player
from workbench.runs.metrics.log import Metrics


def evaluate(agent: Agent, games: int, seed: int, step: int) -> Metrics:
    """`games` against each opponent with search, and as many without."""
    random = stream(seed, "evaluation", step)
    scores = _scores(agent, agent.settings.simulations, games, random)
    return {
        "eval/score": fmean(scores.values()),
        **{f"eval/score_{name}": score for name, score in scores.items()},
        "eval/score_without_search": score_without_search(agent, games, random),
    }


def score_without_search(agent: Agent, games: int, random: np.random.Generator) -> float:
    return fmean(_scores(agent, 0, games, random).values())


def _scores(agent: Agent, simulations: int, games: int, random: np.random.Generator) -> dict[str, float]:
    ours, opponents = searching_player(agent.search(simulations)), fixed_opponents(agent.game)
    return {name: play_match(agent.game, ours, theirs, games, random) for name, theirs in opponents.items()}
