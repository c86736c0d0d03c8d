"""Running one command within a time limit."""

import os
import signal
import subprocess
import sys
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from tempfile import TemporaryFile

from start import ROOT

SECONDS_TO_STOP = 20


@dataclass(frozen=True)
class Step:
    name: str
    status: int | None
    """None if the time ran out."""
    seconds: float
    output: str
    errors: str


def run_step(name: str, arguments: list[str], seconds: float, variables: Mapping[str, str]) -> Step:
    """`arguments` go to Python. When the time is up it gets Ctrl-C, at which a run saves and stops."""
    if seconds <= 0:
        return Step(name, None, 0, "", "")
    began, status = time.monotonic(), None
    # Files, because a child's own children would keep a pipe open.
    with TemporaryFile() as output, TemporaryFile() as errors:
        process = subprocess.Popen(
            [sys.executable, *arguments],
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=errors,
            cwd=ROOT,
            env=variables,
            process_group=0,
        )
        try:
            with suppress(subprocess.TimeoutExpired):
                status = process.wait(seconds)
        finally:
            _stop(process)
        output.seek(0)
        errors.seek(0)
        texts = [file.read().decode(errors="replace").strip() for file in (output, errors)]
    print(f"{name}: {'out of time' if status is None else f'status {status}'}", file=sys.stderr, flush=True)
    return Step(name, status, time.monotonic() - began, *texts)


def _stop(process: subprocess.Popen[bytes]) -> None:
    """The second request ends a run without saving."""
    for number, share in ((signal.SIGINT, 0.65), (signal.SIGINT, 0.3), (signal.SIGKILL, 0.05)):
        if process.poll() is None:
            with suppress(ProcessLookupError, subprocess.TimeoutExpired):
                os.killpg(process.pid, number)
                process.wait(share * SECONDS_TO_STOP)
