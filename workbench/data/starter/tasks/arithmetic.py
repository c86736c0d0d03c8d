"""The last digit of a chain of sums and products, worked in words or as a program.

Every worked solution is right, but its author often takes two steps in one line. A small model copies
the habit and cannot carry it off, which leaves a reward something to teach that imitation is slow to.
"""

import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cache, partial
from itertools import accumulate, pairwise
from string import ascii_lowercase as names
from typing import Any, NamedTuple

from workbench.data.starter.task import BlankModel, StarterSet, StarterTask

_PROBLEMS, _STEPS = 6000, (3, 4, 5, 6)
_SHARE_OF_LEAPS = 0.6
# Set phrases, a name with its sign, and an operation are one token each, which keeps rows short.
_WORDS = r"\. Find the last digit of| ends in|,? ?[a-z](?::| =(?: [a-z])?)| [+*] \d| ?\w+|#+|\n| ?[^\s\w]|\s"


class Step(NamedTuple):
    sign: str
    number: int

    def __str__(self) -> str:
        return f"{self.sign} {self.number}"


# A factor of 5 would lose what came before it, and with that any slip.
_OPERATIONS = [Step("+", n) for n in range(1, 10)] + [Step("*", n) for n in (2, 3, 4, 6, 7, 8, 9)]


@dataclass(frozen=True)
class Chain:
    first: int
    steps: tuple[Step, ...]
    line_ends: tuple[int, ...] = field(compare=False)
    """How many steps have been taken at the end of each line of the working."""

    @property
    def digits(self) -> list[int]:
        return list(accumulate(self.steps, _last_digit, initial=self.first))

    def definitions(self) -> list[str]:
        later = (f"{names[at + 1]} = {names[at]} {step}" for at, step in enumerate(self.steps))
        return [f"a = {self.first}", *later]

    def question(self) -> str:
        return f"{', '.join(self.definitions())}. Find the last digit of {names[len(self.steps)]}."

    def working(self) -> str:
        digits, lines = self.digits, []
        for start, end in pairwise((0, *self.line_ends)):
            worked = f"{digits[start]} {self.steps[start]}"
            if end > start + 1:
                worked = f"( {worked} ) {self.steps[start + 1]}"
            lines.append(f"{names[end]}: {worked} ends in {digits[end]}")
        return "\n".join([*lines, f"#### {digits[-1]}"])

    def program(self, leaps: bool = True) -> str:
        """In a leap, its author works the digit out rather than leave that to Python."""
        definitions, ends = self.definitions(), self.line_ends if leaps else range(1, len(self.steps) + 1)
        lines = (
            definitions[end] if end == start + 1 else f"{names[end]} = {self.digits[end]}"
            for start, end in pairwise((0, *ends))
        )
        return "\n".join([definitions[0], *lines, f"print({names[len(self.steps)]} % 10)"])


def _last_digit(digit: int, step: Step) -> int:
    return (digit + step.number if step.sign == "+" else digit * step.number) % 10


def _draw(rng: random.Random) -> Chain:
    count = rng.choice(_STEPS)
    steps = tuple(rng.choices(_OPERATIONS, k=count))
    ends = [0]
    while ends[-1] < count:
        ends.append(min(count, ends[-1] + 1 + (rng.random() < _SHARE_OF_LEAPS)))
    return Chain(rng.randint(1, 9), steps, tuple(ends[1:]))


@cache
def chains() -> list[Chain]:
    rng, found = random.Random(0), dict[Chain, None]()
    while len(found) < _PROBLEMS:
        found[_draw(rng)] = None
    return list(found)


def _rows(solve: Callable[[Chain], str]) -> Iterator[dict[str, Any]]:
    for chain in chains():
        yield {
            "prompt": chain.question(),
            "ground_truth": str(chain.digits[-1]),
            "completion": solve(chain),
            "difficulty": f"{len(chain.steps)} steps",
        }


def _texts() -> Iterator[str]:
    for chain in chains()[:1000]:
        yield from (f"{chain.question()} {text}" for text in (chain.working(), chain.program(leaps=False)))


TASK = StarterTask(
    sets={
        "starter-arithmetic": StarterSet(
            "qa", "Generated sums of three to six steps, worked line by line.", partial(_rows, Chain.working)
        ),
        "starter-arithmetic-programs": StarterSet(
            "qa", "The same generated sums, each solved by a Python program.", partial(_rows, Chain.program)
        ),
    },
    model=BlankModel("starter-reasoner", "Blank model for arithmetic", _texts, words=_WORDS, width=64),
)
