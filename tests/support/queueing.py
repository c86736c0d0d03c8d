"""What the tests of the queue, sweeps and clusters share."""

import os
import time
from contextlib import suppress
from unittest.mock import patch

import psutil

from workbench.experiment.files.toml_files import ExperimentFile
from workbench.experiment.search.sweep import Sweep
from workbench.experiment.validation import validate
from workbench.jobs.queue.entries import QueueEntry, Share
from workbench.jobs.queue.queue import Queue
from workbench.jobs.sweeps.controller import SweepController
from workbench.jobs.sweeps.results import outcomes_of, records_on_disk
from workbench.jobs.sweeps.starting import start_sweep
from workbench.runs.waiting import ProcessId
from workbench.training.run_writer import RunWriter


def until(condition, seconds=600):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it did not happen in time"
        time.sleep(0.1)
    return result


def processes_of(folder):
    """Every live process that was started with this folder, or one within it, as an argument."""
    found = []
    for process in psutil.process_iter():
        with suppress(psutil.Error):
            if any(argument.startswith(str(folder)) for argument in process.cmdline()):
                found.append(process)
    return found


def empty_the_queue(store):
    queue = Queue(store.folder)
    queue.cancel_all()
    with queue.editing() as state:
        state.entries = [entry for entry in state.entries if entry.id != "busy"]
    for run in filter(lambda run: run.record().status in ("queued", "running", "paused"), store.runs()):
        run.write_command("abort")
    until(lambda: all(map(queue.has_ended, queue.read().entries)))
    queue.release_dispatcher()


def occupy(queue):
    """Fill the machine with a job that costs nothing. Returns the call that ends it."""
    queue.limit(1, None)
    process = ProcessId.of(os.getpid())
    with queue.editing() as state:
        state.entries.append(
            QueueEntry(id="busy", title="Busy", started=time.time(), process=process, share=Share(cores=1))
        )

    def vacate():
        with queue.editing() as state:
            state.entries = [entry for entry in state.entries if entry.id != "busy"]

    return vacate


def tiny(name="", **algorithm):
    """The cheapest experiment that really trains."""
    task, training = {"env": "FrozenLake-v1"}, {"steps": 200}
    return validate(
        {"name": name, "task": task, "algorithm": {"name": "q-learning", **algorithm}, "training": training}
    )


def play_out(folder, score, most=10**6):
    """Work through a sweep with curves in place of training: `score(values, seed, share_of_steps)`."""
    controller = SweepController(folder)
    while controller.has_more and len(folder.read().trials) < most and (runs := controller.next_trial()):
        values, writers = folder.read().trials[-1].values, [RunWriter(run) for run in runs]
        steps = writers[0].record.total_steps
        for share in (0.3, 0.6, 1.0):
            for writer in writers:
                writer.log(
                    round(share * steps),
                    9 * share,
                    {"eval/return": score(values, writer.record.seed, share)},
                )
                writer.publish(status="running")
            controller.watch({run.id for run in runs})
            if runs[0].command() == "stop":
                break
        for writer in writers:
            writer.end("finished" if share == 1 else "stopped")
        controller.watch(())
    if not controller.has_more:
        controller.close()
    return outcomes_of(folder.read(), records_on_disk(folder))


def lay_out_sweep(store, varied, seeds=(0,), base=None, **settings):
    """A sweep's folder that is in no queue."""
    sweep = Sweep(
        ExperimentFile(base or validate({"training": {"steps": 100}}), tuple(seeds)), settings, varied
    )
    with patch.object(Queue, "add_sweep"):
        return start_sweep(store, sweep)
