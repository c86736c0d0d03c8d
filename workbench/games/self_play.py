"""Playing games against oneself, and turning them into examples to learn from."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from workbench.games.agent import Agent
from workbench.games.replay_buffer import Examples
from workbench.games.rules.game import Array, Positions, random_openings
from workbench.games.search.gumbel import Found
from workbench.runs.metrics.log import Metrics


class _Turn(NamedTuple):
    """One move in each of the games that were not over."""

    games: Array
    positions: Positions
    found: Found


def self_play(
    agent: Agent, random: np.random.Generator, heartbeat: Callable[[], None]
) -> tuple[Examples, Metrics]:
    settings, search = agent.settings, agent.search()
    positions = random_openings(agent.game, settings.games, settings.opening_moves, random)
    turns = []
    while len(games := np.flatnonzero(~positions.over)):
        heartbeat()
        before = positions[games]
        found = search(before, random)
        positions[games] = agent.game.play(before.states, found.moves)
        turns.append(_Turn(games, before, found))

    # The λ-return for the first player, from the end of each game back to its start.
    returns, pieces = positions.results.astype(float), []
    for games, before, found in reversed(turns):
        values = returns[games] * before.signs
        policies = found.policies if settings.simulations else _reinforced(found, values)
        targets = policies.astype(np.float32), values.astype(np.float32)
        pieces.append(Examples(before.observations, before.legal, before.players.astype(np.int8), *targets))
        returns[games] += (1 - settings.value_lambda) * (found.values * before.signs - returns[games])

    examples = Examples.joined(pieces)
    return examples, {
        "episode/length": len(examples.values) / settings.games,
        "self_play/first_player_score": float((positions.results.mean() + 1) / 2),
        "self_play/draws": float((positions.results == 0).mean()),
    }


def _reinforced(found: Found, returns: Array) -> Array:
    """Without search, only the move that was played can be judged, by how far it beat the value."""
    policies = found.priors.copy()
    policies[np.arange(len(returns)), found.moves] *= np.exp(returns - found.values)
    return policies / policies.sum(1, keepdims=True)
