"""Tiny environments whose right answers are known. Experiments name them as `worlds.py:Class`."""

import gymnasium as gym
import numpy as np
from gymnasium import spaces
from gymnasium.envs.classic_control import CartPoleEnv


class OneState(gym.Env):
    """Reward 1 for ever, or until it terminates after `life` steps."""

    observation_space = spaces.Discrete(1)
    action_space = spaces.Discrete(2)

    def __init__(self, life=None):
        self.life = life

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.age = 0
        return 0, {}

    def step(self, action):
        self.age += 1
        return 0, 1.0, self.age == self.life, False, {}


class Counter(gym.Env):
    """Counts its steps in one array that it reuses, and ends at a random count from 2 to 5."""

    observation_space = spaces.Box(0, 5, (1,))
    action_space = spaces.Discrete(2)

    def __init__(self):
        self.count = np.zeros(1, np.float32)

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.count[0], self.end = 0, self.np_random.integers(2, 6)
        return self.count, {}

    def step(self, action):
        self.count += 1
        return self.count, float(self.count[0]), bool(self.count[0] == self.end), False, {}


class Signal(gym.Env):
    """Pays `pay` for the action 5 or 6 that a nested observation names, far from the origin."""

    observation_space = spaces.Dict(
        light=spaces.Tuple([spaces.Discrete(2, start=-1), spaces.Box(900, 1100, (2, 1))]),
        noise=spaces.Box(-np.inf, np.inf, ()),
    )
    action_space = spaces.Discrete(2, start=5)

    def __init__(self, pay=1.0):
        self.pay = pay

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.age = 0
        return self.observe(), {}

    def observe(self):
        self.side = int(self.np_random.integers(2))
        level = np.full((2, 1), 950 + 100 * self.side, np.float32)
        return {
            "light": (int(self.np_random.integers(-1, 1)), level),
            "noise": np.array(self.np_random.normal(), np.float32),
        }

    def step(self, action):
        assert action in (5, 6)
        right, self.age = action - 5 == self.side, self.age + 1
        return self.observe(), self.pay * right, self.age == 10, False, {"is_success": right}


class Valves(gym.Env):
    """Two actions with bounds of their own. It pays 0 at best, for 22 and for the level that it shows."""

    observation_space = spaces.Box(0, 1, (1,))
    action_space = spaces.Box(np.float32([10, 0]), np.float32([30, 0.01]))

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.age = 0
        return self.observe(), {}

    def observe(self):
        self.level = self.np_random.uniform(0.2, 0.8)
        return np.float32([self.level])

    def step(self, action):
        assert action in self.action_space
        error, self.age = abs(action[0] - 22) / 20 + abs(100 * action[1] - self.level), self.age + 1
        return self.observe(), -float(error), self.age == 5, False, {}


class Poisoned(OneState):
    def step(self, action):
        observation, _, *rest = super().step(action)
        return observation, np.nan, *rest


class Demanding(OneState):
    def __init__(self, start):
        super().__init__()


class OwnCartPole(CartPoleEnv):
    """As a user's own code, it has no compiled twin."""


class OldApi(OneState):
    def reset(self, *, seed=None, options=None):
        return 0


class Words(OneState):
    observation_space = spaces.Dict(name=spaces.Text(5))


class Vast(OneState):
    observation_space = spaces.Discrete(10**9)


class Switches(OneState):
    action_space = spaces.MultiBinary(3)


if "worlds/Brief-v0" not in gym.registry:
    gym.register("worlds/Brief-v0", OneState, max_episode_steps=7, kwargs={"life": 100})
