"""Ending the runs that an error has reached, in words that say what to do next."""

import errno
import shutil
import traceback
from collections.abc import Iterable
from contextlib import suppress

from workbench.experiment.base import Experiment
from workbench.jobs.memory_advice import memory_advice
from workbench.runs.run import Run
from workbench.system.errors import InputError, Outage
from workbench.system.processes import describe_error
from workbench.system.translation import tr
from workbench.training.devices import is_out_of_memory
from workbench.training.loop import Stopped
from workbench.training.run_writer import RunWriter

_NO_ROOM = ("No space left", "Disk quota exceeded", "not enough space")
_FULL = 2**16


def end_with(
    error: BaseException, writers: Iterable[RunWriter], experiment: Experiment | None = None
) -> None:
    for writer in [writer for writer in writers if writer.is_open]:
        if isinstance(error, Stopped):
            writer.end("stopped")
        elif isinstance(error, InputError) and (writer.record.step == 0 or writer.record.resumption):
            writer.refuse(error)
        elif isinstance(error, InputError):
            writer.end("failed", cause_of(error, writer.run, experiment))
        else:
            cause = cause_of(error, writer.run, experiment)
            with suppress(InputError):
                writer.run.checkpoints().discard_draft()
            writer.say("".join(traceback.format_exception(error)))
            writer.end("failed", cause)


def cause_of(error: BaseException, run: Run, experiment: Experiment | None) -> str:
    text = describe_error(error)
    if isinstance(error, Outage):  # What a server says of its disk is not about this one.
        return text
    number = error.errno if isinstance(error, OSError) else None
    if is_out_of_memory(error):
        return tr("Out of memory. {advice} ({text})", advice=memory_advice(experiment), text=text)
    # Libraries that write from Rust or C++ give the cause in words, or not at all.
    if (
        number in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
        or any(sign in text for sign in _NO_ROOM)
        or _is_full(run)
    ):
        return tr(
            "The disk is full. Make room, then resume the run from its last checkpoint. Lowering "
            "training.keep_checkpoints saves space. ({text})",
            text=text,
        )
    if number in (errno.EROFS, errno.EACCES, errno.EPERM) and str(run.path) in text:
        return tr(
            "The run's folder cannot be written. Allow that again, then resume the run. ({text})", text=text
        )
    return text


def _is_full(run: Run) -> bool:
    with suppress(OSError):
        usage = shutil.disk_usage(run.path)
        return usage.free < _FULL < usage.total
    return False
