"""Save and stop a sweep, or a run while the other seeds of its job go on."""

import time
from argparse import ArgumentParser, Namespace

from workbench.commands.terminal.following import print_results
from workbench.commands.terminal.options import add_json, say
from workbench.commands.terminal.steering import add_runs_to_steer, runs_to_steer
from workbench.commands.terminal.sweeps import named_sweep, report_sweep
from workbench.jobs.queue.queue import Queue
from workbench.jobs.stopping import SECONDS_TO_FORCE
from workbench.jobs.supervisor import Job
from workbench.runs.record import ACTIVE
from workbench.runs.run import Run
from workbench.system.errors import InputError

EXAMPLES = """\
workbench stop RUN
workbench stop RUN --all-seeds --force
workbench stop SWEEP"""


def configure(parser: ArgumentParser) -> None:
    add_runs_to_steer(parser)
    parser.add_argument(
        "--force", action="store_true", help="end it at once, without saving, even if it hangs"
    )
    add_json(parser)


def execute(arguments: Namespace) -> int:
    if sweep := named_sweep(arguments):
        queue = Queue(sweep.store.folder)
        with queue.editing() as state:
            trials, entry = state.trials(sweep.id), state.find(sweep.id)
        if not (entry or trials):
            raise InputError("Sweep {id} is not in the queue, so there is nothing to stop.", id=sweep.id)
        queue.cancel(*(each.id for each in ([entry] if entry else trials)), force=arguments.force)
        _wait_for([run for trial in trials for run in queue.runs_of(trial)])
        report_sweep(sweep, arguments.json)
        return 0
    runs = runs_to_steer(arguments)
    for run in reversed(runs):
        Job([run]).steer("abort" if arguments.force else "stop")
    _wait_for(runs)
    print_results({run: run.record() for run in runs}, arguments.json)
    return 0


def _wait_for(runs: list[Run]) -> None:
    deadline = time.monotonic() + SECONDS_TO_FORCE
    while (left := list(filter(_is_obeying, runs))) and time.monotonic() < deadline:
        time.sleep(0.1)
    for run in left:
        say(f"{run.id} is still stopping. If it hangs: workbench stop {run.id} --force")


def _is_obeying(run: Run) -> bool:
    return (record := run.record()).status in ACTIVE and not record.out_of_touch
