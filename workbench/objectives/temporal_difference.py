"""The update that Q-learning, SARSA and Dyna-Q make to one entry of a table."""

from typing import NamedTuple


class TdUpdate(NamedTuple):
    target: float
    error: float
    value: float
    """What the entry becomes."""


def td_update(value: float, reward: float, next_value: float, gamma: float, rate: float) -> TdUpdate:
    """Q ← Q + α (r + γ Q′ − Q). Each algorithm has its own Q′, which is 0 if the episode terminated."""
    target = reward + gamma * next_value
    error = target - value
    return TdUpdate(target, error, value + rate * error)
