"""The process that forks a fresh program and judge for each job, which is far quicker than starting Python.

It never reads a job or a result, so the children that it forks later inherit nothing of earlier ones.
"""

import gc
import json
import mmap
import os
import random
import select
import shutil
import signal
import sys
import tempfile
from collections.abc import Callable
from contextlib import ExitStack, suppress
from importlib import import_module
from pathlib import Path
from typing import BinaryIO

from workbench.sandbox.inside.confinement import Confinement
from workbench.sandbox.inside.coverage import LONGEST_PROGRAM
from workbench.sandbox.inside.judge import judge
from workbench.sandbox.inside.program import run_program
from workbench.sandbox.inside.records import Ending, Limits, Mechanism, Program
from workbench.system.framing import HEADER, read_frame, write_frame

_OFTEN_IMPORTED = ("bisect", "collections", "copy", "functools", "heapq", "itertools", "math", "string")
_JUDGES_GRACE = 2.0


def main() -> None:
    """`lifeline` is a pipe that closes when the application ends, however it ends."""
    mechanism, limits, lifeline, readable = json.loads(sys.argv.pop())
    del sys.path[0]
    for name in _OFTEN_IMPORTED:
        import_module(name)
    folder = Path.cwd() if mechanism == "bubblewrap" else Path(tempfile.mkdtemp(prefix="workbench-sandbox-"))
    try:
        _Server(mechanism, Limits(*limits), lifeline, readable, folder).serve()
    finally:
        if mechanism != "bubblewrap":
            shutil.rmtree(folder, ignore_errors=True)


class _Server:
    def __init__(
        self, mechanism: Mechanism, limits: Limits, lifeline: int, readable: list[str], folder: Path
    ) -> None:
        os.chdir(folder)
        os.environ.clear()
        tempfile.tempdir = str(folder)
        self._limits, self._lifeline, self._folder = limits, lifeline, folder
        self._confinement = Confinement(limits)
        if mechanism == "landlock":
            self._confinement.restrict_files(readable, str(folder))
        self._null = os.open(os.devnull, os.O_RDWR)
        self._results = os.fdopen(os.dup(1), "wb", buffering=0)

    def serve(self) -> None:
        """A program that touches the working folder is this server's last, so the next finds it new."""
        write_frame(self._results, json.dumps(self._confinement.filters_calls).encode())
        gc.freeze()
        while not self._serve_one().left_files:
            pass

    def _serve_one(self) -> Ending:
        with ExitStack() as stack:
            given, printed, verdict = (stack.enter_context(_scratch_file()) for _ in range(3))
            marks = stack.enter_context(mmap.mmap(-1, LONGEST_PROGRAM + 2))
            (asked, ask), (answered, answer), (watched, watch) = os.pipe(), os.pipe(), os.pipe()

            def be_program() -> None:
                self._enter((given.fileno(), printed.fileno()), [asked, answer])
                # The pipes close only as it dies, so that its exit status is settled before it is missed.
                incoming = os.fdopen(asked, "rb", closefd=False)
                run_program(incoming, os.fdopen(answer, "wb", closefd=False), marks)

            def be_judge() -> None:
                job = Program(*json.loads(read_frame(os.fdopen(0, "rb", closefd=False))))
                os.write(watch, b".")
                given.write(job.input.encode(errors="replace"))
                given.seek(0)
                self._enter((self._null, self._null), [answered, ask, watch, verdict.fileno()])
                found = judge(job, os.fdopen(answered, "rb"), os.fdopen(ask, "wb"), marks)
                verdict.write(json.dumps(found).encode())

            before = self._folder.stat().st_mtime_ns
            program, its_judge = self._fork(be_program), self._fork(be_judge)
            for end in (asked, ask, answered, answer, watch):
                os.close(end)
            try:
                overdue = self._await_verdict(watched, program)
            finally:
                os.close(watched)
                (status, seconds), _ = _end(program), _end(its_judge)
            out_of_time = overdue or status == -signal.SIGPROF or seconds > self._limits.seconds + 0.5
            touched = self._folder.stat().st_mtime_ns != before or any(self._folder.iterdir())
            ending = Ending(status, out_of_time, touched)
            write_frame(self._results, json.dumps(ending).encode())
            self._pass_on(verdict)
            self._pass_on(printed)
        return ending

    def _fork(self, work: Callable[[], None]) -> int:
        if child := os.fork():
            return child
        status = 1
        try:
            os.setsid()
            self._confinement.follow_server()
            work()
            status = 0
        except SystemExit as request:
            status = int(request.code not in (None, 0))
        finally:
            os._exit(status)

    def _enter(self, standard: tuple[int, int], kept: list[int]) -> None:
        for place, file in enumerate((*standard, self._null)):
            os.dup2(file, place)
        # The old streams took their files for pipes.
        sys.stdin = sys.__stdin__ = os.fdopen(0, encoding="utf-8", closefd=False)  # type: ignore[misc]
        sys.stdout = sys.__stdout__ = os.fdopen(1, "w", encoding="utf-8", closefd=False)  # type: ignore[misc]
        random.seed(0)
        self._confinement.enter(kept)

    def _await_verdict(self, watched: int, program: int) -> bool:
        """Whether time ran out. The judge writes a byte to `watched` first, and closes it by ending."""
        self._wait(watched, None)
        if not os.read(watched, 1):
            raise SystemExit
        if self._wait(watched, self._limits.wall_seconds):
            return False
        os.kill(program, signal.SIGKILL)
        self._wait(watched, _JUDGES_GRACE)
        return True

    def _wait(self, pipe: int, seconds: float | None) -> bool:
        ready, _, _ = select.select([pipe, self._lifeline], [], [], seconds)
        if self._lifeline in ready:
            raise SystemExit
        return bool(ready)

    def _pass_on(self, file: BinaryIO) -> None:
        """As a frame, straight from the file's pages."""
        size = os.fstat(file.fileno()).st_size
        self._results.write(HEADER.pack(size))
        if size:
            with mmap.mmap(file.fileno(), size) as content:
                self._results.write(content)


def _scratch_file() -> BinaryIO:
    if sys.platform == "linux":
        return os.fdopen(os.memfd_create("scratch"), "r+b", buffering=0)
    return tempfile.TemporaryFile(buffering=0, dir="/tmp")


def _end(child: int) -> tuple[int, float]:
    """Its exit status, and the processor time that it took."""
    for kill in (os.kill, os.killpg):
        with suppress(OSError):
            kill(child, signal.SIGKILL)
    _, status, usage = os.wait4(child, 0)
    return os.waitstatus_to_exitcode(status), usage.ru_utime + usage.ru_stime
