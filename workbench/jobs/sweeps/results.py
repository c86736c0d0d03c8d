"""How a sweep's trials came out, read from their runs' records."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

from workbench.analysis.statistics.estimates import iqm
from workbench.experiment.search.sweep import Values
from workbench.jobs.sweeps.folder import SweepFolder, SweepLog, Trial
from workbench.runs.groups import MOST_TELLING_FIRST
from workbench.runs.record import ACTIVE, Record, Status
from workbench.runs.run import Run
from workbench.system.errors import InputError

TrialStatus = Status | Literal["pruned", "deleted"]
Records = Callable[[str], Record | None]
"""A run's record by its id, or None if it is gone."""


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
        seconds=sum({record.stack: record.seconds for record in records}.values()),
        error=next((record.error for record in records if record.error), ""),
    )


def outcomes_of(log: SweepLog, find: Records) -> list[Outcome]:
    """Best first: the trials that count, then the others by their score so far."""
    found = [outcome_of(number, trial, log.metric, find) for number, trial in enumerate(log.trials, 1)]
    sign = -1 if log.higher_is_better else 1
    return sorted(found, key=lambda each: (not each.counts, each.score is None, sign * (each.score or 0)))


def best_of(outcomes: Sequence[Outcome]) -> Outcome | None:
    return outcomes[0] if outcomes and outcomes[0].counts else None


def sweep_status(log: SweepLog, outcomes: Sequence[Outcome], is_in_queue: bool) -> Status:
    if is_in_queue or any(outcome.status in ACTIVE for outcome in outcomes):
        return "running" if outcomes else "queued"
    if log.error or (log.is_complete and all(outcome.status == "failed" for outcome in outcomes)):
        return "failed"
    return "finished" if log.is_complete else "stopped"


def records_on_disk(folder: SweepFolder) -> Records:
    """Reads the record of an ended run only once."""
    ended: dict[str, Record] = {}

    def find(id: str) -> Record | None:
        try:
            record = ended.get(id) or Run(folder.store.folder / id).record()
        except InputError:
            return None
        if record.status not in (*ACTIVE, "interrupted"):
            ended[id] = record
        return record

    return find
