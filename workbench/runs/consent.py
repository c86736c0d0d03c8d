"""Asking for, and recording, the user's consent to the code that runs name. `code_guard` enforces it."""

from collections.abc import Sequence
from contextlib import suppress

from workbench.experiment.code import named_code
from workbench.runs.agreements import ConsentNeeded, agree, not_agreed
from workbench.runs.run import Run
from workbench.runs.store import RunStore
from workbench.system import code_guard
from workbench.system.errors import InputError


def needed(*runs: Run) -> list[str]:
    """The code that training the runs would execute, if the user has not agreed to it yet."""
    return list(dict.fromkeys(name for run in runs for code in _lacking(run).values() for name in code))


def give(run: Run) -> None:
    """For a run that the user has just set up. It does not cover the expert that the run names."""
    agree(run.path, named_code(run.experiment()))


def allow_once(run: Run) -> None:
    """Consent that holds for this request alone."""
    for subject in named_code(run.experiment()).values():
        code_guard.permit(subject)


def settle(runs: Sequence[Run], trusted: bool) -> None:
    """Record the user's agreement, or raise ConsentNeeded if there is none."""
    if asked := [run for run in runs if needed(run)]:
        if not trusted:
            raise ConsentNeeded(asked[0].id, needed(*asked))
        for run in asked:
            for owner, code in _lacking(run).items():
                agree(owner.path, code)


def _lacking(run: Run) -> dict[Run, list[str]]:
    """Its own code, and that of the expert whose environment it would make to record demonstrations."""
    lacking = {}
    # An experiment that cannot be read cannot be run either.
    with suppress(InputError):
        experiment = run.experiment()
        own = list(named_code(experiment))
        lacking[run] = not_agreed(run.path, own)
        expert = RunStore(run.path.parent).lookup(getattr(experiment.algorithm, "demonstrations", ""))
        if expert and expert != run:
            theirs = not_agreed(expert.path, list(named_code(expert.experiment())))
            lacking[expert] = [name for name in theirs if name not in own]
    return lacking
