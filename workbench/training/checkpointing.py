"""When one run's checkpoints are saved, made safe from a power cut, and pruned."""

import math
import time
from collections.abc import Callable, Collection
from pathlib import Path

from workbench.experiment.base import Training
from workbench.runs.checkpoints.manifest import Manifest, Occasion
from workbench.runs.checkpoints.store import Checkpoint
from workbench.runs.metrics.log import Metrics
from workbench.training.run_writer import RunWriter

_SECONDS_BETWEEN_SYNCS = 10
"""Checkpoints that follow one another faster do not all wait for the disk. Checksums show any damage."""


class Saver:
    def __init__(
        self,
        writer: RunWriter,
        training: Training,
        steps_to_keep: Callable[[], Collection[int]],
        restored: Checkpoint | None,
    ) -> None:
        self._writer, self._training, self._steps_to_keep = writer, training, steps_to_keep
        self._checkpoints = writer.run.checkpoints()
        self._last = self._last_synced = restored
        self._saved_at, self._synced_at = time.perf_counter(), -math.inf

    @property
    def is_overdue(self) -> bool:
        return time.perf_counter() - self._saved_at > self._training.save_every_seconds

    def save(self, write: Callable[[Path], None], manifest: Manifest) -> None:
        step, before = self._writer.record.step, self._last
        if before and before.step == step:
            self._relabel(before, manifest.occasion)
            return
        durable = manifest.occasion != "evaluation" or (
            time.perf_counter() - self._synced_at > _SECONDS_BETWEEN_SYNCS
        )
        if durable:
            self._writer.sync()
        samples = self._writer.run.samples_file
        manifest.samples_size = samples.stat().st_size if samples.exists() else 0
        self._last = self._checkpoints.save(step, write, manifest, durable)
        self._saved_at = time.perf_counter()
        if durable:
            self._last_synced, self._synced_at = self._last, self._saved_at

    def attach_scores(self, scores: Metrics) -> None:
        is_synced = self._last is self._last_synced
        self._checkpoints.attach_scores(self._writer.record.step, scores, durable=is_synced)

    def prune(self) -> None:
        """Until the run has finished, there is always one to fall back on."""
        saved, keep = self._checkpoints.all(), self._training.keep_checkpoints
        safe = {self._last_synced.step} if self._last_synced else set()
        if self._writer.record.step < self._training.steps:
            safe |= {checkpoint.step for checkpoint in saved[-2:]}
        # Those of the timer have no scores, and must not crowd out those that have.
        for checkpoint in saved[:-1]:
            if not (checkpoint.scores or checkpoint.step in safe or checkpoint.is_pinned):
                self._checkpoints.remove(checkpoint)
        unscored = sum(not checkpoint.scores for checkpoint in self._checkpoints.all()[-2:])
        self._checkpoints.prune(keep + unscored, lambda: {*safe, *self._steps_to_keep()})

    def _relabel(self, checkpoint: Checkpoint, occasion: Occasion) -> None:
        if (manifest := Manifest.read(checkpoint.path)) and manifest.occasion != occasion:
            manifest.model_copy(update={"occasion": occasion}).write(checkpoint.path, durable=True)
