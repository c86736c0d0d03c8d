"""Checking, evaluating and exporting control experiments: `workbench.training.protocol.Family`."""

from contextlib import closing
from itertools import pairwise
from pathlib import Path
from typing import cast

import psutil

from workbench.control.checkpoints import open_saved
from workbench.control.envs.checks.notices import notify_once
from workbench.control.envs.checks.trial import check_environment
from workbench.control.envs.compatibility import why_unfit
from workbench.control.envs.factory import probe
from workbench.control.envs.spaces import Spaces
from workbench.control.rollouts import demonstrations
from workbench.control.rollouts.evaluation import Evaluator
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
    spaces = probe(task)
    if reason := why_unfit(algorithm_of(experiment), algorithm, spaces):
        raise InputError(reason, "algorithm.name")
    if isinstance(algorithm_of(experiment), ControlAlgorithm):
        choose_backend(experiment, spaces)
    _check_memory(experiment, spaces)
    if isinstance(algorithm, settings.ImitationSettings):
        demonstrations.find_source(algorithm, context.store)
    if not context.checkpoints or context.changed:
        report = check_environment(task, lambda: context.announce("Checking the environment", None))
        for finding in report.concerning(experiment.document()):
            notify_once(context, finding.text)
    if isinstance(algorithm, settings.DqnSettings) and algorithm.learning_starts >= experiment.training.steps:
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
    from workbench.control.exporting import write_policy

    write_policy(run, checkpoint, folder)


def _check_memory(experiment: ControlExperiment, spaces: Spaces) -> None:
    """Refuse what plainly cannot fit, since the system would kill the process without a word."""
    algorithm, observations = experiment.algorithm, spaces.observations
    if not isinstance(algorithm, settings.NetworkSettings):
        return
    sizes = (observations.feature_count, *algorithm.hidden_sizes)
    floats = {"hidden_sizes": 4 * sum(inputs * outputs for inputs, outputs in pairwise(sizes))}
    if isinstance(algorithm, settings.DqnSettings):
        floats["buffer_size"] = min(algorithm.buffer_size, experiment.training.steps) * (
            2 * observations.columns + 3
        )
        floats["minibatch_size"] = algorithm.minibatch_size * sum(sizes)
        floats["gradient_steps"] = algorithm.gradient_steps * algorithm.minibatch_size * 2 * sizes[0]
    if isinstance(algorithm, settings.ActorCriticSettings):
        floats["rollout_steps"] = (
            algorithm.envs * algorithm.rollout_steps * (4 * observations.columns + sum(sizes))
        )
    needed, present = 4 * sum(floats.values()), psutil.virtual_memory().total
    if needed > present:
        raise InputError(
            "This needs at least {needed:,.0f} GB, and the machine has {present:,.0f} GB. Lower this "
            "setting.",
            f"algorithm.{max(floats, key=floats.__getitem__)}",
            needed=needed / 2**30,
            present=present / 2**30,
        )
