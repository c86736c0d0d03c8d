"""`checkpoint.json`: why a checkpoint was saved, and the checksums that show whether it is still whole."""

import json
import zlib
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import Literal

from pydantic import BaseModel
from safetensors import SafetensorError, safe_open

from workbench.runs import stored_names
from workbench.runs.files.small_files import read_small, read_table
from workbench.runs.record import FORMAT_VERSION
from workbench.system.atomic import replace_file
from workbench.system.errors import InputError
from workbench.system.translation import tr

FILE = "checkpoint.json"
STATE = "state.safetensors"
TRAINING_STATE = (STATE, stored_names.OPTIMIZER_FILE)
"""Files that only resuming reads. They may be deleted to make room."""
SCORES = "scores.json"
_BINARY = (".safetensors", ".pt")
_LARGEST_JSON = 256 * 2**20

Occasion = Literal["evaluation", "timer", "stop", "end"]


class Manifest(BaseModel):
    format: int = FORMAT_VERSION
    occasion: Occasion = "evaluation"
    iterations: int = 0
    """How many updates the loop had been given. Seeds can share a trainer only where this is equal."""
    evaluated_at: int = 0
    """The step of the scheduled evaluation before it."""
    samples_size: int | None = None
    """The bytes that `samples.jsonl` held, before any evaluation of this checkpoint."""
    files: dict[str, int | None] = {}
    """The CRC-32 of each file of tensors, and None for the others, which a user may edit."""

    @classmethod
    def read(cls, folder: Path) -> "Manifest | None":
        """None for an early checkpoint, which has none. Raises OSError or ValueError if it is damaged."""
        try:
            content = read_table(folder / FILE)
        except FileNotFoundError:
            return None
        if isinstance(version := content.get("format"), int) and version > FORMAT_VERSION:
            raise InputError(
                "{folder} was written by a newer RL Workbench. Upgrade to open it.", folder=folder
            )
        return cls.model_validate(content)

    def listing(self, folder: Path) -> "Manifest":
        files = {
            file.relative_to(folder).as_posix(): _checksum(file) if file.suffix in _BINARY else None
            for file in _files(folder)
        }
        return self.model_copy(update={"files": files})

    def write(self, folder: Path, durable: bool) -> None:
        replace_file(folder / FILE, self.model_dump_json().encode(), durable)


def find_damage(folder: Path, with_training_state: bool) -> str:
    """What is wrong with a checkpoint, or nothing."""
    try:
        manifest = Manifest.read(folder)
    except (OSError, ValueError):
        if with_training_state:
            return tr("{file} is damaged", file=FILE)
        manifest = None
    present = {file.relative_to(folder).as_posix(): file for file in _files(folder)}
    listed = manifest.files if manifest else dict.fromkeys(present)
    for name, checksum in listed.items():
        if name in (SCORES, FILE) or (name in TRAINING_STATE and not with_training_state):
            continue
        if name not in present:
            return tr("{name} is missing", name=name[:80])
        if not _is_whole(present[name], checksum):
            return tr("{name} is damaged", name=name)
    return ""


def _files(folder: Path) -> Iterator[Path]:
    return (path for path in sorted(folder.rglob("*")) if path.is_file())


def _is_whole(file: Path, checksum: int | None) -> bool:
    try:
        status = file.stat()
    except OSError:
        return False
    return _check(file, checksum, (status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns))


@lru_cache(256)
def _check(file: Path, checksum: int | None, stamp: object) -> bool:
    try:
        if checksum is not None:
            return _checksum(file) == checksum
        if file.suffix == ".safetensors":
            safe_open(file, "numpy")
        elif file.suffix == ".json":
            json.loads(read_small(file, _LARGEST_JSON))  # Unlike orjson, it takes some models' Infinity.
    except (OSError, ValueError, RecursionError, SafetensorError):
        return False
    return True


def _checksum(file: Path) -> int:
    checksum = 0
    with file.open("rb") as content:
        while block := content.read(2**22):
            checksum = zlib.crc32(block, checksum)
    return checksum
