"""The process in which the window calls code that needs torch or Gymnasium, or that may hang.

Messages are pickled, length first, and pass only between the window and this child of its own.
"""

import os
import pickle
import struct
import sys
import traceback
from collections.abc import Generator
from contextlib import suppress
from pkgutil import resolve_name
from typing import Any, BinaryIO

from workbench.system.errors import InputError

HEADER = struct.Struct("<Q")


def encode(message: object) -> bytes:
    body = pickle.dumps(message, protocol=pickle.HIGHEST_PROTOCOL)
    return HEADER.pack(len(body)) + body


def serve(requests: BinaryIO, replies: BinaryIO) -> None:
    """Answer `(number, verb, payload)` requests until the window goes.

    A generator gives one item for each `next`, so several can take turns and none runs ahead.
    """
    streams: dict[int, Generator[Any, None, Any]] = {}
    while len(header := requests.read(HEADER.size)) == HEADER.size:
        number, verb, payload = pickle.loads(requests.read(HEADER.unpack(header)[0]))
        try:
            reply = encode((number, *_answer(streams, number, verb, payload)))
        except Exception as error:
            streams.pop(number, None)
            if not isinstance(error, InputError):
                traceback.print_exc()
                error = InputError("{kind}: {error}", kind=type(error).__name__, error=error)
            reply = encode((number, "failed", error.problems))
        replies.write(reply)
        replies.flush()


def _answer(
    streams: dict[int, Generator[Any, None, Any]], number: int, verb: str, payload: Any
) -> tuple[str, Any]:
    if verb == "call":
        target, arguments = payload
        result = resolve_name(target)(*arguments)
        if not isinstance(result, Generator):
            return "done", result
        streams[number] = result
    if number not in streams:
        return "done", None
    if verb == "close":
        streams.pop(number).close()
        return "done", None
    try:
        return "item", next(streams[number])
    except StopIteration as end:
        del streams[number]
        return "done", end.value


if __name__ == "__main__":
    # Whatever a library prints goes to stderr, clear of the replies.
    channel = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    with suppress(BrokenPipeError):
        serve(sys.stdin.buffer, channel)
