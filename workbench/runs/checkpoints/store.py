"""A run's checkpoints: writing one atomically, choosing one that is whole, and pruning the rest."""

import logging
import math
import shutil
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from pkgutil import resolve_name

import orjson

from workbench.runs.checkpoints.manifest import SCORES, Manifest, find_damage
from workbench.runs.checkpoints.on_host import OnHost
from workbench.runs.files.small_files import read_table
from workbench.runs.metrics.catalogue import look_up
from workbench.runs.metrics.log import Metrics
from workbench.system.atomic import replace_file, sync, when_free
from workbench.system.errors import InputError

PIN = "keep"
_MOST_DIGITS = 18


@dataclass(frozen=True)
class Checkpoint:
    path: Path
    step: int
    scores: Metrics

    @property
    def is_pinned(self) -> bool:
        return (self.path / PIN).exists()

    def pin(self) -> None:
        """Keep it from pruning. A folder that cannot be written is not pruned either."""
        with suppress(OSError):
            (self.path / PIN).touch()

    def fetch(self, with_training_state: bool = False) -> None:
        """Bring those of its files that are still on the host that trained it."""
        if (note := OnHost.read(self.path)) and note.missing(self.path, with_training_state):
            # Named rather than imported, because connections belong to the layer above.
            resolve_name("workbench.jobs.remote.ssh.fetching:fetch")(self.path, note, with_training_state)

    def damage(self, with_training_state: bool = False) -> str:
        """What is wrong with it, or nothing. This reads all its weights, and so first fetches them."""
        self.fetch(with_training_state)
        return find_damage(self.path, with_training_state)


class Checkpoints:
    def __init__(self, folder: Path, score: str) -> None:
        self._folder = folder
        self._draft = folder / ".draft"
        self._score = score

    def all(self) -> list[Checkpoint]:
        """In rising order of step."""
        found = [
            Checkpoint(path, int(number), _read_scores(path))
            for path in self._folder.glob("step-*")
            if (number := path.name.removeprefix("step-")).isdecimal() and len(number) <= _MOST_DIGITS
        ]
        return sorted(found, key=lambda checkpoint: checkpoint.step)

    def best(self) -> Checkpoint | None:
        """The one that evaluated best, and of equals the latest."""
        return next(iter(self._best_first(self.all())), None)

    def find(self, which: str = "last") -> Checkpoint:
        """`which` is last, best or a step. Last and best pass over checkpoints whose weights are damaged."""
        saved = self.all()
        if not saved:
            raise InputError(
                "Run {id} has no checkpoint. Use one that trained for longer.", id=self._folder.parent.name
            )
        if which in ("last", "best"):
            return _first_whole([*(self._best_first(saved) if which == "best" else ()), *reversed(saved)])
        if match := next((checkpoint for checkpoint in saved if str(checkpoint.step) == which), None):
            return _first_whole([match])
        steps = ", ".join(str(checkpoint.step) for checkpoint in saved)
        raise InputError(
            "There is no checkpoint '{name}'. Choose last, best or a step: {steps}.", name=which, steps=steps
        )

    def save(
        self, step: int, write: Callable[[Path], None], manifest: Manifest | None = None, durable: bool = True
    ) -> Checkpoint:
        """The files are written where no reader looks. `durable` waits until all are on the disk."""
        self._folder.mkdir(exist_ok=True)
        self.discard_draft()
        when_free(self._empty_draft)
        write(self._draft)
        (manifest or Manifest()).listing(self._draft).write(self._draft, durable=False)
        for path in (*self._draft.rglob("*"), self._draft) if durable else ():
            sync(path)
        when_free(lambda: self._remove(self._path(step)))
        when_free(lambda: self._draft.rename(self._path(step)))
        if durable:
            sync(self._folder)
        return Checkpoint(self._path(step), step, {})

    def _empty_draft(self) -> None:
        with suppress(FileNotFoundError):
            shutil.rmtree(self._draft)
        self._draft.mkdir()

    def discard_draft(self) -> None:
        for leftover in (self._draft, self._folder / ".removed"):
            shutil.rmtree(leftover, ignore_errors=True)

    def attach_scores(self, step: int, scores: Metrics, durable: bool = True) -> None:
        finite = {name: float(value) for name, value in scores.items() if math.isfinite(value)}
        replace_file(self._path(step) / SCORES, orjson.dumps(finite), durable)

    def prune(self, keep: int, spare: Callable[[], Collection[int]] = tuple) -> None:
        """The newest `keep` stay, a quarter as many spread over the run, the best, and any that is pinned.

        So do those at the steps that `spare` gives, which is asked only if there is something to remove.
        """
        saved = self.all()
        best = self._best_first(saved)[:1]
        older = [each for each in saved[:-keep] if each not in best and not each.is_pinned]
        if len(older) <= keep // 4:
            return
        spared = spare()
        older = [each for each in older if each.step not in spared]
        spread = _spread_out([each.step for each in older], keep // 4, saved[-keep].step)
        for checkpoint in older:
            if checkpoint.step not in spread:
                self.remove(checkpoint)

    def remove(self, checkpoint: Checkpoint) -> None:
        with suppress(OSError):  # On Windows, someone may be reading it. The next pruning takes it.
            self._remove(checkpoint.path)

    def set_aside(self, checkpoint: Checkpoint) -> None:
        """Hide a checkpoint that training has gone back past, but leave what is in it to the user."""
        aside = self._folder / f"set-aside-{checkpoint.path.name}"
        when_free(lambda: self._remove(aside))
        when_free(lambda: checkpoint.path.rename(aside))

    def _remove(self, path: Path) -> None:
        """By way of another name, so that a kill leaves no half of it."""
        removed = self._folder / ".removed"
        if path.is_symlink() or path.is_file():
            path.unlink()
        elif path.exists():
            shutil.rmtree(removed, ignore_errors=True)
            shutil.rmtree(path.rename(removed), ignore_errors=True)

    def _best_first(self, saved: list[Checkpoint]) -> list[Checkpoint]:
        sign = -1 if look_up(self._score).better == "lower" else 1
        scored = [checkpoint for checkpoint in saved if self._score in checkpoint.scores]
        return sorted(scored, key=lambda item: (sign * item.scores[self._score], item.step), reverse=True)

    def _path(self, step: int) -> Path:
        return self._folder / f"step-{step:09d}"


def _spread_out(steps: list[int], count: int, end: int) -> list[int]:
    """`count` of the rising `steps`, found by dropping whichever leaves the smallest gap from 0 to `end`."""
    marks = [0, *steps, end]
    while len(marks) > count + 2:
        del marks[min(range(1, len(marks) - 1), key=lambda at: marks[at + 1] - marks[at - 1])]
    return marks[1:-1]


def _first_whole(candidates: list[Checkpoint]) -> Checkpoint:
    first = candidates[0]
    if not (damage := first.damage()):
        return first
    for other in candidates[1:]:
        if not other.damage():
            logging.getLogger(__name__).warning(
                f"In the checkpoint at step {first.step:,}, {damage}. Using the one at step {other.step:,}."
            )
            return other
    raise InputError(
        "The checkpoint {path} is missing or damaged: {damage}. Choose another one.",
        path=first.path,
        damage=damage,
    )


def _read_scores(checkpoint: Path) -> Metrics:
    try:
        scores = read_table(checkpoint / SCORES)
    except (OSError, ValueError):
        return {}
    return {name: float(value) for name, value in scores.items() if isinstance(value, int | float)}
