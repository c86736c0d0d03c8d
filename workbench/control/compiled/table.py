"""A compiled Q-table: finding a state's row, exploring from it and updating it."""

import math
from typing import NamedTuple

from workbench.control.compiled.generators import twister_below, twister_random
from workbench.control.compiled.kernels import (
    ZERO,
    Doubles,
    Doubles2,
    Flags,
    Floats,
    Floats2,
    Integers,
    Integers2,
    inner,
    kernel,
)
from workbench.control.envs.masks import ILLEGAL


class Table(NamedTuple):
    """A hash table from states to rows, which are in the order in which the states were first seen."""

    is_discrete: Flags
    """For each column of an observation. The others are cut at their row of `edges`."""
    edges: Floats2
    states: Integers2
    values: Doubles2
    """Rows that are not yet used hold the initial value."""
    used: Integers
    """One number: how many rows are."""
    slots: Integers
    """A row, or -1. Their number is a power of two."""


class Stretch(NamedTuple):
    """The settings of one point of the curves, and what each of its steps records."""

    learning_rate: float
    gamma: float
    is_boltzmann: bool
    amount: float
    """Epsilon, or the temperature."""
    generator: Integers
    rows: Integers
    values_before: Doubles2
    """`ILLEGAL` for an action that the mask forbade."""
    errors: Doubles


@kernel
def place(table: Table) -> int:
    """The row of the state that is written in the first unused row. A new state keeps that row."""
    new, columns, code = table.used[0], table.states.shape[1], 0
    for column in range(columns):
        code = (code + table.states[new, column]) * 6364136223846793005
    slot = (code >> 32) & (len(table.slots) - 1)
    while table.slots[slot] >= 0:
        row, is_same = table.slots[slot], True
        for column in range(columns):
            is_same &= table.states[row, column] == table.states[new, column]
        if is_same:
            return int(row)
        slot = (slot + 1) & (len(table.slots) - 1)
    table.slots[slot] = new
    table.used[0] += 1
    return int(new)


@inner
def _row_of(table: Table, packed: Floats) -> int:
    for column in range(len(table.is_discrete)):
        state = 0
        while state < table.edges.shape[1] and not packed[column] < table.edges[column, state]:
            state += 1
        table.states[table.used[0], column] = int(packed[column]) if table.is_discrete[column] else state
    return place(table)


@inner
def _is_legal(table: Table, packed: Floats, action: int) -> bool:
    """A mask, if there is one, follows the observation's own columns."""
    return bool(len(packed) == len(table.is_discrete) or packed[len(table.is_discrete) + action] != 0)


@inner
def _greatest(table: Table, row: int, packed: Floats) -> float:
    """Among the legal actions."""
    greatest, is_first = 0.0, True
    for action in range(table.values.shape[1]):
        if _is_legal(table, packed, action) and (is_first or table.values[row, action] > greatest):
            greatest, is_first = table.values[row, action], False
    return greatest


@kernel
def explore(table: Table, stretch: Stretch, step: int, packed: Floats) -> int:
    """`Explorer.choose`, with the same draws."""
    stretch.rows[step] = row = _row_of(table, packed)
    values, generator = stretch.values_before[step], stretch.generator
    size, greatest, total, ties, legal = len(values), _greatest(table, row, packed), 0.0, ZERO, ZERO
    for action in range(size):
        values[action] = table.values[row, action] if _is_legal(table, packed, action) else ILLEGAL
        total += values[action]
        ties += values[action] == greatest
        legal += values[action] != ILLEGAL
    if not math.isfinite(total) or (not stretch.is_boltzmann and twister_random(generator) < stretch.amount):
        passed_over = twister_below(generator, legal)
        for action in range(size):
            passed_over -= values[action] != ILLEGAL
            if passed_over < 0:
                break
        return action

    if stretch.is_boltzmann:
        total = 0.0
        for action in range(size):
            total += math.exp((values[action] - greatest) / stretch.amount)
        drawn, total = twister_random(generator) * total, 0.0
        for action in range(size):
            total += math.exp((values[action] - greatest) / stretch.amount)
            if drawn < total:
                break
        return action
    passed_over = twister_below(generator, ties) if ties > 1 else 0
    for action in range(size):
        passed_over -= values[action] == greatest
        if passed_over < 0:
            break
    return action


@kernel
def update(
    table: Table, stretch: Stretch, step: int, action: int, reward: float, terminated: bool, packed: Floats
) -> None:
    """Move the value of the action that `explore` chose towards its target. `packed` is what followed."""
    row = stretch.rows[step]
    following = 0.0 if terminated else stretch.gamma * _greatest(table, _row_of(table, packed), packed)
    stretch.errors[step] = reward + following - table.values[row, action]
    table.values[row, action] += stretch.learning_rate * stretch.errors[step]
