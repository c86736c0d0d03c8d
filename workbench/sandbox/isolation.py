"""What isolation this machine gives, and the user's agreement to go without the rest.

The agreement is a file in the user's data folder. It is not a setting, so no experiment can give it.
"""

import sys
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from workbench.sandbox.inside.records import Limits, Mechanism, Program
from workbench.sandbox.worker import Unavailable, Worker
from workbench.system.atomic import replace_file
from workbench.system.errors import InputError, writing
from workbench.system.locations import data_folder
from workbench.system.translation import marked, tr

_RISKS = {
    "files": marked("Generated code can read, change and delete your files."),
    "network": marked("Generated code can use the network."),
    "processes": marked("Generated code can interfere with other processes, its own tests among them."),
    "memory": marked("Generated code can use any amount of memory."),
}
_GIVEN = {
    "bubblewrap": marked(
        "Generated code runs in a sandbox (bubblewrap and seccomp), "
        "without your files, the network or other processes."
    ),
    "landlock": marked(
        "Generated code runs in a sandbox (Landlock and seccomp), "
        "without your files, the network or other processes."
    ),
}


@dataclass(frozen=True)
class Isolation:
    mechanism: Mechanism | None
    """None where programs cannot be run at all."""
    missing: tuple[str, ...] = ()
    """Of files, network, processes and memory: those that are not protected."""
    failures: tuple[str, ...] = ()
    """Why each better mechanism is not used."""

    def statement(self) -> str:
        if self.mechanism is None:
            return tr(
                "Generated code cannot be run on this system. On Windows, use the workbench under WSL 2."
            )
        if not self.missing:
            return tr(_GIVEN[self.mechanism])
        cure = tr("For a full sandbox, use Linux with bubblewrap and libseccomp installed.")
        risks = (tr(_RISKS[name]) for name in self.missing)
        return " ".join((tr("This machine has no full sandbox."), *risks, cure))

    @property
    def is_allowed(self) -> bool:
        """An agreement covers only the risks that were stated when it was given."""
        try:
            agreed = _agreement().read_text("ascii").split()
        except (OSError, ValueError):
            agreed = []
        return self.mechanism is not None and set(self.missing) <= set(agreed)

    def agree(self) -> None:
        with writing(_agreement()):
            _agreement().parent.mkdir(parents=True, exist_ok=True)
            replace_file(_agreement(), "".join(f"{name}\n" for name in self.missing).encode())


def withdraw_agreement() -> None:
    with writing(_agreement()):
        _agreement().unlink(missing_ok=True)


def detect_isolation(mechanisms: tuple[Mechanism, ...] = ("bubblewrap", "landlock", "none")) -> Isolation:
    """The first mechanism under which a trial program really runs."""
    return _detect(mechanisms)


@cache
def _detect(mechanisms: tuple[Mechanism, ...]) -> Isolation:
    failures = []
    for mechanism in mechanisms:
        if sys.platform == "win32" or (sys.platform != "linux" and mechanism != "none"):
            continue
        try:
            worker = Worker(mechanism, Limits(seconds=30))
            result = worker.run(Program("answer = 6 * 7", ["assert answer == 42"]))
            worker.close()
            if result.outcome != "passed":
                raise Unavailable(result.message)
        except Unavailable as error:
            failures.append(f"{mechanism}: {error}")
            continue
        if not worker.filters_calls:
            failures.append(tr("seccomp: libseccomp is not installed, or the kernel has no filters"))
        protected = {
            "files": mechanism == "bubblewrap" or (mechanism == "landlock" and worker.filters_calls),
            "network": mechanism == "bubblewrap" or worker.filters_calls,
            # Without the first, a process's memory can be opened as a file.
            "processes": mechanism != "none" and worker.filters_calls,
            "memory": sys.platform == "linux",
        }
        return Isolation(mechanism, tuple(name for name in _RISKS if not protected[name]), tuple(failures))
    return Isolation(None, tuple(_RISKS), tuple(failures))


def require_isolation(setting: str = "") -> Mechanism:
    """The mechanism to run under. It is refused where that falls short and the user has not agreed."""
    isolation = detect_isolation()
    if isolation.mechanism is None:
        raise InputError(" ".join((isolation.statement(), *isolation.failures)), setting)
    if not isolation.is_allowed:
        raise InputError(
            "{statement} To run it all the same, tick the box under that notice in the window, or run: "
            "workbench sandbox --agree",
            setting,
            statement=isolation.statement(),
        )
    return isolation.mechanism


def _agreement() -> Path:
    return data_folder() / "sandbox-agreement.txt"
