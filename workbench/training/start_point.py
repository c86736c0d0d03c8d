"""Where a run's training starts: at step 0, or at its newest checkpoint that is whole."""

import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field

from workbench.experiment.base import Experiment
from workbench.experiment.files.toml_files import write_experiment
from workbench.jobs.resuming import changed_experiment
from workbench.runs.checkpoints.manifest import SCORES, TRAINING_STATE, Manifest
from workbench.runs.checkpoints.store import Checkpoint
from workbench.runs.store import RunStore
from workbench.system.errors import InputError
from workbench.system.translation import tr
from workbench.training.protocol import Context
from workbench.training.run_writer import RunWriter


@dataclass(frozen=True)
class Start:
    writer: RunWriter
    experiment: Experiment
    """With the changes that the user asked for, which the run's folder does not have until `commit`."""
    checkpoint: Checkpoint | None = None
    manifest: Manifest = field(default_factory=Manifest)
    logged_scores: bool = False
    """Whether the metric log has the checkpoint's evaluation."""

    @classmethod
    def find(cls, writer: RunWriter) -> "Start":
        run, record = writer.run, writer.record
        experiment = changed_experiment(run, record.resumption.changes if record.resumption else {})
        if not (saved := run.checkpoints().all()):
            return cls(writer, experiment)
        curves = run.curves()
        logged = max((curve.steps[-1] for curve in curves.values()), default=0)
        checkpoint = _newest_usable(saved, logged)
        # The earliest checkpoints have no manifest, and were all evaluated.
        manifest = Manifest.read(checkpoint.path) or Manifest(iterations=checkpoint.step)
        scored = record.score in curves and checkpoint.step in curves[record.score].steps
        return cls(writer, experiment, checkpoint, manifest, bool(scored and checkpoint.scores))

    @property
    def step(self) -> int:
        return self.checkpoint.step if self.checkpoint else 0

    @property
    def changed(self) -> frozenset[str]:
        """What a fork changed, for as long as it starts from its parent's checkpoint."""
        fork = self.writer.record.fork
        return frozenset(fork.changed if fork and fork.step == self.step else ())

    def context(
        self, announce: Callable[[str, float | None], None], notify: Callable[[str], None]
    ) -> Context:
        seeds, store = (self.writer.record.seed,), RunStore(self.writer.run.path.parent)
        checkpoints = (self.checkpoint,) if self.checkpoint else ()
        return Context(
            self.experiment, seeds, store, announce, notify, checkpoints, self.changed, self.writer.run
        )

    @property
    def keeps_evaluation(self) -> bool:
        """A stop's evaluation is superseded, because an unbroken run would not have made it."""
        if not self.logged_scores or self.step >= self.experiment.training.steps:
            return False
        occasion = self.manifest.occasion
        return occasion == "evaluation" or (occasion == "end" and not self._is_due())

    @property
    def owes_evaluation(self) -> bool:
        return self._is_due() and not self.keeps_evaluation

    @property
    def evaluated_at(self) -> int:
        return self.step if self.keeps_evaluation else self.manifest.evaluated_at

    def _is_due(self) -> bool:
        training = self.experiment.training
        return self.step < training.steps and training.is_evaluation_due(
            self.step, self.manifest.evaluated_at
        )

    def commit(self) -> None:
        """Make the run's folder as it was at this start. Until now, a refusal has left it untouched."""
        writer, run, asked = self.writer, self.writer.run, self.writer.record.resumption
        checkpoints = run.checkpoints()
        if asked and asked.changes:
            write_experiment(run.experiment_file, self.experiment)
        if self.checkpoint and writer.record.total_steps <= self.step < self.experiment.training.steps:
            # Other runs, and papers, may rest on what the run was when it finished.
            for result in filter(None, (self.checkpoint, checkpoints.best())):
                result.pin()
        for later in [each for each in checkpoints.all() if each.step > self.step]:
            why = later.damage(with_training_state=True) or tr("the metric log does not reach it")
            writer.notify(
                tr("The checkpoint at step {step:,} was set aside, because {why}.", step=later.step, why=why)
            )
            checkpoints.set_aside(later)
        checkpoints.discard_draft()
        if not self.keeps_evaluation:
            self._forget_evaluation()
        if self.checkpoint or writer.record.step:
            writer.say(f"Resuming from step {self.step:,}.")
        writer.rewind(self.step, self.keeps_evaluation)
        writer.publish(resumption=None, reached_target=False, total_steps=self.experiment.training.steps)

    def _forget_evaluation(self) -> None:
        samples, size = self.writer.run.samples_file, self.manifest.samples_size if self.checkpoint else 0
        if self.checkpoint:
            (self.checkpoint.path / SCORES).unlink(missing_ok=True)
        with suppress(FileNotFoundError):
            if size is not None and 0 <= size < samples.stat().st_size:
                os.truncate(samples, size)


def _newest_usable(saved: list[Checkpoint], logged: float) -> Checkpoint:
    """After a power cut a checkpoint can be ahead of the log, and resuming from it would leave a gap."""
    for checkpoint in sorted(saved, key=lambda each: (each.step <= logged, each.step), reverse=True):
        if not checkpoint.damage(with_training_state=True):
            return checkpoint
    for checkpoint in reversed(saved):
        if not any((checkpoint.path / name).exists() for name in TRAINING_STATE) and not checkpoint.damage():
            return checkpoint
    run = saved[-1].path.parents[1]
    raise InputError(
        "Run {run} has no whole checkpoint: in the one at step {step:,}, {damage}. Restore it from a copy, "
        "or remove the folder {folder} and resume, to train again from step 0.",
        run=run.name,
        step=saved[-1].step,
        damage=saved[-1].damage(with_training_state=True),
        folder=run / "checkpoints",
    )
