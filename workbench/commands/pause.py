"""Pause a run, while the other seeds of its job go on."""

from argparse import ArgumentParser, Namespace

from workbench.commands.terminal.options import say
from workbench.commands.terminal.steering import add_runs_to_steer, runs_to_steer
from workbench.jobs.stopping import give_command

EXAMPLES = """\
workbench pause RUN
workbench pause RUN --all-seeds"""


def configure(parser: ArgumentParser) -> None:
    add_runs_to_steer(parser)


def execute(arguments: Namespace) -> int:
    give_command(runs := runs_to_steer(arguments), "pause")
    for run in runs:
        say(f"Pausing {run.id}. `workbench resume {run.id}` continues it.")
    return 0
