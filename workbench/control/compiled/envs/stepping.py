"""Resetting and stepping copies of a compiled environment."""

from math import cos, pi, sin
from typing import NamedTuple

import numpy as np

from workbench.control.compiled.envs import physics
from workbench.control.compiled.generators import pcg_random
from workbench.control.compiled.kernels import (
    ZERO,
    Doubles,
    Doubles2,
    Flags,
    Floats,
    Floats2,
    Integers,
    Words2,
    inner,
    kernel,
)

CART_POLE, ACROBOT, PENDULUM, MOUNTAIN_CAR, TABLE = range(5)


class Transitions(NamedTuple):
    """A toy-text environment's own table. `first` says where the outcomes of each (state, action) begin."""

    actions: int
    starts: Doubles
    """The cumulative chance of beginning in each state."""
    first: Integers
    chances: Doubles
    """Cumulative, within the outcomes of one state and action."""
    next_states: Integers
    rewards: Doubles
    terminated: Flags


class Copies(NamedTuple):
    """Copies of one environment. Each array has a row for each."""

    kind: int
    time_limit: int
    action_unit: float
    """What the agent's continuous action is multiplied by."""
    masks: Floats2
    """Each state's action mask, which follows its observation. It has no columns where none is used."""
    states: Doubles2
    observations: Floats2
    generators: Words2
    beginnings: Words2
    """The generators as they were when the episodes began."""
    returns: Doubles
    lengths: Integers
    taken: Floats2
    """The actions of the episodes so far, as far as there is room."""


@inner
def _observe(copies: Copies, index: int) -> None:
    state, observation = copies.states[index], copies.observations[index]
    angles = 2 if copies.kind == ACROBOT else 1 if copies.kind == PENDULUM else 0
    for at in range(angles):
        observation[2 * at], observation[2 * at + 1] = cos(state[at]), sin(state[at])
    numbers = len(observation) - copies.masks.shape[1]
    for at in range(2 * angles, numbers):
        observation[at] = state[at - angles]
    for at in range(numbers, len(observation)):
        observation[at] = copies.masks[int(state[0]), at - numbers]


@inner
def _draw(cumulative: Doubles, start: int, end: int, chance: float) -> int:
    for at in range(start, end):
        if cumulative[at] > chance:
            return at
    return start


@kernel
def reset(copies: Copies, table: Transitions, index: int) -> None:
    kind, state = copies.kind, copies.states[index]
    for word in range(4):
        copies.beginnings[index, word] = copies.generators[index, word]
    copies.returns[index], copies.lengths[index], state[1] = 0.0, 0, 0.0
    for at in range(4 if kind in (CART_POLE, ACROBOT) else 2 if kind == PENDULUM else 1):
        chance = pcg_random(copies.generators, index)
        if kind == CART_POLE:
            state[at] = -0.05 + 0.1 * chance
        elif kind == ACROBOT:
            state[at] = np.float32(-0.1 + 0.2 * chance)
        elif kind == PENDULUM:
            state[at] = -1.0 + 2.0 * chance if at else -pi + 2 * pi * chance
        elif kind == MOUNTAIN_CAR:
            state[at] = -0.6 + (-0.4 - -0.6) * chance
        else:
            state[at] = _draw(table.starts, ZERO, len(table.starts), chance)
    _observe(copies, index)


@inner
def step(copies: Copies, table: Transitions, index: int, action: float) -> tuple[float, bool, bool]:
    """The reward, and whether the episode terminated and whether it ended."""
    state = copies.states[index]
    if copies.kind == CART_POLE:
        reward, terminated = physics.cart_pole(state, action)
    elif copies.kind == ACROBOT:
        reward, terminated = physics.acrobot(state, action)
    elif copies.kind == PENDULUM:
        reward, terminated = physics.pendulum(state, copies.action_unit * action)
    elif copies.kind == MOUNTAIN_CAR:
        reward, terminated = physics.mountain_car(state, action)
    else:
        pair, chance = int(state[0]) * table.actions + int(action), pcg_random(copies.generators, index)
        outcome = _draw(table.chances, table.first[pair], table.first[pair + 1], chance)
        state[0], reward = table.next_states[outcome], table.rewards[outcome]
        terminated = table.terminated[outcome]
    _observe(copies, index)
    if copies.lengths[index] < copies.taken.shape[1]:
        copies.taken[index, copies.lengths[index]] = action
    copies.returns[index] += reward
    copies.lengths[index] += 1
    return reward, terminated, terminated or copies.lengths[index] >= copies.time_limit


@inner
def finish(copies: Copies, table: Transitions, index: int, finished: Doubles) -> None:
    """Add an episode to the count, total return and total length in `finished`, and begin the next."""
    finished[0] += 1
    finished[1] += copies.returns[index]
    finished[2] += copies.lengths[index]
    reset(copies, table, index)


class Outcomes(NamedTuple):
    """Of each copy's latest step."""

    rewards: Doubles
    terminated: Flags
    ended: Flags


@kernel
def step_each(copies: Copies, table: Transitions, indices: Integers, actions: Floats, last: Outcomes) -> None:
    for at in range(len(indices)):
        index = indices[at]
        last.rewards[index], last.terminated[index], last.ended[index] = step(
            copies, table, index, np.float64(actions[at])
        )
