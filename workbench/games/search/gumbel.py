"""Gumbel search (Danihelka et al., 2022), which improves a policy with very few simulations.

It draws candidate moves from the network's policy, shares the simulations among them, and drops the worse
half again and again. Each simulation adds one node to every game's tree, and all those positions go through
the network together.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np

from workbench.games.rules.game import Array, Game, Positions
from workbench.games.search.tree import NONE, Tree, back_up, descend, improved_logits

Predict = Callable[[Positions], tuple[Array, Array]]
"""The log-probabilities of the moves, and the value for the player to move."""


@dataclass(frozen=True)
class Found:
    """For each position. Values are for the player to move."""

    moves: Array
    policies: Array
    """[positions, moves]: the improved policy, which the network is trained towards."""
    values: Array
    priors: Array
    """[positions, moves]: the network's own policy."""
    visits: Array
    move_values: Array
    """[positions, moves]. That of a move without visits is 0."""


@dataclass(frozen=True)
class Search:
    game: Game
    predict: Predict
    simulations: int
    candidates: int
    weight: float

    def __call__(self, roots: Positions, random: np.random.Generator | None = None) -> Found:
        """With `random`, the move is a sample of the improved policy. Without, it is the best."""
        count, moves = roots.legal.shape
        noise = random.gumbel(size=(count, moves)) if random else np.zeros((count, moves))
        tree = Tree.empty(count, 1 + self.simulations, moves)
        states = np.empty((count, 1 + self.simulations, *roots.states.shape[1:]), roots.states.dtype)
        self._add(tree, states, np.arange(count), 0, roots)
        tree.visits[:, 0] = 1

        candidates = np.minimum(roots.legal.sum(1), min(self.candidates, self.simulations))
        turns = np.array([halving_turns(each, self.simulations) for each in candidates.tolist()], np.int64)
        leaves, untried = np.empty(count, np.int64), np.empty(count, np.int64)
        for new in range(1, 1 + self.simulations):
            descend(tree, self.weight, noise, turns[:, new - 1].copy(), leaves, untried)
            if len(games := np.flatnonzero(untried != NONE)):
                parents, made = leaves[games], untried[games]
                self._add(tree, states, games, new, self.game.play(states[games, parents], made))
                tree.children[games, parents, made], tree.parents[games, new] = new, parents
                leaves[games] = new
            back_up(tree, leaves)
        return self._conclude(tree, roots, noise)

    def _add(self, tree: Tree, states: Array, games: Array, node: int, positions: Positions) -> None:
        logits, values = self.predict(positions)
        values = np.where(positions.over, positions.results, values * positions.signs)
        states[games, node] = positions.states
        tree.logits[games, node] = np.where(positions.legal, logits, -np.inf)
        tree.signs[games, node], tree.proven[games, node] = positions.signs, positions.over
        tree.guesses[games, node] = tree.values[games, node] = values

    def _conclude(self, tree: Tree, roots: Positions, noise: Array) -> Found:
        scores, children = np.empty(noise.shape), tree.children[:, 0]
        improved_logits(tree, self.weight, scores)
        visits, values, proven = (
            np.take_along_axis(each, children, 1) * (children != NONE)
            for each in (tree.visits, tree.values * roots.signs[:, None], tree.proven)
        )
        # The last of these counts most: a proven win or loss, then having outlasted the other candidates.
        ranks = scores + noise, visits == visits.max(1, keepdims=True), values * proven, roots.legal
        policies = softmax(scores)
        tried = policies * (visits > 0)
        expected = (tried * values).sum(1) + (1 - tried.sum(1)) * tree.values[:, 0] * roots.signs
        return Found(
            moves=np.lexsort(ranks)[:, -1],
            policies=policies,
            values=np.where(tree.proven[:, 0], tree.values[:, 0] * roots.signs, expected),
            priors=np.exp(tree.logits[:, 0]),
            visits=visits,
            move_values=values,
        )


@cache
def halving_turns(candidates: int, simulations: int) -> tuple[int, ...]:
    """Sequential halving. For each simulation, how many visits the root's move must have had until then.

    A candidate that is passed over falls behind this count, and so is never visited again.
    """
    if candidates <= 1:
        return tuple(range(simulations))
    rounds, turns, visits = math.ceil(math.log2(candidates)), list[int](), 0
    while len(turns) < simulations:
        for _ in range(max(1, simulations // (rounds * candidates))):
            turns += [visits] * candidates
            visits += 1
        candidates = max(2, candidates // 2)
    return tuple(turns[:simulations])


def softmax(logits: Array) -> Array:
    weights = np.exp(logits - logits.max(1, keepdims=True))
    return weights / weights.sum(1, keepdims=True)
