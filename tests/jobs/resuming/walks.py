"""Environments whose state is hard to restore."""

import os
import time

import gymnasium as gym
import numpy as np


class Walk(gym.Env):
    """A random walk of 25 steps. `kind` says what else it does."""

    observation_space = gym.spaces.Box(-np.inf, np.inf, (1,))
    action_space = gym.spaces.Discrete(2)

    def __init__(self, kind=""):
        self.kind, self.episodes = kind, 0

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.place, self.age = 0.0, 0
        self.episodes += self.kind == "counts its episodes"
        return np.array([self.place], np.float32), {}

    def step(self, action):
        if self.kind == "slow":
            time.sleep(0.002)
        if self.kind == "greedy" and self.age == 20:
            np.ones(2**50)
        if self.kind == "indiscreet":
            print("signing in with", os.environ["ROBOT_API_KEY"])
            if self.age == 20:
                raise PermissionError(
                    f"https://robots.invalid/?token={'q' * 20} refuses {os.environ['ROBOT_API_KEY']}"
                )
        noise = os.urandom(1)[0] / 255 if self.kind == "real" else self.np_random.random()
        self.place, self.age = self.place + action - noise, self.age + 1
        return np.array([self.place], np.float32), float(action), self.age == 25, False, {}
