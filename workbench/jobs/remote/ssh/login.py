"""One run of the system's ssh. It never asks anything, and never weakens the user's checks of host keys."""

import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import IO, Any, Self

from workbench.jobs.remote.ssh.addresses import SETTING, Address, require_plain
from workbench.system.errors import InputError, reading
from workbench.system.processes import kill_tree
from workbench.system.secrets import hide_tokens
from workbench.system.translation import tr

_OPTIONS = (
    "BatchMode=yes",
    "ConnectTimeout=20",
    # A network that has gone silent is noticed within a minute.
    *("ServerAliveInterval=10", "ServerAliveCountMax=3"),
    # What the user's config sets up for working there by hand.
    *("RemoteCommand=none", "ClearAllForwardings=yes", "PermitLocalCommand=no"),
    # It uses a shared connection, but starts none, because ending it would end the user's other sessions.
    "ControlMaster=no",
)
_SSH_FAILED = 255
_LONGEST_LINE = 2**14
_NOISE = ("_exchange_identification", "closed by UNKNOWN")
"""ssh adds such lines to those that give the cause."""
_NOTE = re.compile(r"rl-workbench (\w+) ?(.*)")


class OutOfTouch(InputError):
    """ssh did not get through, or its connection broke. Trying again may help."""


class LoginRefused(OutOfTouch):
    """Servers ban those who keep trying."""


class Login:
    """A shell on the host, which reads `input`. Nothing of the user's is on its command line there."""

    def __init__(self, address: Address, gives_up: Callable[[], bool] = lambda: False) -> None:
        self.address, self.gives_up = address, gives_up
        self._deadline: float | None = None
        self._has_answered = self._was_cut = False
        self._closed = threading.Event()

    def __enter__(self) -> Self:
        require_plain(self.address.destination)
        if not (program := shutil.which("ssh")):
            raise InputError("There is no ssh on this machine. Install the OpenSSH client.", SETTING)
        with ExitStack() as held:
            scratch = Path(held.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True)))
            self._errors = held.enter_context((scratch / "errors").open("a+b"))
            config = self._config(scratch)
            options = [word for option in _OPTIONS for word in ("-o", option)]
            # With no terminal and no helper, the ssh of a jump host cannot ask either.
            alone: dict[str, Any] = {"start_new_session": True}
            if sys.platform == "win32":
                alone = {"creationflags": subprocess.CREATE_NO_WINDOW}
            self._process = subprocess.Popen(
                [
                    program,
                    "-T",
                    "-x",
                    *(["-F", config] if config else []),
                    *options,
                    "--",
                    self.address.destination,
                    "sh",
                ],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=self._errors,
                cwd=None if config == self.address.ssh_config else scratch,
                env={**os.environ, "SSH_ASKPASS_REQUIRE": "never"},
                **alone,
            )
            self._held = held.pop_all()
        assert self._process.stdin and self._process.stdout
        self.input: IO[bytes] = self._process.stdin
        self.output: IO[bytes] = self._process.stdout
        threading.Thread(target=self._keep_watch, daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self._closed.set()
        with suppress(OSError):
            self.input.close()
        self._end()
        self.output.close()
        self._held.close()

    def allow(self, seconds: float | None) -> None:
        """The connection is cut unless this is called again within that time."""
        self._deadline = seconds and time.monotonic() + seconds

    def write(self, content: bytes) -> None:
        try:
            self.input.write(content)
            self.input.flush()
        except OSError:
            raise self.failure() from None

    def next_note(self) -> tuple[str, str]:
        """The kind and text of our next line. A login script may print others."""
        while line := self.output.readline(_LONGEST_LINE):
            if note := _NOTE.match(_as_text(line)):
                self._has_answered = True
                return note[1], note[2]
        raise self.failure()

    def failure(self) -> InputError:
        """Why the connection has ended, with the cure."""
        status, host = self._end(), self.address.name
        self._errors.seek(max(0, self._errors.seek(0, 2) - _LONGEST_LINE))
        lines = [text for line in self._errors.read().splitlines() if (text := _as_text(line))]
        lines = [line for line in lines if not any(noise in line for noise in _NOISE)]
        said, cause = "\n".join(lines), " ".join(lines[-2:])[:400].rstrip(".") or tr("it does not answer")
        if self._has_answered and (self._was_cut or not 0 <= status < _SSH_FAILED):
            return OutOfTouch("The connection to {host} broke.", SETTING, host=host)
        if self._has_answered:
            return InputError(
                "RL Workbench stopped on {host}: {cause}. If its Python there is broken, add the host again "
                "with another.",
                SETTING,
                host=host,
                cause=cause,
            )
        values: dict[str, Any] = {"host": host, "cause": cause, "command": self._by_hand()}
        if "IDENTIFICATION HAS CHANGED" in said or "has changed and you have requested" in said:
            return LoginRefused(
                "The host key of {host} has changed. Someone may be listening in, or the machine was set up "
                "anew. Ask its administrator. If the new key is right, `{command}` says how to remove "
                "the old one.",
                SETTING,
                **values,
            )
        if "Host key verification failed" in said:
            return LoginRefused(
                "The host key of {host} is not known yet. Run `{command}` once in a terminal, check the "
                "fingerprint, and accept it.",
                SETTING,
                **values,
            )
        if "Permission denied (" in said or "Too many authentication failures" in said:
            return LoginRefused(
                "{host} refused the login: {cause}. `{command}` must work without asking anything. Install "
                "your key there with ssh-copy-id, and give a key that has a passphrase to ssh-add.",
                SETTING,
                **values,
            )
        if 0 <= status < _SSH_FAILED and not self._was_cut:
            return InputError(
                "{host} did not start a shell: {cause}. A host needs Linux or macOS, and an account that may "
                "run commands.",
                SETTING,
                **values,
            )
        return OutOfTouch(
            "{host} cannot be reached: {cause}. Check the network, and that `{command}` works.",
            SETTING,
            **values,
        )

    def _config(self, scratch: Path) -> str:
        """For a jump host, ssh puts this path into a shell command without quotes."""
        if not (path := self.address.ssh_config) or shlex.quote(path) == path:
            return path
        with reading(path, SETTING):
            return Path(shutil.copyfile(path, scratch / "config")).name

    def _by_hand(self) -> str:
        config = ["-F", self.address.ssh_config] if self.address.ssh_config else []
        return shlex.join(["ssh", *config, self.address.destination])

    def _end(self) -> int:
        try:
            return self._process.wait(2)
        except subprocess.TimeoutExpired:
            self._cut()
            return self._process.wait()

    def _cut(self) -> None:
        if self._process.poll() is None:
            self._was_cut = True
            kill_tree(self._process.pid)

    def _keep_watch(self) -> None:
        while not self._closed.wait(0.3):
            if self.gives_up() or (self._deadline and time.monotonic() > self._deadline):
                self._cut()
                return


def _as_text(line: bytes) -> str:
    """Without the control characters with which a host could steer a terminal."""
    return hide_tokens("".join(filter(str.isprintable, line.decode(errors="replace"))).strip())
