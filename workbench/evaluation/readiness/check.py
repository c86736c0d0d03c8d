"""The whole check: it builds the experiment's own trainer, examines what it learns from, and times it."""

from dataclasses import replace
from pathlib import Path
from pkgutil import resolve_name
from tempfile import TemporaryDirectory
from typing import Any

from workbench.evaluation.readiness.report import USUAL_PROMPTS, Report
from workbench.evaluation.readiness.responses import examine_responses
from workbench.evaluation.readiness.rows import examine_rows
from workbench.evaluation.readiness.timing import time_the_run
from workbench.experiment.base import Experiment
from workbench.experiment.documents import with_settings
from workbench.experiment.language.experiment import LanguageExperiment
from workbench.experiment.registry import algorithm_of
from workbench.experiment.settings import Document
from workbench.experiment.validation import validate
from workbench.jobs.memory_advice import memory_advice
from workbench.jobs.planning import create_runs
from workbench.language import family, preparation
from workbench.language.context import LanguageContext
from workbench.language.trainers.offline import OfflineTrainer
from workbench.language.trainers.online import OnlineTrainer
from workbench.models.sources import Announce
from workbench.runs.store import RunStore
from workbench.system.errors import InputError
from workbench.system.service import send_progress
from workbench.system.translation import tr
from workbench.training.devices import is_out_of_memory
from workbench.training.protocol import Context


def check_for_the_window(document: Document, runs: Path) -> Report:
    return check_readiness(validate(document), RunStore(runs), lambda *progress: send_progress(progress))


def check_readiness(
    experiment: Experiment, store: RunStore, announce: Announce, prompts: int = USUAL_PROMPTS
) -> Report:
    """Nothing is saved among the runs."""
    assert isinstance(experiment, LanguageExperiment)
    report = Report()
    try:
        with TemporaryDirectory() as folder:
            context = _prepared(_on_this_machine(experiment, report), store, Path(folder), announce, report)
            trainer = resolve_name(algorithm_of(context.experiment).trainer)(context)
            if isinstance(trainer, OnlineTrainer):
                examine_responses(trainer, prompts, report)
            elif isinstance(trainer, OfflineTrainer):
                examine_rows(trainer, report)
            time_the_run(trainer, report)  # It trains the model, so it comes last.
    except (RuntimeError, MemoryError) as error:
        if not is_out_of_memory(error):
            raise
        raise InputError("It ran out of memory. {advice}", advice=memory_advice(experiment)) from error
    report.findings.sort(key=lambda finding: finding.severity != "error")
    return report


def _on_this_machine(experiment: LanguageExperiment, report: Report) -> Experiment:
    training, changes = experiment.training, dict[str, Any]()
    if training.host:
        report.notes.append(tr("It was tried on this machine, so the times are not those of the host."))
        changes |= {"training.host": None, "training.device": "auto", "training.precision": "auto"}
    if training.processes > 1:
        report.notes.append(tr("It was tried in one process, so the run itself should be quicker."))
        passes = training.processes * training.gradient_accumulation
        changes |= {"training.processes": 1, "training.gradient_accumulation": passes}
    return validate(with_settings(experiment.document(), changes))


def _prepared(
    experiment: Experiment, store: RunStore, folder: Path, announce: Announce, report: Report
) -> LanguageContext[Any]:
    """As the first run would start: checked, and with what it leaves to its data filled in."""
    run, *later = create_runs(RunStore(folder), [experiment], [experiment.seed])
    if later:
        report.notes.append(
            tr(
                "This is the first stage, {algorithm}. To check what follows it, train that stage alone and "
                "choose its run as the model.",
                algorithm=tr(algorithm_of(run.experiment()).title),
            )
        )

    def notify(notice: str) -> None:
        if notice not in report.notes:
            report.notes.append(notice)

    context: Context[Any, Any] = Context(
        run.experiment(), (experiment.seed,), store, announce, notify, run=run
    )
    preparation.before_checks({run: context})
    family.check(context := replace(context, experiment=run.experiment()))
    preparation.after_checks({run: context})
    return replace(context, experiment=run.experiment())
