"""Replacing a file so that a reader sees the old content or the new, never a part."""

import os
import secrets
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

Result = TypeVar("Result")

_OPEN_FILES_ARE_LOCKED = sys.platform == "win32"
_SECONDS_FOR_A_SCANNER = 10.0
_FIRST_WAIT, _LONGEST_WAIT = 0.005, 0.25


def replace_file(path: Path, content: bytes, durable: bool = True) -> None:
    """`durable` waits for the disk, so that a power cut leaves no part either."""
    draft = path.with_name(f".{path.name}.{secrets.token_hex(4)}")
    try:
        draft.write_bytes(content)
        if durable:
            sync(draft)
        when_free(lambda: draft.replace(path))
    finally:
        with suppress(OSError):
            draft.unlink()
    if durable:
        sync(path.parent)


def when_free(act: Callable[[], Result], seconds: float = _SECONDS_FOR_A_SCANNER) -> Result:
    """Do something to a file or folder, and on Windows try again for as long as it is refused.

    There, nothing can be renamed or removed while a reader, such as a virus scanner, has it or a part open.
    """
    deadline, wait = time.monotonic() + seconds, _FIRST_WAIT
    while True:
        try:
            return act()
        except PermissionError:
            if not _OPEN_FILES_ARE_LOCKED or time.monotonic() >= deadline:
                raise
        time.sleep(wait)
        wait = min(2 * wait, _LONGEST_WAIT)


def remove_file(path: Path) -> None:
    """If it is there."""
    when_free(lambda: path.unlink(missing_ok=True))


def sync(path: Path) -> None:
    """Wait until a file's content, or a folder's list of names, is on the disk."""
    if path.is_dir():
        # Windows cannot open a folder, and some network file systems cannot sync one.
        with suppress(OSError):
            _sync(os.open(path, os.O_RDONLY))
    else:
        _sync(when_free(lambda: os.open(path, os.O_RDWR)))


def _sync(descriptor: int) -> None:
    try:
        os.fsync(descriptor)
        if sys.platform == "darwin":
            import fcntl

            with suppress(OSError):  # There, fsync reaches only the drive's own cache.
                fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
    finally:
        os.close(descriptor)
