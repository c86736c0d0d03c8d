"""Environments, functions and wrappers as users write them."""

import os

import gymnasium as gym
import numpy as np
from gymnasium import spaces


class Meter(gym.Env):
    """Ten steps that pay 5 each. `fault` spoils it from step `after` of its life on."""

    observation_space = spaces.Box(0, 1, (2,), np.float64)
    action_space = spaces.Discrete(2)

    def __init__(self, fault="", after=0):
        self.fault, self.after, self.lived = fault, after, []

    def reset(self, *, seed=None, options=None):
        super().reset(seed=7 if self.fault == "fixed seed" else seed)
        self.age = 0
        return self.np_random.random(2), {}

    def step(self, action):
        self.age += 1
        self.lived.append(action)
        fault = self.fault if len(self.lived) > self.after else ""
        observation = np.random.random(2) if fault == "global random" else self.np_random.random(2)
        observation[1] = {"outside": 1.5, "nan": np.nan}.get(fault, observation[1])
        if fault == "raise":
            raise MotorError(1, 2)
        if fault == "exit":
            os._exit(7)
        reward = {"zero": 0, "nan reward": np.nan}.get(fault, 5.0)
        info = {"age": self.age, "is_success": np.bool_(True), "cost": {"fuel": 2.5}, "note": "fine"}
        if fault == "chatty":
            info |= {f"key {len(self.lived)} {index}": index for index in range(5)}
        return observation, reward, self.age == 10 and fault != "endless", False, info


class MotorError(Exception):
    def __init__(self, joint, code):
        super().__init__(f"joint {joint} gave code {code}")


class Trader(Meter):
    observation_space = spaces.Dict(cash=spaces.Box(0, np.inf, (1,)), rate=spaces.Box(0, 1, (1,)))

    def reset(self, *, seed=None, options=None):
        return {"cash": [1e6], "rate": [0.05]}, super().reset(seed=seed)[1]

    def step(self, action):
        return {"cash": [9e5], "rate": [0.04]}, *super().step(action)[1:]


class OldHabits(gym.Env):
    """No `options`, lists for observations, a reward of shape (1,) and an array for a flag."""

    observation_space = spaces.Box(0, 3, (1,))
    action_space = spaces.Box(-1, 1, (1,))

    def reset(self, seed=None):
        self.age = 0
        return [0], {}

    def step(self, action):
        self.age += 1
        return [self.age], action * 0 + 2, np.array([self.age == 3]), np.bool_(False), {}


class Doors(gym.Env):
    """One of three doors is locked, and trying it is an error. Episodes have random lengths."""

    observation_space = spaces.Discrete(3)
    action_space = spaces.Discrete(3)

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.locked = int(self.np_random.integers(3))
        return self.locked, {}

    def action_masks(self):
        return np.arange(3) != self.locked

    def step(self, action):
        assert action != self.locked
        self.locked = int(self.np_random.integers(3))
        return self.locked, float(action), self.np_random.random() < 0.1, False, {"door": action}


class OneDoor(gym.Env):
    """Only the door that the observation's mask allows pays."""

    observation_space = spaces.Dict({"a": spaces.Discrete(2), "action_mask": spaces.MultiBinary(3)})
    action_space = spaces.Discrete(3)

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.seen = {"a": 0, "action_mask": np.eye(3, dtype=np.int8)[self.np_random.integers(3)]}
        return self.seen, {}

    def step(self, action):
        return self.seen, float(self.seen["action_mask"][action]), True, False, {}


class Scaled(gym.RewardWrapper):
    def __init__(self, env, factor=2, password=""):
        super().__init__(env)
        self.factor, self.password = factor, password

    def reward(self, reward):
        return self.factor * reward


def long_pendulum(steps=1500):
    return gym.make("Pendulum-v1", max_episode_steps=steps)


def clipped_meter():
    return gym.wrappers.TransformReward(gym.wrappers.ClipReward(Meter(), -1, 1), lambda reward: reward / 2)


def several():
    return gym.make_vec("CartPole-v1", 2)
