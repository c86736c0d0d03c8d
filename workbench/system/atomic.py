"""Replacing a file so that a reader sees the old content or the new, never a part."""

import os
import secrets
import sys
import time
from contextlib import suppress
from pathlib import Path

_ATTEMPTS = 20


def replace_file(path: Path, content: bytes, durable: bool = True) -> None:
    """`durable` waits for the disk, so that a power cut leaves no part either."""
    draft = path.with_name(f".{path.name}.{secrets.token_hex(4)}")
    try:
        draft.write_bytes(content)
        if durable:
            sync(draft)
        _rename(draft, path)
    finally:
        draft.unlink(missing_ok=True)
    if durable:
        sync(path.parent)


def sync(path: Path) -> None:
    """Wait until a file's content, or a folder's list of names, is on the disk."""
    if path.is_dir():
        # Windows cannot open a folder, and some network file systems cannot sync one.
        with suppress(OSError):
            _sync(os.open(path, os.O_RDONLY))
    else:
        _sync(os.open(path, os.O_RDWR))


def _sync(descriptor: int) -> None:
    try:
        os.fsync(descriptor)
        if sys.platform == "darwin":
            import fcntl

            with suppress(OSError):  # There, fsync reaches only the drive's own cache.
                fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
    finally:
        os.close(descriptor)


def _rename(draft: Path, path: Path) -> None:
    for attempt in range(1, _ATTEMPTS + 1):
        try:
            draft.replace(path)
            return
        except PermissionError:
            # Windows refuses for as long as a reader has the old file open.
            if os.name != "nt" or attempt == _ATTEMPTS:
                raise
            time.sleep(0.01)
