"""Asking in the terminal before the code that a stranger's run names is executed."""

import sys
from argparse import ArgumentParser
from collections.abc import Callable
from typing import TypeVar

from workbench.commands.terminal.options import say
from workbench.runs import consent
from workbench.runs.agreements import ConsentNeeded
from workbench.runs.run import Run
from workbench.training.fingerprints import changed_code

T = TypeVar("T")


def add_trust(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--trust-code",
        action="store_true",
        help="do not ask before executing the code named by a run that was not started here",
    )


def with_consent(attempt: Callable[[bool], T], trusted: bool) -> T:
    """`attempt` is told whether the user trusts the code. With nobody to ask, the refusal stands."""
    try:
        return attempt(trusted)
    except ConsentNeeded as needed:
        if not (sys.stdin and sys.stdin.isatty()):
            raise
        say("This run was not started here, and names code that would be executed with your permissions:")
        say("\n".join(f"  {code!r}" for code in needed.code))
        say("Execute it? [y/N]")
        if sys.stdin.readline().strip().lower() not in ("y", "yes"):
            raise
    return attempt(True)


def prepare_to_execute(run: Run, trusted: bool) -> None:
    """Ask about the run's code where that is needed, and say if the code is not what it trained with."""
    with_consent(lambda trusted: consent.settle([run], trusted), trusted)
    for name in changed_code(run):
        say(f"{name} has changed since this run trained with it, so the results may differ.")
