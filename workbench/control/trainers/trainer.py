"""The `Trainer` of every control algorithm. It iterates one, and evaluates, saves and restores it."""

import math
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from workbench.control.agent import Agent
from workbench.control.envs.factory import make_environment
from workbench.control.envs.grids import GridWorld
from workbench.control.envs.reference_scores import measure_scores
from workbench.control.envs.wrappers.state import KeepsStatistics
from workbench.control.trainers import migration
from workbench.control.trainers.adapting import adapt, announce_choices, continued
from workbench.control.trainers.backends import choose_backend
from workbench.control.trainers.setup import Setup
from workbench.control.trainers.state import SavedState, State, restore, state_of_parts, write_state
from workbench.experiment.control.experiment import FEWEST_FINAL_EPISODES, ControlExperiment
from workbench.experiment.control.settings import AgentSettings, ControlSettings
from workbench.runs.behaviour.samples import GridMap
from workbench.runs.checkpoints.store import Checkpoint
from workbench.runs.record import ReferenceScores
from workbench.system.errors import InputError
from workbench.system.translation import tr
from workbench.training.protocol import Context, Evaluation, Report, Trainer, Update

_HEARTBEAT_SECONDS = 0.1
_LONG_ITERATION = 0.5
_COPIES_IN_A_LONG_ITERATION = 50
_STARTS_AFRESH = {
    "collector": ("seed", "task.", "algorithm.envs", "algorithm.episodes"),
    "memory": ("seed", "task.", "algorithm.envs"),
    "episode": ("seed", "task."),
    "next_action": ("seed", "task."),
    "model": ("task.", "algorithm.action_masks"),
    "allowed": ("task.", "algorithm.action_masks"),
    "random": ("seed",),
    "planning_random": ("seed",),
    "kl_penalty": ("algorithm.kl_coef",),
    "temperature": ("algorithm.initial_temperature",),
}
"""The parts that a fork does not take from its parent, and the changed settings that cause this."""


class _Stopped(Exception):
    """The user stopped the run in the middle of a long rollout."""


class _Copy(NamedTuple):
    agent: Agent
    state: State


