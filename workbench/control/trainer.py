"""What every control algorithm shares: the stack of seeds, its reports, evaluation and checkpoints."""

import time
from abc import abstractmethod
from collections.abc import Mapping, Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import cast

import numpy as np

from workbench.control.agent import Agent
from workbench.control.environments import make_environment
from workbench.control.evaluation import Evaluator
from workbench.control.grids import GridWorld
from workbench.control.spaces import Spaces
from workbench.experiment.control import FEWEST_FINAL_EPISODES, ControlExperiment
from workbench.runs.metric_log import Metrics
from workbench.runs.samples import GridMap
from workbench.training.protocol import Context, Evaluation, Report, Trainer, Update

_LONGEST_SILENCE = 0.1


class _Stopped(Exception):
    """The user stopped the run in the middle of a long rollout."""


class ControlTrainer(Trainer):
    """Trains a stack of seeds, its *members*, at once. A single seed is a stack of one."""

    def __init__(self, context: Context) -> None:
        experiment = cast(ControlExperiment, context.experiment)
        self.task, self.training, self.seeds = experiment.task, experiment.training, context.seeds
        with make_environment(self.task) as environment:
            self.spaces = Spaces.of(environment)
            self._world = GridWorld.of(environment)
        self.members: Sequence[int] = range(len(self.seeds))
        """Those that still train."""
        self.steps = [0] * len(self.seeds)
        self.point_steps = min(max(self.training.steps // 200, 1), 1000)
        """How many steps an algorithm with very short updates puts into one point of its curves."""
        self._evaluator = Evaluator(self.task)
        self._final_agents: dict[int, Agent] = {}
        self._report: Report = lambda updates: self.members
        self._reported = time.perf_counter()

    @abstractmethod
    def advance(self) -> Mapping[int, Update]:
        """Train each of `members` for one point of the curves."""

    @abstractmethod
    def snapshot(self, member: int) -> Agent:
        """A copy of the member as it stands."""

    @abstractmethod
    def close(self) -> None:
        """Close the training environments."""

    def progress(self, member: int) -> float:
        return min(1.0, self.steps[member] / self.training.steps)

    def train(self, report: Report) -> None:
        self._report = report
        # A member that diverges is reported by its loss; numpy need not warn of it as well.
        with closing(self), suppress(_Stopped), np.errstate(all="ignore"):
            while self.members:
                updates = self.advance()
                for member, update in updates.items():
                    self.steps[member] = update.step
                going_on = report(updates)
                self._reported = time.perf_counter()
                # Batched updates go on touching every row of the stack, so a member that leaves is copied.
                self._final_agents |= {
                    member: self.snapshot(member) for member in self.members if member not in going_on
                }
                self.members = going_on

    def heartbeat(self) -> None:
        """Lets the user pause or stop without waiting for a long rollout to end."""
        if time.perf_counter() - self._reported > _LONGEST_SILENCE:
            if not self._report({}):
                raise _Stopped
            self._reported = time.perf_counter()

    def agent(self, member: int) -> Agent:
        return self._final_agents.get(member) or self.snapshot(member)

    def evaluate(self, members: Sequence[int], final: bool) -> list[Evaluation]:
        episodes = max(self.training.eval_episodes, FEWEST_FINAL_EPISODES if final else 1)
        scores: list[Metrics] = [
            self._evaluator.evaluate(self.agent(member), episodes, self.seeds[member], self.steps[member])
            for member in members
        ]
        if final:
            self._evaluator.close()
        return [Evaluation(metrics) for metrics in scores]

    def save(self, member: int, folder: Path) -> None:
        self.agent(member).save(folder)

    def grid(self, member: int) -> GridMap | None:
        return self._world.draw(self.agent(member)) if self._world else None
