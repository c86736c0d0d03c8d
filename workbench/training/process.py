"""The life of a training process: check every stack of a job, then train them in turn."""

import os
import platform
import threading
import time
import traceback
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext, suppress
from importlib import metadata
from itertools import groupby

import psutil

from workbench import __version__
from workbench.errors import InputError
from workbench.runs.run import Run
from workbench.training.journal import Journal
from workbench.training.loop import Loop, Stopped, Tell, tell_nobody
from workbench.training.protocol import Context, load_family

_LIBRARIES = ("torch", "numpy", "gymnasium", "transformers", "trl", "peft", "accelerate")


Followers = Callable[[Context, Callable[[Exception], None]], AbstractContextManager[Tell]]
"""Has other processes train a stack beside this one. It calls its second argument to give up on them."""


def _local_followers(context: Context, give_up: Callable[[Exception], None]) -> AbstractContextManager[Tell]:
    if (processes := getattr(context.experiment.training, "processes", 1)) == 1:
        return nullcontext(tell_nobody)
    from workbench.training.peers import local_followers  # It imports torch, which takes seconds.

    return local_followers(context, processes, give_up)


def train_job(
    runs: Sequence[Run], own_process: bool = False, followers: Followers = _local_followers
) -> None:
    """Train queued runs to their end. `own_process` lets it take over the process's output and exit."""
    journals = [Journal(run) for run in runs]
    versions = _versions()
    for journal in journals:
        journal.publish(versions=versions)
    if own_process:
        threading.Thread(target=_watch_for_abort, args=(journals,), daemon=True).start()
    loops = [Loop(list(stack)) for _, stack in groupby(journals, lambda journal: journal.record.stack)]
    try:
        for loop in loops:
            loop.announce("Checking the settings", None)
            load_family(loop.context.experiment.task.kind).check(loop.context)
            loop.announce("", None)
    except (Exception, Stopped) as error:
        _end(journals, error)
        return
    for loop in loops:
        if own_process:
            _send_output_to(loop.journals)
        try:
            _require_parents(loop.journals[0], journals)
            with followers(
                loop.context, lambda error: _exit(journals, error) if own_process else None
            ) as tell:
                loop.train(tell)
        except (Exception, Stopped) as error:
            refused = isinstance(error, InputError) and loop.journals[0].record.step == 0
            _end(journals if refused or isinstance(error, Stopped) else loop.journals, error)
            if refused or isinstance(error, Stopped):
                return
        loop.release()


def _require_parents(journal: Journal, job: Sequence[Journal]) -> None:
    for other in job:
        if other.run.id in journal.record.parents.values() and other.record.status == "failed":
            raise RuntimeError(f"The stage before it, '{other.record.name}', failed: {other.record.error}")


def _end(journals: Sequence[Journal], error: BaseException) -> None:
    for journal in [journal for journal in journals if journal.is_open]:
        if isinstance(error, Stopped):
            journal.end("stopped")
        elif isinstance(error, InputError):
            refusal = list(error.problems) if journal.record.step == 0 else []
            journal.end("failed", error=str(error), refusal=refusal)
        else:
            journal.run.log("".join(traceback.format_exception(error)))
            journal.end("failed", error=_cause(error))


def _cause(error: BaseException) -> str:
    cause = f"{type(error).__name__}: {error}"
    if isinstance(error, MemoryError) or "out of memory" in cause or "can't allocate memory" in cause:
        return f"Out of memory. Lower the batch size or the maximum length, or use a smaller model. ({cause})"
    return cause


def _watch_for_abort(journals: Sequence[Journal]) -> None:
    """End the process when asked, even while a step or a user's environment hangs."""
    while not any(journal.is_open and journal.run.command() == "abort" for journal in journals):
        time.sleep(0.25)
    _exit(journals, Stopped())


def _exit(journals: Sequence[Journal], error: BaseException) -> None:
    try:
        for child in psutil.Process().children(recursive=True):
            with suppress(psutil.Error):
                child.kill()
        _end(journals, error)
    finally:
        os._exit(0)


def _send_output_to(stack: Sequence[Journal]) -> None:
    with stack[0].run.log_file.open("ab") as log:
        os.dup2(log.fileno(), 1)
        os.dup2(log.fileno(), 2)
    for journal in stack[1:]:
        journal.run.log(f"Output from libraries is in the log of seed {stack[0].record.seed}.")


def _versions() -> dict[str, str]:
    versions = {"rl-workbench": __version__, "python": platform.python_version()}
    return versions | {library: metadata.version(library) for library in _LIBRARIES}
