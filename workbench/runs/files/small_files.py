"""Reading a run's small files, which a stranger may have written, within limits."""

import errno
import os
import stat
from pathlib import Path
from typing import Any

import orjson

from workbench.system.atomic import when_free
from workbench.system.nesting import is_deeper_than
from workbench.system.translation import tr

LARGEST = 8 * 2**20
DEEPEST = 32
_SECONDS_TO_BE_REPLACED = 0.2


def read_small(path: Path, largest: int = LARGEST) -> bytes:
    """Raises OSError for a larger file, and for a pipe or device, whose reading might never end."""
    status = os.stat(path)  # noqa: PTH116 - listing calls this thousands of times
    if not stat.S_ISREG(status.st_mode):
        raise OSError(errno.EINVAL, tr("it is not an ordinary file"))
    if status.st_size > largest:
        raise OSError(errno.EFBIG, tr("it is larger than {megabytes} MB", megabytes=largest // 2**20))
    return when_free(path.read_bytes, _SECONDS_TO_BE_REPLACED)


def read_table(path: Path) -> dict[str, Any]:
    """A JSON object. Raises OSError or ValueError."""
    content = orjson.loads(read_small(path))
    if not isinstance(content, dict) or is_deeper_than(DEEPEST, content):
        raise ValueError(tr("it is not a JSON object of at most {count} levels", count=DEEPEST))
    return content
