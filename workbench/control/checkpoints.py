"""Opening a control run's checkpoint, and making sure that its environment still fits it."""

from dataclasses import dataclass

from workbench.control.agent import Agent
from workbench.control.envs.factory import probe
from workbench.experiment.base import Experiment
from workbench.experiment.control.experiment import ControlExperiment
from workbench.experiment.control.settings import ControlSettings
from workbench.experiment.registry import ALGORITHMS, algorithm_of
from workbench.runs.checkpoints.store import Checkpoint
from workbench.runs.run import Run
from workbench.system.errors import InputError


@dataclass(frozen=True)
class SavedAgent:
    experiment: ControlExperiment
    agent: Agent
    step: int


def load_agent(experiment: Experiment, checkpoint: Checkpoint) -> Agent:
    algorithm = algorithm_of(experiment)
    if algorithm not in ALGORITHMS and not (checkpoint.path / "agent.json").exists():
        raise InputError(
            "{title} comes from another package, and saves checkpoints in a form of its own, so they "
            "cannot be evaluated, exported or played here. Load {path} with that package.",
            title=algorithm.title,
            path=checkpoint.path,
        )
    settings = experiment.algorithm
    return Agent.load(checkpoint.path, settings.own_encoder if isinstance(settings, ControlSettings) else "")


def open_saved(run: Run, checkpoint: str) -> SavedAgent:
    """`checkpoint` is last, best or a step. This makes the environment, so it runs a user's own module."""
    experiment = run.experiment()
    if not isinstance(experiment, ControlExperiment):
        raise InputError("Run {id} did not train on a Gymnasium environment. Choose one that did.", id=run.id)
    found = run.checkpoints().find(checkpoint)
    agent = load_agent(experiment, found)
    if not agent.spaces.matches(probe(experiment.task)):
        raise InputError(
            "The observations or actions of {title} have changed since run {id} trained. Restore the "
            "environment, or train again.",
            title=experiment.task.title(),
            id=run.id,
        )
    return SavedAgent(experiment, agent, found.step)
