"""Everything that the training process writes into one run's record and logs."""

import math
import threading
import time
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from workbench.runs.metrics.log import Metrics, MetricWriter
from workbench.runs.owner import Owner
from workbench.runs.record import ACTIVE, Period, Status
from workbench.runs.run import RECORD_FILE, Run
from workbench.runs.waiting import ProcessId, clear_waiting, mark_waiting
from workbench.system.atomic import remove_file, replace_file, when_free
from workbench.system.errors import InputError
from workbench.system.secrets import hide_tokens
from workbench.system.translation import tr

_ROOM_FOR_THE_ERROR = 8192
_LONGEST_ERROR = 2000
_MOST_PERIODS = 100


class RunWriter:
    """Holds the run's lock from construction until `end`. Any thread may publish or end it."""

    def __init__(self, run: Run, has_spare: bool = False) -> None:
        self.run = run
        self._lock, self._mutex = run.lock(), threading.RLock()
        self._lock.acquire(timeout=30)
        self.record = run.stored_record()
        self._metrics = MetricWriter(run.metrics_file)
        self._latest: Metrics = {}
        self._is_closed = False
        if not self.is_open:
            self._close()
            return
        self.record.owner = Owner.of_this_process(run.path)
        # On a full disk, `end` writes over this file, which takes no new block.
        spare = self.record.model_dump_json().encode() + b" " * _ROOM_FOR_THE_ERROR
        with suppress(OSError):
            if not has_spare:
                replace_file(run.spare_record_file, spare)
            # Before the mark goes, or a kill now would leave a run that seems about to be launched.
            run.write_record(self.record, durable=False)
        clear_waiting(run.path)

    @property
    def is_open(self) -> bool:
        return self.record.status in ACTIVE and not self._is_closed

    def hand_over(self, process: ProcessId) -> None:
        """Close, and leave the run queued for another process of its job."""
        with self._mutex:
            self.publish(status="queued")
            if self.is_open:
                mark_waiting(self.run.path, process)
                self._close()

    def begin_period(self) -> None:
        """The training time that is logged from now on passes without a break."""
        with self._mutex:
            self.record.periods = [*self.record.periods[1 - _MOST_PERIODS :], Period(began=time.time())]

    def log(self, step: int, seconds: float, metrics: Metrics) -> None:
        with self._mutex:
            if not self.is_open:
                return
            if self.record.periods:
                self.record.periods[-1].seconds += max(0.0, seconds - self.record.seconds)
            self.record.step, self.record.seconds = int(step), seconds
            if metrics:
                self._metrics.append(step, seconds, metrics)
                self._latest |= metrics

    def sync(self) -> None:
        self._metrics.sync()

    def rewind(self, step: int, with_evaluation: bool) -> None:
        """Supersede the points past `step`, and unless `with_evaluation`, the evaluation at it."""
        at_step, seconds, is_ahead = {}, 0.0, False
        self._latest = {}
        for name, curve in self.run.curves().items():
            keeps_step = with_evaluation or not name.startswith("eval/")
            count = int(np.searchsorted(curve.steps, step, side="right" if keeps_step else "left"))
            is_ahead |= count < len(curve.steps)
            if count:
                self._latest[name] = float(curve.values[count - 1])
                seconds = max(seconds, float(curve.seconds[count - 1]))
                if curve.steps[count - 1] == step:
                    at_step[name] = self._latest[name]
        if is_ahead:
            self._metrics.append(step, seconds, at_step, rewind=True)
        lost = max(0.0, self.record.seconds - seconds)
        for period in reversed(self.record.periods):
            period.seconds, lost = max(0.0, period.seconds - lost), max(0.0, lost - period.seconds)
        self.record.step, self.record.seconds, self.record.summary = step, seconds, {}

    def notify(self, notice: str) -> None:
        if self.is_open and (notice := hide_tokens(notice)) not in self.record.notices:
            self.publish(notices=[*self.record.notices, notice])
            self.say(notice)

    def say(self, message: str) -> None:
        """A log that cannot be written is no reason to give up."""
        with suppress(OSError):
            self.run.log(message)

    def publish(self, **changes: Any) -> None:
        """Write the record, with these fields changed."""
        with self._mutex:
            if not self.is_open or self.notice_deletion():
                return
            self._change(changes)
            try:
                self.run.write_record(self.record, durable=False)
            except FileNotFoundError:
                if not self.notice_deletion():
                    raise

    def notice_deletion(self) -> bool:
        """Close, if the run's folder has been removed or moved. The other seeds then continue without it."""
        with self._mutex:
            if self.run.experiment_file.exists():
                return False
            if self.is_open:
                self.record = self.record.ended("failed", tr("Its folder was removed."))
                self._close()
            return True

    def end(self, status: Status, error: str = "", **changes: Any) -> None:
        with self._mutex:
            if not self.is_open or self.notice_deletion():
                return
            error = hide_tokens(error)
            if len(error) > _LONGEST_ERROR:  # Slicing would lose the template of one that can be translated.
                error = error[:_LONGEST_ERROR]
            self._change(changes)
            self.say(f"{status.capitalize()} at step {self.record.step:,}. {error}".strip())
            self.record = self.record.ended(status, error)
            try:
                self.sync()
                self.run.write_record(self.record)
                remove_file(self.run.spare_record_file)
            except OSError:
                self._write_over_the_spare()
            self._close()

    def refuse(self, error: InputError) -> None:
        """End a run that has not begun to train. One that was to be resumed is left as it was."""
        problems = [replace(problem, message=hide_tokens(problem.message)) for problem in error.problems]
        asked = self.record.resumption
        if asked and asked.status and asked.status not in ACTIVE:
            self.say(f"It was not resumed. {error}")
            self.end(asked.status, asked.error, refusal=problems)
        else:
            self.end("failed", str(error), refusal=problems)

    def _change(self, changes: dict[str, Any]) -> None:
        latest = {
            name: float(value) if math.isfinite(value) else None for name, value in self._latest.items()
        }
        always = {"summary": self.record.summary | latest, "heartbeat": time.time()}
        self.record = self.record.model_copy(update=changes | always)

    def _write_over_the_spare(self) -> None:
        """If even this fails, the run shows as interrupted once its lock is free."""
        with suppress(OSError):
            with self.run.spare_record_file.open("r+b") as file:
                file.write(self.record.model_dump_json().encode())
                file.truncate()
            when_free(lambda: self.run.spare_record_file.replace(self.run.path / RECORD_FILE))

    def _close(self) -> None:
        self._is_closed = True
        self._metrics.close()
        with suppress(OSError):
            self._lock.release()
