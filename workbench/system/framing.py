"""How messages between processes are delimited: each frame is its length in bytes, then its content.

The caller chooses how the content is encoded. The sandbox imports this, so it uses only the standard library.
"""

import struct
from typing import IO

HEADER = struct.Struct(">I")


def frame(content: bytes) -> bytes:
    return HEADER.pack(len(content)) + content


def write_frame(stream: IO[bytes], content: bytes) -> None:
    stream.write(frame(content))
    stream.flush()


def read_frame(stream: IO[bytes], limit: int = 2**32) -> bytes:
    """Raises EOFError if the stream ends first. So does a frame longer than `limit`, which is left unread."""
    if len(header := stream.read(HEADER.size)) == HEADER.size:
        (size,) = HEADER.unpack(header)
        if size <= limit and len(content := stream.read(size)) == size:
            return content
    raise EOFError


def pop_frame(received: bytearray) -> bytes | None:
    """For a reader that must not block: removes the first frame from `received`, if all of it has arrived."""
    if len(received) < HEADER.size or len(received) < (end := HEADER.size + HEADER.unpack_from(received)[0]):
        return None
    content = bytes(received[HEADER.size : end])
    del received[:end]
    return content
