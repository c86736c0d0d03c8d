"""The one loop around every algorithm: logging, pausing, evaluation and checkpoints."""

import gc
import math
import time
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pkgutil import resolve_name

from workbench.experiment.registry import algorithm_of
from workbench.runs.store import RunStore
from workbench.training.journal import Journal
from workbench.training.protocol import Context, Trainer, Update

_STEERING_INTERVAL = 0.05
_PUBLISHING_INTERVAL = 0.4


Tell = Callable[[Sequence[int]], Sequence[int]]
"""Passes the members that are to go on to any processes that follow this one, and returns them."""


def tell_nobody(members: Sequence[int]) -> Sequence[int]:
    return members


class Stopped(BaseException):
    """The user stopped the job before training began. Like Ctrl-C, it passes libraries' handlers."""


class Loop:
    """Trains one stack: runs that differ only in seed, and that one trainer advances together."""

    def __init__(self, journals: Sequence[Journal]) -> None:
        self.journals = journals
        run = journals[0].run
        seeds = tuple(journal.record.seed for journal in journals)
        self.context = Context(
            run.experiment(), seeds, RunStore(run.path.parent), self.announce, self._notify
        )
        self._training = self.context.experiment.training
        self._members = list(range(len(journals)))
        self._evaluated_at = [0] * len(journals)
        self._began = self._steered = self._published = 0.0
        self._stopping = False
        self._trainer: Trainer

    def train(self, tell: Tell = tell_nobody) -> None:
        self._publish(status="running")
        self.announce("Preparing", None)
        self._trainer = resolve_name(algorithm_of(self.context.experiment).trainer)(self.context)
        device = self._trainer.device
        self._publish(device=device.label, device_note=device.note, memory_total=device.memory_total())
        for journal in self.journals:
            journal.run.log(f"Training seed {journal.record.seed} on {device.label}. {device.note}".strip())
        if self._trainer.evaluates_first:
            self.announce("Evaluating", None)
            self._evaluate(self._members, final=False, save=False)
        self._publish(activity="", activity_done=None, memory_used=device.memory_used())
        tell(self._members)
        self._began = time.perf_counter()
        self._trainer.train(lambda updates: tell(self._report(updates)))
        self._finish()

    def release(self) -> None:
        """Let go of the trainer's models before the next stack loads its own."""
        vars(self).pop("_trainer", None)
        gc.collect()

    def announce(self, activity: str, done: float | None) -> None:
        if not self._began and self._command() in ("stop", "abort"):
            raise Stopped
        changed = activity != self.journals[0].record.activity
        if changed or time.perf_counter() - self._published > _PUBLISHING_INTERVAL:
            self._publish(activity=activity, activity_done=done)

    def _notify(self, notice: str) -> None:
        for journal in self.journals:
            if journal.is_open and notice not in journal.record.notices:
                journal.run.log(notice)
                journal.publish(notices=[*journal.record.notices, notice])

    def _report(self, updates: Mapping[int, Update]) -> Sequence[int]:
        now = time.perf_counter()
        interval = self._training.evaluation_interval()
        due = []
        for member in [member for member in self._members if member in updates]:
            update, journal = updates[member], self.journals[member]
            journal.log(update.step, now - self._began, update.metrics)
            if cause := _divergence(update):
                journal.end("failed", error=cause)
                self._members.remove(member)
            elif update.step >= self._training.steps:
                self._members.remove(member)
            elif interval and update.step // interval > self._evaluated_at[member] // interval:
                due.append(member)
        if now - self._steered > _STEERING_INTERVAL:
            self._obey()
        if self._stopping:
            return ()
        if due:
            self._publish_progress("Evaluating")
            self._evaluate(due, final=False)
        if due or now - self._published > _PUBLISHING_INTERVAL:
            self._publish_progress()
        return tuple(self._members)

    def _command(self) -> str:
        return next((journal.run.command() for journal in self.journals if journal.is_open), "run")

    def _obey(self) -> None:
        if (command := self._command()) == "pause":
            paused = time.perf_counter()
            self._publish(status="paused")
            while (command := self._command()) == "pause":
                time.sleep(_STEERING_INTERVAL)
            self._publish(status="running")
            self._began += time.perf_counter() - paused
        self._stopping = self._stopping or command != "run"
        self._steered = time.perf_counter()

    def _evaluate(self, members: Sequence[int], final: bool, save: bool = True) -> None:
        # Saving comes first, so that aborting a slow evaluation loses no training.
        for member in members if save else ():
            journal = self.journals[member]
            journal.run.checkpoints().save(journal.record.step, partial(self._trainer.save, member))
        for member, evaluation in zip(members, self._trainer.evaluate(members, final), strict=True):
            journal = self.journals[member]
            step = self._evaluated_at[member] = journal.record.step
            journal.log(step, journal.record.seconds, evaluation.metrics)
            journal.run.append_samples(
                sample.model_copy(update={"step": step}) for sample in evaluation.samples
            )
            if (score := evaluation.metrics.get(journal.record.score)) is not None:
                journal.run.log(f"Step {step:,}: {journal.record.score} is {score:.4g}.")
            if save:
                checkpoints = journal.run.checkpoints()
                checkpoints.attach_scores(step, evaluation.metrics)
                checkpoints.prune(self._training.keep_checkpoints)

    def _finish(self) -> None:
        members = [member for member, journal in enumerate(self.journals) if journal.is_open]
        if members:
            self._publish_progress("Evaluating")
            self._evaluate(members, final=True)
        for journal in self.journals:
            journal.end("finished" if journal.record.step >= self._training.steps else "stopped")

    def _publish_progress(self, activity: str = "") -> None:
        for member, journal in enumerate(self.journals):
            if journal.is_open and (grid := self._trainer.grid(member)):
                journal.run.write_grid(grid.model_copy(update={"step": journal.record.step}))
        self._publish(memory_used=self._trainer.device.memory_used(), activity=activity, activity_done=None)

    def _publish(self, **changes: object) -> None:
        for journal in self.journals:
            if journal.is_open:
                journal.publish(**changes)
        self._published = time.perf_counter()


def _divergence(update: Update) -> str:
    for name, value in update.metrics.items():
        if name.startswith("loss/") and not math.isfinite(value):
            return (
                f"{name} became {'NaN' if math.isnan(value) else 'infinite'} at step {update.step:,}. "
                "Lower the learning rate, and check that rewards and inputs are finite and of moderate size."
            )
    return ""
