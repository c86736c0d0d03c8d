"""Kills trainers and windows at seeded random moments, and checks what each kill leaves behind.

`python -m tests.jobs.faults.harness PLAN.json` prints a report as JSON, or fails on a fault. It needs Linux.
Starting Python costs more than all else, so most victims are forked from this process, which has made
their imports. The others are started as users start them, and can be killed while they import.
"""

import ctypes
import gc
import json
import os
import random
import signal
import sys
import time
import traceback
from collections import Counter
from contextlib import redirect_stdout, suppress
from pathlib import Path

import psutil

from tests.jobs.resuming.breaking import assert_same, points
from workbench.experiment.documents import with_values
from workbench.experiment.validation import validate
from workbench.jobs.planning import create_runs
from workbench.jobs.resuming import left_to_train, prepare_resume
from workbench.jobs.supervisor import Job
from workbench.runs.record import ACTIVE
from workbench.runs.store import RunStore
from workbench.runs.waiting import ProcessId, mark_waiting
from workbench.system.atomic import replace_file
from workbench.training.process import train_job
from workbench.ui.window import Window

_PR_SET_CHILD_SUBREAPER = 36


def fork(work):
    if number := os.fork():
        return psutil.Process(number)
    try:
        os.dup2(2, 1)
        work()
    except BaseException:
        traceback.print_exc()
        os._exit(1)
    os._exit(0)


def is_alive(process):
    with suppress(psutil.Error):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def wait_for(condition, what, seconds=180, pause=0.01):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, f"waited in vain for {what() if callable(what) else what}"
        time.sleep(pause)


def descendants():
    """Orphans among them, because this process adopts those."""
    return [process for process in psutil.Process().children(recursive=True) if is_alive(process)]


def flat(curves):
    return {(name, step, value) for name, own in curves.items() for step, value in own}


def ever_logged(run):
    """Read without the project's own reader."""
    found = set()
    for line in run.metrics_file.read_text().splitlines() if run.metrics_file.exists() else ():
        with suppress(ValueError):
            point = json.loads(line)
            found |= {(name, point["step"], value) for name, value in point["metrics"].items()}
    return found


def show_window(store, run, shown_file, to_launch):
    """Watches a run in Monitor, and writes down each point that reaches the page."""
    from PySide6.QtWidgets import QApplication

    from workbench.ui.background.workers import JobWorker

    def write_down():
        curves = window.runs_model.contents(run).curves.items()
        shown = {
            name: list(zip(own.steps.tolist(), own.values.tolist(), strict=True)) for name, own in curves
        }
        if shown and window.monitor.entry:
            replace_file(shown_file, json.dumps(shown).encode(), durable=False)

    application = QApplication([])
    window = Window(store)
    window.show()
    window.monitor.show_run(run.id)
    window.turn_to("monitor")
    window.runs_model.read.connect(write_down)
    if to_launch:
        JobWorker(window.runs_model, lambda: Job.enqueue(to_launch)).start()
    application.exec()


