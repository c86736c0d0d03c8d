"""The user's agreements to execute the code that a run or a sweep names.

An agreement is a file in the user's data folder, named after the real path of the run's folder and the
code. Nothing in that folder can stand for it, and a copy of the folder does not inherit it.
"""

import hashlib
import os
from collections.abc import Iterable, Sequence
from pathlib import Path

import orjson

from workbench.experiment.base import Experiment
from workbench.experiment.code import named_code
from workbench.system import code_guard
from workbench.system.errors import InputError
from workbench.system.locations import data_folder

_UNSAVED = "WORKBENCH_AGREEMENTS"
"""Where the data folder is read-only, this variable takes the agreements to the training process."""


class ConsentNeeded(InputError):
    """Ask the user about `code`, and on a yes try again with `trusted`."""

    def __init__(self, run_id: str, code: list[str]) -> None:
        super().__init__(
            "Run {id} was not started here, and this would execute code that it names: {code}. If you have "
            "read that code and trust it, add --trust-code.",
            id=run_id,
            code="; ".join(map(repr, code)),
        )
        self.code = code


def agree(folder: Path, code: Iterable[str]) -> None:
    for name in code:
        file = _file(folder, [name])
        try:
            file.parent.mkdir(parents=True, exist_ok=True)
            file.touch()
        except OSError:
            os.environ[_UNSAVED] = f"{file.name} {os.environ.get(_UNSAVED, '')}"[:65_000]


def not_agreed(folder: Path, code: Sequence[str]) -> list[str]:
    # Version 0.1 stored one agreement for the whole list.
    if not code or _exists(_file(folder, code)):
        return []
    return [name for name in code if not _exists(_file(folder, [name]))]


def guard(folder: Path, experiment: Experiment) -> None:
    """Tell `code_guard` which of a stored experiment's code may be loaded."""
    code = named_code(experiment)
    lacking = not_agreed(folder, list(code))
    for name, subject in code.items():
        if name in lacking:
            code_guard.withhold(subject, ConsentNeeded(folder.name, lacking))
        else:
            code_guard.permit(subject)


def _exists(file: Path) -> bool:
    return os.path.exists(file) or file.name in os.environ.get(_UNSAVED, "")  # noqa: PTH110 - never raises


def _file(folder: Path, code: Sequence[str]) -> Path:
    subject = os.fsencode(folder.resolve()) + orjson.dumps(code)
    return data_folder() / "trusted-runs" / hashlib.sha256(subject).hexdigest()