class ControlTrainer(Trainer):
    """It trains one seed, so its only member is 0."""

    def __init__(self, context: Context[ControlExperiment, AgentSettings]) -> None:
        (self._seed,), task = context.seeds, context.experiment.task
        self._context = context
        with make_environment(task) as environment:
            self._spaces, self._world = adapt(environment, context.experiment), GridWorld.of(environment)
            announce_choices(environment, self._spaces, context.settings, context.notify)
        saved_agent = self._load_agent(context.checkpoints[0]) if context.checkpoints else None
        if saved_agent:
            self._spaces = continued(self._spaces, saved_agent.spaces)
        self._backend = choose_backend(context.experiment, self._spaces)
        self.device, self.backend = self._backend.device, self._backend.name
        self.setup: Setup[Any] = Setup(context, self._spaces, self.device, self._heartbeat, saved_agent)
        self.learner = self._backend.build(self.setup)
        self.step = 0
        self._evaluator = self._backend.evaluator(task)
        self._before_iteration: _Copy | None = None
        self._last: _Copy | None = None
        """What training ended with."""
        self._report: Report = lambda updates: [0]
        self._reported = time.perf_counter()

    def train(self, report: Report) -> None:
        self._report = report
        try:
            # A run that diverges is reported by its loss; numpy need not warn of it as well.
            with self._backend.tuned(), suppress(_Stopped), np.errstate(all="ignore"):
                self._iterate_until_told()
        finally:
            for part in self.learner.parts().values():
                if hasattr(part, "close"):
                    part.close()
            if self._context.experiment.training.stop_at is not None:  # No final evaluation may follow.
                self._evaluator.close()

    def evaluate(self, members: Sequence[int], final: bool) -> list[Evaluation]:
        episodes = max(self._context.experiment.training.eval_episodes, FEWEST_FINAL_EPISODES if final else 1)
        metrics = self._evaluator.evaluate(self.agent(), episodes, self._seed, self.step)
        if final:
            self._evaluator.close()
        return [Evaluation(metrics)]

    def reference_scores(self) -> ReferenceScores:
        return measure_scores(self._context.experiment.task)

    def save(self, member: int, folder: Path) -> None:
        agent, state = self._last or self._copy()
        agent.save(folder)
        write_state(folder, state)

    def restore(self, member: int, checkpoint: Checkpoint) -> None:
        agent, saved = self._load_agent(checkpoint), SavedState.read(checkpoint.path)
        self.step = checkpoint.step
        try:
            if saved is None:
                self._restore_parts(migration.from_agent(agent, self.step), is_whole=False)
            else:
                upgraded = migration.upgrade(saved, agent, self._context.settings.name)
                self._restore_parts(upgraded, is_whole=not self._context.changed)  # A fork may add a part.
        except (KeyError, ValueError, RuntimeError) as error:
            raise InputError(
                "The checkpoint {path} does not fit the run's settings ({error}). If experiment.toml was "
                "edited, put it back, and fork the run to change settings.",
                path=checkpoint.path,
                error=repr(error),
            ) from error
        if saved is None:
            self._context.notify(
                tr(
                    "The checkpoint at step {step:,} holds only the agent. Episodes, and any optimizer, "
                    "replay buffer or discriminator, start afresh, so the numbers will differ from an "
                    "unbroken run's.",
                    step=checkpoint.step,
                )
            )

    def grid(self, member: int) -> GridMap | None:
        return self._world.draw(self.agent()) if self._world else None

    def agent(self) -> Agent:
        return self._last.agent if self._last else self._present_agent()

    def _iterate_until_told(self) -> None:
        took, copying = math.inf, 0.0
        while self._last is None:
            began, self._before_iteration = time.perf_counter(), None
            # A stop abandons a long iteration, and saves this copy. A short one is played to its end.
            if took > max(_LONG_ITERATION, _COPIES_IN_A_LONG_ITERATION * copying):
                self._before_iteration = self._copy()
                copying = time.perf_counter() - began
            update = self._iterate()
            took, self.step = time.perf_counter() - began, update.step
            if not self._report({0: update}):
                self._last = self._copy()
            self._reported = time.perf_counter()

    def _iterate(self) -> Update:
        update = self.learner.iterate(self.step)
        metrics = dict(update.metrics)
        if isinstance(self._context.settings, ControlSettings):
            metrics["optimiser/learning_rate"] = self.setup.learning_rate(self.step)
        networks = [part for part in self.learner.parts().values() if hasattr(part, "parameters")]
        if not math.isfinite(sum(each.sum().item() for part in networks for each in part.parameters())):
            # The loss was measured before the step that broke the weights.
            metrics["loss/total"] = math.nan
        return Update(update.step, metrics)

    def _heartbeat(self) -> None:
        if time.perf_counter() - self._reported > _HEARTBEAT_SECONDS:
            if not self._report({}) and self._before_iteration:
                self._last = self._before_iteration
                raise _Stopped
            self._reported = time.perf_counter()

    def _copy(self) -> _Copy:
        return _Copy(self._present_agent(), state_of_parts(self.learner.parts()))

    def _present_agent(self) -> Agent:
        """With the statistics by which a wrapper normalises what it observes, if there is one."""
        agent = self.learner.agent()
        for part in self.learner.parts().values():
            if isinstance(playing := getattr(part, "environments", part), KeepsStatistics):
                agent.tensors |= playing.observation_statistics()
        return agent

    def _restore_parts(self, saved: SavedState, is_whole: bool) -> None:
        for name, part in self.learner.parts().items():
            starts_afresh = any(key.startswith(_STARTS_AFRESH.get(name, ())) for key in self._context.changed)
            if ((own := saved.part(name)).arrays or is_whole) and not starts_afresh:
                restore(part, own)

    def _load_agent(self, checkpoint: Checkpoint) -> Agent:
        agent = Agent.load(checkpoint.path, self._context.settings.own_encoder)
        if not agent.spaces.matches(self._spaces):
            raise InputError(
                "The observations or actions of {title} are not those that the checkpoint learnt from. Use "
                "an environment with the same spaces, or train a new run.",
                "task.env",
                title=self._context.experiment.task.title(),
            )
        return agent
