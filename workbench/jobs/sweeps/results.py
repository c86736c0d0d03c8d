"""How a sweep's trials came out, read from their runs' records."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from workbench.analysis.accuracy import group_accuracy_context
from workbench.analysis.comparison.labels import setting_label
from workbench.analysis.comparison.tasks import changes_the_task
from workbench.analysis.statistics.estimates import iqm
from workbench.experiment.search.sweep import Values
from workbench.jobs.sweeps.folder import SweepFolder, SweepLog, Trial
from workbench.runs.groups import MOST_TELLING_FIRST, training_seconds
from workbench.runs.record import ACTIVE, Record, Status
from workbench.runs.run import Run
from workbench.system.errors import InputError

TrialStatus = Status | Literal["pruned", "deleted"]
Records = Callable[[str], Record | None]
"""A run's record by its id, or None if it is gone."""
CUT_SHORT = ("stopped", "interrupted")


@dataclass(frozen=True)
class Outcome:
    number: int
    values: Values
    runs: tuple[str, ...]
    status: TrialStatus
    score: float | None
    """The interquartile mean over seeds, so far. None unless every seed has a score."""
    scores: tuple[float, ...]
    done: float
    seconds: float
    error: str
    task: str = ""
    """The varied settings that change its task, as text. Only trials with the same are ranked together."""
    context: str = ""
    """The count and interval of a score that is an accuracy."""

    @property
    def counts(self) -> bool:
        """Only a trial whose every seed finished can be the best: a lost seed is seldom a good one."""
        return self.status == "finished" and self.score is not None


def outcome_of(number: int, trial: Trial, metric: str, find: Records) -> Outcome:
    records = [record for id in trial.runs if (record := find(id))]
    scores = [score for record in records if (score := record.summary.get(metric)) is not None]
    status: TrialStatus = "deleted"
    if records and len(records) == len(trial.runs):
        status = min((record.status for record in records), key=MOST_TELLING_FIRST.index)
    is_pruned = trial.is_pruned and status == "stopped"
    is_whole = len(scores) == len(trial.runs) or is_pruned
    score = iqm(scores) if is_whole and status not in ("failed", "deleted") else math.nan
    return Outcome(
        number=number,
        values=trial.values,
        runs=tuple(trial.runs),
        status="pruned" if is_pruned else status,
        score=score if math.isfinite(score) else None,
        scores=tuple(scores),
        done=sum(record.done for record in records) / max(1, len(records)),
        seconds=training_seconds(records),
        error=next((record.error for record in records if record.error), ""),
        context=group_accuracy_context([record.summary for record in records], metric),
        task=", ".join(
            setting_label(key, value) for key, value in trial.values.items() if changes_the_task(key, metric)
        ),
    )


def outcomes_of(log: SweepLog, find: Records) -> list[Outcome]:
    """Task by task, best first: the trials that count, then the others by their score so far."""
    found = [outcome_of(number, trial, log.metric, find) for number, trial in enumerate(log.trials, 1)]
    sign = -1 if log.higher_is_better else 1
    return [
        outcome
        for own in by_task(found).values()
        for outcome in sorted(own, key=lambda it: (not it.counts, it.score is None, sign * (it.score or 0)))
    ]


def by_task(outcomes: Sequence[Outcome]) -> dict[str, list[Outcome]]:
    tasks: dict[str, list[Outcome]] = {}
    for outcome in outcomes:
        tasks.setdefault(outcome.task, []).append(outcome)
    return tasks


def bests_of(outcomes: Sequence[Outcome]) -> list[Outcome]:
    """Each task's best trial. `outcomes` are ranked. A trial that is alone on its task has beaten none."""
    tasks = by_task(outcomes).values()
    return [own[0] for own in tasks if own[0].counts and (len(own) > 1 or len(tasks) == 1)]


def best_of(outcomes: Sequence[Outcome]) -> Outcome | None:
    """None too where the trials are on several tasks."""
    return next(iter(bests_of(outcomes)), None) if len(by_task(outcomes)) == 1 else None


def merits(outcomes: Sequence[Outcome], higher_is_better: bool) -> dict[int, float]:
    """For each trial that counts, by number: from 0 for its task's worst score to 1 for the best."""
    found = {}
    for own in by_task(outcomes).values():
        sign = 1 if higher_is_better else -1
        scores = {each.number: sign * each.score for each in own if each.counts and each.score is not None}
        worst, best = min(scores.values(), default=0), max(scores.values(), default=0)
        for number, score in scores.items():
            found[number] = (score - worst) / (best - worst) if best > worst else 1.0
    return found


def trial_row(log: SweepLog, outcome: Outcome) -> dict[str, Any]:
    """For a table, with a column for each varied setting."""
    return {
        "trial": outcome.number,
        **{dimension.key: outcome.values.get(dimension.key) for dimension in log.dimensions},
        **{name: getattr(outcome, name) for name in ("score", "status", "task", "seconds", "error")},
        "scores": list(outcome.scores),
        "runs": list(outcome.runs),
    }


def sweep_status(log: SweepLog, outcomes: Sequence[Outcome], is_in_queue: bool) -> Status:
    if is_in_queue or any(outcome.status in ACTIVE for outcome in outcomes):
        return "running" if outcomes else "queued"
    if log.error or (log.is_complete and all(outcome.status == "failed" for outcome in outcomes)):
        return "failed"
    return "stopped" if can_resume(log, outcomes) else "finished"


def can_resume(log: SweepLog, outcomes: Sequence[Outcome]) -> bool:
    """Whether a sweep that has ended has anything left to train."""
    return not log.is_complete or any(outcome.status in CUT_SHORT for outcome in outcomes)


def records_on_disk(folder: SweepFolder) -> Records:
    """Reads the record of a run that has finished or failed only once."""
    ended: dict[str, Record] = {}

    def find(id: str) -> Record | None:
        try:
            record = ended.get(id) or Run(folder.store.folder / id).record()
        except InputError:
            return None
        if record.status not in (*ACTIVE, *CUT_SHORT):
            ended[id] = record
        return record

    return find
