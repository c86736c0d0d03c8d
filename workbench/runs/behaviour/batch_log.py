"""`batches.jsonl`: one appended line for each recorded update, kept under a limit on its size."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from pathlib import Path
from statistics import median_low

import orjson
from pydantic import TypeAdapter

from workbench.runs.behaviour.batches import Batch
from workbench.runs.files.lines import Line, stepped_lines
from workbench.runs.run import Run
from workbench.system.atomic import replace_file
from workbench.system.secrets import hide_tokens

LONGEST_LINE = 8_000_000
_FULL_AFTER_THINNING = 0.75


def batches_file(run: Run) -> Path:
    return run.path / "batches.jsonl"


class BatchWriter:
    """When the file is full, every other update goes, so those that stay are spread over the whole run."""

    def __init__(self, path: Path, limit: int) -> None:
        self._path, self._limit = path, limit
        gaps = [later.step - earlier.step for earlier, later in pairwise(_index(path))]
        self._size = path.stat().st_size if path.exists() else 0
        self._stride = 1 << (median_low(gaps).bit_length() - 1) if gaps else 1

    def wants(self, step: int) -> bool:
        return self._limit > 0 and _is_kept(step, self._stride)

    def append(self, batch: Batch) -> None:
        line = orjson.dumps(batch, option=orjson.OPT_APPEND_NEWLINE | orjson.OPT_SERIALIZE_NUMPY)
        # Most of a line is numbers, which would take longer to search than to record.
        if hide_tokens(words := "\n".join(_whole_texts(batch))) != words:
            line = hide_tokens(line.decode()).encode()
        if len(line) > min(LONGEST_LINE, self._limit * (1 - _FULL_AFTER_THINNING)):
            return
        if self._size + len(line) > self._limit:
            self._thin()
        with self._path.open("ab") as file:
            self._size += file.write(line)

    def _thin(self) -> None:
        kept = _index(self._path)
        while sum(line.size for line in kept) > self._limit * _FULL_AFTER_THINNING:
            self._stride *= 2
            kept = [line for line in kept if _is_kept(line.step, self._stride)] if len(kept) > 1 else []
        content = b"".join(_contents(self._path, kept))
        replace_file(self._path, content)
        self._size = len(content)


def _whole_texts(batch: Batch) -> Iterator[str]:
    """Those that are not split into tokens: prompts, notes and tools' output."""
    for pick in batch.picks:
        yield from (pick.prompt, pick.note)
        spans = (span for text in pick.texts for span in text.spans if span.role in ("prompt", "tool"))
        yield from (piece for span in spans for piece in span.pieces)


def _is_kept(step: int, stride: int) -> bool:
    return step == 1 or step % stride == 0


@dataclass(frozen=True)
class Recording:
    steps: Sequence[int] = ()
    batch: Batch | None = None


def read_nearest(path: Path, step: float | None) -> Recording:
    """The recorded update nearest to `step`, or the latest. A damaged line gives way to its neighbour."""
    lines = _index(path)
    steps = [line.step for line in lines]
    while lines:
        place = len(lines) - 1 if step is None else nearest(steps, step)
        with suppress(ValueError, OSError):
            (content,) = _contents(path, lines[place : place + 1])
            batch = _adapter().validate_json(content)
            if batch.step == steps[place] and _is_whole(batch):
                return Recording(steps, batch)
        del lines[place], steps[place]
    return Recording()


def nearest(steps: Sequence[int], step: float) -> int:
    """A place in `steps`, which rise. Of two that are equally near, the earlier."""
    after = bisect_left(steps, step)
    return min({max(0, after - 1), min(after, len(steps) - 1)}, key=lambda at: (abs(steps[at] - step), at))


def _index(path: Path) -> list[Line]:
    """A line whose step is not past the last one supersedes those from that step on."""
    lines: list[Line] = []
    for line in stepped_lines(path, LONGEST_LINE):
        while lines and lines[-1].step >= line.step:
            lines.pop()
        lines.append(line)
    return lines


def _contents(path: Path, lines: Sequence[Line]) -> Iterator[bytes]:
    with path.open("rb") as file:
        for line in lines:
            file.seek(line.offset)
            yield file.read(line.size)


def _is_whole(batch: Batch) -> bool:
    spans = (span for pick in batch.picks for text in pick.texts for span in text.spans)
    return all(len(values) == len(span.pieces) for span in spans for values in span.values.values())


@cache
def _adapter() -> TypeAdapter[Batch]:
    return TypeAdapter(Batch)
