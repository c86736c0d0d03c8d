"""From an evaluation's answers to each model's score, and to the differences between the models."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations
from math import isclose
from statistics import fmean
from typing import Literal

import numpy as np

from workbench.evaluation.dataset.records import (
    Answer,
    DatasetRow,
    Difference,
    Header,
    ModelScore,
    PassAtK,
    Summary,
)
from workbench.evaluation.dataset.statistics import (
    FEWEST_CHANGES,
    bootstrap_interval,
    mean_interval,
    pass_at_k,
)

Change = Literal["fixed", "broken", "same", "unscored"]
_USUAL_KS = (1, 2, 4, 5, 8, 10, 16, 32, 64, 100, 128, 256, 512)


@dataclass(frozen=True)
class RowResult:
    row: DatasetRow
    answers: Sequence[Sequence[Answer]]
    """By model, then by sample."""

    @property
    def is_scored(self) -> bool:
        """A row that failed for one model counts for none, so that all the scores rest on the same rows."""
        return all(answer.score is not None for answers in self.answers for answer in answers)

    def score(self, model: int) -> float | None:
        scores = [answer.score for answer in self.answers[model] if answer.score is not None]
        return fmean(scores) if len(scores) == len(self.answers[model]) else None

    def correct(self, model: int) -> int | None:
        """How many of its responses are right, where the reward gives verdicts."""
        verdicts = [answer.correct for answer in self.answers[model]]
        return None if None in verdicts else sum(map(bool, verdicts))

    def change(self, a: int, b: int) -> Change:
        """Model b against model a: by their verdicts, or without those by their scores."""
        before, after = self.score(a), self.score(b)
        if before is None or after is None or not self.is_scored:
            return "unscored"
        if (right_before := self.correct(a)) is not None and (right_after := self.correct(b)) is not None:
            before, after = right_before, right_after
        # A network's score of one text varies in its last digits with the rest of its batch.
        if isclose(before, after, rel_tol=1e-5) and _texts(self.answers[a]) == _texts(self.answers[b]):
            return "same"
        return "fixed" if after > before else "broken" if after < before else "same"


@dataclass(frozen=True)
class Results:
    """All of a finished evaluation."""

    header: Header
    summary: Summary
    rows: Sequence[RowResult]
    left_out: Sequence[DatasetRow]


def by_row(header: Header, rows: Sequence[DatasetRow], answers: Iterable[Answer]) -> list[RowResult]:
    """Raises KeyError if an answer is missing."""
    found = {(answer.row, answer.model, answer.sample): answer for answer in answers}
    models, samples = range(len(header.names)), range(header.request.settings.samples)
    return [
        RowResult(row, [[found[place, model, sample] for sample in samples] for model in models])
        for place, row in enumerate(rows)
    ]


def summarise(names: Sequence[str], rows: Sequence[RowResult]) -> Summary:
    """At least one row must be scored."""
    scored, models = [row for row in rows if row.is_scored], range(len(names))
    return Summary(
        models=[_model_score(names[model], model, rows, scored) for model in models],
        differences=[_difference(names, a, b, scored) for a, b in combinations(models, 2)],
        rows=len(scored),
    )


def _model_score(name: str, model: int, rows: Sequence[RowResult], scored: Sequence[RowResult]) -> ModelScore:
    scores = np.array([row.score(model) for row in scored])
    answers = [answer for row in scored for answer in row.answers[model]]
    parts = defaultdict(list)
    for answer in answers:
        for part, value in answer.parts.items():
            parts[part].append(value)
    return ModelScore(
        name=name,
        score=scores.mean(),
        interval=mean_interval(scores),
        pass_at_k=_passes(model, scored),
        parts={part: fmean(values) for part, values in parts.items()},
        mean_tokens=fmean(answer.tokens for answer in answers),
        cut_off_rows=[each.row.number for each in rows if any(one.cut_off for one in each.answers[model])],
        failed_rows=[each.row.number for each in rows if each.score(model) is None],
        trained_rows=[each.row.number for each in rows if model in each.row.trained],
    )


def _passes(model: int, scored: Sequence[RowResult]) -> list[PassAtK]:
    """Over the rows that have verdicts."""
    samples = len(scored[0].answers[model])
    counts = [count for row in scored if (count := row.correct(model)) is not None]
    passes = []
    for k in [*(k for k in _USUAL_KS if k < samples), samples] if counts else []:
        chances = np.array([pass_at_k(samples, count, k) for count in counts])
        passes.append(PassAtK(k=k, score=chances.mean(), interval=mean_interval(chances)))
    return passes


def _difference(names: Sequence[str], a: int, b: int, scored: Sequence[RowResult]) -> Difference:
    gaps = np.array([row.score(b) for row in scored]) - np.array([row.score(a) for row in scored])
    changes, interval = [row.change(a, b) for row in scored], bootstrap_interval(gaps)
    low, high = interval or (0, 0)
    return Difference(
        a=names[a],
        b=names[b],
        difference=gaps.mean(),
        interval=interval,
        fixed=changes.count("fixed"),
        broken=changes.count("broken"),
        different=bool((low > 0 or high < 0) and np.count_nonzero(gaps) >= FEWEST_CHANGES),
    )


def _texts(answers: Sequence[Answer]) -> list[str]:
    return [answer.text for answer in answers]
