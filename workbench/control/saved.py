"""Opening a control run's checkpoint, and making sure that its environment still fits it."""

from dataclasses import dataclass

from workbench.control.agent import Agent
from workbench.control.environments import probe
from workbench.errors import InputError
from workbench.experiment.control import ControlExperiment
from workbench.runs.run import Run


@dataclass(frozen=True)
class Saved:
    experiment: ControlExperiment
    agent: Agent
    step: int


def open_saved(run: Run, checkpoint: str) -> Saved:
    """`checkpoint` is last, best or a step. This makes the environment, so it runs a user's own module."""
    experiment = run.experiment()
    if not isinstance(experiment, ControlExperiment):
        raise InputError(f"Run {run.id} trained a language model. Choose one that trained on an environment.")
    found = run.checkpoints().find(checkpoint)
    agent = Agent.load(found.path)
    if not agent.spaces.matches(probe(experiment.task)):
        raise InputError(
            f"The observations or actions of {experiment.task.title()} have changed since run {run.id} "
            "trained. Restore the environment, or train again."
        )
    return Saved(experiment, agent, found.step)
