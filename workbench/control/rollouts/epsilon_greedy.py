"""The epsilon-greedy choice. It needs no Gymnasium, so the window's worked table makes it too."""

from random import Random


def epsilon_greedy(values: list[float], epsilon: float, random: Random) -> int:
    """Any action with the chance `epsilon`, and otherwise a best one."""
    if random.random() < epsilon:
        return random.randrange(len(values))
    if values.count(best := max(values)) == 1:
        return values.index(best)
    return random.choice([action for action, value in enumerate(values) if value == best])
