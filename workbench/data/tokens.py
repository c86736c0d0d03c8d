"""What tokenising does to a dataset, as records that the window can hold without a tokenizer."""

from collections import Counter
from dataclasses import dataclass, field
from itertools import accumulate
from typing import Literal, NamedTuple

from workbench.data.rows import Row, RowProblem

Use = Literal["read", "trained", "cut"]


class Piece(NamedTuple):
    """A token, or the several that spell one character, or all that truncation removes at one place."""

    text: str
    use: Use
    tokens: int = 1


@dataclass(frozen=True)
class RowView:
    prompt: list[Piece]
    responses: dict[str, list[Piece]]
    problem: str = ""


@dataclass
class TokenCounts:
    limit: int  # the length that rows are cut to
    lengths: Counter[int] = field(default_factory=Counter)  # how many rows have each length, before the cut
    prompts_cut: int = 0
    responses_cut: int = 0
    rows_cut: int = 0
    tokens_cut: int = 0

    def quantile(self, share: float) -> int:
        """The least length that this share of the rows fit into."""
        lengths, wanted = sorted(self.lengths), share * self.lengths.total()
        totals = accumulate(self.lengths[length] for length in lengths)
        return next((length for length, total in zip(lengths, totals, strict=True) if total >= wanted), 0)


@dataclass(frozen=True)
class TokenProgress:
    counts: TokenCounts  # so far
    cut: list[Row]  # new since the last batch, as are the problems
    problems: list[RowProblem]
    done: float
