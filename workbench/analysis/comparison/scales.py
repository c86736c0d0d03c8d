"""Putting each task's scores on one scale, from 0 to 1, so that tasks can be pooled."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from workbench.analysis.comparison.cohorts import Cohort
from workbench.analysis.reference_scores import known_scores, scores_of
from workbench.analysis.statistics.estimates import Array, finite_scores
from workbench.analysis.wording import number
from workbench.runs.metrics.catalogue import look_up
from workbench.runs.record import ReferenceScores
from workbench.system.translation import marked, tr

_RETURNS = ("eval/return", "reward/mean")
_SHARES = ("eval/accuracy", "reward/correct", "eval/score")
# Scores that only chance sets apart from a random policy's would make a scale of noise.
_STANDARD_ERRORS = 3


@dataclass(frozen=True)
class Scale:
    zero: float
    one: float
    template: str

    def __call__(self, scores: ArrayLike) -> Array:
        return np.asarray((finite_scores(scores) - self.zero) / (self.one - self.zero))

    @property
    def meaning(self) -> str:
        return tr(self.template, zero=number(self.zero), one=number(self.one))


def references_of(cohorts: Sequence[Cohort], metric: str) -> ReferenceScores:
    """Of cohorts on one task. They are returns, so they say nothing of another metric."""
    found = [scores_of(each.group.record, each.documents[0]) for each in cohorts if metric in _RETURNS]

    def rank(it: ReferenceScores) -> tuple[bool, bool, bool, float]:
        """The stored scores rest on the most episodes. The order of the runs must not decide."""
        is_stored = it == known_scores(cohorts[0].group.record.task)
        return it.random is not None, it.solved is not None, is_stored, it.random or 0

    return max(found, key=rank, default=ReferenceScores())


def scale_of(cohorts: Sequence[Cohort], scores: Sequence[float], metric: str) -> Scale | None:
    """`scores` are those of all the runs on the task. None if nothing gives them a scale."""
    if metric in _SHARES or metric.startswith("eval/score_"):
        return Scale(0, 1, marked("the score is already from 0 to 1"))
    known, values = references_of(cohorts, metric), finite_scores(scores)
    worst, best = float(values.min()), float(values.max())
    if known.random is not None and known.solved is not None and known.solved > known.random:
        return Scale(
            known.random, known.solved, marked("0 is a random policy ({zero}) and 1 is solved ({one})")
        )
    if known.random is not None and best > known.random + _STANDARD_ERRORS * (known.random_error or 0):
        return Scale(
            known.random, best, marked("0 is a random policy ({zero}) and 1 is the best run here ({one})")
        )
    if look_up(metric).better == "lower":
        worst, best = best, worst
    template = marked("0 is the worst run here ({zero}) and 1 is the best ({one})")
    return Scale(worst, best, template) if worst != best else None
