"""Trying a fault's cures: each trains the run again from before the fault, and they make one job."""

import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from workbench.analysis.diagnosis.diagnoser import diagnose
from workbench.analysis.diagnosis.finding import Cure, Finding
from workbench.analysis.diagnosis.seeds import faults_of
from workbench.analysis.statistics.estimates import iqm
from workbench.experiment.base import Experiment
from workbench.jobs.forking import can_change, prepare_fork
from workbench.jobs.planning import create_runs
from workbench.jobs.resuming import checked_changes
from workbench.runs import consent
from workbench.runs.groups import MOST_TELLING_FIRST
from workbench.runs.record import Status
from workbench.runs.run import Run
from workbench.runs.store import Entry, RunStore
from workbench.system.errors import InputError, suggest
from workbench.system.translation import tr


@dataclass(frozen=True)
class Attempt:
    cure: Cure
    step: int
    """Of the checkpoint that it is forked from. At 0 it is a new run with the same seed."""
    runs: list[Run]


@dataclass(frozen=True)
class Treatment:
    finding: Finding
    originals: list[Run]
    """The seeds that have the fault."""
    attempts: list[Attempt]

    @property
    def runs(self) -> list[Run]:
        return [run for attempt in self.attempts for run in attempt.runs]


@dataclass(frozen=True)
class CureResult:
    """How a cure came out, or the original, which has no advice and no changes."""

    advice: str
    changes: dict[str, Any]
    from_step: int
    runs: list[str]
    status: Status
    score: float | None
    """The interquartile mean over the seeds, if each has a score."""
    faults: list[str]
    """The rules that still warn of any seed."""


def prepare_cures(
    seeds: Sequence[Run], rule: str = "", most: int | None = None, trust_code: bool = False
) -> Treatment:
    """Queued runs for the cures of `rule`, or of the first fault that has any, as the first seed has them."""
    if len({(run.path.parent, run.record().group or run.id) for run in seeds}) > 1:
        raise InputError("These runs were not started together. Try the cures of one experiment at a time.")
    findings = {place: diagnose(run) for place, run in enumerate(seeds)}
    faults = faults_of(findings, focus=0)
    rules = [fault.finding.rule for fault in faults]
    if rule and rule not in rules:
        advice = suggest(rule, rules)
        raise InputError("Diagnosis finds no '{rule}' in this run. {advice}", rule=rule, advice=advice)
    faults = [each for each in faults if each.finding.rule == rule or not rule]
    if not (fault := next((each for each in faults if each.finding.cure.changes), None)):
        if faults:
            advice = faults[0].finding.cure.advice
            raise InputError("No setting is known to cure this fault. {advice}", advice=advice)
        raise InputError("No known fault shows in this run's curves, so there is no cure to try.")
    originals = [seeds[place] for place in fault.seeds]
    clear_until = min(_clear_until(findings[place], fault.finding.rule) for place in fault.seeds)
    consent.settle(originals, trust_code)
    treatment = Treatment(fault.finding, originals, [])
    try:
        for place, cure in enumerate(fault.finding.cures[:most], 1):
            name = tr("{name}, cure {place}", name=Entry.read(originals[0]).name, place=place)
            treatment.attempts.append(_lay_out(originals, cure, name, clear_until))
    except BaseException:
        for run in treatment.runs:
            shutil.rmtree(run.path, ignore_errors=True)
        raise
    _join(treatment)
    return treatment


def results_of(treatment: Treatment) -> list[CureResult]:
    """The original comes first."""
    return [_result(each) for each in (Attempt(Cure(""), 0, treatment.originals), *treatment.attempts)]


def _result(attempt: Attempt) -> CureResult:
    runs = [run for run in attempt.runs if run.experiment_file.exists()]
    records = [run.record() for run in runs]
    scores = [score for record in records if (score := record.summary.get(record.score)) is not None]
    faults = (each.rule for run in runs for each in diagnose(run) if each.severity != "info")
    return CureResult(
        advice=attempt.cure.advice,
        changes=dict(attempt.cure.changes),
        from_step=attempt.step,
        runs=[run.id for run in runs],
        status=min((record.status for record in records), key=MOST_TELLING_FIRST.index, default="stopped"),
        score=iqm(scores) if len(scores) == len(attempt.runs) else None,
        faults=list(dict.fromkeys(faults)),
    )


def _clear_until(findings: Sequence[Finding], rule: str) -> int:
    """A fault that showed earlier is the likely cause, so the fork comes before that too."""
    own = next(each for each in findings if each.rule == rule)
    earlier = [each for each in findings if each.step <= own.step and each.severity != "info"]
    return min(each.clear_until for each in (own, *earlier))


def _lay_out(originals: Sequence[Run], cure: Cure, name: str, clear_until: int) -> Attempt:
    store = RunStore(originals[0].path.parent)
    changes = {**cure.changes, "name": name}
    experiment, changed = checked_changes(originals[0], changes)
    if all(map(can_change, changed)) and (step := _fork_step(originals, experiment, clear_until)):
        return Attempt(cure, step, prepare_fork(store, originals, str(step), changes))
    return Attempt(cure, 0, create_runs(store, [experiment], [run.record().seed for run in originals]))


def _fork_step(originals: Sequence[Run], cured: Experiment, clear_until: int) -> int:
    """The latest checkpoint that all the seeds have and that leaves something to train, or 0."""
    shared = set.intersection(*({each.step for each in run.checkpoints().all()} for run in originals))
    return max((step for step in shared if step <= clear_until and step < cured.training.steps), default=0)


def _join(treatment: Treatment) -> None:
    job = [run.id for run in treatment.runs]
    for stack, attempt in enumerate(treatment.attempts):
        for run in attempt.runs:
            run.write_record(run.stored_record().model_copy(update={"job": job, "stack": stack}))
