"""Replacing a file so that a reader sees the old content or the new, never a part."""

import os
import secrets
import time
from pathlib import Path

_ATTEMPTS = 20


def replace_file(path: Path, content: bytes) -> None:
    draft = path.with_name(f".{path.name}.{secrets.token_hex(4)}")
    try:
        draft.write_bytes(content)
        for attempt in range(1, _ATTEMPTS + 1):
            try:
                draft.replace(path)
                return
            except PermissionError:
                # Windows refuses for as long as a reader has the old file open.
                if os.name != "nt" or attempt == _ATTEMPTS:
                    raise
                time.sleep(0.01)
    finally:
        draft.unlink(missing_ok=True)
