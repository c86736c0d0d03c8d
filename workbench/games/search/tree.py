"""The search trees of many games, and the two compiled loops that walk them.

Every value in a tree is for the first player. A node's sign turns it into one for the player to move, so
it does not matter whether the players alternate.
"""

import math
from typing import Annotated, NamedTuple

import numpy as np
from numba import types

from workbench.control.compiled.kernels import (
    ZERO,
    Doubles,
    Doubles2,
    Flags2,
    Integers,
    Integers2,
    inner,
    kernel,
)
from workbench.games.rules.game import Array

Doubles3 = Annotated[Array, types.float64[:, :, ::1]]
Indices3 = Annotated[Array, types.int32[:, :, ::1]]

NONE = -1
_VISITS_ASSUMED = 50
"""c_visit of Danihelka et al. (2022): values count as though they rested on this many more visits."""
_PATIENCE = 0.999
"""A proven result shrinks by this much for each move that it lies ahead, so a win is not put off."""


class Tree(NamedTuple):
    """Each array is [games, nodes] or [games, nodes, moves]. Node 0 is the root."""

    logits: Doubles3
    """The network's, and minus infinity for an illegal move."""
    children: Indices3
    parents: Integers2
    signs: Doubles2
    guesses: Doubles2
    """The network's value of the node itself."""
    values: Doubles2
    """The mean value of the simulations that passed through it, or its proven result."""
    proven: Flags2
    visits: Integers2

    @classmethod
    def empty(cls, games: int, nodes: int, moves: int) -> "Tree":
        shape = games, nodes
        return cls(
            np.empty((*shape, moves)),
            np.full((*shape, moves), NONE, np.int32),
            np.full(shape, NONE),
            np.zeros(shape),
            np.zeros(shape),
            np.zeros(shape),
            np.zeros(shape, bool),
            np.zeros(shape, np.int64),
        )


@inner
def _improve(tree: Tree, game: int, node: int, weight: float, scores: Doubles, visits: Integers) -> int:
    """Fills in the improved logits, logits + σ(Q), and the visits of each move. Returns all the visits."""
    logits, sign = tree.logits[game, node], tree.signs[game, node]
    total, most, prior_visited, value_visited = 0, 0, 1e-300, 0.0
    for move in range(len(logits)):
        child = tree.children[game, node, move]
        visits[move] = 0 if child == NONE else tree.visits[game, child]
        if child != NONE:
            prior = math.exp(logits[move])
            total, most = total + visits[move], max(most, visits[move])
            prior_visited += prior
            value_visited += prior * tree.values[game, child]
    # A move that has not been tried is taken to be worth as much as the node (their equation 33).
    unvisited = (tree.guesses[game, node] + total * value_visited / prior_visited) / (1 + total)
    for move in range(len(logits)):
        child = tree.children[game, node, move]
        value = unvisited if child == NONE else tree.values[game, child]
        scores[move] = logits[move] + (_VISITS_ASSUMED + most) * weight * sign * value
    return total


@kernel
def improved_logits(tree: Tree, weight: float, scores: Doubles2) -> None:
    """Of each root, into `scores`."""
    visits = np.empty(scores.shape[1], np.int64)
    for game in range(len(scores)):
        _improve(tree, game, ZERO, weight, scores[game], visits)


@kernel
def descend(
    tree: Tree, weight: float, noise: Doubles2, turns: Integers, nodes: Integers, moves: Integers
) -> None:
    """Walk down each tree to a move that has not been tried, and give it in `nodes` and `moves`.

    A walk that meets a proven node ends there, with the move NONE. At the root, it takes the best of the
    moves that have as many visits as `turns` says.
    """
    count = noise.shape[1]
    scores, visits = np.empty(count), np.empty(count, np.int64)
    for game in range(len(nodes)):
        node = ZERO
        while True:
            total = _improve(tree, game, node, weight, scores, visits)
            if node == 0:
                for move in range(count):
                    scores[move] += noise[game, move] if visits[move] == turns[game] else -np.inf
            else:  # The move whose share of the visits is furthest below the improved policy's.
                top, norm = -np.inf, 0.0
                for move in range(count):
                    top = max(top, scores[move])
                for move in range(count):
                    scores[move] = math.exp(scores[move] - top)
                    norm += scores[move]
                for move in range(count):
                    scores[move] = scores[move] / norm - visits[move] / (1 + total)
            best = NONE
            for move in range(count):
                if tree.logits[game, node, move] != -np.inf and (best == NONE or scores[move] > scores[best]):
                    best = move
            child = tree.children[game, node, best]
            if child == NONE or tree.proven[game, child]:
                nodes[game] = node if child == NONE else child
                moves[game] = best if child == NONE else NONE
                break
            node = child


@inner
def _prove(tree: Tree, game: int, node: int) -> None:
    """A node is proven once one of its moves is sure to win, or the results of them all are known."""
    sign, best, knows_all = tree.signs[game, node], -1.0, True
    for move in range(tree.logits.shape[2]):
        child = tree.children[game, node, move]
        if child != NONE and tree.proven[game, child]:
            best = max(best, sign * tree.values[game, child])
        elif tree.logits[game, node, move] != -np.inf:
            knows_all = False
    if best > 0 or knows_all:
        tree.proven[game, node], tree.values[game, node] = True, sign * best * _PATIENCE


@kernel
def back_up(tree: Tree, leaves: Integers) -> None:
    """Count each leaf's value in every node above it."""
    for game in range(len(leaves)):
        node = leaves[game]
        value = tree.values[game, node]
        tree.visits[game, node] += 1
        while tree.parents[game, node] != NONE:
            child, node = node, tree.parents[game, node]
            tree.visits[game, node] += 1
            if not tree.proven[game, node]:
                tree.values[game, node] += (value - tree.values[game, node]) / tree.visits[game, node]
            if tree.proven[game, child]:
                _prove(tree, game, node)
