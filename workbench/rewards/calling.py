"""Calling the user's reward and tool functions, plain or async, each within a time limit."""

import asyncio
import inspect
import threading
from collections.abc import Awaitable, Callable, Coroutine, Iterator, Sequence
from concurrent.futures import Future
from functools import cache
from typing import Any, TypeVar

from workbench.system.errors import InputError
from workbench.system.time_limit import call_within, result_within

T = TypeVar("T")


class Overdue(InputError):
    """A function passed its time limit."""


def call_all(calls: Sequence[Callable[[], Any]], seconds: float) -> Iterator[Any]:
    """Each call's result, in order. Async calls run side by side. Raises `TimeIsUp`."""
    running: list[Future[Any]] = []
    try:
        for call in calls:
            result = call_within(seconds, call)
            if running or inspect.isawaitable(result):
                running.append(asyncio.run_coroutine_threadsafe(_awaited(result), _event_loop()))
            else:
                yield result
        for future in running:
            yield result_within(seconds, future)
    finally:
        for future in running:
            future.cancel()


def run_async(work: Coroutine[Any, Any, T]) -> T:
    """From any thread, even one with a loop of its own, as in a notebook. Ctrl-C cancels the work."""
    future = asyncio.run_coroutine_threadsafe(work, _event_loop())
    try:
        return future.result()
    finally:
        future.cancel()


async def _awaited(result: Awaitable[Any] | Any) -> Any:
    try:
        return await result if inspect.isawaitable(result) else result
    except SystemExit as request:  # It would end the loop.
        raise RuntimeError(f"it called exit({request.code})") from None


@cache
def _event_loop() -> asyncio.AbstractEventLoop:
    """One for the process, because a function's clients and locks belong to the loop that first used them."""
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, daemon=True).start()
    return loop
