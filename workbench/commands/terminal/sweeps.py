"""Following a sweep from the terminal, and printing its results."""

import time
from argparse import Namespace
from collections.abc import Callable
from contextlib import suppress

from workbench.commands.terminal.consent import with_consent
from workbench.commands.terminal.following import Interrupts
from workbench.commands.terminal.options import aligned, print_json, say
from workbench.experiment.search.axes import value_text
from workbench.jobs.queue.queue import Queue
from workbench.jobs.stopping import give_command
from workbench.jobs.sweeps.evidence import findings_in
from workbench.jobs.sweeps.folder import SweepFolder, SweepLog, lookup_sweep
from workbench.jobs.sweeps.results import (
    Outcome,
    best_of,
    bests_of,
    can_resume,
    outcomes_of,
    records_on_disk,
    sweep_status,
)
from workbench.jobs.sweeps.resuming import resume_sweep
from workbench.jobs.sweeps.wording import describe_bests
from workbench.runs.record import ACTIVE
from workbench.runs.store import RunStore
from workbench.system.errors import InputError


def named_sweep(arguments: Namespace) -> SweepFolder | None:
    """For a command that takes either runs or one sweep."""
    store = RunStore(arguments.runs_dir)
    sweep = next(filter(None, (lookup_sweep(store, name) for name in arguments.runs)), None)
    if sweep and len(arguments.runs) > 1:
        raise InputError("{id} is a sweep. Name it alone, without runs or other sweeps.", id=sweep.id)
    return sweep


def follow_sweep(start: Callable[[], SweepFolder], as_json: bool, detach: bool = False) -> int:
    with Interrupts() as interrupts:
        folder = start()
        if not detach:
            _follow(folder, interrupts)
    has_failed = report_sweep(folder, as_json)
    return 130 if interrupts.count else int(has_failed)


def resume_and_follow(folder: SweepFolder, trusted: bool, as_json: bool, detach: bool = False) -> int:
    # Before Ctrl-C is caught, since this may ask a question.
    with_consent(lambda trusted: resume_sweep(folder, trusted), trusted)
    if folder.read().is_complete:
        say("This sweep has nothing left to train.")
    return follow_sweep(lambda: folder, as_json, detach)


def _follow(folder: SweepFolder, interrupts: Interrupts) -> None:
    queue, find = Queue(folder.store.folder), records_on_disk(folder)
    told: set[object] = {""}
    obeyed, is_there = 0, True
    while is_there:
        time.sleep(0.3)
        if interrupts.count > obeyed:
            obeyed = interrupts.count
            say("Saving and stopping. Ctrl-C again stops at once." if obeyed == 1 else "Stopping.")
            with suppress(InputError):
                queue.cancel(folder.id)
            for trial in queue.read().trials(folder.id) if obeyed > 1 else ():
                give_command(queue.runs_of(trial), "abort")
        is_there, _ = queue.attend(folder.id)
        state = queue.read()
        sent = (find(id) for trial in state.trials(folder.id) if trial.host for id in trial.runs[:1])
        news = (
            each.out_of_touch or each.activity
            for each in sent
            if each and (each.out_of_touch or not each.step)
        )
        for message in (state.trouble, *news):
            if message not in told:
                told.add(message)
                say(message)
        log = folder.read()
        for outcome in outcomes_of(log, find):
            if outcome.status not in ACTIVE and outcome.number not in told:
                told.add(outcome.number)
                say(f"Trial {outcome.number} of {log.planned}: {_line(outcome)}. {outcome.error}".strip())
    queue.release_dispatcher()


def report_sweep(folder: SweepFolder, as_json: bool) -> bool:
    """Prints the results, and returns whether anything failed."""
    log = folder.read()
    outcomes = outcomes_of(log, records_on_disk(folder))
    status = sweep_status(log, outcomes, Queue(folder.store.folder).read().find(folder.id) is not None)
    if log.error:
        say(f"The sweep ended early: {log.error}")
    findings = {best.number: findings_in(folder.store, best) for best in bests_of(outcomes)}
    if as_json:
        bests = [_result(best) | {"findings": findings[best.number]} for best in bests_of(outcomes)]
        head = {"id": folder.id, "path": str(folder.path), "status": status, "metric": log.metric}
        ranking = {"best": bests[0] if best_of(outcomes) else None, "best_by_task": bests}
        print_json(head | ranking | {"trials": list(map(_result, outcomes))})
    else:
        print(f"{folder.id}  {log.title}  {status}", *_table(log, outcomes), sep="\n")
    for line in describe_bests(log, outcomes, findings, status not in ACTIVE):
        (say if as_json else print)(line)
    if status not in ACTIVE and can_resume(log, outcomes):
        say(f"`workbench sweep --resume {folder.id}` trains the rest.")
    return bool(log.error) or any(outcome.status in ("failed", "interrupted") for outcome in outcomes)


def _line(outcome: Outcome) -> str:
    settings = ", ".join(f"{key}={value_text(value)}" for key, value in outcome.values.items())
    return f"{settings}: {outcome.status}" + ("" if outcome.score is None else f" at {outcome.score:.4g}")


def _table(log: SweepLog, outcomes: list[Outcome]) -> list[str]:
    keys = [dimension.key for dimension in log.dimensions]
    rows = [["trial", *keys, log.metric, "status"]]
    for each in outcomes:
        values = [value_text(each.values[key]) if key in each.values else "-" for key in keys]
        rows.append(
            [str(each.number), *values, "-" if each.score is None else f"{each.score:.4g}", each.status]
        )
    return aligned(rows) if outcomes else []


def _result(outcome: Outcome) -> dict[str, object]:
    return {
        "trial": outcome.number,
        "settings": outcome.values,
        "status": outcome.status,
        "score": outcome.score,
        "scores": outcome.scores,
        "seeds": len(outcome.runs),
        "task": outcome.task,
        "runs": outcome.runs,
        "error": outcome.error,
    }
