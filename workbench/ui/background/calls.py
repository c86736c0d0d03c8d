"""Work off the event loop: in a thread for quick file work, and in a service process for the rest."""

import pickle
from collections.abc import Callable
from contextlib import suppress
from itertools import count
from typing import Any

from PySide6.QtCore import QCoreApplication, QObject, QProcess, QProcessEnvironment, QThreadPool, Signal
from shiboken6 import isValid

from workbench.system.errors import InputError
from workbench.system.framing import frame, pop_frame
from workbench.system.processes import Message, child_command, child_environment, describe_error


class Call(QObject):
    """Work in progress. It ends with `done` or `failed`, and says nothing more once it is cancelled."""

    item = Signal(object)
    done = Signal(object)
    failed = Signal(object)
    """With an InputError."""
    _arrived = Signal(str, object)

    def __init__(self, send: Callable[[str], None] = lambda kind: None, paced: bool = False) -> None:
        super().__init__()
        self.is_active = True
        self._send = send
        self._paced = paced
        self._arrived.connect(self._deliver)

    def cancel(self) -> None:
        if self.is_active:
            self.is_active = False
            self._send("close")

    def request_next(self) -> None:
        """Ask a paced stream for its next item."""
        if self.is_active:
            self._send("next")

    def _deliver(self, kind: str, payload: Any) -> None:
        if not self.is_active:
            return
        if kind == "item":
            self.item.emit(payload)
            if not self._paced:
                self.request_next()
            return
        self.is_active = False
        if kind == "done":
            self.done.emit(payload)
        else:
            self.failed.emit(InputError.of(payload))


_threaded: set[Call] = set()


def no_call() -> Call:
    """Stands in until the first real one is made."""
    call = Call()
    call.cancel()
    return call


def in_thread(work: Callable[[], object]) -> Call:
    """For work that mostly waits on the disk. Python that computes for long belongs in a `Service`."""
    call = Call()
    _threaded.add(call)

    def perform() -> None:
        try:
            outcome = ("done", work())
        except InputError as error:
            outcome = ("failed", error.problems)
        except Exception as error:
            outcome = ("failed", InputError(describe_error(error)).problems)
        with suppress(RuntimeError):  # The application ended meanwhile.
            call._arrived.emit(*outcome)

    for ending in (call.done, call.failed):
        ending.connect(lambda _: _threaded.discard(call))
    QThreadPool.globalInstance().start(perform)
    return call


class Service(QObject):
    """A child process, started on first use, that calls functions by name. It ends with its owner."""

    def __init__(self, owner: QObject, threads: int | None = None) -> None:
        super().__init__(owner)
        self._threads = threads
        self._process: QProcess | None = None
        self._received = bytearray()
        self._calls: dict[int, Call] = {}
        self._numbers = count()
        if application := QCoreApplication.instance():
            application.aboutToQuit.connect(self.stop)

    def call(self, target: str, *arguments: object, paced: bool = False) -> Call:
        """Call `module:function`. A generator's items arrive as `item`; `paced`, one per request."""
        number = next(self._numbers)
        call = self._calls[number] = Call(lambda kind: self._write(Message(kind, None, number)), paced)
        if self._process is None:
            self._start()
        self._write(Message("call", (target, arguments), number))
        return call

    def stop(self) -> None:
        """End the process, which cancels every call and frees its memory. The next call starts another."""
        for call in self._calls.values():
            call.is_active = False
        self._calls.clear()
        if process := self._forget_process():
            process.kill()
            process.waitForFinished(2000)

    def _start(self) -> None:
        environment = QProcessEnvironment()
        threads = {"OMP_NUM_THREADS": str(self._threads)} if self._threads else {}
        for name, value in child_environment(threads).items():
            environment.insert(name, value)
        # Not an AttachedChild, because Qt's pipes never block the event loop.
        process = self._process = QProcess(self)
        process.setProcessEnvironment(environment)
        process.setProcessChannelMode(QProcess.ProcessChannelMode.ForwardedErrorChannel)
        process.readyReadStandardOutput.connect(self._read)
        process.finished.connect(self._lose_process)
        program, *arguments = child_command("attached", "workbench.system.service:serve")
        process.start(program, arguments)

    def _write(self, message: Message) -> None:
        if self._process is not None:
            self._process.write(frame(pickle.dumps(message, pickle.HIGHEST_PROTOCOL)))

    def _read(self) -> None:
        if self._process is not None:
            self._received += self._process.readAllStandardOutput().data()
        while content := pop_frame(self._received):
            kind, payload, number = pickle.loads(content)
            if call := self._calls.get(number) if kind == "item" else self._calls.pop(number, None):
                call._deliver(kind, payload)

    def _lose_process(self) -> None:
        if not isValid(self):
            return
        self._forget_process()
        calls, self._calls = self._calls, {}
        cause = InputError(
            "The background process ended unexpectedly, perhaps for lack of memory. Try again."
        )
        for call in calls.values():
            call._deliver("failed", cause.problems)

    def _forget_process(self) -> QProcess | None:
        process, self._process = self._process, None
        self._received.clear()
        if process is not None:
            process.blockSignals(True)
            process.deleteLater()
        return process
