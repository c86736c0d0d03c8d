"""A run's checkpoints: writing one atomically, choosing one, and pruning the rest."""

import math
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import orjson

from workbench.atomic import replace_file
from workbench.errors import InputError
from workbench.runs.catalogue import look_up
from workbench.runs.metric_log import Metrics

_SCORES = "scores.json"


@dataclass(frozen=True)
class Checkpoint:
    path: Path
    step: int
    scores: Metrics


class Checkpoints:
    def __init__(self, folder: Path, score: str) -> None:
        self._folder = folder
        self._score = score

    def all(self) -> list[Checkpoint]:
        """In rising order of step."""
        found = [
            Checkpoint(path, int(number), _read_scores(path))
            for path in self._folder.glob("step-*")
            if (number := path.name.removeprefix("step-")).isdecimal()
        ]
        return sorted(found, key=lambda checkpoint: checkpoint.step)

    def best(self) -> Checkpoint | None:
        """The one that evaluated best, and of equals the latest."""
        sign = -1 if look_up(self._score).better == "lower" else 1
        scored = [checkpoint for checkpoint in self.all() if self._score in checkpoint.scores]
        return max(scored, key=lambda item: (sign * item.scores[self._score], item.step), default=None)

    def find(self, which: str = "last") -> Checkpoint:
        """`which` is last, best or a step."""
        saved = self.all()
        if not saved:
            raise InputError(
                f"Run {self._folder.parent.name} has no checkpoint. Use one that trained for longer."
            )
        if which in ("last", "best"):
            return (self.best() if which == "best" else None) or saved[-1]
        if match := next((checkpoint for checkpoint in saved if str(checkpoint.step) == which), None):
            return match
        steps = ", ".join(str(checkpoint.step) for checkpoint in saved)
        raise InputError(f"There is no checkpoint '{which}'. Choose last, best or a step: {steps}.")

    def save(self, step: int, write: Callable[[Path], None]) -> None:
        draft = self._folder / ".draft"
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir(parents=True)
        write(draft)
        shutil.rmtree(self._path(step), ignore_errors=True)
        draft.rename(self._path(step))

    def attach_scores(self, step: int, scores: Metrics) -> None:
        finite = {name: float(value) for name, value in scores.items() if math.isfinite(value)}
        replace_file(self._path(step) / _SCORES, orjson.dumps(finite))

    def prune(self, keep: int) -> None:
        """Remove all but the best and the newest `keep`."""
        best = self.best()
        for checkpoint in self.all()[:-keep]:
            if checkpoint != best:
                shutil.rmtree(checkpoint.path, ignore_errors=True)

    def _path(self, step: int) -> Path:
        return self._folder / f"step-{step:09d}"


def _read_scores(checkpoint: Path) -> Metrics:
    try:
        return dict(orjson.loads((checkpoint / _SCORES).read_bytes()))
    except (OSError, ValueError, TypeError):
        return {}
