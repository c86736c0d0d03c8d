"""Train a grid or a search over settings, and rank the trials."""

import time
from argparse import ArgumentParser, Namespace
from contextlib import suppress

from workbench.commands.terminal.following import Interrupts
from workbench.commands.terminal.options import (
    add_experiment,
    add_json,
    add_runs_dir,
    aligned,
    changes_of,
    print_json,
    say,
)
from workbench.experiment.documents import parse_assignment
from workbench.experiment.files.presets import locate_experiment
from workbench.experiment.recommended.choosing import measure_facts
from workbench.experiment.search.axes import value_text
from workbench.experiment.search.files import read_sweep
from workbench.experiment.seeds import parse_seeds
from workbench.jobs.queue.queue import Queue
from workbench.jobs.stopping import give_command
from workbench.jobs.sweeps.evidence import findings_in
from workbench.jobs.sweeps.folder import SweepFolder, SweepLog, find_sweep, list_sweeps
from workbench.jobs.sweeps.results import (
    Outcome,
    best_of,
    bests_of,
    outcomes_of,
    records_on_disk,
    sweep_status,
)
from workbench.jobs.sweeps.starting import objective, start_sweep
from workbench.jobs.sweeps.wording import describe_bests, describe_size
from workbench.runs.record import ACTIVE
from workbench.runs.store import RunStore
from workbench.system.errors import InputError

EXAMPLES = """\
workbench sweep cartpole-ppo --vary "algorithm.gamma=0.9, 0.99" --vary "algorithm.epochs=4, 20" --seeds 0-2
workbench sweep cartpole-ppo --vary "algorithm.learning_rate=1e-5..1e-2 log" --search 20
workbench sweep my-sweep.toml --dry-run
workbench sweep --show last"""


def configure(parser: ArgumentParser) -> None:
    add_experiment(parser, required=False)
    parser.add_argument(
        "--vary",
        action="append",
        default=[],
        metavar="KEY=VALUES",
        help="a list such as 0.9,0.99 or a range such as '1e-4..1e-2 log x5'; repeat it for several",
    )
    parser.add_argument("--search", type=int, metavar="TRIALS", help="search with Optuna, in place of a grid")
    parser.add_argument("--dry-run", action="store_true", help="count the runs and start nothing")
    parser.add_argument("--detach", action="store_true", help="put it in the queue and return")
    parser.add_argument("--show", metavar="SWEEP", help="print an earlier sweep's results: its id, or last")
    add_runs_dir(parser)
    add_json(parser)


def execute(arguments: Namespace) -> int:
    store = RunStore(arguments.runs_dir)
    if arguments.show:
        _report(find_sweep(store, arguments.show), arguments.json)
        return 0
    if not arguments.experiment:
        earlier = ", ".join(folder.id for folder in list_sweeps(store)[:10]) or "there are none yet"
        raise InputError(f"Name an experiment file or a preset, or --show an earlier sweep ({earlier}).")
    changes = changes_of(arguments)
    if arguments.seeds is not None:
        changes["seeds"] = parse_seeds(arguments.seeds)
    if arguments.search is not None:
        changes |= {"sweep.method": "search", "sweep.trials": arguments.search}
    path, vary = locate_experiment(arguments.experiment), dict(map(_varied, arguments.vary))
    sweep = read_sweep(path, changes, vary)
    if unmeasured := sweep.unmeasured():
        sweep = read_sweep(path, changes, vary, measure_facts(unmeasured, store.folder))
    objective(sweep)
    say(" ".join(describe_size(sweep)))
    if arguments.dry_run:
        if arguments.json:
            print_json({"trials": sweep.trial_count, "runs": sweep.run_count, "grid": sweep.grid})
        else:
            print(*map(sweep.trial_name, sweep.grid), sep="\n", end="\n" * bool(sweep.grid))
        return 0
    with Interrupts() as interrupts:
        folder = start_sweep(store, sweep)
        if not arguments.detach:
            _follow(folder, interrupts)
    has_failed = _report(folder, arguments.json)
    return 130 if interrupts.count else int(has_failed)


def _varied(text: str) -> tuple[str, object]:
    key, value = parse_assignment(text)
    return key, value if isinstance(value, list | str) else text.partition("=")[2]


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


def _report(folder: SweepFolder, as_json: bool) -> bool:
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
