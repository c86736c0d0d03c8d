"""Hiding secrets in all that a process writes to its log, including what C libraries and its children write.

The filter is a process of its own, so that it outlives a crash, and never waits for the interpreter lock.
"""

import atexit
import json
import os
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from workbench.system.secrets import hide_tokens, listeners, remember_secret

_LONGEST_LINE = 2**16
_SECONDS_TO_DRAIN = 1


class FilteredOutput:
    """Sends this process's standard output and error through a filter, at first to where its errors went."""

    def __init__(self) -> None:
        self._marker = os.urandom(16).hex()
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__, self._marker],
            stdin=subprocess.PIPE,
            stdout=2,
            bufsize=0,
            process_group=None if sys.platform == "win32" else 0,  # A signal to the group must not end it.
        )
        assert self.process.stdin
        self._pipe = self.process.stdin
        for descriptor in (1, 2):
            os.dup2(self._pipe.fileno(), descriptor)
        listeners.append(lambda secret: self._request("hide", secret))
        atexit.register(self.close)

    def send_to(self, log: Path) -> None:
        """What is written from now on."""
        self._request("log", str(log))

    def close(self) -> None:
        """Wait until all is in the log. A child that lives on may keep the filter going."""
        with Path(os.devnull).open("wb") as nowhere:
            for descriptor in (1, 2):
                os.dup2(nowhere.fileno(), descriptor)
        self._pipe.close()
        with suppress(subprocess.TimeoutExpired):
            self.process.wait(_SECONDS_TO_DRAIN)

    def _request(self, kind: str, value: str) -> None:
        """It travels with the output, so that it holds from exactly here on."""
        with suppress(OSError, ValueError):
            self._pipe.write(f"{self._marker}{json.dumps([kind, value])}\n".encode())


def _filter(marker: bytes) -> None:
    """A secret may arrive in pieces, so only whole lines are written."""
    pending = b""
    while block := os.read(0, _LONGEST_LINE):
        pending += block
        end = max(pending.rfind(b"\n"), pending.rfind(b"\r")) + 1
        if len(pending) - end > _LONGEST_LINE:
            end = pending.rfind(b" ", end) + 1 or len(pending)
        first, *requests = pending[:end].split(marker)
        pending = pending[end:]
        _write(first)
        for request in requests:
            line, _, output = request.partition(b"\n")
            with suppress(OSError, ValueError):
                _obey(*json.loads(line))
            _write(output)
    _write(pending)


def _obey(kind: str, value: str) -> None:
    if kind == "hide":
        remember_secret(value)
    else:
        with Path(value).open("ab") as log:
            os.dup2(log.fileno(), 1)


def _write(output: bytes) -> None:
    hidden = hide_tokens(output.decode(errors="surrogateescape")).encode(errors="surrogateescape")
    with suppress(OSError):  # A log that cannot be written is no reason to block the trainer.
        while hidden:
            hidden = hidden[os.write(1, hidden) :]


if __name__ == "__main__":
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_IGN)  # It ends with its input.
    _filter(sys.argv[1].encode())
