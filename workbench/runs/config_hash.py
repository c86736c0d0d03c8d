"""A digest of a run's settings without its seed, quick enough to take for every run in a list."""

import hashlib
import re
from contextlib import suppress

from workbench.runs.files.small_files import read_small
from workbench.runs.record import Record
from workbench.runs.run import Run
from workbench.system.errors import InputError

# Every run's file is written the same way, with its name and seed on lines of their own at the top.
_HEAD = re.compile(rb"\A(?:(?:name|seed) = .*\n)+")
# Where a run trains is no part of its experiment.
_HOST = re.compile(rb"^(\[training\]\n(?:[^\[\n].*\n)*?)host = .*\n", re.MULTILINE)
_GENERATIONS = 3
_MOST_PARENTS = 4


def config_hash_of(run: Run, record: Record, generations: int = _GENERATIONS) -> str:
    """An earlier run that it builds on counts by its own config hash, since each seed may have its own."""
    try:
        settings = _HOST.sub(rb"\1", _HEAD.sub(b"", read_small(run.experiment_file)))
    except OSError:
        return ""
    for parent_id in sorted(set(record.parents.values()))[: _MOST_PARENTS if generations else 0]:
        with suppress(InputError, ValueError):
            parent = Run(run.path.with_name(parent_id))
            if config_hash := config_hash_of(parent, parent.stored_record(), generations - 1):
                settings = settings.replace(parent_id.encode(), config_hash.encode())
    branch = f"fork at {record.fork.step}" if record.fork else ""
    return hashlib.sha256(settings + branch.encode()).hexdigest()[:16]
