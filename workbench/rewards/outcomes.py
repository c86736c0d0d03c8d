"""Responses that get no ordinary score: those on which the reward fails, and those that were cut off."""

import math
from collections.abc import Sequence
from dataclasses import replace

from workbench.rewards.calling import Overdue
from workbench.rewards.scores import Attempt, Score, Scorer
from workbench.runs.agreements import ConsentNeeded
from workbench.system.errors import InputError, Outage
from workbench.system.translation import tr

Outcome = Score | str
"""A score, or why there is none."""


class PartlyScored(Outage):
    """From a scorer whose calls are too dear to repeat. Its message is the first failure's cause."""

    def __init__(self, outcomes: Sequence[Outcome], setting: str = "") -> None:
        super().__init__("{cause}", setting, cause=next(each for each in outcomes if isinstance(each, str)))
        self.outcomes = list(outcomes)


def score_each(reward: Scorer, attempts: Sequence[Attempt]) -> list[Outcome]:
    """A failure on one attempt costs no other its score. One that every attempt would meet is raised."""
    try:
        outcomes: Sequence[Outcome] = reward(attempts)
    except PartlyScored as error:
        outcomes = error.outcomes
    except (Outage, Overdue, ConsentNeeded):
        raise
    except InputError as error:
        if len(attempts) > 1:
            return [outcome for attempt in attempts for outcome in score_each(reward, [attempt])]
        return [error.problems[0].message]
    return [
        each
        if isinstance(each, str) or math.isfinite(each.total)
        else tr("The score is not a finite number.")
        for each in outcomes
    ]


def as_no_answer(score: Score, blank: Score) -> Score:
    """For a response that was cut off, even if a verifier found an answer in its working.

    `blank` is the score of an empty response to the same row.
    """
    lower = min(score, blank, key=lambda each: each.total)
    note = tr("It was cut off, so it counts as no answer.")
    return replace(lower, correct=False, note=note, evidence=score.evidence)
