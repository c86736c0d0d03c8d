"""Tiny worlds with a transition table, which also steps them."""

import gymnasium as gym
import numpy as np
from gymnasium import spaces
from gymnasium.envs.toy_text import FrozenLakeEnv

GAMBLE = ((0.25, 5, 8.0, True), (0.75, 3, -1.0, False))


class Listed(gym.Env):
    """States 3 to 5 and actions 1 and 2. In state 3, action 1 walks to state 4 and action 2 gambles."""

    observation_space = spaces.Discrete(3, start=3)
    action_space = spaces.Discrete(2, start=1)

    def __init__(self, gamble=GAMBLE):
        """`gamble` is only what the table claims."""
        self.P = {3: {1: [(1.0, 4, 0.0, False)], 2: gamble}, 4: {1: [(1.0, 5, 2.0, True)]}}

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.state = 3
        return self.state, {}

    def step(self, action):
        outcomes = GAMBLE if (self.state, action) == (3, 2) else self.P[self.state][1]
        drawn = self.np_random.choice(len(outcomes), p=[each[0] for each in outcomes])
        _, self.state, reward, terminated = outcomes[drawn]
        return self.state, reward, terminated, False, {}


class Masked(Listed):
    """The table promises 100 for an action in state 4 that the mask forbids."""

    def __init__(self):
        super().__init__()
        self.P[4][2] = [(1.0, 5, 100.0, True)]

    def action_masks(self):
        return np.array([True, self.state == 3])

    def step(self, action):
        assert self.action_masks()[action - 1]
        return super().step(action)


def small_lake():
    """Gymnasium's own rules for the world of the step-by-step table."""
    return FrozenLakeEnv(desc=["FFFG", "FHFF", "SFFF"], is_slippery=False, reward_schedule=(10, -10, -1))
