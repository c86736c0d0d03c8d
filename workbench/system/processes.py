"""Starting our own child processes, each of which calls one function that is named as `module:function`.

A detached child outlives its parent and writes to a log. An attached child sends its parent messages.
These are pickled, which is safe only because both processes run our own code.
"""

import os
import pickle
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import IO, Any, Literal, NamedTuple

import psutil

from workbench.system.errors import InputError
from workbench.system.framing import read_frame, write_frame

Process = subprocess.Popen[bytes]
Variables = Mapping[str, str | None]
"""Changes to a child's environment. None removes a variable."""

_PARENT_VARIABLE = "WORKBENCH_PARENT"
_OPEN_FILES = 4096
LIBRARY_ENVIRONMENT = {
    "HF_HUB_DISABLE_TELEMETRY": "1",
    # Or transformers, on a GPU, fetches code from the hub and runs it without asking.
    "USE_HUB_KERNELS": "NO",
    "HF_HUB_DISABLE_PROGRESS_BARS": "1",
    "HF_DATASETS_DISABLE_PROGRESS_BARS": "1",
    "PYGAME_HIDE_SUPPORT_PROMPT": "1",
    "PYTORCH_ENABLE_MPS_FALLBACK": "1",
    # Environments are drawn into arrays, never into a window of their own.
    "SDL_VIDEODRIVER": "dummy",
    "SDL_AUDIODRIVER": "dummy",
}


class Message(NamedTuple):
    kind: str
    payload: Any = None
    call: int = -1
    """The number of the call that it belongs to, where a child serves several."""


class Failure(NamedTuple):
    """When and why an attached child's function raised."""

    time: float
    cause: str


def child_command(mode: Literal["attached", "detached"], target: str, *arguments: object) -> list[str]:
    # -P keeps the working folder from shadowing installed packages.
    python = [sys.executable, "-P", "-u", "-X", "utf8"]
    return [*python, "-m", "workbench.system.child", mode, target, *map(str, arguments)]


def child_environment(variables: Variables | None = None) -> dict[str, str]:
    merged = {**os.environ, **(variables or {}), **LIBRARY_ENVIRONMENT, _PARENT_VARIABLE: str(os.getpid())}
    return {name: value for name, value in merged.items() if value is not None}


def start_detached(
    target: str, argument: Path, log: Path, variables: Variables | None = None, folder: str = ""
) -> Process:
    """Ctrl-C in the terminal does not reach it."""
    # A group rather than a session, which on Linux would escape the `nice` that the user asked for.
    own_group: dict[str, Any] = {"process_group": 0}
    if sys.platform == "win32":
        own_group = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.CREATE_NO_WINDOW}
    # A file, because a pipe that nobody drains would hang the process.
    with log.open("ab") as output:
        return subprocess.Popen(
            child_command("detached", target, argument),
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            cwd=folder if folder and Path(folder).is_dir() else None,
            env=child_environment(variables),
            **own_group,
        )


class AttachedChild:
    """What it prints goes to this process's standard error, unless it is `quiet`."""

    def __init__(
        self, target: str, *arguments: object, variables: Variables | None = None, quiet: bool = False
    ) -> None:
        self.process = subprocess.Popen(
            child_command("attached", target, *arguments),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL if quiet else None,
            env=child_environment(variables),
        )
        self.received: dict[str, Any] = {}
        """The latest payload of each kind of message."""
        self._reader = threading.Thread(target=self._read, args=(self.process.stdout,), daemon=True)
        self._reader.start()

    def failure(self) -> Failure | None:
        if self.process.poll() is not None:
            self._reader.join(1)  # Its last message may still be in the pipe.
        return self.received.get("failed")

    def kill(self) -> None:
        if self.process.poll() is None:
            kill_tree(self.process.pid)
            self.process.wait()

    def _read(self, stream: IO[bytes]) -> None:
        with stream:
            for message in read_messages(stream):
                self.received[message.kind] = message.payload


def read_messages(stream: IO[bytes]) -> Iterator[Message]:
    with suppress(EOFError):
        while True:
            yield pickle.loads(read_frame(stream))


def open_missing_streams() -> None:
    """A program that Windows starts without a console has none, and nor do its children."""
    for descriptor, name in enumerate(("stdin", "stdout", "stderr")):
        if getattr(sys, name) is None:
            nowhere = Path(os.devnull).open("w" if descriptor else "r", encoding="utf-8")  # noqa: SIM115
            os.dup2(nowhere.fileno(), descriptor)
            os.set_inheritable(descriptor, True)
            setattr(sys, name, nowhere)


def allow_many_open_files() -> None:
    """A job holds two for each of its runs, and macOS allows 256 unless it is asked for more."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        if 0 < soft < _OPEN_FILES:
            allowed = _OPEN_FILES if hard == resource.RLIM_INFINITY else min(_OPEN_FILES, hard)
            resource.setrlimit(resource.RLIMIT_NOFILE, (allowed, hard))


@cache
def channel_to_parent() -> IO[bytes]:
    """An attached child's standard output. From the first call on, what it prints goes to standard error."""
    channel = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    return channel


def send_to_parent(message: Message) -> None:
    write_frame(channel_to_parent(), pickle.dumps(message, pickle.HIGHEST_PROTOCOL))


def exit_with_parent(clean_up: Callable[[], None] = lambda: None) -> None:
    """For a child to call, because a parent that is killed cannot end it."""

    def watch() -> None:
        with suppress(psutil.Error):
            parent = psutil.Process(int(os.environ[_PARENT_VARIABLE]))
            while parent.is_running() and parent.status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.25)
        try:
            clean_up()
        finally:
            os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def on_request_to_stop(act: Callable[[], None]) -> None:
    """In place of dying of Ctrl-C or SIGTERM. Unlike ignoring them, this is not passed on to children."""
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: act())


@contextmanager
def delaying_sigterm() -> Iterator[list[int]]:
    """In the main thread, SIGTERM is added to the list, and has its usual effect only after the block."""
    received: list[int] = []
    if threading.current_thread() is not threading.main_thread():
        yield received
        return
    before = signal.signal(signal.SIGTERM, lambda number, frame: received.append(number))
    try:
        yield received
    finally:
        signal.signal(signal.SIGTERM, before or signal.SIG_DFL)
        if received:
            signal.raise_signal(signal.SIGTERM)


def describe_error(error: BaseException) -> str:
    return str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {error}"


def kill_descendants(spared: int | None = None) -> None:
    """Of this process."""
    # On Windows the spared process is a launcher, and its own child does the work.
    _kill(
        [each for each in psutil.Process().children(recursive=True) if not _is_or_is_child_of(each, spared)]
    )


def _is_or_is_child_of(process: psutil.Process, number: int | None) -> bool:
    with suppress(psutil.Error):
        return number in (process.pid, process.ppid())
    return False


def kill_tree(number: int) -> None:
    """The process with this id, and its descendants."""
    with suppress(psutil.Error):
        process = psutil.Process(number)
        _kill([process, *process.children(recursive=True)])


def _kill(processes: list[psutil.Process]) -> None:
    for process in processes:
        with suppress(psutil.Error):
            process.kill()
