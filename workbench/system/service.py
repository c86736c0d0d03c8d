"""The process in which the window calls code that needs torch or Gymnasium, or that may hang."""

import sys
import traceback
from collections.abc import Generator
from contextlib import suppress
from pkgutil import resolve_name
from typing import Any

from workbench.system import code_guard
from workbench.system.errors import InputError
from workbench.system.processes import Message, describe_error, read_messages, send_to_parent

_Streams = dict[int, Generator[Any, None, Any]]
_answering = 0
"""The number of the call that is being answered."""


def send_progress(item: object) -> None:
    """From a long function that is no generator. The window takes these from a paced call."""
    send_to_parent(Message("item", item, _answering))


def serve() -> None:
    """Answer `call`, `next` and `close` messages until the window ends.

    A generator gives one item for each `next`, so several can be interleaved and none runs ahead.
    """
    global _answering
    streams: _Streams = {}
    with suppress(BrokenPipeError):
        for request in read_messages(sys.stdin.buffer):
            _answering = request.call
            try:
                send_to_parent(Message(*_answer(streams, request), request.call))
            except Exception as error:
                streams.pop(request.call, None)
                if not isinstance(error, InputError):
                    traceback.print_exc()
                    error = InputError(describe_error(error))
                send_to_parent(Message("failed", error.problems, request.call))


def _answer(streams: _Streams, request: Message) -> tuple[str, Any]:
    if request.kind == "call":
        target, arguments = request.payload
        code_guard.forget()
        result = resolve_name(target)(*arguments)
        if not isinstance(result, Generator):
            return "done", result
        streams[request.call] = result
    if request.call not in streams:
        return "done", None
    if request.kind == "close":
        streams.pop(request.call).close()
        return "done", None
    try:
        return "item", next(streams[request.call])
    except StopIteration as end:
        del streams[request.call]
        return "done", end.value
