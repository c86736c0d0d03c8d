"""What a policy was given and what it wrote, and the interfaces through which a method changes either."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count, islice
from typing import Any, NamedTuple, Protocol

import numpy as np

from workbench.data.rows import CodeRow, PromptRow, QaRow
from workbench.rewards.scores import Score
from workbench.runs.metrics.log import Metrics

Problem = PromptRow | QaRow | CodeRow


@dataclass(frozen=True)
class Start:
    """Where an episode begins."""

    row: Problem
    prompt: Sequence[int]
    given: Sequence[int] = ()
    """The beginning of the response, where a curriculum supplies one."""
    stage: int = 0
    """Which of the curriculum's starts this is. 0 is the bare prompt."""
    reward_scale: float = 1.0
    """What PPO multiplies the score by."""


@dataclass(frozen=True)
class Episode:
    """One scored response. Each mask has an entry for every token of `response`."""

    start: Start
    response: Sequence[int]
    """All that follows the prompt: given tokens, the policy's own, and tools' output."""
    action_mask: Sequence[bool]
    """The tokens that the policy chose."""
    loss_mask: Sequence[bool]
    """The actions that are trained on."""
    text: str
    ended: bool
    score: Score
    calls: Sequence[bool] | None = None
    """Whether each tool call that was answered worked. None where there are no tools."""


class Curriculum(Protocol):
    """Chooses where episodes start. Every process has a copy, and all are shown the whole batch."""

    def starts(self, update: int, count: int) -> Sequence[Start]: ...

    def observe(self, episodes: Sequence[Episode]) -> Metrics:
        """Learn how a batch went, and return any curves of its own."""

    def state(self) -> dict[str, Any]:
        """Plain values, for the checkpoint."""

    def restore(self, state: dict[str, Any]) -> None: ...


class Reply(NamedTuple):
    tokens: Sequence[int]
    ok: bool = True
    """False where the call was malformed or the tool failed. The tokens then say why."""


class Tools(Protocol):
    def is_call(self, turn: Sequence[int]) -> bool:
        """Whether the tokens written since the last tool output end with a call."""

    def answer(self, start: Start, turn: Sequence[int], calls_so_far: int) -> Reply | None:
        """The tool's output, or None to end the episode."""


LossMask = Callable[[Episode], Sequence[bool]]
"""Which tokens of a scored episode's response to train on. Only actions among them count."""


@dataclass(frozen=True)
class RowOrder:
    """Shuffled epochs end to end, so that every batch is full and is the same however it is split."""

    rows: int
    drawn: int
    seed: int
    skipped: int = 0

    def __len__(self) -> int:
        return self.drawn

    def __iter__(self) -> Iterator[int]:
        first, offset = divmod(self.skipped, self.rows)
        epochs = (np.random.default_rng((self.seed, epoch)).permutation(self.rows) for epoch in count(first))
        return islice((int(row) for epoch in epochs for row in epoch), offset, offset + self.drawn)


class ShuffledPrompts:
    """The plain curriculum: every prompt once, in an order that the seed fixes, and then again."""

    def __init__(self, starts: Sequence[Start], seed: int) -> None:
        self._starts, self._seed = starts, seed

    def starts(self, update: int, count: int) -> Sequence[Start]:
        order = RowOrder(len(self._starts), count, self._seed, skipped=update * count)
        return [self._starts[row] for row in order]

    def observe(self, episodes: Sequence[Episode]) -> Metrics:
        return {}

    def state(self) -> dict[str, Any]:
        return {}

    def restore(self, state: dict[str, Any]) -> None:
        pass
