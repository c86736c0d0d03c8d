"""What tokenising does to a dataset, as records that the window can hold without a tokenizer."""

from collections import Counter
from dataclasses import dataclass, field
from itertools import accumulate
from typing import Literal, NamedTuple

from workbench.data.rows import Row, RowProblem
from workbench.system.translation import tr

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
    quirks: Counter[str] = field(default_factory=Counter)
    """To how many rows the chat template does each thing."""
    unprompted: Counter[str] = field(default_factory=Counter)
    """How many rows do not get the system prompt, by the notice that says why."""
    prompting_notices: tuple[str, ...] = ()

    def template_notices(self) -> list[str]:
        quirks = (
            tr("The model's chat template {does} (rows: {count:,}).", does=tr(quirk), count=count)
            for quirk, count in self.quirks.items()
        )
        unprompted = (tr(notice, count=count) for notice, count in self.unprompted.items())
        return [*self.prompting_notices, *unprompted, *quirks]

    def notices(self) -> list[str]:
        cut = tr(
            "Rows cut to {length:,} tokens: {count:,}. Answers that lose their end and get no end token: "
            "{answers:,}. Prompts that lose their middle: {prompts:,}.",
            length=self.limit,
            count=self.rows_cut,
            answers=self.responses_cut,
            prompts=self.prompts_cut,
        )
        return [cut, *self.template_notices()] if self.rows_cut else self.template_notices()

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
