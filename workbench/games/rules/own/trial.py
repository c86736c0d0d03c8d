"""Random games that show whether a user's environment suits tree search."""

import pickle
import random as standard_random
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from workbench.games.rules.own.copying import copy_of, layers_of
from workbench.games.rules.own.environment import SETTING, Environment, State
from workbench.system.errors import InputError

_GAMES = 12
_STARTS = 24
_MOVES_COMPARED = 4

History = Sequence[State]
"""A game's states, from the first to the last."""


def trial_games(environment: Environment) -> list[History]:
    """Raises InputError for a game of chance, one with hidden moves, or one that nobody can win."""
    random = np.random.default_rng(0)
    games = [_random_game(environment, seed, random) for seed in range(_GAMES)]
    starts = [environment.replay(seed, ()) for seed in range(_STARTS)]
    for game in games:
        _require_repeatable(environment, game)
        seed = game[0].seed
        twin = next((each for each in starts if each.seen == game[0].seen and each.seed != seed), None)
        if twin and not _goes_as(environment, game, twin.seed, ()):
            raise _chance(environment)
    for game in games[:3]:
        _require_open_moves(environment, game, random)
    rewards = np.array([game[-1].rewards for game in games])
    if rewards.any() and (rewards[:, 0] == rewards[:, 1]).all() and len(np.unique(rewards)) > 1:
        raise InputError(
            "Both players of {name} always got the same reward. Self-play needs a winner, who is the player "
            "with more reward at the end.",
            SETTING,
            name=environment.name,
        )
    return games


def can_be_copied(environment: Environment, games: Sequence[History]) -> bool:
    """Whether a copy plays on as the original would, and leaves the original where it was."""
    try:
        for game in games[:3]:
            state = environment.reset(copy_of(environment.own), game[0].seed)
            for expected in game[1:]:
                other = int(np.flatnonzero(state.legal)[-1])
                environment.step(copy_of(state.environment), state, other)
                state = environment.step(copy_of(state.environment), state, expected.moves[-1])
                if state.seen != expected.seen:
                    return False
    except Exception:  # It may hold a file, a window or a compiled engine.
        return False
    return True


def _random_game(environment: Environment, seed: int, random: np.random.Generator) -> History:
    game = [environment.replay(seed, ())]
    if game[0].is_over:
        raise InputError("{name} is over as soon as it is reset.", SETTING, name=environment.name)
    generators = _generators(environment)
    while not game[-1].is_over:
        move = int(random.choice(np.flatnonzero(game[-1].legal)))
        game.append(environment.step(environment.own, game[-1], move))
    if _generators(environment) != generators:
        raise _chance(environment)
    return game


def _generators(environment: Environment) -> bytes:
    """The state of each random generator that it could draw from."""
    kinds = (np.random.Generator, np.random.RandomState, standard_random.Random)
    own = [
        each
        for layer in layers_of(environment.own)
        for each in vars(layer).values()
        if isinstance(each, kinds)
    ]
    return pickle.dumps((own, np.random.get_state(), standard_random.getstate()))


def _goes_as(environment: Environment, game: History, seed: int, moves: tuple[int, ...]) -> bool:
    """Whether the rest of `game` looks the same after this other beginning."""
    state = environment.replay(seed, moves)
    for expected in game[len(moves) + 1 :]:
        state = environment.step(environment.own, state, expected.moves[-1])
        if state.seen != expected.seen:
            return False
    return True


def _require_repeatable(environment: Environment, game: History) -> None:
    if environment.replay(game[0].seed, ()).seen != game[0].seen:
        raise InputError(
            "{name} begins differently after the same reset(seed). Make reset clear the whole game, and draw "
            "any random start from its seed.",
            SETTING,
            name=environment.name,
        )
    if not _goes_as(environment, game, game[0].seed, ()):
        raise _chance(environment)


def _require_open_moves(environment: Environment, game: History, random: np.random.Generator) -> None:
    """A move is hidden if the opponent cannot tell it from another, and yet the game goes differently."""
    for before, after in pairwise(game[:7]):
        if after.is_over or after.player == before.player:
            continue
        for move in random.permutation(np.flatnonzero(before.legal))[:_MOVES_COMPARED].tolist():
            moves = (*before.moves, move)
            looks_the_same = environment.replay(before.seed, moves).seen == after.seen
            if looks_the_same and not _goes_as(environment, game, before.seed, moves):
                raise InputError(
                    "In {name}, a player cannot see which move the other made. Tree search would see it, and "
                    "so cheat. Self-play needs a game in which the observation shows everything.",
                    SETTING,
                    name=environment.name,
                )


def _chance(environment: Environment) -> InputError:
    return InputError(
        "In {name}, the same moves can lead to different positions, as with dice or hidden cards. Tree "
        "search would foresee them, and so cheat. Self-play needs a game in which only the start is random.",
        SETTING,
        name=environment.name,
    )
