"""Running programs in the sandbox, one on each core."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Self, TypeVar

from workbench.sandbox.inside.records import Limits, Program
from workbench.sandbox.isolation import require_isolation
from workbench.sandbox.worker import Result, Unavailable, Worker
from workbench.system import code_guard
from workbench.system.errors import InputError
from workbench.system.translation import tr

__all__ = ["Limits", "Program", "Result", "Sandbox"]

Item = TypeVar("Item")
Answer = TypeVar("Answer")
_MOST_WORKERS = 8


class Sandbox:
    """Keep one for many programs: its servers start on first use, and end when it is closed or dropped."""

    def __init__(self, limits: Limits | None = None, setting: str = "") -> None:
        code_guard.require_consent(code_guard.DATASET_TESTS)
        self._mechanism = require_isolation(setting)
        self._limits = limits or Limits()
        self._idle: list[Worker] = []

    def run(self, programs: Sequence[Program]) -> list[Result]:
        return self.side_by_side(self.run_one, programs)

    def run_one(self, program: Program) -> Result:
        worker = self._take_worker()
        try:
            result = worker.run(program)
        except Unavailable:
            return Result("runtime-error", tr("The sandbox was ended while it ran."))
        self._idle.append(worker)
        return result

    def _take_worker(self) -> Worker:
        with suppress(IndexError):
            while True:
                if (worker := self._idle.pop()).is_usable:
                    return worker
        try:
            return Worker(self._mechanism, self._limits)
        except Unavailable as error:
            raise InputError(
                "The sandbox did not start: {error}. Check it with: workbench sandbox", error=error
            ) from None

    @staticmethod
    def side_by_side(work: Callable[[Item], Answer], items: Sequence[Item]) -> list[Answer]:
        """For `work` that calls `run_one`."""
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
        with ThreadPoolExecutor(min(cores, _MOST_WORKERS)) as threads:
            return list(threads.map(work, items))

    def close(self) -> None:
        while self._idle:
            self._idle.pop().close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
