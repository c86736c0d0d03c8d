"""Which tasks have a compiled twin, and the arrays that hold its copies."""

from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate
from typing import Any

import gymnasium as gym
import numpy as np

from workbench.control.compiled.envs import stepping
from workbench.control.compiled.envs.stepping import Copies, Outcomes, Transitions
from workbench.control.compiled.generators import pcg_words
from workbench.control.envs.conventions import built_in_name
from workbench.control.envs.factory import episode_limit, make_environment
from workbench.control.envs.lookup import find_spec
from workbench.control.envs.spaces import Array, Spaces
from workbench.experiment.control.experiment import ControlTask
from workbench.system.user_code import names_code

_KINDS = {
    "CartPole-v0": stepping.CART_POLE,
    "CartPole-v1": stepping.CART_POLE,
    "Acrobot-v1": stepping.ACROBOT,
    "Pendulum-v1": stepping.PENDULUM,
    "MountainCar-v0": stepping.MOUNTAIN_CAR,
    "FrozenLake-v1": stepping.TABLE,
    "FrozenLake8x8-v1": stepping.TABLE,
    "CliffWalking-v1": stepping.TABLE,
    "CliffWalkingSlippery-v1": stepping.TABLE,
    "Taxi-v4": stepping.TABLE,
}


class Twin:
    """An environment that the kernels can step. It gives the same numbers as Gymnasium's from a seed."""

    def __init__(self, task: ControlTask, original: gym.Env) -> None:
        self.original = original
        self._kind, self._time_limit = _KINDS[find_spec(task.env).id], episode_limit(original)
        self.table = _transitions(original.unwrapped if self._kind == stepping.TABLE else None)

    @classmethod
    def of(cls, task: ControlTask) -> "Twin | None":
        """None unless the task is one of Gymnasium's own environments, unchanged but for its time limit."""
        if task.env_args or task.wrappers or names_code(task.env):
            return None
        spec = find_spec(task.env)
        if spec.id not in _KINDS or spec.additional_wrappers:
            return None
        original = make_environment(task)
        original.close()  # Only its spaces and its table are read.
        return cls(task, original) if built_in_name(original) else None

    def copies(self, seeds: Sequence[int], spaces: Spaces) -> Copies:
        """One for each seed, as after `reset(seed=seed)`, for an agent with these spaces."""
        count = len(seeds)
        copies = Copies(
            kind=self._kind,
            time_limit=min(self._time_limit, 2**62),
            action_unit=float(spaces.actions.scale[1][0]) if spaces.actions.scaled else 1.0,
            masks=self._masks if spaces.observations.mask else np.zeros((0, 0), np.float32),
            states=np.zeros((count, 4)),
            observations=np.zeros((count, spaces.observations.columns), np.float32),
            generators=np.array([pcg_words(dict(np.random.PCG64(seed).state)) for seed in seeds]),
            beginnings=np.zeros((count, 4), np.uint64),
            returns=np.zeros(count),
            lengths=np.zeros(count, np.int64),
            taken=np.zeros((count, 0), np.float32),
        )
        for index in range(count):
            stepping.reset(copies, self.table, index)
        return copies

    @cached_property
    def _masks(self) -> Array:
        """Only Taxi has any."""
        taxi: Any = self.original.unwrapped
        return np.array([taxi.action_mask(state) for state in range(len(taxi.P))], np.float32)

    def step(self, copies: Copies, indices: Array, actions: Array, last: Outcomes) -> None:
        """One step in each of these copies."""
        stepping.step_each(copies, self.table, indices, actions.astype(np.float32).reshape(-1), last)


def blank_outcomes(count: int) -> Outcomes:
    return Outcomes(np.zeros(count), np.zeros(count, bool), np.zeros(count, bool))


def _transitions(world: Any) -> Transitions:
    """From a toy-text environment's `P`, or empty for None."""
    states, actions = (len(world.P), int(world.action_space.n)) if world else (0, 0)
    pairs = [world.P[state][action] for state in range(states) for action in range(actions)]
    outcomes = [outcome for pair in pairs for outcome in pair]
    return Transitions(
        actions=actions,
        starts=np.cumsum(world.initial_state_distrib if world else [], dtype=float),
        first=np.cumsum([0, *map(len, pairs)], dtype=np.int64),
        chances=np.array([total for pair in pairs for total in accumulate(each[0] for each in pair)], float),
        next_states=np.array([outcome[1] for outcome in outcomes], np.int64),
        rewards=np.array([outcome[2] for outcome in outcomes], float),
        terminated=np.array([outcome[3] for outcome in outcomes], bool),
    )
