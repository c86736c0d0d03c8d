"""The one loop around every algorithm: logging, pausing, evaluation and checkpoints."""

import gc
import math
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from pkgutil import resolve_name

from workbench.experiment.registry import algorithm_of
from workbench.runs.checkpoints.manifest import Manifest, Occasion
from workbench.runs.store import RunStore
from workbench.system.errors import InputError
from workbench.system.translation import tr
from workbench.training import reproducibility
from workbench.training.checkpointing import Saver
from workbench.training.protocol import Context, Evaluation, Trainer, Update
from workbench.training.recorder import Recorder
from workbench.training.run_writer import RunWriter
from workbench.training.start_point import Start
from workbench.training.watchdog import Watchdog

_STEERING_INTERVAL = 0.05
_PUBLISHING_INTERVAL = 0.4


Broadcast = Callable[[Sequence[int]], Sequence[int]]
"""Sends the members that continue to any processes that follow this one, and returns them."""
GiveUp = Callable[[Exception], None]
"""Ends a job that would wait for ever for a follower that has died."""


def no_broadcast(members: Sequence[int]) -> Sequence[int]:
    return members


class Stopped(BaseException):
    """The user stopped the job before training began. Like Ctrl-C, it passes libraries' handlers."""


class _Member:
    """One run of the stack, from the moment that its start is committed."""

    def __init__(self, start: Start) -> None:
        self.writer, run, training = start.writer, start.writer.run, start.experiment.training
        self.recorder = Recorder(run, start.experiment, start.step)
        self.watchdog = Watchdog(run)
        self.saver = Saver(self.writer, training, self.watchdog.steps_to_keep, start.checkpoint)
        self.iterations, self.evaluated_at = start.manifest.iterations, start.evaluated_at
        self.earlier_seconds = self.writer.record.seconds


