"""Whether the user has agreed to run the code that a run names.

Agreement is a file in the user's data folder, named after the run's real path and its code. Nothing in a
run's folder can stand for it, and a copy of the folder does not inherit it.
"""

import hashlib
import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import orjson

from workbench.experiment.settings import walk
from workbench.runs.run import Run
from workbench.runs.store import RunStore
from workbench.system.errors import InputError
from workbench.system.locations import data_folder
from workbench.system.translation import tr
from workbench.system.user_code import names_code

_SECONDS_TO_CREATE_A_RUN = 2
_MOST_RUNS_FOLLOWED = 100
_RUN_TESTS = ("code", "by-source")


def needed(run: Run) -> list[str]:
    """The code that training the run would execute, if the user has not agreed to it yet."""
    code = named_code(run)
    return code if code and not _agreement(run, code).exists() else []


def needed_to_try(run: Run) -> list[str]:
    """The same for evaluating or playing it, which also goes ahead for a run that began in this folder.

    That covers the user's own runs from before agreements were kept.
    """
    return [] if _was_written_here(run) else needed(run)


def give(run: Run) -> None:
    if code := named_code(run):
        # Without a data folder to write to, the question just comes again.
        with suppress(OSError):
            file = _agreement(run, code)
            file.parent.mkdir(parents=True, exist_ok=True)
            file.touch()


class ConsentNeeded(InputError):
    """Ask the user about `code`, and on a yes try again with `trusted`."""

    def __init__(self, run: Run, code: list[str]) -> None:
        super().__init__(
            tr(
                "Run {id} was not started here, and training it would execute code that it names: {code}. If "
                "you have read that code and trust it, add --trust-code.",
                id=run.id,
                code="; ".join(map(repr, code)),
            )
        )
        self.code = code


def settle(runs: Sequence[Run], trusted: bool) -> None:
    """Record the user's agreement, or raise ConsentNeeded if there is none."""
    if lacking := {run: code for run in runs if (code := needed(run))}:
        if not trusted:
            named = dict.fromkeys(each for own in lacking.values() for each in own)
            raise ConsentNeeded(next(iter(lacking)), list(named))
        for run in lacking:
            give(run)


def named_code(run: Run) -> list[str]:
    """Its own, and that of the experts whose environments it would make to record them."""
    code: list[str] = []
    runs = [run]
    for each in runs:
        # An experiment that cannot be read cannot be run either.
        with suppress(InputError):
            for found in _code_and_experts(each):
                if isinstance(found, str):
                    code.append(found)
                elif found not in runs:
                    runs.append(found)
        if len(runs) > _MOST_RUNS_FOLLOWED:
            return [*dict.fromkeys(code), "whatever its earlier runs name"]
    return list(dict.fromkeys(code))


def _code_and_experts(run: Run) -> Iterator[str | Run]:
    experiment = run.experiment()
    for key, description, table in walk(type(experiment), experiment.document()):
        name, value = description.name, table[description.name]
        if not value:
            continue
        if description.picker == "function" or (description.picker == "environment" and names_code(value)):
            yield value
        elif name == "trust_remote_code":
            yield f"the code of the model {table.get('model', key)}"
        elif key.startswith(("task.reward.", "task.judge.")) and name == "kind" and value in _RUN_TESTS:
            yield "the tests in its dataset"
        elif name == "demonstrations" and (expert := RunStore(run.path.parent).lookup(value)):
            yield expert


def _agreement(run: Run, code: list[str]) -> Path:
    subject = os.fsencode(run.path.resolve()) + orjson.dumps(code)
    return data_folder() / "trusted-runs" / hashlib.sha256(subject).hexdigest()


def _was_written_here(run: Run) -> bool:
    """The system stamps a file when it is copied or unpacked, and no archive can set that stamp."""
    try:
        stamped = run.experiment_file.stat().st_ctime
        record = run.stored_record()
        return not record.machine and abs(stamped - record.created) < _SECONDS_TO_CREATE_A_RUN
    except (OSError, InputError):
        return False
