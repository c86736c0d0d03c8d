"""Spreading a job's seeds over worker processes, as its cores and the free memory allow."""

import os
import pickle
import subprocess
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import IO

import psutil

from workbench.experiment.registry import KINDS, algorithms_for
from workbench.jobs.launching import settle
from workbench.jobs.queue.machine import free_memory
from workbench.runs.run import Run
from workbench.runs.waiting import ProcessId
from workbench.system.errors import InputError
from workbench.system.framing import write_frame
from workbench.system.processes import Message, child_command, child_environment, kill_tree, read_messages
from workbench.training.failures import end_with
from workbench.training.line import Line
from workbench.training.run_writer import RunWriter
from workbench.training.runner import ask_to_stop
from workbench.training.worker import Signal

_SECONDS_BETWEEN_LOOKS = 0.25
_SECONDS_TO_EXIT = 5
_LEAST_MEMORY = 400 * 2**20
"""What a worker is expected to need, until one has been seen to need more."""


class Pool:
    """`cores` is told how many seeds could train now, and says how many may."""

    def __init__(self, line: Line, cores: Callable[[int], int]) -> None:
        self._line, self._cores = line, cores
        self._workers: list[_Worker] = []
        """Those with a run are in the order in which they got it."""
        self._dismissed: list[_Worker] = []
        self._news = threading.Event()
        self._memory_of_one = _LEAST_MEMORY
        self._modules = sorted({module for writer in line.writers for module in _modules_for(writer)})

    def start_workers(self, wanted: int) -> None:
        for _ in range(min(wanted, self._cores(wanted))):
            self._start_worker()

    def train(self) -> None:
        while True:
            self._news.clear()
            began = time.process_time()
            for worker in list(self._workers):
                self._attend(worker)
            self._share_out()
            if not self._line.writers and not any(worker.run for worker in self._workers):
                return
            # However many runs wait, watching them takes at most a twentieth of a core.
            self._news.wait(max(_SECONDS_BETWEEN_LOOKS, 20 * (time.process_time() - began)))

    def close(self) -> None:
        for worker in list(self._workers):
            self._dismiss(worker)
        for worker in self._dismissed:
            try:
                worker.process.wait(_SECONDS_TO_EXIT if worker.has_trained else 0)
            except subprocess.TimeoutExpired:
                kill_tree(worker.process.pid)
                worker.process.wait()

    def _attend(self, worker: "_Worker") -> None:
        """Take what it has to say of its run, or note its death."""
        exit_status, run = worker.exit_status(), worker.run
        if run and worker.outcome:
            worker.run = None
            if worker.outcome == "gave way":
                self._line.put_back(RunWriter(run, has_spare=True))
                self._dismiss(worker)  # A process keeps much of the memory that it has freed.
            elif worker.outcome == "refused":
                self._refuse_the_rest(run)
        elif exit_status is not None:
            settle([run] if run else [], exit_status)
            self._dismiss(worker)
        elif not run and not self._line.writers:
            self._dismiss(worker)
        self._memory_of_one = max(self._memory_of_one, worker.memory())

    def _share_out(self) -> None:
        ready = self._line.ready()
        paused = [worker for worker in self._workers if worker.run and worker.run.command() == "pause"]
        going = [worker for worker in self._workers if worker.run and worker not in paused]
        allowed = self._cores(len(going) + len(ready))
        for place, worker in enumerate(going):
            worker.signal("go" if place < allowed else "wait")
        for writer in ready[: max(0, allowed - len(going))]:
            idle = next((worker for worker in self._workers if not worker.run), None) or self._start_worker()
            if idle is None:
                break
            self._line.take(writer)
            idle.train(writer)
            self._workers.remove(idle)
            self._workers.append(idle)
            going.append(idle)
        for worker in paused:
            worker.signal("give way" if ready and not going else "go")

    def _start_worker(self) -> "_Worker | None":
        """None if the memory is short. There is always room for one."""
        still_to_grow = sum(max(0, self._memory_of_one - worker.memory()) for worker in self._workers)
        if self._workers and free_memory() - still_to_grow < self._memory_of_one:
            return None
        self._workers.append(worker := _Worker(self._modules, self._news))
        return worker

    def _dismiss(self, worker: "_Worker") -> None:
        self._workers.remove(worker)
        self._dismissed.append(worker)
        with suppress(OSError):
            worker.orders.close()

    def _refuse_the_rest(self, refused: Run) -> None:
        with suppress(InputError):
            if problems := refused.stored_record().refusal:
                end_with(InputError.of(problems), self._line.writers)
        ask_to_stop(
            [*(each.run for each in self._line.writers), *filter(None, (w.run for w in self._workers))]
        )


class _Worker:
    """The job's end of a worker process."""

    def __init__(self, modules: Sequence[str], news: threading.Event) -> None:
        self.process = subprocess.Popen(
            child_command("attached", "workbench.training.worker:main", os.getpid(), *modules),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=child_environment({"OMP_NUM_THREADS": "1"}),
        )
        assert self.process.stdin and self.process.stdout
        self.orders = self.process.stdin
        self.run: Run | None = None
        self.outcome = ""
        self.has_trained = False
        self._signal: Signal = "go"
        self._reader = threading.Thread(target=self._read, args=(self.process.stdout, news), daemon=True)
        self._reader.start()

    def train(self, writer: RunWriter) -> None:
        writer.hand_over(ProcessId.of(self.process.pid))
        self.run, self.outcome, self.has_trained = writer.run, "", True
        self.signal("go")
        self._send(Message("train", str(writer.run.path)))

    def signal(self, signal: Signal) -> None:
        if signal != self._signal:
            self._signal = signal
            self._send(Message("turn", signal))

    def exit_status(self) -> int | None:
        if self.process.poll() is not None:
            self._reader.join(1)  # Its last message may still be in the pipe.
        return self.process.returncode

    def memory(self) -> int:
        with suppress(psutil.Error):
            return psutil.Process(self.process.pid).memory_info().rss
        return 0

    def _send(self, message: Message) -> None:
        with suppress(OSError):  # It has died, which the next look will find.
            write_frame(self.orders, pickle.dumps(message))

    def _read(self, stream: IO[bytes], news: threading.Event) -> None:
        with stream:
            for message in read_messages(stream):
                if message.kind != "failed":
                    self.outcome = message.kind
                news.set()
        news.set()


def _modules_for(writer: RunWriter) -> list[str]:
    kind, name = writer.record.kind, writer.record.algorithm
    return [KINDS[kind].family, algorithms_for(kind)[name].trainer.partition(":")[0]]
