"""Reading an environment's own transition table, `P`, as Gymnasium's toy-text worlds have it."""

import math
from dataclasses import dataclass
from itertools import chain
from typing import Any, NamedTuple

import gymnasium as gym
import numpy as np

from workbench.control.envs.spaces import Array
from workbench.system.errors import InputError
from workbench.system.translation import tr


class Outcome(NamedTuple):
    probability: float
    next_state: int
    reward: float
    terminated: bool


@dataclass(frozen=True)
class Transitions:
    """An entry for each outcome of each state and action. States and actions count from 0."""

    first_state: int
    """The observation that state 0 stands for."""
    listed: Array
    """[states, actions]: whether the table gives any outcome."""
    pairs: Array
    """state × actions + action, in rising order."""
    probabilities: Array
    next_states: Array
    rewards: Array
    terminated: Array

    @classmethod
    def of(cls, environment: gym.Env) -> "Transitions":
        if reason := why_no_transitions(environment):
            raise InputError(reason, "algorithm.name")
        table, states = environment.get_wrapper_attr("P"), _values(environment.observation_space)
        actions = _values(environment.action_space)
        outcomes = [_outcomes(table, state, action, states) for state in states for action in actions]
        counts = np.array([len(each) for each in outcomes])
        if not counts.any():
            raise _refusal(tr("P is empty."))
        columns = [np.array(column) for column in zip(*chain(*outcomes), strict=True)]
        listed, pairs = counts.reshape(len(states), -1) > 0, np.repeat(np.arange(len(counts)), counts)
        found = cls(states.start, listed, pairs, *columns)
        if len(stuck := found.next_states[~found.terminated & ~listed[found.next_states].any(1)]):
            raise _refusal(
                tr("P has no action for state {state}, where episodes go on.", state=states[stuck[0]])
            )
        return found

    def expected(self, amounts: Array) -> Array:
        """[states, actions]: the expectation of an amount that is given for each outcome."""
        sums = np.bincount(self.pairs, self.probabilities * amounts, self.listed.size)
        return sums.reshape(self.listed.shape)

    def predicts(self, state: int, action: int, next_state: int, reward: float, terminated: bool) -> bool:
        """Whether a real step is among the outcomes."""
        pair = state * self.listed.shape[1] + action
        return any(
            self.next_states[at] == next_state
            and self.terminated[at] == terminated
            and math.isclose(self.rewards[at], reward, rel_tol=1e-6)
            for at in range(*self.pairs.searchsorted([pair, pair + 1]))
        )


def why_no_transitions(environment: gym.Env) -> str:
    """Empty if it has a table for the states and actions that the agent sees."""
    if not environment.has_wrapper_attr("P"):
        return tr(
            "Planning needs the environment's transition table, and this one has none. Choose Dyna-Q or "
            "Q-learning, which learn from steps, or give it P[state][action], a list of (probability, next "
            "state, reward, terminated), as FrozenLake has."
        )
    spaces = environment.observation_space, environment.action_space
    if not all(isinstance(space, gym.spaces.Discrete) for space in spaces):
        return tr(
            "Planning from a transition table needs Discrete observations and actions. Remove any wrapper "
            "that changes them, or choose Dyna-Q or Q-learning."
        )
    return ""


def _values(space: Any) -> range:
    return range(int(space.start), int(space.start + space.n))


def _outcomes(table: Any, state: int, action: int, states: range) -> list[Outcome]:
    """Those that can happen. A table may leave out a final state or an illegal action."""
    place = f"P[{state}][{action}]"
    try:
        given = [
            Outcome(float(chance), states.index(int(after)), float(reward), bool(terminated))
            for chance, after, reward, terminated in table[state][action]
        ]
    except LookupError:
        return []
    except (TypeError, ValueError) as error:
        problem = tr("{place} has another form, or leads to a state that does not exist.", place=place)
        raise _refusal(problem) from error
    if not all(each.probability >= 0 and math.isfinite(each.reward) for each in given):
        raise _refusal(tr("{place} has a negative probability or a reward that is not finite.", place=place))
    if given and not math.isclose(total := sum(each.probability for each in given), 1, abs_tol=1e-5):
        raise _refusal(tr("The probabilities of {place} add up to {total:g}.", place=place, total=total))
    return [each for each in given if each.probability > 0]


def _refusal(problem: str) -> InputError:
    return InputError(
        "{problem} In a transition table, P[state][action] lists each (probability, next state, reward, "
        "terminated), and the probabilities add up to 1. Fix it, or choose Dyna-Q, which needs none.",
        "task.env",
        problem=problem,
    )
