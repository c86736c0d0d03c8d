"""Environments that go wrong in the ways that users' own do."""

import ctypes
import os
import time

import gymnasium
import numpy as np


class Corridor(gymnasium.Env):
    """`trouble` strikes after `after` steps."""

    observation_space = gymnasium.spaces.Box(0, 1, (1,))
    action_space = gymnasium.spaces.Discrete(2)

    def __init__(self, trouble="", after=300):
        self.trouble, self.after, self.steps = trouble, after, 0

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        return np.zeros(1, np.float32), {}

    def step(self, action):
        self.steps += 1
        trouble = self.trouble if self.steps > self.after else ""
        if trouble == "raise":
            raise RuntimeError("the motor <b>burnt</b> out")
        if trouble == "exit":
            os._exit(7)
        if trouble == "hang":
            time.sleep(120)
        if trouble == "hang in C":
            ctypes.PyDLL(None).sleep(120)  # It keeps the interpreter lock.
        reward = float("nan") if trouble == "nan" else float(action)
        return np.ones(1, np.float32), reward, self.steps % 10 == 0, False, {}
