"""Estimating the memory and disk that a run of self-play needs, before it starts."""

import math

import numpy as np
import torch

from workbench.control.needs import Needs
from workbench.experiment.games.alphazero import AlphaZeroSettings
from workbench.experiment.games.experiment import GameTraining
from workbench.games.agent import network_spec
from workbench.games.network import Policy
from workbench.games.rules.game import Game

_LIBRARIES = 500 * 2**20
_COPIES_SAVED = 5
"""Of the weights: the agent's, Adam's two averages, and two rivals for the Elo rating."""


def estimate(game: Game, settings: AlphaZeroSettings, training: GameTraining) -> Needs:
    """A user's own encoder is left out, as are the copies of their environment."""
    spec = network_spec(game.spec, settings)
    with torch.device("meta"):
        parameters = sum(each.numel() for each in Policy(spec).parameters())
    moves, weights = game.spec.moves, 4 * parameters
    position = game.start(np.zeros(1, int)).observations.nbytes + 5 * moves + 5
    buffer = min(settings.buffer_size, training.steps) * position
    activations = 4 * (math.prod(game.spec.shape[:2]) * sum(spec["channels"]) + sum(settings.hidden_sizes))
    memory = {
        "algorithm.hidden_sizes": 2 * _COPIES_SAVED * weights,
        "algorithm.buffer_size": 3 * buffer,
        "algorithm.simulations": settings.games * (1 + settings.simulations) * (12 * moves + position),
        "algorithm.minibatch_size": 3 * settings.minibatch_size * activations,
    }
    evaluations = math.ceil(training.steps / (training.evaluation_interval() or training.steps))
    kept = min(evaluations, training.keep_checkpoints * 5 // 4 + 1)
    return Needs(parameters, memory, _LIBRARIES, kept * (_COPIES_SAVED * weights + buffer))
