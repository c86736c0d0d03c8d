"""Timing a few real updates, and from them the whole run."""

import math
import time
from collections.abc import Mapping
from itertools import pairwise
from statistics import median
from typing import Any

from workbench.analysis.diagnosis.finding import figure
from workbench.analysis.wording import duration
from workbench.evaluation.readiness.report import Figure, Report
from workbench.language.trainers.base import LanguageTrainer
from workbench.language.trainers.offline import OfflineTrainer
from workbench.language.trainers.online import OnlineTrainer
from workbench.system.translation import tr
from workbench.training.protocol import Update

_MOST_UPDATES, _ENOUGH_SECONDS = 4, 20.0


def time_the_run(trainer: LanguageTrainer[Any], report: Report) -> None:
    steps, marks = trainer.experiment.training.steps, [time.perf_counter()]

    def note(updates: Mapping[int, Update]) -> list[int]:
        marks.append(time.perf_counter())
        is_enough = len(marks) > min(steps, _MOST_UPDATES) or marks[-1] - marks[0] > _ENOUGH_SECONDS
        return [] if is_enough else [0]

    trainer.context.announce("Timing an update", None)
    trainer.train(note)
    first, *others = (after - before for before, after in pairwise(marks))
    update = median(others) if others else first  # The first also sets the trainer up.
    run = update * (steps + _evaluations(trainer) * _updates_in_an_evaluation(trainer))
    report.figures += [
        Figure("update_seconds", update, tr("Time for an update"), tr("{seconds} s", seconds=figure(update))),
        Figure("run_seconds", run, tr("Time for {steps:,} updates", steps=steps), duration(run)),
    ]


def _evaluations(trainer: LanguageTrainer[Any]) -> int:
    training = trainer.experiment.training
    interval = training.evaluation_interval()
    return 1 + (math.ceil(training.steps / interval) if interval else 1)


def _updates_in_an_evaluation(trainer: LanguageTrainer[Any]) -> float:
    """Roughly: sampling is about half of an update, and a forward pass about a third."""
    if not isinstance(trainer, OnlineTrainer | OfflineTrainer):
        return 0.0
    batches = len(trainer.held_out) / trainer.settings.batch_size
    return batches / (2 if isinstance(trainer, OnlineTrainer) else 3)
