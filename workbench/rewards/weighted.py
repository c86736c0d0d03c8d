"""A weighted sum of rewards, in which each term keeps a curve of its own."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import cast

from workbench.rewards.outcomes import Outcome, PartlyScored
from workbench.rewards.scores import Attempt, RowScorer, Score, Scorer


@dataclass(frozen=True)
class Term:
    name: str
    weight: float
    scorer: Scorer


@dataclass(frozen=True)
class WeightedSum:
    terms: Sequence[Term]

    def __call__(self, attempts: Sequence[Attempt]) -> list[Score]:
        """An attempt on which one term fails has no sum."""
        columns: list[Sequence[Outcome]] = []
        failure = None
        for term in self.terms:
            try:
                columns.append(term.scorer(attempts))
            except PartlyScored as error:
                columns.append(error.outcomes)
                failure = failure or error
        sums = [self._combine(outcomes) for outcomes in zip(*columns, strict=True)]
        if failure:
            raise PartlyScored(sums, failure.problems[0].setting)
        return cast(list[Score], sums)

    def check(self, attempt: Attempt) -> None:
        """Raises `InputError` if the row lacks what a term reads."""
        for term in self.terms:
            if isinstance(term.scorer, RowScorer):
                term.scorer.check(attempt)

    def _combine(self, outcomes: Sequence[Outcome]) -> Outcome:
        scores = [outcome for outcome in outcomes if isinstance(outcome, Score)]
        if len(scores) < len(outcomes):
            return next(outcome for outcome in outcomes if isinstance(outcome, str))
        total, parts = 0.0, {}
        for term, score in zip(self.terms, scores, strict=True):
            total += term.weight * score.total
            parts[term.name] = score.total
            parts |= {f"{term.name}/{name}": value for name, value in score.parts.items()}
        verdicts = [score.correct for score in scores if score.correct is not None]
        return Score(
            total,
            parts,
            correct=all(verdicts) if verdicts else None,
            note=" ".join(score.note for score in scores if score.note),
            source=next((score.source for score in scores if score.source), ""),
            evidence=next((score.evidence for score in scores if score.evidence is not None), None),
        )
