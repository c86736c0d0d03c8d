"""The limits on an imported log: far above real ones, and below what would exhaust the machine."""

from pathlib import Path

from workbench.runs.metrics import log as metric_log
from workbench.system.errors import InputError

MOST_METRICS = metric_log.MOST_METRICS
LARGEST_EVENT_FILE = 4 * 2**30
LARGEST_TABLE = 2**30
LARGEST_STATE = 128 * 2**20
LARGEST_ARCHIVE = 128 * 2**20
MOST_VALUES = 25_000_000
"""In one log. Every cell of a table counts."""
LONGEST_NAME = 200
LONGEST_LINE = 2**22
MOST_LOGS = 10_000
MOST_FILES = 500_000
DEEPEST_FOLDER = 32


def check(path: Path, count: int, most: int, things: str) -> None:
    if count > most:
        raise InputError(
            "{path} has more than {most:,} {things}, which is the limit. Import a part of it.",
            path=path,
            most=most,
            things=things,
        )


def check_size(path: Path, largest: int) -> None:
    check(path, -(-path.stat().st_size // 2**20), largest // 2**20, "MB")
