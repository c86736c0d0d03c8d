"""Games and very short experiments for the tests of self-play."""

from pathlib import Path

import numpy as np

from workbench.experiment.documents import with_values
from workbench.experiment.games.experiment import GameTask
from workbench.games.rules.factory import make_game
from workbench.games.search.gumbel import Search

OWN = Path(__file__).with_name("own_games.py")


def own(name):
    return f"{OWN}:{name}"


def game(name, **settings):
    return make_game(GameTask(game=name, **settings))


def tiny(name="tic-tac-toe", changes=None):
    algorithm = {"simulations": 3, "games": 4, "hidden_sizes": [16], "channels": [4], "minibatch_size": 16}
    document = {
        "task": {"kind": "game", "game": name},
        "algorithm": {"name": "alphazero", "reuse": 1, "buffer_size": 40, **algorithm},
        "training": {"steps": 90, "eval_every": 30, "eval_episodes": 2},
    }
    return with_values(document, changes or {})


def blank_search(rules, simulations, candidates=16):
    """With a network that knows nothing."""

    def predict(positions):
        uniform = -np.log(np.maximum(1, positions.legal.sum(1, keepdims=True)))
        return np.broadcast_to(uniform, positions.legal.shape), np.zeros(len(positions))

    return Search(rules, predict, simulations, candidates, 0.15)
