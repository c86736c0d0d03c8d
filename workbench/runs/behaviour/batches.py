"""What is recorded of one update's batch: a few samples, with training's own numbers for each token."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

Rank = Literal["best", "typical", "worst", "examined"]
Role = Literal["prompt", "demonstration", "tool", "masked", "trained"]
"""`masked` tokens are the policy's own, but are left out of the loss."""

Number = float | None
"""None is a value that was not finite."""


@dataclass(frozen=True)
class Span:
    """Consecutive tokens of one role. Text that the policy did not write is one piece, with no values."""

    role: Role
    pieces: Sequence[str]
    """A token that holds only the beginning of a character is "", and a later one has the character."""
    values: Mapping[str, Sequence[Number]] = field(default_factory=dict)
    """Each quantity, for every piece."""


@dataclass(frozen=True)
class Text:
    spans: Sequence[Span]
    label: Literal["response", "chosen", "rejected"] = "response"
    figures: Mapping[str, Number] = field(default_factory=dict)

    def values(self, quantity: str) -> list[Number]:
        return [value for span in self.spans for value in span.values.get(quantity, ())]


@dataclass(frozen=True)
class Program:
    """A response's code. Lines count from 1, and one that holds no statement is in neither list."""

    source: str
    executed: Sequence[int]
    unexecuted: Sequence[int]


@dataclass(frozen=True)
class Pick:
    """One sample of the batch: a prompt with a response, or with a chosen and a rejected one."""

    rank: Rank
    score: Number
    row: int
    """Where the user finds it in the dataset."""
    prompt: str
    texts: Sequence[Text]
    parts: Mapping[str, Number] = field(default_factory=dict)
    """Of the reward, each before its weight."""
    correct: bool | None = None
    note: str = ""
    source: str = ""
    program: Program | None = None


@dataclass(frozen=True)
class Batch:
    step: int
    """Of the update that trained on it, which is where that update's metrics are on the curves."""
    ranked_by: Literal["reward", "margin", "loss", "gain"]
    scores: Sequence[Number]
    """Of every sample in the batch."""
    picks: Sequence[Pick]
