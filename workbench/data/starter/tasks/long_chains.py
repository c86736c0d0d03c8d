"""A chain of ten sums and products modulo 37, which is too long to get right by luck.

As in `arithmetic`, every worked solution is right, but its author often leaps: here over three steps in one
line. A small model that copies the habit gets such lines wrong. Nearly every attempt has one, and a guess
is right once in 37 times, so a reward is scarce.
"""

import random
from collections.abc import Iterator
from itertools import islice
from string import ascii_lowercase as names
from typing import Any

from workbench.data.starter.task import BlankModel, StarterSet, StarterTask

_PROBLEMS, _STEPS = 6000, 10
# It is prime, so no later operation can hide a mistake.
_MODULUS = 37
_OPERATIONS = [(7, "+"), (16, "+"), (2, "*"), (3, "*")]
_LEAP, _SHARE_OF_LEAPS = 3, 0.6
# A definition, an operation and a result are one token each, which keeps rows short.
_WORDS = r"\. Find \w modulo \d+\.|, \w = \d+ [+*] \w| to \w| = \d+ [+*]| = \d+| ?\w+|#+|\n| ?[^\s\w]|\s"


def _working(operations: list[tuple[int, str]], values: list[int], rng: random.Random) -> Iterator[str]:
    done = 0
    while done < _STEPS:
        if done + _LEAP <= _STEPS and rng.random() < _SHARE_OF_LEAPS:
            yield f"{names[done + 1]} to {names[done + _LEAP]} = {values[done + _LEAP]}"
            done += _LEAP
        else:
            number, sign = operations[done]
            yield f"{names[done + 1]} = {number} {sign} {values[done]} = {values[done + 1]}"
            done += 1
    yield f"#### {values[-1]}"


def _problem(rng: random.Random) -> dict[str, Any]:
    operations, values = rng.choices(_OPERATIONS, k=_STEPS), [rng.randrange(_MODULUS)]
    definitions = [f"a = {values[0]}"]
    for at, (number, sign) in enumerate(operations):
        definitions.append(f"{names[at + 1]} = {number} {sign} {names[at]}")
        values.append((number + values[at] if sign == "+" else number * values[at]) % _MODULUS)
    return {
        "prompt": f"{', '.join(definitions)}. Find {names[_STEPS]} modulo {_MODULUS}.",
        "ground_truth": str(values[-1]),
        "completion": "\n".join(_working(operations, values, rng)),
        "difficulty": f"{_STEPS} steps",
    }


def _rows() -> Iterator[dict[str, Any]]:
    rng = random.Random(0)
    return (_problem(rng) for _ in range(_PROBLEMS))


def _texts() -> Iterator[str]:
    return (f"{row['prompt']} {row['completion']}" for row in islice(_rows(), 1000))


TASK = StarterTask(
    sets={
        "starter-long-chains": StarterSet(
            "qa", "Generated sums of ten steps modulo 37, worked line by line.", _rows
        )
    },
    model=BlankModel("starter-long-reasoner", "Blank model for long sums", _texts, words=_WORDS, width=64),
)