class Loop:
    """Trains one stack: runs that differ only in seed, and that one trainer advances together."""

    def __init__(self, starts: Sequence[Start]) -> None:
        self._starts, first = starts, starts[0]
        self.writers = [start.writer for start in starts]
        self.context = Context(
            first.experiment,
            tuple(writer.record.seed for writer in self.writers),
            RunStore(first.writer.run.path.parent),
            self.announce,
            self._notify,
            tuple(start.checkpoint for start in starts if start.checkpoint),
            first.changed,
        )
        self._training = first.experiment.training
        self._active = [number for number, start in enumerate(starts) if start.step < self._training.steps]
        self._began = self._steered = self._published = 0.0
        self._stopping = False
        self._members: list[_Member]
        self._trainer: Trainer

    def train(self, broadcast: Broadcast = no_broadcast) -> None:
        self._publish(status="running")
        self.announce("Preparing", None)
        self._prepare()
        if self._trainer.evaluates_first and not self.context.checkpoints:
            self.announce("Evaluating", None)
            self._evaluate(self._active, occasion=None)
        elif owed := [number for number, start in enumerate(self._starts) if start.owes_evaluation]:
            self.announce("Evaluating", None)
            self._evaluate(owed, "evaluation")
        self._publish(activity="", activity_done=None, memory_used=self._trainer.device.memory_used())
        self._began = time.perf_counter()
        if broadcast(self._active):
            self._reseed()
            self._trainer.train(lambda updates: broadcast(self._report(updates)))
        self._finish()

    def _prepare(self) -> None:
        """Whatever can refuse the runs comes before anything in their folders changes."""
        context, algorithm = self.context, algorithm_of(self.context.experiment)
        reproducibility.use_recorded_threads(self._starts[0])
        reproducibility.seed_shared_generators(context.seeds[0], 0)
        trainer = resolve_name(algorithm.trainer)
        if context.checkpoints and trainer.restore is Trainer.restore:
            raise InputError(
                "{title} cannot resume from a checkpoint, because its trainer has no `restore`. Ask its "
                "authors for one, or train a new run.",
                title=algorithm.title,
            )
        self._trainer = trainer(context)
        inputs, device = reproducibility.fingerprints(context), self._trainer.device
        notices = [reproducibility.compare_inputs(start, inputs) for start in self._starts]
        for number, checkpoint in enumerate(context.checkpoints):
            self._trainer.restore(number, checkpoint)
        for start, own_notices in zip(self._starts, notices, strict=True):
            start.commit()
            reproducibility.record_circumstances(start, inputs, device.label)
            for notice in own_notices:
                start.writer.notify(notice)
            start.writer.say(
                f"Training seed {start.writer.record.seed} on {device.label}. {device.note}".strip()
            )
        self._members = [_Member(start) for start in self._starts]
        self._publish(device_note=device.note, memory_total=device.memory_total())

    def release(self) -> None:
        """Free the trainer's models before the next stack loads its own."""
        vars(self).pop("_trainer", None)
        gc.collect()

    def announce(self, activity: str, done: float | None) -> None:
        if not self._began and self._command() in ("stop", "abort"):
            raise Stopped
        changed = activity != self.writers[0].record.activity
        if changed or time.perf_counter() - self._published > _PUBLISHING_INTERVAL:
            self._publish(activity=activity, activity_done=done)

    def _notify(self, notice: str) -> None:
        for writer in self.writers:
            writer.notify(notice)

    def _report(self, updates: Mapping[int, Update]) -> Sequence[int]:
        now = time.perf_counter()
        for number in [number for number in self._active if number in updates]:
            if not self._take(self._members[number], updates[number], now - self._began):
                self._active.remove(number)
        if now - self._steered > _STEERING_INTERVAL:
            self._apply_command()
        if self._stopping:
            return ()
        updated, due = [number for number in self._active if number in updates], []
        for number in updated:
            if self._training.is_evaluation_due(updates[number].step, self._members[number].evaluated_at):
                due.append(number)
            elif self._members[number].saver.is_overdue:
                self._save(number, "timer")
        if due:
            self._publish_progress("Evaluating")
            self._evaluate(due, "evaluation")
        if due or now - self._published > _PUBLISHING_INTERVAL:
            self._publish_progress()
        if updates:
            self._active = [number for number in self._active if self.writers[number].is_open]
            self._reseed()
        return tuple(self._active)

    def _take(self, member: _Member, update: Update, seconds: float) -> bool:
        """Log an update, and say whether its member continues."""
        writer, cause = member.writer, _divergence(update)
        member.iterations += 1
        writer.log(update.step, member.earlier_seconds + seconds, update.metrics)
        with _unless_deleted(writer):
            member.recorder.record(update.step, self._trainer.batch_recorder, diverged=bool(cause))
        if cause:
            writer.end("failed", cause)
        if cause or update.step >= self._training.steps:
            return False
        if self._training.stop_on_fault and (reason := member.watchdog.reason_to_stop(update.step)):
            writer.notify(reason)
            return False
        return True

    def _reseed(self) -> None:
        reproducibility.seed_shared_generators(self.context.seeds[0], self.writers[0].record.step)

    def _command(self) -> str:
        return next((writer.run.command() for writer in self.writers if writer.is_open), "run")

    def _apply_command(self) -> None:
        if (command := self._command()) == "pause":
            paused = time.perf_counter()
            self._publish(status="paused")
            while (command := self._command()) == "pause":
                time.sleep(_STEERING_INTERVAL)
            self._publish(status="running")
            self._began += time.perf_counter() - paused
        self._stopping = self._stopping or command != "run"
        self._steered = time.perf_counter()

    def _save(self, number: int, occasion: Occasion) -> None:
        member = self._members[number]
        if occasion == "stop" and member.writer.record.step >= self._training.steps:
            occasion = "end"
        manifest = Manifest(occasion=occasion, iterations=member.iterations, evaluated_at=member.evaluated_at)
        if member.writer.is_open:
            with _unless_deleted(member.writer):
                member.saver.save(partial(self._trainer.save, number), manifest)
                if occasion == "timer":
                    member.saver.prune()

    def _evaluate(self, numbers: Sequence[int], occasion: Occasion | None) -> None:
        """Without an occasion nothing is saved. Saving comes first, so that an abort loses no training."""
        if occasion:
            for number in numbers:
                self._save(number, occasion)
        evaluations = self._trainer.evaluate(numbers, occasion == "stop")
        for number, evaluation in zip(numbers, evaluations, strict=True):
            if self.writers[number].is_open:
                with _unless_deleted(self.writers[number]):
                    _log_evaluation(self._members[number], evaluation, is_saved=occasion is not None)

    def _finish(self) -> None:
        self._publish_progress("Evaluating")
        if numbers := [number for number, writer in enumerate(self.writers) if writer.is_open]:
            self._evaluate(numbers, "stop")
        for writer in self.writers:
            writer.end("finished" if writer.record.step >= self._training.steps else "stopped")

    def _publish_progress(self, activity: str = "") -> None:
        for number, writer in enumerate(self.writers):
            if writer.is_open and (grid := self._trainer.grid(number)):
                with _unless_deleted(writer):
                    writer.run.write_grid(grid.model_copy(update={"step": writer.record.step}))
        self._publish(memory_used=self._trainer.device.memory_used(), activity=activity, activity_done=None)

    def _publish(self, **changes: object) -> None:
        for writer in self.writers:
            writer.publish(**changes)
        self._published = time.perf_counter()


def _log_evaluation(member: _Member, evaluation: Evaluation, is_saved: bool) -> None:
    writer = member.writer
    step = member.evaluated_at = writer.record.step
    writer.log(step, writer.record.seconds, evaluation.metrics)
    writer.run.append_samples(sample.model_copy(update={"step": step}) for sample in evaluation.samples)
    if (score := evaluation.metrics.get(writer.record.score)) is not None:
        writer.say(f"Step {step:,}: {writer.record.score} is {score:.4g}.")
    if is_saved:
        member.saver.attach_scores(evaluation.metrics)
        member.saver.prune()


@contextmanager
def _unless_deleted(writer: RunWriter) -> Iterator[None]:
    try:
        yield
    except Exception:
        if not writer.notice_deletion():
            raise


def _divergence(update: Update) -> str:
    for name, value in update.metrics.items():
        if name.startswith("loss/") and not math.isfinite(value):
            return tr(
                "{name} became {value} at step {step:,}. Lower the learning rate, and check that rewards "
                "and inputs are finite and of moderate size.",
                name=name,
                value="NaN" if math.isnan(value) else "infinite",
                step=update.step,
            )
    return ""
