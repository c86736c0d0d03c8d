"""Choosing actions with a compiled network."""

from typing import NamedTuple

import numpy as np

from workbench.control.compiled.kernels import Floats, Floats2, Integers, kernel, unchecked
from workbench.control.compiled.mlp import Mlp, apply_mask, forward, inputs_of
from workbench.control.compiled.networks import Network
from workbench.control.envs.masks import ILLEGAL
from workbench.control.envs.spaces import Actions, Array
from workbench.control.networks.normalisation import CLIP, ObservationScale
from workbench.control.rollouts.exploration import Explorer

_SOFTMAX, _EPSILON_GREEDY, _GAUSSIAN = range(3)


class Encoding(NamedTuple):
    """`ObservationScale`, for a kernel."""

    categories: Integers
    """For each column, how many values its Discrete has, or 0."""
    starts: Integers
    mean: Floats
    deviation: Floats
    clip: float


@kernel
def choose(
    mlp: Mlp, encoding: Encoding, rule: int, amount: float, packed: Floats2, noise: Floats2, actions: Floats2
) -> None:
    """Writes `actions`, [envs, numbers]. A discrete action is one number, its index."""
    envs = len(packed)
    inputs = inputs_of(mlp, envs)
    for env in range(envs):
        feature = 0
        for column in range(len(encoding.categories)):
            for category in range(encoding.categories[column]):
                inputs[feature, env] = packed[env, column] == encoding.starts[column] + category
                feature += 1
            if not encoding.categories[column]:
                value = (packed[env, column] - encoding.mean[feature]) / encoding.deviation[feature]
                too_far = abs(value) > encoding.clip
                inputs[feature, env] = np.copysign(encoding.clip, value) if too_far else value
                feature += 1

    outputs = forward(mlp, envs)
    size = len(outputs)
    for env in range(envs):
        if rule == _GAUSSIAN:
            for at in range(size):
                actions[env, at] = outputs[at, env] + np.exp(mlp.weights[at - size]) * noise[env, at]
            continue
        if mlp.is_masked:
            apply_mask(outputs, env, packed, env)
        greatest, ties, legal = outputs[0, env], 0, 0
        for at in range(size):
            if outputs[at, env] > greatest:
                greatest, ties = outputs[at, env], 0
            ties += outputs[at, env] == greatest
            legal += outputs[at, env] != ILLEGAL
        best, actions[env, 0] = -np.inf, 0
        for at in range(size):
            if outputs[at, env] == ILLEGAL:
                continue
            if rule == _SOFTMAX:
                log_chance = (outputs[at, env] - greatest) / amount
            else:
                log_chance = np.log(amount / legal + (outputs[at, env] == greatest) * (1 - amount) / ties)
            if log_chance + noise[env, at] > best:
                best, actions[env, 0] = log_chance + noise[env, at], at


_choose_unchecked = unchecked(choose)


class Behaviour:
    """A network that acts. Python's loop calls it at each step, and the compiled loop reads its fields."""

    def __init__(self, network: Network, scale: ObservationScale, space: Actions, envs: int) -> None:
        categories, starts = np.array(
            [(len(each), each.start) for each in scale.space.ranges], np.int64
        ).T.copy()
        clip = CLIP if scale.normalises else np.inf
        self.mlp = network.mlp(envs)
        self.encoding = Encoding(categories, starts, scale.mean, scale.deviation, clip)
        self.rule, self.amount = _SOFTMAX if space.discrete else _GAUSSIAN, 1.0
        self.actions = np.zeros((envs, 1 if space.discrete else space.size), np.float32)
        self._chosen = self.actions[:, 0] if space.discrete else self.actions

    def explore(self, explorer: Explorer) -> None:
        """Take the outputs as Q-values, and not as a policy's."""
        self.rule = _SOFTMAX if explorer.kind == "boltzmann" else _EPSILON_GREEDY
        self.amount = explorer.amount

    def __call__(self, packed: Array, noise: Array) -> Array:
        """Both are contiguous float32 arrays."""
        _choose_unchecked(self.mlp, self.encoding, self.rule, self.amount, packed, noise, self.actions)
        return self._chosen
