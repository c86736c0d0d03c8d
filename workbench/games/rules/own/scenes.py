"""Showing a position of a user's game: as a board, as it draws itself, or as its numbers."""

from contextlib import suppress

import numpy as np

from workbench.games.rules.game import Array, Board, Scene
from workbench.games.rules.own.environment import Environment, State


def scene_of(environment: Environment, state: State, example: State) -> Scene:
    """`example` is the end of a whole game, which shows whether each move puts one stone on a board."""
    drops = _drops(environment, example)
    environment.replay(state.seed, state.moves)
    if drops is not None:
        return Board(environment.spec.shape[1], tuple(_cells(environment).tolist()), drops)
    if (drawn := _drawn(environment)) is not None:
        return drawn
    numbers = environment.observe(environment.own, state.player)
    planes = numbers.transpose(2, 0, 1).squeeze() if numbers.ndim == 3 else numbers
    return np.array2string(planes, formatter={"float_kind": "{:2g}".format})


def _cells(environment: Environment) -> Array:
    """As the first player sees them, whose own stones are the first plane."""
    planes = environment.observe(environment.own, 0)
    return ((planes[..., 0] != 0) + 2 * (planes[..., 1] != 0)).ravel()


def _drops(environment: Environment, example: State) -> bool | None:
    """Whether a move names a column or a cell. None where it does neither."""
    shape, moves = environment.spec.shape, environment.spec.moves
    has_two_planes = len(shape) == 3 and shape[2] == 2
    if not has_two_planes or environment.spec.first_move or moves not in (shape[1], shape[0] * shape[1]):
        return None
    state = environment.replay(example.seed, ())
    for move in example.moves:
        before, stone = _cells(environment), state.player + 1
        state = environment.step(environment.own, state, move)
        changed = np.flatnonzero((after := _cells(environment)) != before)
        if len(changed) != 1 or changed[0] % moves != move or after[changed[0]] != stone:
            return None
    return moves == shape[1]


def _drawn(environment: Environment) -> Scene | None:
    game = environment.own.unwrapped
    modes, before = getattr(game, "metadata", {}).get("render_modes", ()), getattr(game, "render_mode", None)
    for mode in (mode for mode in ("ansi", "rgb_array") if mode in modes):
        with suppress(Exception):  # Its constructor may be what prepares for drawing.
            try:
                game.render_mode = mode
                drawn = game.render()
            finally:
                game.render_mode = before
            if isinstance(drawn, str):
                return drawn
            if isinstance(drawn, np.ndarray) and drawn.ndim == 3 and drawn.shape[2] >= 3:
                return np.ascontiguousarray(drawn[..., :3], np.uint8)
    return None
