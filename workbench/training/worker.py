"""A process that trains seed after seed of one job, so that its start-up is paid once.

The job's process sends it `train` with a run's folder, and `turn` with a `Signal`. It answers each `train`
with an `Outcome`.
"""

import ctypes
import faulthandler
import gc
import os
import signal
import sys
import threading
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from queue import SimpleQueue
from typing import IO, Literal

from workbench.runs.run import Run
from workbench.runs.waiting import ProcessId
from workbench.system.processes import (
    Message,
    exit_with_parent,
    on_request_to_stop,
    read_messages,
    send_to_parent,
)
from workbench.training.line import Line
from workbench.training.loop import Turn
from workbench.training.run_writer import RunWriter
from workbench.training.runner import Runner

Signal = Literal["go", "wait", "give way"]
Outcome = Literal["ended", "refused", "gave way"]

_PR_SET_PDEATHSIG = 1


def main(job_process: str, *modules: str) -> None:
    """`modules` are imported ahead of the first run."""
    faulthandler.enable()
    runner = Runner(Line([]))
    on_request_to_stop(runner.stop)
    exit_with_parent()
    if sys.platform == "linux":  # This holds even while C code keeps Python's threads from running.
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
    orders = _Orders()
    runner.take_over_the_process()
    for module in modules:
        with suppress(Exception):  # The run that needs it will fail with the cause.
            import_module(module)
    gc.freeze()  # Collecting need not search the libraries' objects.
    turn = Turn(lambda: orders.signal == "wait", lambda: orders.signal == "give way")
    while folder := orders.runs.get():
        outcome = _train(Run(Path(folder)), runner, turn, ProcessId.of(int(job_process)))
        send_to_parent(Message(outcome))
        gc.collect()
    gc.freeze()


def _train(run: Run, runner: Runner, turn: Turn, job_process: ProcessId) -> Outcome:
    if not run.experiment_file.exists() or not (writer := RunWriter(run, has_spare=True)).is_open:
        return "ended"
    runner.train(writer, turn)
    if writer.is_open:
        writer.hand_over(job_process)
        return "gave way"
    return "refused" if writer.record.refusal else "ended"


class _Orders:
    """What the job's process has sent. An empty folder says that nothing more will come."""

    def __init__(self) -> None:
        self.runs: SimpleQueue[str] = SimpleQueue()
        self.signal: Signal = "go"
        stream = os.fdopen(os.dup(0), "rb")
        with Path(os.devnull).open("rb") as nothing:  # A user's code that reads its input must not get these.
            os.dup2(nothing.fileno(), 0)
        threading.Thread(target=self._read, args=(stream,), daemon=True).start()

    def _read(self, stream: IO[bytes]) -> None:
        for message in read_messages(stream):
            if message.kind == "turn":
                self.signal = message.payload
            else:
                self.runs.put(message.payload)
        self.runs.put("")
