"""How calls and answers cross an ssh connection: as JSON, followed by the bytes that they hold.

Nothing is pickled, so a host cannot run code on this machine.
"""

import json
from typing import IO, Any

from pydantic_core import to_jsonable_python

from workbench.system.framing import frame, read_frame

_BYTES = {"": "bytes"}
_LARGEST_FRAME = 256 << 20


def send(stream: IO[bytes], value: object) -> None:
    contents: list[bytes] = []

    def plain(part: object) -> object:
        if not isinstance(part, bytes):
            return to_jsonable_python(part)
        contents.append(part)
        return _BYTES

    text = json.dumps(value, default=plain).encode()
    stream.writelines(map(frame, (text, *contents)))
    stream.flush()


def receive(stream: IO[bytes]) -> Any:
    """Raises EOFError if the stream ends first."""

    def with_content(table: dict[str, Any]) -> Any:
        return read_frame(stream, _LARGEST_FRAME) if table == _BYTES else table

    return json.loads(read_frame(stream, _LARGEST_FRAME), object_hook=with_content)
