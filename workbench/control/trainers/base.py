"""What every control algorithm shares: the stack of seeds, its reports, evaluation and checkpoints."""

import math
import time
from abc import abstractmethod
from collections.abc import Mapping, Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from workbench.control.agent import Agent
from workbench.control.envs.factory import make_environment
from workbench.control.envs.grids import GridWorld
from workbench.control.envs.spaces import Spaces
from workbench.control.rollouts.episode_state import Replayer
from workbench.control.rollouts.evaluation import Evaluator
from workbench.control.trainers.state import SavedState, State, write_state
from workbench.experiment.control.experiment import FEWEST_FINAL_EPISODES, ControlExperiment
from workbench.experiment.control.settings import ControlSettings
from workbench.runs.behaviour.samples import GridMap
from workbench.runs.checkpoints.store import Checkpoint
from workbench.system.errors import InputError
from workbench.system.translation import tr
from workbench.training.protocol import Context, Evaluation, Report, Trainer, Update

S = TypeVar("S", bound=ControlSettings, covariant=True)
ControlContext = Context[ControlExperiment, S]

_HEARTBEAT_SECONDS = 0.1
_LONG_ITERATION = 0.5
_COPIES_IN_A_LONG_ITERATION = 50
_EPISODES_DEPEND_ON = ("seed", "task.", "algorithm.envs", "algorithm.episodes")


class _Stopped(Exception):
    """The user stopped the run in the middle of a long rollout."""


class _MemberCopy(NamedTuple):
    agent: Agent
    state: State


class ControlTrainer(Trainer, Generic[S]):
    """Trains a stack of seeds, its *members*, at once. A single seed is a stack of one."""

    def __init__(self, context: ControlContext[S]) -> None:
        self.context, self.settings, self.seeds = context, context.settings, context.seeds
        self.task, self.training = context.experiment.task, context.experiment.training
        with make_environment(self.task) as environment:
            self.spaces = Spaces.of(environment)
            self._world = GridWorld.of(environment)
        self.members: Sequence[int] = range(len(self.seeds))
        """Those that still train."""
        self.steps = [0] * len(self.seeds)
        self.point_steps = min(max(self.training.steps // 200, 1), 1000)
        """How many steps an algorithm with very short updates puts into one point of its curves."""
        self._evaluator = Evaluator(self.task)
        self.keeps_episodes = not any(key.startswith(_EPISODES_DEPEND_ON) for key in context.changed)
        """False in a fork whose environments are not its parent's."""
        self.replayer = Replayer(self.spaces.observations, self.task.title(), context.notify)
        self._finished: dict[int, _MemberCopy] = {}
        """Batched updates keep changing every row of the stack, so a member that leaves is copied."""
        self._before_iteration: dict[int, _MemberCopy] = {}
        self._report: Report = lambda updates: self.members
        self._reported = time.perf_counter()

    @abstractmethod
    def advance(self) -> Mapping[int, Update]:
        """Train each of `members` for one point of the curves."""

    @abstractmethod
    def snapshot(self, member: int) -> Agent:
        """A copy of the member as it stands."""

    @abstractmethod
    def state(self, member: int) -> State:
        """A copy of all else that its training depends on, between two iterations."""

    @abstractmethod
    def load_state(self, member: int, agent: Agent, saved: SavedState | None) -> None:
        """Take what `snapshot` and `state` gave. The earliest checkpoints have no state."""

    @abstractmethod
    def close(self) -> None:
        """Close the training environments."""

    def progress(self, member: int) -> float:
        return min(1.0, self.steps[member] / self.training.steps)

    def train(self, report: Report) -> None:
        self._report = report
        took, copying = math.inf, 0.0
        # A member that diverges is reported by its loss; numpy need not warn of it as well.
        with closing(self), suppress(_Stopped), np.errstate(all="ignore"):
            while self.members:
                began, self._before_iteration = time.perf_counter(), {}
                # A stop abandons a long iteration, and saves this copy. A short one is played to its end.
                if took > max(_LONG_ITERATION, _COPIES_IN_A_LONG_ITERATION * copying):
                    self._before_iteration = self._copies(self.members)
                    copying = time.perf_counter() - began
                updates = self.advance()
                took = time.perf_counter() - began
                for member, update in updates.items():
                    self.steps[member] = update.step
                continuing = report(updates)
                self._reported = time.perf_counter()
                self._finished |= self._copies(
                    [member for member in self.members if member not in continuing]
                )
                self.members = continuing

    def _copies(self, members: Sequence[int]) -> dict[int, _MemberCopy]:
        return {member: _MemberCopy(self.snapshot(member), self.state(member)) for member in members}

    def heartbeat(self) -> None:
        """Lets the user pause or stop without waiting for a long rollout to end."""
        if time.perf_counter() - self._reported > _HEARTBEAT_SECONDS:
            if not self._report({}) and self._before_iteration:
                self._finished |= self._before_iteration
                raise _Stopped
            self._reported = time.perf_counter()

    def agent(self, member: int) -> Agent:
        return self._finished[member].agent if member in self._finished else self.snapshot(member)

    def evaluate(self, members: Sequence[int], final: bool) -> list[Evaluation]:
        episodes = max(self.training.eval_episodes, FEWEST_FINAL_EPISODES if final else 1)
        scores = [
            self._evaluator.evaluate(self.agent(member), episodes, self.seeds[member], self.steps[member])
            for member in members
        ]
        if final:
            self._evaluator.close()
        return [Evaluation(metrics) for metrics in scores]

    def save(self, member: int, folder: Path) -> None:
        agent, state = self._finished.get(member) or self._copies([member])[member]
        agent.save(folder)
        write_state(folder, state)

    def restore(self, member: int, checkpoint: Checkpoint) -> None:
        agent, saved = self.saved_agent(checkpoint), SavedState.read(checkpoint.path)
        self.steps[member] = checkpoint.step
        try:
            self.load_state(member, agent, saved)
        except (KeyError, ValueError, RuntimeError) as error:
            raise InputError(
                "The checkpoint {path} does not fit the run's settings ({error}). If experiment.toml was "
                "edited, put it back, and fork the run to change settings.",
                path=checkpoint.path,
                error=repr(error),
            ) from error
        if saved is None:
            self.context.notify(
                tr(
                    "The checkpoint at step {step:,} holds only the agent. Episodes, and any optimizer, "
                    "replay buffer or discriminator, start afresh, so the numbers will differ from an "
                    "unbroken run's.",
                    step=checkpoint.step,
                )
            )

    def saved_agent(self, checkpoint: Checkpoint) -> Agent:
        agent = Agent.load(checkpoint.path)
        if not agent.spaces.matches(self.spaces):
            raise InputError(
                "The observations or actions of {title} are not those that the checkpoint learnt from. Use "
                "an environment with the same spaces, or train a new run.",
                "task.env",
                title=self.task.title(),
            )
        return agent

    def grid(self, member: int) -> GridMap | None:
        return self._world.draw(self.agent(member)) if self._world else None
