"""Checking, evaluating and exporting the runs of language algorithms."""

from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from workbench.experiment.base import Experiment
from workbench.experiment.language.experiment import LanguageExperiment
from workbench.experiment.registry import algorithm_of
from workbench.language.context import LanguageContext
from workbench.language.fingerprints import model_fingerprints, row_fingerprints
from workbench.language.splits import split_rows
from workbench.language.trainers.base import LanguageTrainer
from workbench.language.trainers.policy import choose_precision
from workbench.models.loading import refuse_wrong_head
from workbench.models.sources import Locator
from workbench.runs.checkpoints.store import Checkpoint
from workbench.runs.metrics.log import Metrics
from workbench.runs.run import Run
from workbench.runs.store import RunStore
from workbench.system.errors import InputError
from workbench.training.devices import choose_device
from workbench.training.export_forms import ExportForm
from workbench.training.protocol import Context


def check(context: LanguageContext) -> None:
    experiment = context.experiment
    task, training, trainer = experiment.task, experiment.training, _trainer(experiment)
    choose_precision(training.precision, choose_device(training.device))
    if files := Locator(context.store, context.announce).check(task.model, task.checkpoint):
        refuse_wrong_head(files, trainer.head)
    if context.checkpoints:  # A new run's rows have been read to plan its split.
        split_rows(experiment, context.run)
    trainer.check(context)


def fingerprints(context: LanguageContext) -> dict[str, str]:
    return model_fingerprints(context) | row_fingerprints(context)


def evaluate(run: Run, checkpoint: Checkpoint, episodes: int | None) -> Metrics:
    context = saved_context(run)
    return _trainer(context.experiment).evaluate_saved(context, checkpoint.path, episodes)


def export(run: Run, checkpoint: Checkpoint, folder: Path, form: ExportForm) -> None:
    from workbench.language.exporting.export import export_model  # Training need not have its libraries.

    export_model(run, checkpoint, folder, form, _experiment(run).task.trust_remote_code)


def saved_context(run: Run) -> LanguageContext[Any]:
    """For work on a run's checkpoints, in one process, and on whatever device this machine has."""
    experiment = _experiment(run)
    changes: dict[str, object] = {"processes": 1}
    try:
        choose_precision(experiment.training.precision, choose_device(experiment.training.device))
    except InputError:
        changes |= {"device": "auto", "precision": "auto"}
    experiment = experiment.model_copy(update={"training": experiment.training.model_copy(update=changes)})
    return Context(experiment, (experiment.seed,), RunStore(run.path.parent), run=run)


def _experiment(run: Run) -> LanguageExperiment:
    if not isinstance(experiment := run.experiment(), LanguageExperiment):
        raise InputError("Run {id} trained on an environment. Choose one that trained a model.", id=run.id)
    return experiment


def _trainer(experiment: Experiment) -> type[LanguageTrainer]:
    return resolve_name(algorithm_of(experiment).trainer)
