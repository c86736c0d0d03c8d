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


class _Quiz(gym.Env):
    """Four steps, each of which pays 1 for the `answer` that `observe` draws and shows."""

    action_space = spaces.Discrete(2)

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.age = 0
        return self.observe(), self.info()

    def step(self, action):
        assert np.asarray(action, self.action_space.dtype) in self.action_space
        reward, self.age = self.pay(action), self.age + 1
        return self.observe(), reward, self.age == 4, False, self.info()

    def pay(self, action):
        return float(np.mean(action == self.answer))

    def info(self):
        return {}


class Beacon(_Quiz):
    """The answer is the half of a noisy image in which a light is on."""

    def __init__(self, shape=(7, 7, 3), dtype="uint8", light=255, continuous=False):
        self.observation_space = spaces.Box(0, 255 if dtype == "uint8" else light, tuple(shape), dtype)
        self.light, self.rows = light, int(np.argmax(shape))
        if continuous:
            self.action_space = spaces.Box(0, 1, (1,))

    def observe(self):
        self.answer, space = int(self.np_random.integers(2)), self.observation_space
        image = self.np_random.uniform(0, self.light / 4, space.shape).astype(space.dtype)
        np.array_split(image, 2, axis=self.rows)[self.answer][...] = self.light
        return image

    def pay(self, action):
        return 1 - abs(float(np.ravel(action)[0]) - self.answer)


class Cockpit(_Quiz):
    """A camera shows one choice of the answer, and a gauge far from the origin shows the other."""

    observation_space = spaces.Dict(
        camera=spaces.Box(0, 255, (2, 6, 8), np.uint8),
        gauge=spaces.Box(900, 1100, (1,)),
        mission=spaces.Text(9),
        mode=spaces.Discrete(3, start=-1),
    )
    action_space = spaces.MultiBinary(2)

    def observe(self):
        self.answer, camera = self.np_random.integers(2, size=2), np.zeros((2, 6, 8), np.uint8)
        camera[1, :, 4 * self.answer[0] :][:, :4] = 255
        gauge, mode = np.float32([950 + 100 * self.answer[1]]), int(self.np_random.integers(-1, 2))
        return {"camera": camera, "gauge": gauge, "mission": "land", "mode": mode}


class Dials(_Quiz):
    """Set two dials as they are shown. With `masked`, the second one's next value is forbidden."""

    action_space = spaces.MultiDiscrete([2, 3], start=[-1, 4])
    observation_space = spaces.Tuple([action_space, spaces.MultiBinary(2)])

    def __init__(self, masked=False):
        self.masked = masked

    def observe(self):
        self.answer = self.np_random.integers([-1, 4], [1, 7])
        self.forbidden = (self.answer[1] - 3) % 3
        return self.answer, self.np_random.integers(2, size=2, dtype=np.int8)

    def info(self):
        return {"action_mask": (np.ones(2), np.arange(3) != self.forbidden)} if self.masked else {}

    def pay(self, action):
        assert not self.masked or action[1] - 4 != self.forbidden
        return super().pay(action)


class Doors(_Quiz):
    """Doors 1 to 4 pay their number. Two are locked, which only the mask shows, and trying one raises."""

    observation_space = spaces.Discrete(2)
    action_space = spaces.Discrete(4, start=1)

    def observe(self):
        self.open = self.np_random.permutation([True, True, False, False])
        return self.age % 2

    def action_masks(self):
        return self.open

    def pay(self, action):
        assert self.open[action - 1], "the door is locked"
        return float(action)


class Knapsack(_Quiz):
    """Its mask is that of the next item, and after the last step there is none."""

    observation_space = spaces.Discrete(1)

    def observe(self):
        self.answer = 1
        return 0

    def action_masks(self):
        return [True, (True, False, True, False)[self.age]]


class Recall(_Quiz):
    """Only an episode's first observation shows its answer, so without memory half the later steps pay."""

    observation_space = spaces.Box(-1, 1, (1,))

    def observe(self):
        if self.age == 0:
            self.answer = int(self.np_random.integers(2))
        return np.float32([0 if self.age else 2 * self.answer - 1])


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
    action_space = spaces.Tuple([spaces.MultiBinary(3), spaces.Box(0, 1)])


if "worlds/Brief-v0" not in gym.registry:
    gym.register("worlds/Brief-v0", OneState, max_episode_steps=7, kwargs={"life": 100})
