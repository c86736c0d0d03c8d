"""Asking in the terminal before the code that a stranger's run names is executed."""

import sys
from argparse import ArgumentParser
from collections.abc import Callable
from typing import TypeVar

from workbench.commands.terminal.options import say
from workbench.runs import consent
from workbench.runs.run import Run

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
    except consent.ConsentNeeded as needed:
        if not (sys.stdin and sys.stdin.isatty()):
            raise
        say("This run was not started here, and names code that would be executed with your permissions:")
        say("\n".join(f"  {code!r}" for code in needed.code))
        say("Execute it? [y/N]")
        if sys.stdin.readline().strip().lower() not in ("y", "yes"):
            raise
    return attempt(True)


def mention_code(run: Run) -> None:
    """Evaluating, recording and exporting never ask, because scripts rely on that for copied runs."""
    if code := consent.needed_to_try(run):
        say(
            f"This run was not started here, and may execute code that it names: {'; '.join(map(repr, code))}"
        )
