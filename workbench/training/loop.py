"""The one loop around every algorithm: logging, pausing, evaluation and checkpoints."""

import math
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass
from functools import partial
from pkgutil import resolve_name

from workbench.experiment.registry import algorithm_of
from workbench.runs.checkpoints.manifest import Manifest, Occasion
from workbench.runs.target import reaches
from workbench.system.errors import InputError, Outage
from workbench.system.translation import tr
from workbench.training import reproducibility
from workbench.training.checkpointing import Saver
from workbench.training.curve_limit import CurveLimit
from workbench.training.device_log import DeviceLog, Progress
from workbench.training.protocol import Context, Evaluation, Trainer, Update
from workbench.training.recorder import Recorder
from workbench.training.run_writer import RunWriter
from workbench.training.start_point import Start
from workbench.training.watchdog import Watchdog

_STEERING_INTERVAL = 0.05
PUBLISHING_INTERVAL = 0.4
_MEMBER = 0
"""A trainer is given one seed, so this is its only member."""


Broadcast = Callable[[Sequence[int]], Sequence[int]]
"""Sends the members that continue to any processes that follow this one, and returns them."""
GiveUp = Callable[[Exception], None]
"""Ends a job that would wait for ever for a follower that has died."""
Followers = Callable[[Context, GiveUp], AbstractContextManager[Broadcast]]
"""Has other processes train a run beside this one."""


def local_followers(context: Context, give_up: GiveUp) -> AbstractContextManager[Broadcast]:
    """As many on this machine as the experiment asks for."""
    if (processes := getattr(context.experiment.training, "processes", 1)) == 1:
        return nullcontext(lambda members: members)
    from workbench.training.distributed.group import start_followers  # It imports torch, which takes seconds.

    return start_followers(context, processes, give_up)


class Stopped(BaseException):
    """The user stopped the run before training began. Like Ctrl-C, it passes libraries' handlers."""


@dataclass(frozen=True)
class Turn:
    """What the rest of its job asks of a run."""

    must_wait: Callable[[], bool] = lambda: False
    """Whether its core is needed elsewhere for now."""
    is_in_the_way: Callable[[], bool] = lambda: False
    """Whether, while it is paused, another run waits for its memory."""


