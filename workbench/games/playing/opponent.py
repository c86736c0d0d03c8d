"""A checkpoint as an opponent: the position after some moves, and its search of that position."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np

from workbench.games.agent import Agent
from workbench.games.checkpoints import load_agent
from workbench.games.playing.records import Analysis, Candidate, Turn
from workbench.games.rules.game import Game, Positions
from workbench.runs.run import Run
from workbench.system.errors import InputError


def position_after(game: Game, moves: Sequence[int], seed: int = 0) -> Positions:
    position = game.start(np.array([seed]))
    for number, move in enumerate(moves, 1):
        if position.over[0]:
            raise InputError("The game was over after {count} moves. Leave out the rest.", count=number - 1)
        if move not in (legal := legal_moves(game, position)):
            raise InputError(
                "Move {number} is {move}, which is not legal there. The legal moves are {legal}.",
                number=number,
                move=move,
                legal=", ".join(map(str, legal)),
            )
        position = game.play(position.states, np.array([move - game.spec.first_move]))
    return position


def legal_moves(game: Game, position: Positions) -> tuple[int, ...]:
    return tuple((np.flatnonzero(position.legal[0]) + game.spec.first_move).tolist())


def turn_at(game: Game, position: Positions) -> Turn:
    scene, legal = game.scene(position.states[0]), legal_moves(game, position)
    return Turn(scene, int(position.players[0]), legal, int(position.results[0]))


def analyse(agent: Agent, position: Positions, simulations: int) -> Analysis:
    """The same position always gets the same move."""
    if position.over[0]:
        raise InputError("The game is over, so there is no move to make.")
    found = agent.search(simulations)(position)
    visits, priors, values = found.visits[0], found.priors[0], found.move_values[0]
    order = sorted(
        np.flatnonzero(position.legal[0]).tolist(),
        key=lambda move: (move != found.moves[0], -visits[move], -priors[move]),
    )
    candidates = (
        Candidate(
            move + agent.game.spec.first_move,
            int(visits[move]),
            float(priors[move]),
            float(values[move]) if visits[move] else None,
        )
        for move in order
    )
    return Analysis(tuple(candidates), float(found.values[0]))


def examine(run: Run, checkpoint: str, seed: int, moves: Sequence[int], simulations: int) -> Iterator[Turn]:
    """For the window: the position at once, and then again with its analysis."""
    agent = _agent(run, run.checkpoints().find(checkpoint).step)
    position = position_after(agent.game, moves, seed)
    yield (turn := turn_at(agent.game, position))
    if not turn.is_over:
        yield replace(turn, analysis=analyse(agent, position, simulations))


@lru_cache(2)
def _agent(run: Run, step: int) -> Agent:
    return load_agent(run, run.checkpoints().find(str(step)))
