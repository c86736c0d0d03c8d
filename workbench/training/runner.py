"""Training runs in this process, one at a time, with its output, its signs of life and its forced end."""

import math
import os
import sys
import threading
import time
from collections.abc import Sequence
from contextlib import suppress

from workbench.jobs.stopping import give_command, is_stopping
from workbench.runs.owner import HEARTBEAT_SECONDS
from workbench.runs.run import Run
from workbench.system.log_filter import FilteredOutput
from workbench.system.processes import kill_descendants
from workbench.system.secrets import HidingStream
from workbench.training.failures import end_with
from workbench.training.line import Line
from workbench.training.loop import Followers, Loop, Stopped, Turn, local_followers
from workbench.training.run_writer import RunWriter
from workbench.training.start_point import Start

_WATCH_SECONDS = 0.25
_SECONDS_FOR_A_FIRST_STEP = 5
"""How long a stop waits for a run that has no step to lose, and may be building a huge network."""


class Runner:
    """`line` has the runs that wait in this process."""

    def __init__(self, line: Line) -> None:
        self._line = line
        self._current: list[RunWriter] = []
        self._output: FilteredOutput | None = None
        self._is_checking = False
        self._stuck_since = math.inf

    @property
    def _held(self) -> list[RunWriter]:
        return [*self._current, *self._line.writers]

    def take_over_the_process(self) -> None:
        """From now on its output goes to the runs' logs, and it exits when its runs are aborted."""
        self._output = FilteredOutput()
        # Only this process knows the secrets that the user's code puts among its variables.
        sys.stdout, sys.stderr = HidingStream(sys.stdout), HidingStream(sys.stderr)
        threading.Thread(target=self._keep_watch, daemon=True).start()

    def check(self) -> None:
        self._is_checking, self._current = True, self._line.writers
        if self._current:
            self._send_output_to(self._current[0].run)
        self._line.check()
        self._current, self._is_checking = [], False

    def train(self, writer: RunWriter, turn: Turn, followers: Followers = local_followers) -> None:
        """The run has ended afterwards, unless it was paused and has given way to another."""
        self._current, experiment = [writer], None
        try:
            self._send_output_to(writer.run)
            start = Start.find(writer)
            experiment = start.experiment
            Loop(start, turn).train(followers, self._exit)
        except (Exception, Stopped) as error:
            end_with(error, [writer], experiment)
        self._current = []

    def stop(self) -> None:
        """Have every run that this process holds save and stop."""
        ask_to_stop([writer.run for writer in self._held if writer.is_open])

    def _send_output_to(self, run: Run) -> None:
        if self._output:
            self._output.send_to(run.log_file)

    def _keep_watch(self) -> None:
        """It works even while a step or a user's environment hangs."""
        while not self._is_abandoned(self._current):
            time.sleep(_WATCH_SECONDS)
            with suppress(OSError):  # The loop meets the same trouble, and says what it is.
                # A stop of the whole job during its checks is left to them, as they may have to clean up.
                is_left_alone = self._is_checking and all(is_stopping(each.run) for each in self._held)
                if self._current and not is_left_alone:
                    self._line.ready()
                for writer in self._held:
                    if time.time() - writer.record.heartbeat > HEARTBEAT_SECONDS:
                        writer.publish()
        self._exit(Stopped())

    def _is_abandoned(self, current: Sequence[RunWriter]) -> bool:
        if current and all(writer.notice_deletion() for writer in self._held):
            return True
        commands = {writer.run.command() for writer in current if writer.is_open}
        return ("abort" in commands and commands <= {"abort", "stop"}) or self._is_stuck_at_step_0(current)

    def _is_stuck_at_step_0(self, current: Sequence[RunWriter]) -> bool:
        is_at_0 = bool(current) and not self._is_checking and not any(each.record.step for each in current)
        if is_at_0 and all(is_stopping(writer.run) for writer in self._held):
            self._stuck_since = min(self._stuck_since, time.monotonic())
        else:
            self._stuck_since = math.inf
        return time.monotonic() - self._stuck_since > _SECONDS_FOR_A_FIRST_STEP

    def _exit(self, error: BaseException) -> None:
        if self._output:
            try:
                kill_descendants(spared=self._output.process.pid)
                end_with(error, self._held)
                self._output.close()
            finally:
                os._exit(0)


def ask_to_stop(runs: Sequence[Run]) -> None:
    """A signal handler calls this, so it must not raise into whatever was running."""
    with suppress(OSError):
        give_command(runs, "stop")
