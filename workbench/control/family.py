"""Checking, evaluating and exporting control experiments: `workbench.training.protocol.Family`."""

from contextlib import closing
from pathlib import Path
from typing import cast

from workbench.control.checkpoints import open_saved
from workbench.control.envs.checks.notices import notify_once
from workbench.control.envs.checks.trial import check_environment
from workbench.control.envs.compatibility import why_unfit
from workbench.control.envs.factory import probe
from workbench.control.envs.spaces import Spaces
from workbench.control.estimating import estimate, shortage
from workbench.control.rollouts import demonstrations
from workbench.control.rollouts.evaluation import Evaluator
from workbench.control.trainers.adapting import agent_spaces
from workbench.control.trainers.backends import choose_backend
from workbench.experiment.control import settings
from workbench.experiment.control.algorithms import ControlAlgorithm
from workbench.experiment.control.experiment import FEWEST_FINAL_EPISODES, ControlExperiment
from workbench.experiment.registry import algorithm_of
from workbench.runs.checkpoints.store import Checkpoint
from workbench.runs.metrics.log import Metrics
from workbench.runs.run import Run
from workbench.system.errors import InputError
from workbench.system.translation import tr
from workbench.training.devices import choose_device
from workbench.training.export_forms import ExportForm
from workbench.training.fingerprints import hash_files
from workbench.training.protocol import Context


def check(context: Context) -> None:
    experiment = cast(ControlExperiment, context.experiment)
    task, algorithm = experiment.task, experiment.algorithm
    if experiment.training.device != "auto":  # Looking for a GPU imports torch.
        choose_device(experiment.training.device)
    probe(task)
    spaces = agent_spaces(experiment)
    if reason := why_unfit(algorithm_of(experiment), algorithm, task, spaces):
        raise InputError(reason, "algorithm.name")
    if isinstance(algorithm_of(experiment), ControlAlgorithm):
        choose_backend(experiment, spaces)
    _check_needs(context, experiment, spaces)
    if isinstance(algorithm, settings.ImitationSettings):
        demonstrations.find_source(algorithm, context.store)
    if not context.checkpoints or context.changed:
        report = check_environment(task, lambda: context.announce("Checking the environment", None))
        for finding in report.concerning(experiment.document()):
            notify_once(context, finding.text)
    if (
        isinstance(algorithm, settings.ReplaySettings)
        and algorithm.learning_starts >= experiment.training.steps
    ):
        context.notify(
            tr("The warm-up lasts the whole run, so nothing is learnt. Lower algorithm.learning_starts.")
        )


def fingerprints(context: Context) -> dict[str, str]:
    algorithm = context.experiment.algorithm
    if isinstance(algorithm, settings.ImitationSettings):
        source = demonstrations.find_source(algorithm, context.store)
        if isinstance(source, Run):
            expert = source.checkpoints().find("best")
            expert.pin()
            return {demonstrations.SETTING: hash_files(sorted(expert.path.glob("agent.*")))}
    return {}


def evaluate(run: Run, checkpoint: Checkpoint, episodes: int | None) -> Metrics:
    saved = open_saved(run, str(checkpoint.step))
    episodes = episodes or max(saved.experiment.training.eval_episodes, FEWEST_FINAL_EPISODES)
    with closing(Evaluator(saved.experiment.task)) as evaluator:
        return evaluator.evaluate(saved.agent, episodes, saved.experiment.seed, saved.step)


def export(run: Run, checkpoint: Checkpoint, folder: Path, form: ExportForm) -> None:
    from workbench.control.exporting.export import export_policy

    export_policy(run, checkpoint, folder, form)


def _check_needs(context: Context, experiment: ControlExperiment, spaces: Spaces) -> None:
    needs = estimate(experiment, spaces)
    if problem := shortage(needs, context.store.folder, is_resumed=bool(context.checkpoints)):
        raise InputError.of([problem])
    if needs.is_large:
        notify_once(context, needs.in_full())
