"""Checking, evaluating and exporting experiments on games: `workbench.training.protocol.Family`."""

from pathlib import Path
from typing import cast

from workbench.control.envs.checks.notices import notify_once
from workbench.control.estimating import shortage
from workbench.experiment.games.alphazero import AlphaZeroSettings
from workbench.experiment.games.experiment import GameExperiment
from workbench.games import evaluation
from workbench.games.checkpoints import game_experiment, load_agent
from workbench.games.estimating import estimate
from workbench.games.exporting.export import export_network
from workbench.games.rules.factory import make_game
from workbench.runs.checkpoints.store import Checkpoint
from workbench.runs.metrics.log import Metrics
from workbench.runs.run import Run
from workbench.system.errors import InputError
from workbench.training.devices import choose_device
from workbench.training.export_forms import ExportForm
from workbench.training.protocol import Context


def check(context: Context) -> None:
    experiment = cast(GameExperiment, context.experiment)
    if experiment.training.device != "auto":
        choose_device(experiment.training.device)
    game = make_game(experiment.task)
    for notice in game.notices:
        notify_once(context, notice)
    if isinstance(experiment.algorithm, AlphaZeroSettings):
        needs = estimate(game, experiment.algorithm, experiment.training)
        if problem := shortage(needs, context.store.folder, is_resumed=bool(context.checkpoints)):
            raise InputError.of([problem])
        if needs.is_large:
            notify_once(context, needs.in_full())


def fingerprints(context: Context) -> dict[str, str]:
    return {}


def evaluate(run: Run, checkpoint: Checkpoint, episodes: int | None) -> Metrics:
    """The Elo rating is the one from training, because it rests on rivals that may be gone."""
    experiment = game_experiment(run)
    games = episodes or experiment.training.eval_episodes
    metrics = evaluation.evaluate(load_agent(run, checkpoint), games, experiment.seed, checkpoint.step)
    return metrics | {name: value for name, value in checkpoint.scores.items() if name == "eval/elo"}


def export(run: Run, checkpoint: Checkpoint, folder: Path, form: ExportForm) -> None:
    export_network(run, checkpoint, folder, form)
