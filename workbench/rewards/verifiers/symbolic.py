"""Comparing two mathematical answers with math-verify, in a process of its own.

The library's time limit is a signal, which works only on the main thread and cannot stop arithmetic such as
9^9^9^9. This process ends itself when its time is up, and the next comparison starts another.
"""

import faulthandler
import logging
import os
import pickle
import signal
import subprocess
import sys
import threading
import weakref
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

from workbench.system.errors import InputError
from workbench.system.framing import write_frame
from workbench.system.processes import (
    Message,
    child_command,
    child_environment,
    read_messages,
    send_to_parent,
)

_REMEMBERED = 16_384
_DECIMALS = 10
"""The library's 6 would make every two numbers below a millionth equal."""


class Comparer:
    """Any thread may call it. Its process starts on first use, and ends with it."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._worker: _Worker | None = None

    def equal(self, gold: str, answer: str, seconds: float) -> bool | None:
        """Both are LaTeX. None where the time ran out."""
        with self._lock:
            worker, self._worker = self._worker or _Worker(), None
            if (reply := worker.ask((gold, answer, seconds))) is None:
                return None
            self._worker = worker
            return reply.payload


class _Worker:
    def __init__(self) -> None:
        process = subprocess.Popen(
            child_command("attached", f"{__name__}:serve"),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=child_environment(),
        )
        assert process.stdin and process.stdout
        self._questions, self._replies = process.stdin, read_messages(process.stdout)
        weakref.finalize(self, _end, process)
        if (first := next(self._replies, None)) is None or first.kind != "ready":
            raise InputError("math-verify did not start. Install the project's requirements again.")

    def ask(self, question: tuple[str, str, float]) -> Message | None:
        write_frame(self._questions, pickle.dumps(Message("compare", question)))
        return next(self._replies, None)


def _end(process: subprocess.Popen[bytes]) -> None:
    with suppress(OSError), process:
        process.kill()


def serve() -> None:
    """Until the parent closes the pipe. A signal to the whole job must not turn into a wrong verdict."""
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_IGN)
    from math_verify import LatexExtractionConfig, parse, verify

    logging.disable(logging.WARNING)  # It warns that its own time limit is off.

    @lru_cache(_REMEMBERED)
    def parsed(latex: str) -> Any:
        settings = [LatexExtractionConfig(boxed_match_priority=0)]
        return parse(f"\\boxed{{{latex}}}", settings, extraction_mode="first_match", parsing_timeout=None)

    def equal(gold: str, answer: str) -> bool:
        return verify(parsed(gold), parsed(answer), float_rounding=_DECIMALS, timeout_seconds=None)

    equal(r"\frac{x + 1}{\sqrt{2}}", "(1, 2)")  # The first use builds the parser, which takes long.
    send_to_parent(Message("ready"))
    with suppress(BrokenPipeError):
        for question in read_messages(sys.stdin.buffer):
            gold, answer, seconds = question.payload
            with _ending_after(seconds):
                verdict = equal(gold, answer)
            send_to_parent(Message("verdict", verdict))


@contextmanager
def _ending_after(seconds: float) -> Iterator[None]:
    """Neither way needs Python to be listening. Processor time does not depend on the machine's load."""
    if sys.platform == "win32":
        with Path(os.devnull).open("w") as nowhere:
            faulthandler.dump_traceback_later(seconds, exit=True, file=nowhere)
            yield
            faulthandler.cancel_dump_traceback_later()
    else:
        signal.setitimer(signal.ITIMER_PROF, seconds)
        yield
        signal.setitimer(signal.ITIMER_PROF, 0)
