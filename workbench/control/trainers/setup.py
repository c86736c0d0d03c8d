"""What a control algorithm is built from, and what it must offer in return."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, Protocol, TypeVar

import numpy as np

from workbench.control.agent import Agent
from workbench.control.envs.checks.notices import notify_once
from workbench.control.envs.spaces import Spaces
from workbench.control.networks.schedules import scheduled
from workbench.control.rollouts.random_streams import Purpose, stream
from workbench.control.trainers.state import Parts, State
from workbench.experiment.control.experiment import ControlExperiment, ControlTask
from workbench.experiment.control.settings import AgentSettings, ControlSettings
from workbench.training.devices import Device
from workbench.training.protocol import Context, Update

S = TypeVar("S", bound=AgentSettings, covariant=True)


@dataclass(frozen=True)
class Setup(Generic[S]):
    """One seed of an experiment."""

    context: Context[ControlExperiment, S]
    spaces: Spaces
    device: Device
    heartbeat: Callable[[], None]
    """Call it during long work, so that the user can pause or stop."""
    saved_agent: Agent | None
    """That of the checkpoint from which the run resumes."""

    @property
    def settings(self) -> S:
        return self.context.settings

    @property
    def task(self) -> ControlTask:
        return self.context.experiment.task

    @property
    def seed(self) -> int:
        return self.context.seeds[0]

    @property
    def first_step(self) -> int:
        """Where the run starts or resumes."""
        return self.context.checkpoints[0].step if self.context.checkpoints else 0

    @property
    def saved_tensors(self) -> State:
        return self.saved_agent.tensors if self.saved_agent else {}

    @property
    def total_steps(self) -> int:
        return self.context.experiment.training.steps

    def notify(self, notice: str) -> None:
        notify_once(self.context, notice)

    def stream(self, purpose: Purpose, *keys: int) -> np.random.Generator:
        return stream(self.seed, purpose, *keys)

    def progress(self, step: int) -> float:
        return min(1.0, step / self.total_steps)

    def learning_rate(self: "Setup[ControlSettings]", step: int) -> float:
        settings = self.settings
        return scheduled(settings.learning_rate, settings.learning_rate_schedule, self.progress(step))

    def next_point(self, step: int) -> int:
        """The step at which an algorithm with very short updates next logs a point of its curves."""
        return min(step + min(max(self.total_steps // 200, 1), 1000), self.total_steps)


class Learner(Protocol):
    """A control algorithm. It is built as `Learner(setup)`, and needs no base class."""

    def iterate(self, step: int) -> Update:
        """Collect and learn from `step` on, for one point of the curves."""

    def agent(self) -> Agent:
        """A copy of what it has learnt, which is evaluated, played and exported."""

    def parts(self) -> Parts:
        """All that changes as it trains. Checkpoints store each part under its name here."""
