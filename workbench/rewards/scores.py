"""The one interface of rewards: what is scored, and what comes back."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from statistics import fmean
from typing import Any, Protocol, runtime_checkable

from workbench.data.rows import Prompt


@dataclass(frozen=True)
class Attempt:
    prompt: Prompt
    response: str
    extra: Mapping[str, Any] = field(default_factory=dict)
    """The other columns of the prompt's row."""
    given: int = 0
    """How many of the response's first characters a curriculum supplied. They hold no answer of its own."""
    opened_thought: bool = False
    """Whether the chat template ended the prompt with `<think>`, so that the response begins inside it."""
    tokens: Sequence[int] | None = None
    """The response's token ids, where a model sampled it."""
    progress: tuple[int, int] = (0, 1)
    """How many updates training has made, and how many it will make in all."""
    is_own_gold: bool = False
    """Whether the response is the dataset's own solution, and so is in `extra` too."""


@dataclass(frozen=True)
class Score:
    total: float
    parts: Mapping[str, float] = field(default_factory=dict)
    """Figures that get curves of their own, such as each term of a sum before its weight."""
    correct: bool | None = None
    """A verifier's verdict. Other rewards give none."""
    note: str = ""
    """Why it scored so, in a sentence."""
    source: str = ""
    """The row's data source, where that chose the scorer."""
    evidence: object = None
    """What the scorer found that a method may use, such as the lines of a program that ran."""


Scorer = Callable[[Sequence[Attempt]], list[Score]]
"""Scores each attempt as though it were alone."""


@runtime_checkable
class RowScorer(Protocol):
    """A scorer that reads the row's other columns."""

    def __call__(self, attempts: Sequence[Attempt]) -> list[Score]: ...

    def check(self, attempt: Attempt) -> object:
        """Raises `InputError` if the row lacks what it reads."""


def mean_parts(scores: Sequence[Score], prefix: str) -> dict[str, float]:
    """Each part's mean over the scores that have it."""
    values = defaultdict(list)
    for score in scores:
        for name, value in score.parts.items():
            values[prefix + name].append(value)
    return {name: fmean(column) for name, column in values.items()}


def accuracy(scores: Sequence[Score]) -> float | None:
    """The share of verdicts that are "correct", where there are any."""
    verdicts = [score.correct for score in scores if score.correct is not None]
    return fmean(verdicts) if verdicts else None
