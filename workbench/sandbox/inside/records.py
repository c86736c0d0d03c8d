"""What goes into the sandbox and what comes out. Each crosses as a JSON list."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

Outcome = Literal["passed", "failed", "runtime-error", "compile-error"]
Mechanism = Literal["bubblewrap", "landlock", "none"]

MEGABYTE = 2**20
MOST_OUTPUT = 4 * MEGABYTE
"""Also the greatest size of a file."""


class Limits(NamedTuple):
    seconds: float = 3.0
    """Of processor time, so that a busy machine gives the same verdicts."""
    megabytes: int = 512

    @property
    def wall_seconds(self) -> float:
        """For a program that sleeps or waits."""
        return 3 * self.seconds + 2


class Program(NamedTuple):
    """Without tests or an expression it is a script, which passes by running to its end."""

    source: str
    tests: Sequence[str] = ()
    """Pieces of Python that fail by an assertion. They may use the program's names."""
    setup: str = ""
    """Runs before the tests."""
    entry_point: str = ""
    """A name that is taken from the program even though `setup` defines it."""
    expression: str = ""
    """Evaluated after the program, to give the result's `value`."""
    input: str = ""


class Verdict(NamedTuple):
    """The judge's account."""

    outcome: Outcome
    message: str = ""
    value: str | None = None
    executed: Sequence[int] = ()
    unexecuted: Sequence[int] = ()
    left_early: bool = False


class Ending(NamedTuple):
    """The server's account."""

    status: int
    """The program's exit status, or minus the signal that ended it."""
    out_of_time: bool
    left_files: bool
