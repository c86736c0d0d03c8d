"""The life of a training process: check every stack of a job, then train them in turn."""

import faulthandler
import os
import sys
import threading
import time
import traceback
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext, suppress
from itertools import groupby
from pathlib import Path

from workbench.experiment.base import Experiment
from workbench.jobs.supervisor import Job
from workbench.runs.owner import HEARTBEAT_SECONDS
from workbench.runs.run import Run
from workbench.system.errors import InputError
from workbench.system.processes import exit_with_parent, kill_descendants
from workbench.system.secrets import HidingStream
from workbench.system.translation import tr
from workbench.training.failures import cause_of
from workbench.training.loop import Broadcast, GiveUp, Loop, Stopped, no_broadcast
from workbench.training.protocol import Context, load_family
from workbench.training.reproducibility import versions
from workbench.training.run_writer import RunWriter
from workbench.training.start_point import Start

Followers = Callable[[Context, GiveUp], AbstractContextManager[Broadcast]]
"""Has other processes train a stack beside this one."""


def main(run_folder: str) -> None:
    """Train the job to which the run belongs."""
    faulthandler.enable()
    train_job(Job.containing(Run(Path(run_folder))).runs, own_process=True)


def main_on_node(run_folder: str) -> None:
    """On a cluster, training ends with its host, because nobody would fetch its results."""

    def remove_scratch_folder() -> None:
        kill_descendants()
        scratch = Path(run_folder).parents[1]
        remove = "import shutil, sys; shutil.rmtree(sys.argv[1], ignore_errors=True)"
        # Becoming another program ends the trainer's threads, which would keep adding files.
        os.chdir(scratch.parent)
        os.execv(sys.executable, [sys.executable, "-I", "-c", remove, str(scratch)])

    exit_with_parent(remove_scratch_folder)
    main(run_folder)


def _local_followers(context: Context, give_up: GiveUp) -> AbstractContextManager[Broadcast]:
    if (processes := getattr(context.experiment.training, "processes", 1)) == 1:
        return nullcontext(no_broadcast)
    from workbench.training.distributed.group import local_followers  # It imports torch, which takes seconds.

    return local_followers(context, processes, give_up)


def train_job(
    runs: Sequence[Run], own_process: bool = False, followers: Followers = _local_followers
) -> None:
    """Train the runs that have not ended. `own_process` lets it take over the process's output and exit."""
    everyone = [RunWriter(run) for run in runs]
    writers = [writer for writer in everyone if writer.is_open]
    if own_process:
        sys.stdout, sys.stderr = HidingStream(sys.stdout), HidingStream(sys.stderr)
        threading.Thread(target=_keep_watch, args=(writers,), daemon=True).start()
    try:
        loops = _checked_loops(writers)
    except (Exception, Stopped) as error:
        _end(writers, error)
        return
    for loop in loops:
        try:
            if not any(writer.is_open and not writer.notice_deletion() for writer in loop.writers):
                continue
            if own_process:
                _send_output_to(loop.writers)
            _require_parents(loop.writers[0], everyone)
            with followers(
                loop.context, lambda error: _exit(writers, error) if own_process else None
            ) as broadcast:
                loop.train(broadcast)
        except (Exception, Stopped) as error:
            ends_job = isinstance(error, Stopped) or _is_refusal(error, loop.writers[0])
            _end(writers if ends_job else loop.writers, error, loop.context.experiment)
            if ends_job:
                return
        loop.release()


def _checked_loops(writers: Sequence[RunWriter]) -> list[Loop]:
    for writer in writers:
        writer.publish(versions=writer.record.versions or versions())
    starts = [Start.find(writer) for writer in writers if writer.is_open]
    loops = [Loop(list(stack)) for _, stack in groupby(starts, lambda start: start.stack)]
    for loop in loops:
        loop.announce("Checking the settings", None)
        load_family(loop.context.experiment.task.kind).check(loop.context)
        loop.announce("", None)
    return loops


def _require_parents(writer: RunWriter, job: Sequence[RunWriter]) -> None:
    for other in job:
        if other.run.id in writer.record.parents.values() and other.record.status == "failed":
            raise RuntimeError(
                tr(
                    "The stage before it, '{name}', failed: {error}",
                    name=other.record.name,
                    error=other.record.error,
                )
            )


def _is_refusal(error: BaseException, writer: RunWriter) -> bool:
    return isinstance(error, InputError) and bool(writer.record.step == 0 or writer.record.resumption)


def _end(writers: Sequence[RunWriter], error: BaseException, experiment: Experiment | None = None) -> None:
    for writer in [writer for writer in writers if writer.is_open]:
        if isinstance(error, Stopped):
            writer.end("stopped")
        elif isinstance(error, InputError) and _is_refusal(error, writer):
            writer.refuse(error)
        elif isinstance(error, InputError):
            writer.end("failed", cause_of(error, writer.run, experiment))
        else:
            cause = cause_of(error, writer.run, experiment)
            with suppress(InputError):
                writer.run.checkpoints().discard_draft()
            writer.say("".join(traceback.format_exception(error)))
            writer.end("failed", cause)


def _keep_watch(writers: Sequence[RunWriter]) -> None:
    """Show signs of life, and end the process when asked, even while a step or a user's environment hangs."""
    while not any(writer.is_open and writer.run.command() == "abort" for writer in writers):
        time.sleep(0.25)
        for writer in writers:
            if writer.is_open and time.time() - writer.record.heartbeat > HEARTBEAT_SECONDS:
                with suppress(OSError):  # The loop meets the same trouble, and says what it is.
                    writer.publish()
        if all(writer.notice_deletion() for writer in writers):
            break
    _exit(writers, Stopped())


def _exit(writers: Sequence[RunWriter], error: BaseException) -> None:
    try:
        kill_descendants()
        _end(writers, error)
    finally:
        os._exit(0)


def _send_output_to(stack: Sequence[RunWriter]) -> None:
    stack = [writer for writer in stack if writer.is_open]
    with stack[0].run.log_file.open("ab") as log:
        os.dup2(log.fileno(), 1)
        os.dup2(log.fileno(), 2)
    for writer in stack[1:]:
        writer.say(f"Output from libraries is in the log of seed {stack[0].record.seed}.")
