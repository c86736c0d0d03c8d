"""Matches between two players, and the fixed opponents that an agent is scored against."""

from collections.abc import Callable
from functools import partial

import numpy as np

from workbench.games.rules.game import Array, Game, Positions, random_moves, random_openings
from workbench.games.search.gumbel import Search

Player = Callable[[Positions, np.random.Generator], Array]
"""It gives a legal move for each position."""


def random_player(positions: Positions, random: np.random.Generator) -> Array:
    return random_moves(positions.legal, random)


def lookahead_player(game: Game, positions: Positions, random: np.random.Generator) -> Array:
    """It takes a win, avoids a move after which the opponent can win at once, and is otherwise random."""
    moves, wins = random_moves(positions.legal, random), _winning_moves(game, positions)
    can_win = wins.sum(1) > 0
    moves[can_win] = random_moves(wins[can_win], random)
    untried = positions.legal & ~can_win[:, None]
    while len(rows := np.flatnonzero(untried.any(1))):
        tried = random_moves(untried[rows], random)
        after = game.play(positions.states[rows], tried)
        is_their_turn = after.players != positions.players[rows]
        has_lost = after.results * positions.signs[rows] < 0
        is_safe = ~has_lost & ~(is_their_turn & _winning_moves(game, after).any(1))
        moves[rows[is_safe]] = tried[is_safe]
        untried[rows, tried], untried[rows[is_safe]] = False, False
    return moves


def _winning_moves(game: Game, positions: Positions) -> Array:
    wins, (rows, moves) = np.zeros_like(positions.legal), np.nonzero(positions.legal)
    wins[rows, moves] = game.play(positions.states[rows], moves).results * positions.signs[rows] > 0
    return wins


def fixed_opponents(game: Game) -> dict[str, Player]:
    return {"random": random_player, "lookahead": partial(lookahead_player, game)}


def searching_player(search: Search, samples: bool = False) -> Player:
    return lambda positions, random: search(positions, random if samples else None).moves


def play_match(
    game: Game, ours: Player, theirs: Player, count: int, random: np.random.Generator, opening_moves: int = 0
) -> float:
    """Our score, where a win is 1 and a draw ½. Each opening is played twice, with the sides changed."""
    count += count % 2  # We would begin the odd game, which is an advantage.
    positions = random_openings(game, count // 2, opening_moves, random)[np.arange(count) // 2]
    our_side = np.arange(count) % 2
    while not positions.over.all():
        for player, side in ((ours, our_side), (theirs, 1 - our_side)):
            if len(rows := np.flatnonzero(~positions.over & (positions.players == side))):
                positions[rows] = game.play(positions.states[rows], player(positions[rows], random))
    return float((positions.results * (1 - 2 * our_side)).mean() + 1) / 2