class Loop:
    """Trains one run."""

    def __init__(self, start: Start, turn: Turn) -> None:
        self._start, self._turn, self._writer = start, turn, start.writer
        self._context = start.context(self._announce, self._writer.notify)
        self._training = start.experiment.training
        self._iterations, self._evaluated_at = start.manifest.iterations, start.evaluated_at
        self._steered = self._published = 0.0
        self._has_begun = self._gives_way = self._has_reached_target = False
        self._continues = start.step < self._training.steps
        self._trainer: Trainer

    def train(self, followers: Followers, give_up: GiveUp) -> None:
        """The run has ended afterwards, unless it was paused and has given way to another."""
        self._publish(status="running")
        self._announce("Preparing", None)
        with followers(self._context, give_up) as broadcast:
            self._prepare()
            if self._trainer.evaluates_first and not self._start.checkpoint:
                self._announce("Evaluating", None)
                self._evaluate(occasion=None)
            elif self._start.owes_evaluation:
                self._announce("Evaluating", None)
                self._evaluate("evaluation")
            self._publish(activity="", activity_done=None, memory_used=self._trainer.device.memory_used())
            self._has_begun = True
            self._start_the_clock()
            self._device_log = DeviceLog(self._writer.run, self._trainer.device, self._progress())
            if broadcast(self._members()):
                self._reseed()
                with self._saving_on_outage():
                    self._trainer.train(lambda updates: broadcast(self._report(updates)))
            self._finish()

    @contextmanager
    def _saving_on_outage(self) -> Iterator[None]:
        """It comes while a batch is scored, before that has changed anything."""
        try:
            yield
        except Outage as outage:
            if not (step := self._writer.record.step):
                raise
            self._save("timer")
            raise InputError(
                "{cause} Nothing was learnt from that batch. Step {step:,} is saved, so you can resume the "
                "run.",
                cause=str(outage),
                step=step,
            ) from None

    def _prepare(self) -> None:
        """Whatever can refuse the run comes before anything in its folder changes."""
        start, writer, algorithm = self._start, self._writer, algorithm_of(self._start.experiment)
        trainer = resolve_name(algorithm.trainer)
        self._can_restore = trainer.restore is not Trainer.restore
        if start.checkpoint and not self._can_restore:
            raise InputError(
                "{title} cannot resume from a checkpoint, because its trainer has no `restore`. Ask its "
                "authors for one, or train a new run.",
                title=algorithm.title,
            )
        reproducibility.use_recorded_threads(start)
        reproducibility.seed_shared_generators(writer.record.seed, 0)
        self._trainer = trainer(self._context)
        reproducibility.use_recorded_threads(start)  # The trainer may have imported torch only now.
        inputs, device = reproducibility.fingerprints(self._context), self._trainer.device
        notices = reproducibility.compare_inputs(start, inputs)
        if start.checkpoint:
            self._trainer.restore(_MEMBER, start.checkpoint)
        start.commit()
        reproducibility.record_circumstances(start, inputs, device.label, self._trainer.backend)
        for notice in notices:
            writer.notify(notice)
        writer.say(f"Training seed {writer.record.seed} on {device.label}. {device.note}".strip())
        self._recorder = Recorder(writer.run, start.experiment, start.step)
        self._curve_limit = CurveLimit(writer.record.summary, writer.notify)
        self._watchdog = Watchdog(writer.run)
        self._saver = Saver(writer, self._training, self._watchdog.steps_to_keep, start.checkpoint)
        reference = writer.record.reference or self._trainer.reference_scores()
        self._publish(device_note=device.note, memory_total=device.memory_total(), reference=reference)

    def _announce(self, activity: str, done: float | None) -> None:
        if not self._has_begun and self._writer.run.command() in ("stop", "abort"):
            raise Stopped
        changed = activity != self._writer.record.activity
        if changed or time.perf_counter() - self._published > PUBLISHING_INTERVAL:
            self._publish(activity=activity, activity_done=done)

    def _members(self) -> Sequence[int]:
        return (_MEMBER,) if self._continues and self._writer.is_open else ()

    def _report(self, updates: Mapping[int, Update]) -> Sequence[int]:
        now, update = time.perf_counter(), updates.get(_MEMBER)
        if update and self._members():
            self._take(update, now - self._clock_zero)
            self._device_log.note(self._progress(), is_last=not self._members())
        if self._members() and now - self._steered > _STEERING_INTERVAL:
            self._obey()
        if not self._members():
            return ()
        if update and self._training.is_evaluation_due(update.step, self._evaluated_at):
            self._publish_progress("Evaluating")
            self._evaluate("evaluation")
            self._publish_progress()
        elif update and self._saver.is_overdue:
            self._save("timer")
        if now - self._published > PUBLISHING_INTERVAL:
            self._publish_progress()
        if update:
            self._reseed()
        return self._members()

    def _take(self, update: Update, seconds: float) -> None:
        """Log an update, and see whether it is the last."""
        writer, cause = self._writer, _divergence(update)
        self._iterations += 1
        writer.log(update.step, seconds, self._curve_limit.admit(update.metrics))
        with _unless_deleted(writer):
            self._recorder.record(update.step, self._trainer.batch_recorder, diverged=bool(cause))
        if cause:
            writer.end("failed", cause)
        elif update.step >= self._training.steps:
            self._continues = False
        elif self._training.stop_on_fault and (reason := self._watchdog.reason_to_stop(update.step)):
            writer.notify(reason)
            self._continues = False

    def _progress(self) -> Progress:
        return Progress(self._writer.record.step, self._writer.record.seconds, self._trainer.tokens)

    def _reseed(self) -> None:
        reproducibility.seed_shared_generators(self._writer.record.seed, self._writer.record.step)

    def _start_the_clock(self) -> None:
        self._clock_zero = time.perf_counter() - self._writer.record.seconds
        self._writer.begin_period()

    def _obey(self) -> None:
        """Wait while the run is paused or has no core, and note a request to stop."""
        writer, began = self._writer, time.perf_counter()
        while (command := writer.run.command()) == "pause" or (command == "run" and self._turn.must_wait()):
            if writer.record.status != (status := "paused" if command == "pause" else "queued"):
                self._publish(status=status)
            self._gives_way = command == "pause" and self._can_restore and self._turn.is_in_the_way()
            if self._gives_way or not writer.is_open:
                break
            time.sleep(_STEERING_INTERVAL)
        if writer.record.status != "running" and not self._gives_way:
            self._publish(status="running")
            self._clock_zero += time.perf_counter() - began
            writer.begin_period()
        self._continues = command == "run"
        self._steered = time.perf_counter()

    def _save(self, occasion: Occasion) -> None:
        if occasion == "stop" and self._writer.record.step >= self._training.steps:
            occasion = "end"
        manifest = Manifest(occasion=occasion, iterations=self._iterations, evaluated_at=self._evaluated_at)
        if self._writer.is_open:
            with _unless_deleted(self._writer):
                self._saver.save(partial(self._trainer.save, _MEMBER), manifest)
                if occasion == "timer":
                    self._saver.prune()

    def _evaluate(self, occasion: Occasion | None) -> None:
        """Without an occasion nothing is saved. Saving comes first, so that an abort loses no training."""
        if occasion:
            self._save(occasion)
        (evaluation,) = self._trainer.evaluate([_MEMBER], occasion == "stop")
        if self._writer.is_open:
            with _unless_deleted(self._writer):
                self._log_evaluation(evaluation, is_saved=occasion is not None)

    def _log_evaluation(self, evaluation: Evaluation, is_saved: bool) -> None:
        writer = self._writer
        step = self._evaluated_at = writer.record.step
        metrics = self._curve_limit.admit(evaluation.metrics)
        writer.log(step, writer.record.seconds, metrics)
        writer.run.append_samples(sample.model_copy(update={"step": step}) for sample in evaluation.samples)
        if (score := metrics.get(writer.record.score)) is not None:
            writer.say(f"Step {step:,}: {writer.record.score} is {score:.4g}.")
        if is_saved:
            self._saver.attach_scores(metrics)
            self._saver.prune()
        if self._training.stop_at is not None and score is None:
            writer.notify(
                tr(
                    "The evaluation gives no {score}, so training.stop_at cannot end this run.",
                    score=writer.record.score,
                )
            )
        if is_saved and self._continues and reaches(writer.record.score, score, self._training.stop_at):
            self._has_reached_target, self._continues = True, False

    def _finish(self) -> None:
        if self._has_reached_target:
            self._finish_at_target()
        elif self._gives_way:
            self._save("timer")
            self._writer.say("It is paused, and has saved a checkpoint to make room for another run.")
        elif self._writer.is_open:
            self._publish_progress("Evaluating")
            self._evaluate("stop")
            self._writer.end("finished" if self._writer.record.step >= self._training.steps else "stopped")

    def _finish_at_target(self) -> None:
        """The evaluation that reached it is the final one, so the run's score is never below the target."""
        writer = self._writer
        with _unless_deleted(writer):
            (checkpoint := writer.run.checkpoints().find("last")).pin()
            writer.notify(
                tr(
                    "It finished at step {step:,}, where {name} was {score:.4g} and had reached "
                    "training.stop_at, {target:g}. That checkpoint is kept.",
                    step=checkpoint.step,
                    name=writer.record.score,
                    score=checkpoint.scores[writer.record.score],
                    target=self._training.stop_at,
                )
            )
        self._publish_progress()
        writer.end("finished", reached_target=True)

    def _publish_progress(self, activity: str = "") -> None:
        writer = self._writer
        if writer.is_open and (grid := self._trainer.grid(_MEMBER)):
            with _unless_deleted(writer):
                writer.run.write_grid(grid.model_copy(update={"step": writer.record.step}))
        self._publish(memory_used=self._trainer.device.memory_used(), activity=activity, activity_done=None)

    def _publish(self, **changes: object) -> None:
        self._writer.publish(**changes)
        self._published = time.perf_counter()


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
