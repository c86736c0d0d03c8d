"""What the commands that steer runs in training share."""

from argparse import ArgumentParser, Namespace

from workbench.commands.terminal.options import add_runs, named_runs
from workbench.jobs.resuming import other_seeds
from workbench.runs.record import ACTIVE
from workbench.runs.run import Run
from workbench.system.errors import InputError


def add_runs_to_steer(parser: ArgumentParser) -> None:
    add_runs(parser)
    parser.add_argument("--all-seeds", action="store_true", help="also the seeds that were started with it")


def runs_to_steer(arguments: Namespace) -> list[Run]:
    named = named_runs(arguments)
    runs = named + other_seeds(named) if arguments.all_seeds else named
    if active := [run for run in runs if run.record().status in ACTIVE]:
        return active
    raise InputError("Run {id} is not training or waiting to, so there is nothing to do.", id=named[0].id)
