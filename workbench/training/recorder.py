"""Recording a run's behaviour as it trains: each update's batch, and its answers to a few fixed prompts."""

from collections.abc import Sequence
from typing import Protocol

from workbench.experiment.base import Experiment
from workbench.runs.behaviour.batch_log import LONGEST_LINE, BatchWriter, batches_file
from workbench.runs.behaviour.batches import Batch
from workbench.runs.behaviour.samples import Sample
from workbench.runs.files.lines import forget_after
from workbench.runs.run import Run

_ANSWER_POINTS = 20


class BatchRecorder(Protocol):
    """Keeps what a trainer last computed. It does work only when asked, and changes nothing."""

    answer_interval: int
    """The fewest updates between two calls of `answers` at which they cost little beside training."""

    def batch(self, step: int) -> Batch | None:
        """Of the update that has just been reported."""

    def answers(self) -> Sequence[Sample]:
        """To the first prompts of the evaluation, from the same random numbers."""


class Recorder:
    def __init__(self, run: Run, experiment: Experiment, from_step: int = 0) -> None:
        """Training continues after `from_step`, so what the run recorded past it is superseded."""
        self._run, self._training = run, experiment.training
        for file in (batches_file(run), run.samples_file):
            forget_after(file, from_step, LONGEST_LINE)
        self._limit = int(getattr(self._training, "record_megabytes", 0) * 1e6)
        self._batches = BatchWriter(batches_file(run), self._limit)

    def record(self, step: int, batch_recorder: BatchRecorder | None, diverged: bool = False) -> None:
        if batch_recorder is None or not self._limit:
            return
        is_last = diverged or step >= self._training.steps
        if (is_last or self._batches.wants(step)) and (batch := batch_recorder.batch(step)):
            self._batches.append(batch)
        evaluations = self._training.evaluation_interval()
        is_evaluated = evaluations and step % evaluations == 0
        least = batch_recorder.answer_interval
        interval = least * max(1, self._training.steps // (_ANSWER_POINTS * least))
        if step % interval == 0 and not (is_last or is_evaluated):
            self._run.append_samples(
                sample.model_copy(update={"step": step}) for sample in batch_recorder.answers()
            )
