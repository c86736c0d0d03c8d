"""Dyna-Q's model of the environment: what has followed each state and action, and how often."""

from dataclasses import dataclass
from random import Random
from typing import NamedTuple

import numpy as np

from workbench.control.envs.bins import TableState
from workbench.control.networks.q_table import MaskedState
from workbench.control.trainers.state import SavedState, State


class Transition(NamedTuple):
    key: TableState
    action: int
    reward: float
    next_state: MaskedState
    terminated: bool


@dataclass(slots=True)
class _Outcome:
    next_state: MaskedState
    terminated: bool
    count: int = 0
    total_reward: float = 0.0


class TableModel:
    """It keeps every outcome. The textbook's keeps the last, which is wrong where moves can slip."""

    def __init__(self, actions: int) -> None:
        self._actions = actions
        self._outcomes: dict[tuple[TableState, int], list[_Outcome]] = {}
        self._pairs: list[tuple[TableState, int]] = []

    def add(self, step: Transition) -> None:
        outcome = self._outcome(step.key, step.action, step.next_state, step.terminated)
        outcome.count += 1
        outcome.total_reward += step.reward

    def sample(self, random: Random) -> Transition:
        """Any state and action that were tried, with an outcome as often as it came, and its mean reward."""
        pair = random.choice(self._pairs)
        seen = self._outcomes[pair]
        (outcome,) = seen if len(seen) == 1 else random.choices(seen, [each.count for each in seen])
        return Transition(*pair, outcome.total_reward / outcome.count, outcome.next_state, outcome.terminated)

    def state(self) -> State:
        """A row for each outcome."""
        pairs = [pair for pair, seen in self._outcomes.items() for _ in seen]
        outcomes = [outcome for seen in self._outcomes.values() for outcome in seen]
        masks = np.zeros((len(outcomes), self._actions), bool)
        for mask, outcome in zip(masks, outcomes, strict=True):
            mask[list(outcome.next_state.legal)] = True
        return {
            "states": np.array([key for key, _ in pairs], np.int64),
            "actions": np.array([action for _, action in pairs], np.int64),
            "next_states": np.array([each.next_state.key for each in outcomes], np.int64),
            "next_masks": masks,
            "terminated": np.array([each.terminated for each in outcomes], bool),
            "counts": np.array([each.count for each in outcomes], np.int64),
            "total_rewards": np.array([each.total_reward for each in outcomes], float),
        }

    def restore(self, saved: SavedState) -> None:
        names = "states", "actions", "next_states", "next_masks", "terminated", "counts", "total_rewards"
        for key, action, next_key, mask, terminated, count, total in zip(
            *(saved[name].tolist() for name in names), strict=True
        ):
            next_state = MaskedState(tuple(next_key), tuple(np.flatnonzero(mask).tolist()))
            outcome = self._outcome(tuple(key), action, next_state, terminated)
            outcome.count, outcome.total_reward = count, total

    def _outcome(self, key: TableState, action: int, next_state: MaskedState, terminated: bool) -> _Outcome:
        if (key, action) not in self._outcomes:
            self._pairs.append((key, action))
        seen = self._outcomes.setdefault((key, action), [])
        for outcome in seen:
            if outcome.next_state == next_state and outcome.terminated == terminated:
                return outcome
        seen.append(_Outcome(next_state, terminated))
        return seen[-1]
