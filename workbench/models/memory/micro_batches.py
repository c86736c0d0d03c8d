"""How many rows go through a model at a time. Out of memory, that is halved, and the work is done again."""

import gc
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Literal, TypeVar

import orjson
import torch

from workbench.models.sources import read_json
from workbench.system.translation import marked, tr
from workbench.training.devices import is_out_of_memory

T = TypeVar("T")
R = TypeVar("R")
Work = Literal["update", "sampling", "scoring", "reward"]
"""Each takes another amount of memory for a row, so each has a limit of its own."""

_FILE = "micro_batches.json"
_NOTICES: dict[Work, str] = {
    "update": marked(
        "Out of memory in an update, so the micro-batch is halved to {size:,}. The batch and its gradient "
        "stay the same."
    ),
    "sampling": marked("Out of memory in sampling, so the micro-batch for that is halved to {size:,}."),
    "scoring": marked("Out of memory in scoring, so the micro-batch for that is halved to {size:,}."),
    "reward": marked("Out of memory in the reward, so the micro-batch for that is halved to {size:,}."),
}


class MicroBatches:
    def __init__(self, notify: Callable[[str], None] = lambda notice: None, machine: str = "") -> None:
        """A checkpoint's limits hold again only for the same `machine`, since another may have more room."""
        self._notify, self._machine = notify, machine
        self.limits: dict[Work, int] = {}

    def run(self, work: Work, most: int, attempt: Callable[[int], R]) -> R:
        """Calls `attempt(size)` until it fits. A call that fails must leave nothing that the next counts."""
        while True:
            size = max(1, min(most, self.limits.get(work, most)))
            try:
                return attempt(size)
            except Exception as error:
                if size == 1 or not is_out_of_memory(error):
                    raise
            # Only here has the error let go of the attempt's tensors.
            gc.collect()
            if torch.accelerator.is_available():
                torch.accelerator.empty_cache()
            self.lower({work: (size + 1) // 2})

    def map(self, work: Work, items: Sequence[T], most: int, function: Callable[[Sequence[T]], R]) -> list[R]:
        """`function` of each piece of `items`. Only a piece that fails is done again."""
        results: list[R] = []
        done = 0

        def next_piece(size: int) -> int:
            results.append(function(items[done : done + size]))
            return size

        while done < len(items):
            done += self.run(work, min(most, len(items) - done), next_piece)
        return results

    def lower(self, limits: Mapping[Work, int]) -> None:
        for work, size in limits.items():
            if size < self.limits.get(work, size + 1):
                self.limits[work] = size
                self._notify(tr(_NOTICES[work], size=size))

    def save(self, checkpoint: Path) -> None:
        if self.limits:
            (checkpoint / _FILE).write_bytes(orjson.dumps({"machine": self._machine, **self.limits}))

    def restore(self, checkpoint: Path) -> None:
        if (saved := read_json(checkpoint / _FILE)).get("machine") == self._machine:
            self.lower({work: saved[work] for work in _NOTICES if isinstance(saved.get(work), int)})
