"""Finding a Python that has the libraries, or else installing them in an environment of our own."""

import hashlib
import json
import os
import platform
import shutil
import subprocess
import sys
import tempfile
import time
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple, NoReturn

from workbench.jobs.remote.ssh.there.bootstrap import say

_READY = "ready"
"""It marks an environment as whole, and lists the optional libraries that have been asked for."""
_DAYS_UNUSED = 90
_WORTH_SHOWING = ("Collecting", "Downloading", "Installing")


class Survey(NamedTuple):
    python: str
    missing: list[str]
    torch: str
    sites: list[str]


class Installer:
    def __init__(
        self,
        folder: Path,
        code: Path,
        pythons: Sequence[str],
        *,
        required: list[str],
        optional: list[str],
        is_named: bool,
        has_gpu: bool,
        may_install: bool,
    ) -> None:
        self._folder, self._code, self._required, self._optional = folder, code, required, optional
        self._is_named, self._has_gpu, self._may_install = is_named, has_gpu, may_install
        self._pythons = list(dict.fromkeys(filter(None, map(shutil.which, pythons))))
        # Machines that share a home folder may need different builds.
        kind = [platform.machine(), has_gpu, self._pythons if is_named else []]
        self._prefix = hashlib.sha256(json.dumps(kind).encode()).hexdigest()[:8] + "-"
        self._environments = folder / "environments"
        self._last_lines: deque[str] = deque(maxlen=3)

    def start_server(self) -> None:
        python = self._python()
        _note_use(self._code)
        _remove_unused(self._code.parent)
        path = os.pathsep.join(filter(None, (str(self._code), os.environ.get("PYTHONPATH"))))
        variables = {**os.environ, "PYTHONPATH": path, "WORKBENCH_HOME": str(self._folder / "data")}
        server = ("workbench.system.child", "attached", "workbench.jobs.remote.ssh.there.server:serve")
        os.execve(python, [python, "-P", "-X", "utf8", "-m", *server, str(self._folder)], variables)

    def _own(self) -> Path | None:
        for stamp in self._environments.glob(f"{self._prefix}*/{_READY}"):
            if (found := self._survey(_python_of(stamp.parent))) and not found.missing:
                return stamp.parent
        return None

    def _python(self) -> str:
        if not (environment := self._own()) and (python := self._users()):
            return python
        environment = environment or self._install()
        _note_use(environment)
        if self._may_install and not set(self._optional) <= set(
            (environment / _READY).read_text().splitlines()
        ):
            with self._alone():
                # A run that needs an optional library which did not install says so itself.
                self._pip(environment, self._optional, is_locked=True)
                (environment / _READY).write_text("\n".join(self._optional))
        return _python_of(environment)

    def _users(self) -> str | None:
        found = filter(None, map(self._survey, self._pythons))
        return next((each.python for each in found if not each.missing and self._has_torch(each)), None)

    def _has_torch(self, found: Survey) -> bool:
        """A CPU build beside a GPU is taken only if the user has named its Python."""
        wastes_gpu = self._has_gpu and found.torch.endswith("+cpu") and not self._is_named
        return "torch" not in found.missing and not wastes_gpu

    def _survey(self, python: str) -> Survey | None:
        script = Path(__file__).with_name("survey.py")
        with suppress(
            OSError, ValueError, IndexError
        ):  # It is too old for -P, or has neither pip nor packaging.
            command = [python, "-P", str(script), *self._required]
            output = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True).stdout
            return Survey(python, *json.loads(output.splitlines()[-1]))
        return None

    def _install(self) -> Path:
        if not self._may_install:
            self._fail("uninstalled")
        say("installing")
        with self._alone():
            if made_meanwhile := self._own():
                return made_meanwhile
            for unfinished in self._environments.glob(f"{self._prefix}*"):
                if not (unfinished / _READY).exists():
                    shutil.rmtree(unfinished, ignore_errors=True)
            # Under a new name, in case the pip of an interrupted installation still writes to the old one.
            environment = Path(tempfile.mkdtemp(prefix=self._prefix, dir=self._environments))
            try:
                self._fill(environment)
            except BaseException:
                shutil.rmtree(environment, ignore_errors=True)
                raise
            _remove_unused(self._environments)
        return environment

    def _fill(self, environment: Path) -> None:
        surveys = [each for each in map(self._survey, self._pythons) if each]
        lender = next(filter(self._has_torch, surveys), None)
        bases = [lender.python] if lender else [sys.executable, *(each.python for each in surveys)]
        if not any(self._succeeds(base, "-m", "venv", "--clear", environment) for base in bases):
            self._fail("venv")
        python, shipped = _python_of(environment), self._code / "workbench" / "shipped"
        if lender:
            # The user's own torch and libraries are read where they lie, and never changed. The old
            # setuptools that Python 3.11 puts in a new environment would hide theirs, which torch needs.
            self._succeeds(python, "-m", "pip", "uninstall", "--yes", "setuptools")
            (packages,) = environment.glob("lib/python*/site-packages")
            lines = (f"import site; site.addsitedir({each!a})\n" for each in lender.sites)
            (packages / "lent.pth").write_text("".join(lines))
        elif not self._succeeds(python, shipped / "start.py", "torch", "--python", python):
            self._fail("pip")
        if not self._pip(environment, self._required, is_locked=not lender):
            self._fail("pip")
        (environment / _READY).touch()

    def _pip(self, environment: Path, wanted: Sequence[str], is_locked: bool) -> bool:
        """At the versions that were tested, or failing that at the newest that fit."""
        command = (_python_of(environment), "-m", "pip", "install", "--no-input", "--no-compile", *wanted)
        lock = self._code / "workbench" / "shipped" / "requirements.lock"
        return (is_locked and self._succeeds(*command, "--constraint", lock)) or self._succeeds(*command)

    def _succeeds(self, *command: str | Path) -> bool:
        # /tmp is often too small for torch's files.
        with tempfile.TemporaryDirectory(prefix=f"{self._prefix}files", dir=self._environments) as scratch:
            variables = {**os.environ, "TMPDIR": scratch, "PIP_DISABLE_PIP_VERSION_CHECK": "1"}
            with subprocess.Popen(
                command,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                env=variables | {"PYTHONUNBUFFERED": "1"},
                errors="replace",
            ) as process:
                for line in filter(None, map(str.strip, process.stdout or ())):
                    self._last_lines.append(line[:300])
                    if line.startswith(_WORTH_SHOWING):
                        say("installing", line.partition(" (from")[0].partition(": ")[0][:120])
            return process.returncode == 0

    @contextmanager
    def _alone(self) -> Iterator[None]:
        import fcntl  # Windows, which is never a host, has none.

        self._environments.mkdir(exist_ok=True)
        with (self._environments / ".lock").open("w") as lock:
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                say("waiting")
                fcntl.flock(lock, fcntl.LOCK_EX)
            yield

    def _fail(self, kind: str) -> NoReturn:
        say(kind, " ".join(self._last_lines))
        sys.exit(1)


def _python_of(environment: Path) -> str:
    return str(environment / "bin" / "python")


def _note_use(folder: Path) -> None:
    with suppress(OSError):  # A full disk must not keep anyone from following a job.
        os.utime(folder)


def _remove_unused(parent: Path) -> None:
    for folder in parent.iterdir():
        with suppress(OSError):
            if folder.is_dir() and time.time() - folder.stat().st_mtime > _DAYS_UNUSED * 86_400:
                shutil.rmtree(folder)
