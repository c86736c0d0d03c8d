"""What a blind test's choices add up to: a win rate with its interval, and the chooser's own biases."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from workbench.analysis.statistics.estimates import wilson_interval
from workbench.evaluation.blind_test.records import Choice, Name
from workbench.system.translation import tr


@dataclass(frozen=True)
class Tally:
    a: int
    b: int
    ties: int
    """Equal answers included."""
    equal: int
    skipped: int
    on_the_left: int
    """Of the winning answers."""
    longer: int
    shorter: int

    @classmethod
    def of(cls, choices: Iterable[Choice]) -> "Tally":
        choices = list(choices)
        verdicts = Counter(choice.verdict for choice in choices)
        gaps = [len(texts[0]) - len(texts[1]) for choice in choices if (texts := choice.ranked())]
        return cls(
            a=verdicts["a"],
            b=verdicts["b"],
            ties=verdicts["tie"] + verdicts["same"],
            equal=verdicts["same"],
            skipped=verdicts["skip"],
            on_the_left=sum(choice.verdict == choice.pair.left for choice in choices),
            longer=sum(gap > 0 for gap in gaps),
            shorter=sum(gap < 0 for gap in gaps),
        )

    @property
    def judged(self) -> int:
        return self.a + self.b + self.ties

    @property
    def win_rate(self) -> float:
        """Of B over A. A tie counts as half."""
        return (self.b + self.ties / 2) / self.judged if self.judged else 0.5

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's, at 95%. Ties only lower the variance, so with them it errs on the wide side."""
        return wilson_interval(self.win_rate, self.judged) if self.judged else (0.0, 1.0)

    @property
    def winner(self) -> Name | None:
        low, high = self.interval
        return "b" if low > 0.5 else "a" if high < 0.5 else None

    def verdict(self) -> str:
        if not self.judged:
            return tr("No pair is judged yet.")
        if self.winner:
            return tr("{name} is preferred: the interval leaves out 50%.", name=self.winner.upper())
        return tr("These choices cannot tell the two apart: the interval holds 50%.")

    def biases(self) -> list[str]:
        """What went with the choices more often than chance explains, other than the model."""
        found = []
        if _is_lopsided(self.on_the_left, decided := self.a + self.b):
            message = tr(
                "The left answer won {count:,} of {total:,} times, although the sides are drawn at random.",
                count=self.on_the_left,
                total=decided,
            )
            found.append(message)
        if _is_lopsided(self.longer, unequal := self.longer + self.shorter):
            message = tr(
                "The longer answer won {count:,} of {total:,} times, so a model may learn length from these.",
                count=self.longer,
                total=unequal,
            )
            found.append(message)
        return found


def _is_lopsided(count: int, total: int) -> bool:
    low, high = wilson_interval(count / total, total) if total else (0, 1)
    return not low <= 0.5 <= high
