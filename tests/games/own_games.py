"""PettingZoo games such as a user might write: some that suit tree search, and some that do not."""

import threading

import numpy as np
import torch
from gymnasium import spaces
from gymnasium.utils import EzPickle
from pettingzoo import AECEnv, ParallelEnv
from pettingzoo.utils import wrappers


class Nim(AECEnv, EzPickle):
    """Take one to three stones. Whoever takes the last wins, so a multiple of four is lost."""

    metadata = {"name": "nim", "render_modes": ["ansi"]}  # noqa: RUF012
    players = ("ann", "bob")

    def __init__(self, stones=9):
        EzPickle.__init__(self, stones)
        super().__init__()
        self.stones, self.possible_agents, self.render_mode = stones, list(self.players), None

    def observation_space(self, agent):
        return spaces.Dict(observation=spaces.Discrete(self.stones + 1), action_mask=spaces.MultiBinary(3))

    def action_space(self, agent):
        return spaces.Discrete(3, start=1)

    def reset(self, seed=None, options=None):
        self.agents, self.left = list(self.possible_agents), self.stones
        self.rewards, self._cumulative_rewards = dict.fromkeys(self.agents, 0), dict.fromkeys(self.agents, 0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations, self.infos = dict(self.terminations), {agent: {} for agent in self.agents}
        self.agent_selection = self.agents[0]

    def observe(self, agent):
        return {"observation": self.left, "action_mask": (np.arange(1, 4) <= self.left).astype(np.int8)}

    def step(self, action):
        self.left -= self.taken(action)
        if self.left <= 0:
            self.rewards = {agent: self.reward(agent) for agent in self.agents}
            self.terminations = dict.fromkeys(self.agents, True)
        if not self.moves_again(action):
            self.agent_selection = self.agents[self.agent_selection == self.agents[0]]

    def render(self):
        return f"{self.left} stones <b>left</b>" if self.render_mode == "ansi" else None

    def taken(self, action):
        return action

    def reward(self, agent):
        return 1 if agent == self.agent_selection else -1

    def moves_again(self, action):
        return False


def nim(stones=9):
    return wrappers.OrderEnforcingWrapper(Nim(stones))


class MovesTwice(Nim):
    """Whoever takes two stones moves again."""

    def moves_again(self, action):
        return action == 2


class RandomStart(Nim):
    def reset(self, seed=None, options=None):
        super().reset()
        self.left = int(np.random.default_rng(seed).integers(5, 10))


class Uncopyable(Nim):
    def __init__(self):
        super().__init__()
        self.lock = threading.Lock()


class SharesItsState(Nim):
    """Its copies all change one pile."""

    pile = [0]  # noqa: RUF012
    left = property(lambda self: self.pile[0], lambda self, left: self.pile.__setitem__(0, left))


class Endless(Nim):
    def taken(self, action):
        return 0


class OutOfBounds(Nim):
    def observe(self, agent):
        return super().observe(agent) | {"observation": 2 * self.left}


class Dice(Nim):
    def taken(self, action):
        return int(np.random.default_rng().integers(1, action + 1))


class SeededDice(Nim):
    def reset(self, seed=None, options=None):
        super().reset()
        self.random = np.random.default_rng(seed)

    def taken(self, action):
        return int(self.random.integers(1, action + 1))


class Blind(Nim):
    def observe(self, agent):
        return {"observation": 0, "action_mask": np.ones(3, np.int8)}


class Cooperative(Nim):
    def reward(self, agent):
        return int(self.agent_selection == "ann")


class ThreePlayers(Nim):
    players = ("ann", "bob", "cy")


class Continuous(Nim):
    def action_space(self, agent):
        return spaces.Box(0, 1)


class Stuck(Nim):
    def observe(self, agent):
        return {"observation": self.left, "action_mask": np.full(3, self.left == self.stones)}


class Crashes(Nim):
    def taken(self, action):
        return action // 0


class Simultaneous(ParallelEnv):
    pass


def nothing():
    return None


def tic_tac_toe():
    from pettingzoo.classic.tictactoe.tictactoe import env

    return env()


def connect_four():
    from pettingzoo.classic.connect_four.connect_four import env

    return env()


def rock_paper_scissors():
    from pettingzoo.classic.rps.rps import env

    return env(max_cycles=3)


class Encoder(torch.nn.Module):
    def __init__(self, space):
        super().__init__()
        self.layer = torch.nn.Conv2d(space.shape[0], 4, 2)

    def forward(self, planes):
        return self.layer(planes).tanh().flatten(1)
