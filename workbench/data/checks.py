"""Checking a whole dataset before training, without tokenising it and without holding it in memory."""

import math
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass, field

from workbench.data.loading import held_out_source, overlap, prompt_key
from workbench.data.reading import Reading
from workbench.data.rows import FeedbackRow, PreferenceRow, Row, RowProblem
from workbench.data.scan import scan
from workbench.data.source import DataSource
from workbench.system.translation import tr


@dataclass
class LengthBias:
    """How often the chosen answer is the longer one, in characters."""

    longer: int = 0
    shorter: int = 0
    equal: int = 0

    def add(self, pair: PreferenceRow) -> None:
        difference = len(pair.chosen.strip()) - len(pair.rejected.strip())
        self.longer += difference > 0
        self.shorter += difference < 0
        self.equal += difference == 0

    @property
    def share(self) -> float:
        """The accuracy of always picking the longer answer, and tossing a coin on a tie."""
        pairs = self.longer + self.shorter + self.equal
        return (self.longer + self.equal / 2) / pairs if pairs else 0.5

    @property
    def warning(self) -> str:
        """Empty unless length alone wins 60% of the pairs, and two standard errors more than chance."""
        clear = abs(self.longer - self.shorter) > 2 * math.sqrt(self.longer + self.shorter)
        wins = max(self.share, 1 - self.share)
        if not clear or wins < 0.6:
            return ""
        side = "longer" if self.share > 0.5 else "shorter"
        return tr(
            "The {side} answer wins {wins:.0%} of the pairs, so a model can score well by length alone.",
            side=side,
            wins=wins,
        )


@dataclass
class DataReport:
    format: str = ""
    columns: dict[str, str] = field(default_factory=dict)  # role -> column
    usable: int = 0
    problems: list[RowProblem] = field(default_factory=list)
    length_bias: LengthBias | None = None  # for preference data
    good: int = 0  # of feedback, as is the next
    bad: int = 0
    promptless: int = 0  # pairs without a prompt
    held_out: int = 0  # usable rows that the dataset itself keeps for validation or testing
    unused: list[str] = field(default_factory=list)  # the reading's notices

    def add(self, row: Row | RowProblem) -> None:
        if isinstance(row, RowProblem):
            self.problems.append(row)
            return
        self.usable += 1
        self.held_out += bool(row.split)
        if isinstance(row, PreferenceRow):
            self.length_bias = self.length_bias or LengthBias()
            self.length_bias.add(row)
            self.promptless += not row.prompt
        elif isinstance(row, FeedbackRow):
            self.good += row.good
            self.bad += not row.good

    @property
    def warnings(self) -> list[str]:
        """What is true of the set as a whole, and may spoil training."""
        found = [self.length_bias.warning] if self.length_bias and self.length_bias.warning else []
        if bool(self.good) != bool(self.bad):
            found.append(tr("Every answer has the same label, so there is no difference to learn."))
        if self.promptless:
            found.append(
                tr("{count:,} pairs have no prompt. If a column holds it, say which.", count=self.promptless)
            )
        return found

    @property
    def notices(self) -> list[str]:
        """What of the set is not trained on, apart from the rows that are left out."""
        own = tr(
            "The dataset's own validation and test rows are not trained on: {count:,}.", count=self.held_out
        )
        return [own, *self.unused] if self.held_out else self.unused

    @property
    def rows(self) -> int:
        return self.usable + len(self.problems)

    @property
    def broken(self) -> int:
        return sum(problem.broken for problem in self.problems)

    def categories(self) -> list[tuple[str, int]]:
        return Counter(problem.category for problem in self.problems).most_common()


def checked_rows(
    source: DataSource, held_out: str = "", reading: Reading | None = None
) -> Iterator[Row | RowProblem]:
    """Every row as usable or as a problem, exactly as training would find it."""
    taken = {prompt_key(row): row.number for row in _own_held_out(source)}
    if held_out:
        others = scan(held_out_source(source, held_out))
        taken |= {prompt_key(row): row.number for row in others if not isinstance(row, RowProblem)}
    for row in scan(source, reading):
        if taken and not isinstance(row, RowProblem) and not row.split and (key := prompt_key(row)) in taken:
            yield overlap(row, taken[key])
        else:
            yield row


def _own_held_out(source: DataSource) -> Iterator[Row]:
    """A set that has no splits is read no further than its first row."""
    reading = Reading(source)
    with closing(scan(source, reading)) as rows:
        for row in rows:
            if not reading.has_held_out_parts and "split" not in reading.columns:
                return
            if not isinstance(row, RowProblem) and row.split:
                yield row


def check_data(
    source: DataSource,
    held_out: str = "",
    visit: Callable[[Row | RowProblem], None] | None = None,
    whole: bool = True,
) -> DataReport:
    report, reading = DataReport(), Reading(source, whole)
    for row in checked_rows(source, held_out, reading):
        report.add(row)
        if visit:
            visit(row)
    report.format, report.columns, report.unused = reading.format, reading.columns, reading.notices()
    return report