class Harness:
    def __init__(self, plan):
        self.plan, self.random, self.report = plan, random.Random(plan["seed"]), Counter()
        self.store = RunStore(Path(plan["folder"]) / "runs 运行")
        self.experiments = [validate(document) for document in plan["experiments"]]
        # A step of each makes every import, lazy ones too.
        first_steps = [validate(with_values(each, {"training.steps": 1})) for each in plan["experiments"]]
        train_job(create_runs(RunStore(Path(plan["folder"]) / "warming up"), first_steps, [0]))
        gc.freeze()
        self.shown = {}

    def run(self):
        turn = 0
        while self.report["kills"] < self.plan["kills"]:
            self.harry(self.experiments[turn % len(self.experiments)])
            turn += 1
        return self.report

    def harry(self, experiment):
        """Kill a job again and again until it finishes, then compare it with one that was left in peace."""
        seeds = [
            self.random.randrange(100) + 100 * each for each in range(1 + (experiment.task.kind == "control"))
        ]
        runs = job = create_runs(self.store, [experiment], seeds)
        while job:
            self.one_round(job, in_peace=self.report["kills"] >= self.plan["kills"])
            self.check_runs(runs)
            self.store.folder.with_name("so far.json").write_text(json.dumps(self.report))
            unfinished = [run for run in left_to_train(runs, {}) if run.record().status != "finished"]
            job = prepare_resume(unfinished, {}) if unfinished else []
        calm = experiment.model_copy(
            update={"training": experiment.training.model_copy(update={"save_every_seconds": 600})}
        )
        unbroken = create_runs(self.store, [calm], seeds)
        fork(lambda: train_job(unbroken, own_process=True)).wait()
        for run, whole in zip(runs, unbroken, strict=True):
            assert_same(run, whole)
            shown = {
                point for point in self.shown.get(run, ()) if not point[0].startswith(("speed/", "time/"))
            }
            assert shown <= flat(points(run)), f"{run.id} lost a point that was shown"
            self.report["runs that ended as unbroken ones"] += 1
            self.report["points shown"] += len(shown)

    def one_round(self, job, in_peace):
        is_started_afresh = not in_peace and self.random.random() < self.plan["share started afresh"]
        has_window = not in_peace and self.random.random() < self.plan["share with a window"]
        if not is_started_afresh:
            self.fork_trainer(job)
        elif not has_window:
            Job.enqueue(job)
        if has_window:
            self.kill_a_window(job, launches=is_started_afresh)
        if not in_peace and self.report["kills"] < self.plan["kills"]:
            self.kill_the_trainer(job, is_started_afresh)
        wait_for(
            lambda: not descendants(), lambda: f"the end of {[each.cmdline() for each in descendants()]}"
        )

    def fork_trainer(self, job):
        gate, opener = os.pipe()
        process = fork(lambda: (os.read(gate, 1), train_job(job, own_process=True)))
        for run in job:
            mark_waiting(run.path, ProcessId.of(process.pid))
        os.write(opener, b".")
        os.close(gate), os.close(opener)

    def trainer_of(self, job):
        """Found as any window would find it: from the run's folder."""
        for run in [run for run in job if run.stored_record().status in ACTIVE] or job:
            with suppress(OSError, ValueError, psutil.Error):
                return _job_process(json.loads((run.path / "waiting").read_bytes())["number"])
            with suppress(psutil.Error):
                if owner := run.stored_record().owner:
                    return _job_process(owner.process)
        return None

    def kill_a_window(self, job, launches):
        run, shown_file = job[0], self.store.folder.with_name("shown.json")
        shown_file.unlink(missing_ok=True)
        window = fork(lambda: show_window(self.store, run, shown_file, job if launches else None))
        if launches:
            wait_for(lambda: self.trainer_of(job), "the window to launch a trainer")
        elif self.random.random() < 0.8:
            wait_for(lambda: shown_file.exists() or not is_alive(window), "the window to show a curve")
        time.sleep(self.random.uniform(0, 0.6))
        assert is_alive(window), "the window died by itself"
        window.kill()
        window.wait()
        self.report.update(["kills", "kills of a window"])
        if shown_file.exists():
            shown = flat(json.loads(shown_file.read_bytes()))
            assert shown <= ever_logged(run), f"{run.id} lost a point that the window had shown"
            self.shown.setdefault(run, set()).update(shown)
        trainer = self.trainer_of(job)
        strays = lambda: [each for each in descendants() if each != trainer and trainer not in each.parents()]  # noqa: E731
        wait_for(
            lambda: not strays(),
            lambda: f"the end of the orphans {[each.cmdline() for each in strays()]}",
            60,
        )
        assert all(each.record().status in (*ACTIVE, "finished") for each in job), (
            "it took its trainer with it"
        )

    def kill_the_trainer(self, job, is_started_afresh):
        trainer, moment = (
            self.trainer_of(job),
            self.random.choice(["start", "training", "training", "saving"]),
        )
        if trainer not in descendants():
            return
        drafts, size = [run.path / "checkpoints" / ".draft" for run in job], _log_size(job)
        if moment != "start":
            wait_for(lambda: _log_size(job) > size or not is_alive(trainer), "a new point")
        time.sleep(self.random.uniform(0, 3 if is_started_afresh and moment == "start" else 0.3))
        shown = {run: flat(points(run)) for run in job}
        if moment == "saving":
            wait_for(
                lambda: any(map(Path.exists, drafts)) or not is_alive(trainer), "a checkpoint", pause=0.0005
            )
        if not is_alive(trainer) or all(run.record().status == "finished" for run in job):
            return
        with suppress(psutil.NoSuchProcess):
            trainer.send_signal(signal.SIGKILL)
        trainer.wait()  # Until it is reaped, one of its threads may still hold the lock.
        self.report.update(["kills", "kills of a trainer"])
        self.report["kills that left a checkpoint half written"] += any(map(Path.exists, drafts))
        for run, seen in shown.items():
            # Only a resume's own rewind withdraws points, and it logs them again.
            kept = ever_logged(run) if moment == "start" else flat(points(run))
            assert seen <= kept, f"{run.id} lost a point that was shown"
            self.shown.setdefault(run, set()).update(seen)

    def check_runs(self, runs):
        listing = self.store.listing()
        assert not listing.unreadable and set(runs) <= {entry.run for entry in listing.entries}
        for run in runs:
            assert run.record().status in ("interrupted", "finished"), (run.record().status, run.log_tail())
            assert run.experiment() and run.samples() is not None
            for curve in run.curves().values():
                assert (curve.steps[1:] > curve.steps[:-1]).all()
            for checkpoint in run.checkpoints().all():
                assert not checkpoint.damage(with_training_state=True)


def _job_process(number):
    process = psutil.Process(number)
    return process.parent() if "workbench.training.worker:main" in process.cmdline() else process


def _log_size(job):
    return sum(run.metrics_file.stat().st_size for run in job if run.metrics_file.exists())


if __name__ == "__main__":
    os.environ["TOKENIZERS_PARALLELISM"] = "false"  # Its threads would not survive a fork.
    assert ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) == 0
    try:
        with redirect_stdout(sys.stderr):
            report = Harness(json.loads(Path(sys.argv[1]).read_bytes())).run()
        print(json.dumps(report))
    finally:
        for survivor in descendants():
            survivor.kill()
