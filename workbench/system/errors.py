"""Refused input, described so that the window and the command line can both show it."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path

from workbench.system.translation import joined, marked, tr


@dataclass(frozen=True)
class Problem:
    """One thing wrong. `setting` is the dotted key that the window shows the message beside."""

    message: str
    setting: str = ""

    def __str__(self) -> str:
        return f"{self.setting}: " + self.message if self.setting else self.message


class InputError(Exception):
    """Input that cannot be used. Each message names the cause and the cure.

    The message is a template for `values`, as with `tr`, so that the window can translate it.
    """

    def __init__(
        self, message: str, setting: str = "", more: Iterable[Problem] = (), **values: object
    ) -> None:
        message = tr(message, **values)
        self.problems = (Problem(message, setting), *more)
        super().__init__(message, setting, self.problems[1:])

    @classmethod
    def of(cls, problems: Iterable[Problem]) -> "InputError":
        first, *more = problems
        return cls(first.message, first.setting, more)

    def __str__(self) -> str:
        return joined("\n", map(str, self.problems))


class Outage(InputError):
    """A service that a run calls between two updates has failed. The run saves a checkpoint as it ends."""


@contextmanager
def reading(path: Path | str, setting: str = "") -> Iterator[None]:
    """Turns an OSError into a refusal."""
    try:
        yield
    except OSError as error:
        message = marked("{path} cannot be read: {cause}. Check the path and its permissions.")
        raise InputError(
            message, setting, path=error.filename or path, cause=error.strerror or error
        ) from None


@contextmanager
def writing(path: Path | str, setting: str = "") -> Iterator[None]:
    """Turns an OSError into a refusal."""
    try:
        yield
    except OSError as error:
        message = marked("{path} cannot be written: {cause}. Make room, or choose another place.")
        raise InputError(message, setting, path=path, cause=error.strerror or error) from None


def suggest(word: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest known name, or lists them when none is near."""
    names = {name.lower(): name for name in known}
    if near := get_close_matches(word.lower(), names, n=1):
        return tr("Did you mean '{name}'?", name=names[near[0]])
    shown = list(names.values())
    if len(shown) > 20:
        return tr("Choose from {names}, …", names=", ".join(shown[:20]))
    return tr("Choose from {names}.", names=", ".join(shown)) if shown else ""
