"""A time limit on a call of the user's own code."""

import signal
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

Result = TypeVar("Result")
_AGAIN_AFTER = 0.2


class TimeIsUp(BaseException):
    """Not an `Exception`, so that the code's own `except Exception` does not swallow it."""


def call_within(seconds: float, function: Callable[[], Result]) -> Result:
    """Raises `TimeIsUp`. The call stays on the main thread if it can, since it may set alarms of its own."""
    if sys.platform != "win32" and threading.current_thread() is threading.main_thread():
        return _interrupting(seconds, function)
    return _abandoning(seconds, function)


def result_within(seconds: float, future: Future[Result]) -> Result:
    """Unlike `Future.result`, it tells running out of time from a TimeoutError that the work raised."""
    try:
        future.exception(seconds)
    except TimeoutError:
        raise TimeIsUp from None
    return future.result()


def _interrupting(seconds: float, function: Callable[[], Result]) -> Result:
    """A thread interrupts a call that waits. One that computes may starve that thread, so a timer does."""
    assert sys.platform != "win32"
    deadline, caller = time.monotonic() + seconds, threading.get_ident()
    finished, is_running = threading.Event(), True

    def interrupt(*_: object) -> None:
        if is_running and time.monotonic() >= deadline:
            raise TimeIsUp

    def watch() -> None:
        while not finished.wait(max(_AGAIN_AFTER, deadline - time.monotonic())):
            signal.pthread_kill(caller, signal.SIGVTALRM)

    # The handler stays in place afterwards, where it ignores a signal that was already on its way.
    signal.signal(signal.SIGVTALRM, interrupt)
    threading.Thread(target=watch, daemon=True).start()
    signal.setitimer(signal.ITIMER_VIRTUAL, _AGAIN_AFTER, _AGAIN_AFTER)
    try:
        result = function()
    finally:
        is_running = False
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        finished.set()
    if time.monotonic() >= deadline:  # It caught the interruption, and so its result means nothing.
        raise TimeIsUp
    return result


def _abandoning(seconds: float, function: Callable[[], Result]) -> Result:
    future: Future[Result] = Future()

    def work() -> None:
        try:
            future.set_result(function())
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=work, daemon=True).start()
    return result_within(seconds, future)
