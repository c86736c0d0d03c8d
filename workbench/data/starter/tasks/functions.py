"""Small Python functions with tests, described in words: the starter task for code rewards.

The drafts that SFT learns from have slips in them, as code in the wild does. Some slips are commoner than
the right line, so a model that imitates them is wrong even at its likeliest. Only the tests show which.
"""

import operator
import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from workbench.data.starter.task import BlankModel, StarterSet, StarterTask

_INPUTS = range(11)
_HELD_OUT, _PROBLEMS, _DRAFTS = 200, 96, 6000
_TESTS_IN_TRAINING = 8
_NOW_AND_THEN, _HABIT = 0.15, 0.85


@dataclass(frozen=True)
class _Form:
    """One way to use x and a number: in words, in code, in code with a slip, and as a function."""

    words: str
    code: str
    slip: str
    chance_of_slip: float
    apply: Callable[[int, int], int]
    numbers: range = range(2, 10)


def _is_twice(x: int, number: int) -> bool:
    return x == 2 * number


def _is_multiple(x: int, number: int) -> bool:
    return x % number == 0


_CONDITIONS = (
    _Form("If x equals {},", "if x == {}:", "if x = {}:", _NOW_AND_THEN, operator.eq),
    _Form("If x is below {},", "if x < {}:", "if x > {}:", _HABIT, operator.lt, range(2, 5)),
    _Form("If x is above {},", "if x > {}:", "if x >= {}:", _NOW_AND_THEN, operator.gt, range(6, 10)),
    _Form("If x halved is {},", "if x / 2 == {}:", "if x * 2 == {}:", _NOW_AND_THEN, _is_twice, range(2, 5)),
    _Form("If x divides by {},", "if x % {} == 0:", "if x / {} == 0:", _HABIT, _is_multiple, range(2, 6)),
)
_RESULTS = (
    _Form("add {}.", "return x + {}", "return n + {}", _NOW_AND_THEN, operator.add),
    _Form("subtract {}.", "return x - {}", "return n - {}", _NOW_AND_THEN, operator.sub),
    _Form("multiply by {}.", "return x * {}", "return x ** {}", _HABIT, operator.mul),
)


@dataclass(frozen=True)
class _Line:
    form: _Form
    number: int

    def words(self) -> str:
        return self.form.words.format(self.number)

    def code(self, slips: random.Random | None) -> str:
        slipped = slips and slips.random() < self.form.chance_of_slip
        return (self.form.slip if slipped else self.form.code).format(self.number)

    def __call__(self, x: int) -> int:
        return self.form.apply(x, self.number)


@dataclass(frozen=True)
class _Function:
    """The first rule whose condition holds gives the result."""

    rules: tuple[tuple[_Line, _Line], ...]
    otherwise: _Line

    def prompt(self) -> str:
        rules = " ".join(f"{condition.words()} {result.words()}" for condition, result in self.rules)
        return f"Write f(x). {rules} Otherwise {self.otherwise.words()}\n"

    def code(self, slips: random.Random | None) -> str:
        rules = "".join(
            f"    {condition.code(slips)}\n        {result.code(slips)}\n" for condition, result in self.rules
        )
        return f"def f(x):\n{rules}    {self.otherwise.code(slips)}\n"

    def branch(self, x: int) -> int:
        return next((index for index, (holds, _) in enumerate(self.rules) if holds(x)), len(self.rules))

    def row(self, inputs: Sequence[int], slips: random.Random | None = None) -> dict[str, Any]:
        results = [*(result for _, result in self.rules), self.otherwise]
        return {
            "prompt": self.prompt(),
            "completion": self.code(slips),
            "tests": [f"assert f({x}) == {results[self.branch(x)](x)}" for x in inputs],
            "difficulty": len(self.rules),
        }


@cache
def _functions(count: int) -> list[_Function]:
    """All different, and each with every branch within reach of the inputs. More begin with the same."""
    rng = random.Random(0)

    def line(form: _Form) -> _Line:
        return _Line(form, rng.choice(form.numbers))

    found: dict[str, _Function] = {}
    while len(found) < count:
        chosen = sorted(rng.sample(range(len(_CONDITIONS)), rng.randint(3, len(_CONDITIONS))))
        rules = tuple((line(_CONDITIONS[index]), line(rng.choice(_RESULTS))) for index in chosen)
        function = _Function(rules, line(rng.choice(_RESULTS)))
        if len(set(map(function.branch, _INPUTS))) > len(rules):
            found[function.prompt()] = function
    return list(found.values())


def _held_out() -> Iterator[dict[str, Any]]:
    return (function.row(_INPUTS) for function in _functions(_HELD_OUT))


def _problems() -> Iterator[dict[str, Any]]:
    """With a few tests each, which like real ones leave some branches unvisited."""
    rng = random.Random(2)
    for function in _functions(_HELD_OUT + _PROBLEMS)[_HELD_OUT:]:
        yield function.row(sorted(rng.sample(_INPUTS, _TESTS_IN_TRAINING)))


def _drafts() -> Iterator[dict[str, Any]]:
    slips = random.Random(1)
    for function in _functions(_HELD_OUT + _PROBLEMS + _DRAFTS)[-_DRAFTS:]:
        yield function.row(_INPUTS, slips)


TASK = StarterTask(
    {
        "starter-functions": StarterSet(
            "code", "Generated programming problems, each with eight tests and a right solution.", _problems
        ),
        "starter-functions-held-out": StarterSet(
            "code", "More generated programming problems, with tests that reach every branch.", _held_out
        ),
        "starter-functions-drafts": StarterSet(
            "code", "Other generated programming problems, solved by a teacher with bad habits.", _drafts
        ),
    },
    BlankModel(
        "starter-coder",
        "Blank model for the starter functions",
        lambda: (row["prompt"] + row["completion"] for row in _drafts()),
        words=r"Write f\(x\)\.|def f\(x\):\n| *[A-Za-z]+(?: [A-Za-z]+)*| ?\d| ?[^\s\w]+\n?|\s",
        width=64,
    ),
)
