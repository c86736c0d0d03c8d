"""The `Trainer` of self-play. It iterates AlphaZero, and scores, rates, saves and restores it."""

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np

from workbench.control.networks.schedules import scheduled
from workbench.control.networks.tuning import tuned_torch
from workbench.control.rollouts.random_streams import stream
from workbench.control.trainers.state import Parts, SavedState, restore, state_of_parts, write_state
from workbench.experiment.games.alphazero import AlphaZeroSettings
from workbench.experiment.games.experiment import GameExperiment
from workbench.games.agent import Agent
from workbench.games.alphazero import AlphaZero
from workbench.games.evaluation import evaluate, score_without_search
from workbench.games.ratings import Ratings
from workbench.games.rules.factory import make_game
from workbench.jobs.queue.resources import is_large
from workbench.runs.checkpoints.store import Checkpoint
from workbench.system.translation import tr
from workbench.training.devices import choose_device
from workbench.training.protocol import Context, Evaluation, Report, Trainer, Update

_SELF_PLAY_GAMES_FOR_EACH_SCORED = 4


class _Stopped(Exception):
    """The user stopped the run in the middle of its games."""


class GameTrainer(Trainer):
    """It trains one seed, so its only member is 0."""

    evaluates_first = True

    def __init__(self, context: Context[GameExperiment, AlphaZeroSettings]) -> None:
        (self._seed,), experiment = context.seeds, context.experiment
        self._context, self._settings, self._training = context, context.settings, experiment.training
        self._is_small = not is_large(experiment)
        note = tr("Networks this small train faster on the CPU. Name the GPU as the device to use it anyway.")
        self.device = choose_device(self._training.device, cpu_is_faster=note if self._is_small else "")
        self.agent = Agent.untrained(make_game(experiment.task), self._settings, self._seed)
        self.agent.network.to(self.device.torch)
        self.learner = AlphaZero(self.agent, self._seed)
        self.ratings = Ratings(self.agent, self._training.eval_episodes, self._seed)
        self.step = 0

    def train(self, report: Report) -> None:
        def heartbeat() -> None:
            if not report({}):
                raise _Stopped

        # A run that diverges is reported by its loss; numpy need not warn of it as well.
        with tuned_torch(one_thread=self._is_small), suppress(_Stopped), np.errstate(all="ignore"):
            while report({0: self._iterate(heartbeat)}):
                pass

    def evaluate(self, members: Sequence[int], final: bool) -> list[Evaluation]:
        with tuned_torch(one_thread=self._is_small):
            if not self.step:
                self.ratings.enter(0)
            metrics = evaluate(self.agent, self._training.eval_episodes, self._seed, self.step)
            return [Evaluation(metrics | {"eval/elo": self.ratings.rate(self.step)})]

    def save(self, member: int, folder: Path) -> None:
        self.agent.save(folder)
        write_state(folder, state_of_parts(self._parts()))

    def restore(self, member: int, checkpoint: Checkpoint) -> None:
        self.agent.load(checkpoint.path)
        self.step = checkpoint.step
        if (saved := SavedState.read(checkpoint.path)) is None:
            self._context.notify(
                tr(
                    "The checkpoint at step {step:,} holds only the agent. The optimizer, the replay buffer "
                    "and the Elo ratings start afresh, so the numbers will differ from an unbroken run's.",
                    step=checkpoint.step,
                )
            )
            return
        has_other_rules = any(key.startswith("task.") for key in self._context.changed)
        for name, part in self._parts().items():
            if name == "optimizer" or not has_other_rules:
                restore(part, saved.part(name))

    def _iterate(self, heartbeat: Callable[[], None]) -> Update:
        settings, before = self._settings, self.step
        progress = min(1.0, before / self._training.steps)
        rate = scheduled(settings.learning_rate, settings.learning_rate_schedule, progress)
        update = self.learner.iterate(before, rate, heartbeat)
        self.step, metrics = update.step, update.metrics | {"optimiser/learning_rate": rate}
        if not math.isfinite(metrics["kl/update"]):
            # The loss was measured before the step that broke the weights.
            return Update(self.step, metrics | {"loss/total": math.nan})
        # Against itself an agent scores about ½ however good it is, so its reward comes from other games.
        games = 2 * math.ceil(settings.games / _SELF_PLAY_GAMES_FOR_EACH_SCORED / 2)
        metrics["reward/mean"] = score_without_search(
            self.agent, games, stream(self._seed, "recording", before)
        )
        # Here and not in `evaluate`, because the checkpoint is saved first and must hold the new rival.
        if self._training.is_evaluation_due(self.step, before):
            self.ratings.enter(self.step)
        return Update(self.step, metrics)

    def _parts(self) -> Parts:
        return self.learner.parts() | {"ratings": self.ratings}
