"""Walking a JSON Lines file of ours in bounded memory, whatever has happened to it."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from workbench.system.atomic import replace_file

_STEP = re.compile(rb'\{"step": ?(\d{1,15}),')


class Line(NamedTuple):
    step: int
    offset: int
    size: int


def whole_lines(path: Path, longest: int, unended: bool = False) -> Iterator[tuple[int, bytes]]:
    """Each line with its offset. One that is too long is skipped, and so is a device.

    A last line without its line break may be half-written, and comes only with `unended`.
    """
    if not path.is_file():
        return
    with suppress(OSError), path.open("rb") as file:
        offset, is_beginning = 0, True
        while content := file.readline(longest):
            is_end = content.endswith(b"\n")
            if is_beginning and (is_end or (unended and len(content) < longest)):
                yield offset, content
            offset, is_beginning = offset + len(content), is_end


def stepped_lines(path: Path, longest: int) -> Iterator[Line]:
    """The lines that begin with their step, found without parsing the rest."""
    for offset, content in whole_lines(path, longest):
        if match := _STEP.match(content):
            yield Line(int(match[1]), offset, len(content))


def forget_after(path: Path, step: int, longest: int) -> None:
    """Drop the lines past `step`, and any half-written one, to which the next would be joined."""
    if path.is_file():
        lines = ((_STEP.match(content), content) for _, content in whole_lines(path, longest))
        kept = b"".join(content for match, content in lines if match and int(match[1]) <= step)
        if len(kept) != path.stat().st_size:
            replace_file(path, kept)
