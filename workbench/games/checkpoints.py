"""Opening the checkpoint of a run of self-play."""

from typing import cast

from workbench.experiment.games.alphazero import AlphaZeroSettings
from workbench.experiment.games.experiment import GameExperiment
from workbench.games.agent import Agent
from workbench.games.rules.factory import make_game
from workbench.runs.checkpoints.store import Checkpoint
from workbench.runs.run import Run
from workbench.system.errors import InputError


def game_experiment(run: Run) -> GameExperiment:
    experiment = run.experiment() if run.record().kind == "game" else None
    if not (experiment and isinstance(experiment.algorithm, AlphaZeroSettings)):
        raise InputError(
            "Run {id} did not learn a game with AlphaZero. Choose one that did, such as a run of the preset "
            "tic-tac-toe.",
            id=run.id,
        )
    return cast(GameExperiment, experiment)


def load_agent(run: Run, checkpoint: Checkpoint) -> Agent:
    """On the CPU. This makes the game, so it runs a user's own module."""
    experiment = game_experiment(run)
    agent = Agent.untrained(make_game(experiment.task), cast(AlphaZeroSettings, experiment.algorithm), 0)
    agent.load(checkpoint.path)
    if not all(each.isfinite().all() for each in agent.network.parameters()):
        raise InputError(
            "The weights at step {step:,} are not finite, since training had diverged. Choose an earlier "
            "checkpoint, such as the best.",
            step=checkpoint.step,
        )
    return agent
