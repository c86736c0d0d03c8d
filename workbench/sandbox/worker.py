"""Starting one sandbox server under the operating system's isolation, and passing it programs.

What comes back is untrusted, so it is bounded in size and read as JSON, never unpickled.
"""

import json
import os
import shutil
import signal
import subprocess
import sys
import sysconfig
import weakref
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from workbench.sandbox.inside.records import (
    MEGABYTE,
    MOST_OUTPUT,
    Ending,
    Limits,
    Mechanism,
    Outcome,
    Program,
    Verdict,
)
from workbench.system.framing import read_frame, write_frame
from workbench.system.translation import tr

_ROOT = Path(__file__).resolve().parents[2]
_HARNESS = ("workbench/sandbox/inside", "workbench/system/framing.py")
_START = (
    "import sys; sys.path.insert(0, sys.argv.pop(1)); "
    "from workbench.sandbox.inside.server import main; main()"
)
_SYSTEM = ("/usr/lib", "/usr/lib64", "/lib", "/lib64", "/nix/store", "/etc/ld.so.cache", "/dev/urandom")
_FOLDER_SIZE = 16 * MEGABYTE
# The server clears even this. A fixed hash seed keeps a set's order, and so a verdict, the same every time.
_ENVIRONMENT = {"PYTHONHASHSEED": "0", "TZ": "UTC"}


@dataclass(frozen=True)
class Result:
    outcome: Outcome
    message: str = ""
    """The error, or the assertion that failed."""
    output: str = ""
    value: str | None = None
    """What the program's `expression` gave."""
    executed: tuple[int, ...] = ()
    unexecuted: tuple[int, ...] = ()
    """Lines, from 1. Blank lines and comments are in neither, and both are empty if nothing ran."""


class Unavailable(Exception):
    """A mechanism does not work on this machine, for the reason given."""


class Worker:
    """It runs one program at a time. Its processes end when it is closed, and when this process dies."""

    def __init__(self, mechanism: Mechanism, limits: Limits) -> None:
        self._limits = limits
        watched, lifeline = os.pipe()
        try:
            process = subprocess.Popen(
                _command(mechanism, limits, watched),
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                env=_ENVIRONMENT,
                cwd="/",
                pass_fds=[watched],
                process_group=0,  # Ctrl-C lets a run finish its update
            )
        except (OSError, Unavailable) as error:
            os.close(lifeline)
            raise Unavailable(str(error)) from None
        finally:
            os.close(watched)
        assert process.stdin and process.stdout and process.stderr
        self._jobs, self._results = process.stdin, process.stdout
        self._process, self.close = process, weakref.finalize(self, _stop, process, lifeline)
        try:
            self.filters_calls: bool = json.loads(read_frame(self._results, MOST_OUTPUT))
        except EOFError:
            complaint = process.stderr.read().decode(errors="replace").strip()
            self.close()
            raise Unavailable(complaint.rpartition("\n")[2] or tr("it ended at once")) from None

    @property
    def is_usable(self) -> bool:
        return self.close.alive and self._process.poll() is None

    def run(self, program: Program) -> Result:
        """Raises Unavailable if the server has gone."""
        try:
            write_frame(self._jobs, json.dumps(program).encode())
            ending, verdict, output = (read_frame(self._results, MOST_OUTPUT) for _ in range(3))
        except (OSError, EOFError):
            self.close()
            raise Unavailable(tr("the sandbox's server ended")) from None
        if (ended := Ending(*json.loads(ending))).left_files:
            self.close()
        try:
            return self._result(program, ended, Verdict(*json.loads(verdict)), output)
        except (ValueError, TypeError):
            return Result("runtime-error", tr("The tests did not finish within the limits."))

    def _result(self, program: Program, ending: Ending, verdict: Verdict, output: bytes) -> Result:
        outcome, message = verdict.outcome, verdict.message
        if len(output) >= MOST_OUTPUT or ending.status == -signal.SIGXFSZ:
            outcome = "runtime-error"
            message = tr("It wrote more than {megabytes} MB.", megabytes=MOST_OUTPUT // MEGABYTE)
        elif verdict.left_early:
            if ending.out_of_time:
                message = tr("It ran past the time limit of {seconds:g} s.", seconds=self._limits.seconds)
            elif ending.status == 0 and not program.tests and not program.expression:
                outcome = "passed"  # a script may call exit
            else:
                message = tr("It crashed.") if ending.status < 0 else tr("It exited early.")
        elif message == "MemoryError":
            message = tr("It needed more than {megabytes:,} MB of memory.", megabytes=self._limits.megabytes)
        lines = tuple(verdict.executed), tuple(verdict.unexecuted)
        value = verdict.value and _encodable(verdict.value)
        return Result(outcome, _encodable(message), output.decode(errors="replace"), value, *lines)


def _encodable(text: str) -> str:
    """A program can make half of a surrogate pair, which no file in UTF-8 can hold."""
    return text.encode(errors="replace").decode()


def _stop(process: subprocess.Popen[bytes], lifeline: int) -> None:
    os.close(lifeline)
    for stream in filter(None, (process.stdin, process.stdout, process.stderr)):
        with suppress(OSError):
            stream.close()
    try:
        process.wait(10)
    except subprocess.TimeoutExpired:
        process.kill()
        process.wait()


@cache
def _can_limit_size(bubblewrap: str) -> bool:
    """From version 0.7."""
    return b"--size" in subprocess.run([bubblewrap, "--help"], capture_output=True, check=False).stdout


def _command(mechanism: Mechanism, limits: Limits, lifeline: int) -> list[str]:
    """Python without its site packages, able to read only its own files and the system's libraries."""
    python = os.path.realpath(getattr(sys, "_base_executable", sys.executable))
    own = [f"{sys.base_prefix}/lib", sysconfig.get_path("stdlib"), python]
    readable = list(dict.fromkeys([*_SYSTEM, *own, *map(os.path.realpath, own)]))
    settings = json.dumps([mechanism, limits, lifeline, readable])
    start = [python, "-S", "-P", "-B", "-X", "utf8", "-c", _START]
    if mechanism != "bubblewrap":
        return [*start, str(_ROOT), settings]
    if not (bubblewrap := shutil.which("bwrap")):
        raise Unavailable(tr("it is not installed"))
    return [
        *(bubblewrap, "--unshare-all", "--cap-drop", "ALL", "--new-session", "--as-pid-1"),
        *(word for path in readable if path != "/dev/urandom" for word in ("--ro-bind-try", path, path)),
        *(word for path in (os.devnull, "/dev/urandom") for word in ("--dev-bind", path, path)),
        *(word for path in _HARNESS for word in ("--ro-bind", str(_ROOT / path), f"/harness/{path}")),
        *(("--size", str(_FOLDER_SIZE)) if _can_limit_size(bubblewrap) else ()),
        *("--tmpfs", "/sandbox", "--chdir", "/sandbox", "--remount-ro", "/"),
        *(*start, "/harness", settings),
    ]
