"""What the commands that steer runs in training share."""

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence

from workbench.commands.terminal.options import add_runs, named_runs, say
from workbench.jobs.queue.queue import Queue
from workbench.jobs.resuming import other_seeds
from workbench.runs.record import ACTIVE
from workbench.runs.run import Run
from workbench.system.errors import InputError


def add_runs_to_steer(parser: ArgumentParser) -> None:
    add_runs(parser)
    parser.add_argument("--all-seeds", action="store_true", help="also the seeds that were started with it")


def reach_hosts(runs: Sequence[Run]) -> None:
    """A command gets to a host only while a process here follows its job."""
    records = {run: record for run in runs if (record := run.record()).out_of_touch}
    for folder in {run.path.parent for run in records}:
        Queue(folder).keep_moving()
    for host in {record.host for record in records.values()}:
        say(f"{host} is out of touch. It is told as soon as it answers.")


def runs_to_steer(arguments: Namespace) -> list[Run]:
    named = named_runs(arguments)
    runs = named + other_seeds(named) if arguments.all_seeds else named
    if active := [run for run in runs if run.record().status in ACTIVE]:
        reach_hosts(active)
        return active
    raise InputError("Run {id} is not training or waiting to, so there is nothing to do.", id=named[0].id)
