"""What the queue adds to starting one job on an idle machine, beside launching its process directly."""

import os
import tempfile
import time
from pathlib import Path
from statistics import median

from tests.support.queueing import tiny
from workbench.jobs.launching import launch_training
from workbench.jobs.planning import create_runs
from workbench.jobs.supervisor import Job
from workbench.runs.store import RunStore

REPEATS = 21


def directly(store):
    runs = create_runs(store, [tiny()], [0])
    return Job(runs, launch_training(runs))


def queued(store):
    return Job.launch(store, [tiny()], [0])


def main(folder):
    os.environ["WORKBENCH_HOME"] = folder
    store, seconds = RunStore(Path(folder) / "runs"), {directly: [], queued: []}
    for _ in range(REPEATS):
        for start, taken in seconds.items():
            began = time.perf_counter()
            job = start(store)
            taken.append(time.perf_counter() - began)
            job._process.kill()
            job._process.wait()
    began, job = time.perf_counter(), queued(store)
    while not job.runs[0].record().device:
        time.sleep(0.02)
    to_first_step = time.perf_counter() - began
    job._process.wait()
    bare, through = (median(taken) for taken in seconds.values())
    print(f"Launched in {1000 * bare:.1f} ms directly and {1000 * through:.1f} ms through the queue.")
    print(f"That adds {(through - bare) / to_first_step:.2%} to the {to_first_step:.1f} s before training.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(scratch)
