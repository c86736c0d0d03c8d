"""Moving files in pieces of a few megabytes, and keeping what comes back inside its run's folder."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import TypeVar

from workbench.jobs.remote.host import KEPT_APART, Host, Part, Stamp
from workbench.jobs.remote.renaming import Renaming
from workbench.system.errors import InputError

T = TypeVar("T")

PIECE = 4 << 20
# Not hidden, and nothing that Windows would read as a drive, a folder or another file's name.
_PLAIN_NAME = re.compile(r"(?!\.)[^\\:\x00-\x1f]+(?<![. ])")


class CannotCopy(InputError):
    """Trying again would not help."""


def in_batches(pieces: Iterable[T], size_of: Callable[[T], int]) -> Iterator[list[T]]:
    batch, size = [], 0
    for piece in pieces:
        batch.append(piece)
        if (size := size + size_of(piece)) >= PIECE:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def may_come_back(name: str) -> bool:
    """`name` is relative to a run's folder, and the other machine has chosen it."""
    parts = name.split("/")
    return all(map(_PLAIN_NAME.fullmatch, parts)) and parts[0].lower() not in KEPT_APART


def inside(run_folder: Path, name: str) -> Path:
    """The path to write to. A stranger's run may hold a link to anywhere."""
    if not (path := run_folder / name).resolve().is_relative_to(run_folder.resolve()):
        raise CannotCopy(
            "{path} leads out of the run's folder through a link. Put the file or folder itself there.",
            path=path,
        )
    return path


def download(
    host: Host,
    files: Mapping[str, Stamp],
    staged: Callable[[str], Path],
    renaming: Renaming,
    offsets: Mapping[str, int] | None = None,
    after_batch: Callable[[int], object] = lambda size: None,
) -> list[str]:
    """Write each file, from its offset on, to where `staged` says. Names those that came whole."""
    lost, begun = set(), set()
    for parts in in_batches(_parts(files, offsets or {}), lambda part: part.length):
        for part, content in zip(parts, host.read(parts), strict=True):
            if content is None or len(content) != part.length:
                lost.add(part.name)
                continue
            (path := staged(part.name)).parent.mkdir(parents=True, exist_ok=True)
            with path.open("ab" if part.name in begun else "wb") as file:
                file.write(content)
            begun.add(part.name)
        after_batch(sum(part.length for part in parts))
    arrived = [name for name in files if name not in lost]
    for path in map(staged, filter(renaming.concerns, arrived)):
        path.write_bytes(renaming.apply(path.read_bytes()))
    return arrived


def _parts(files: Mapping[str, Stamp], offsets: Mapping[str, int]) -> Iterator[Part]:
    for name, stamp in files.items():
        for offset in range(offsets.get(name, 0), max(1, stamp.size), PIECE):
            yield Part(name, stamp.inode, offset, min(PIECE, stamp.size - offset))
