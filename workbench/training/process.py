"""The process of a job: it checks all the runs, then trains them in turn or has workers train them."""

import faulthandler
import gc
import os
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import closing
from functools import partial
from pathlib import Path

from workbench.jobs.queue.machine import count_cores
from workbench.jobs.queue.resources import resources_of_runs
from workbench.jobs.queue.store import QueueUnusable
from workbench.jobs.supervisor import Job
from workbench.runs.run import Run
from workbench.system.errors import InputError
from workbench.system.processes import exit_with_parent, kill_descendants, on_request_to_stop
from workbench.training.failures import end_with
from workbench.training.line import Line
from workbench.training.loop import Followers, Turn, local_followers
from workbench.training.pool import Pool
from workbench.training.runner import Runner, ask_to_stop

_SECONDS_BETWEEN_LOOKS = 0.1


def main(run_folder: str) -> None:
    """Train the job to which the run belongs."""
    job = Job.containing(Run(Path(run_folder)))
    on_request_to_stop(lambda: ask_to_stop(job.active_runs()))
    _train(job.runs, partial(_cores_from_the_queue, job))


def main_on_node(run_folder: str) -> None:
    """On a cluster, training ends with its host, because nobody would fetch its results."""

    def remove_scratch_folder() -> None:
        kill_descendants()
        scratch = Path(run_folder).parents[1]
        remove = "import shutil, sys; shutil.rmtree(sys.argv[1], ignore_errors=True)"
        # Becoming another program ends the trainer's threads, which would keep adding files.
        os.chdir(scratch.parent)
        os.execv(sys.executable, [sys.executable, "-I", "-c", remove, str(scratch)])

    exit_with_parent(remove_scratch_folder)
    _train(Job.containing(Run(Path(run_folder))).runs, lambda wanted: int(os.environ["OMP_NUM_THREADS"]))


def train_job(runs: Sequence[Run], own_process: bool = False, followers: Followers = local_followers) -> None:
    """Train the runs in turn, in this process. `own_process` lets it take over its output and exit."""
    runner = Runner(line := Line(runs))
    if own_process:
        runner.take_over_the_process()
    runner.check()
    while line.writers:
        if not (ready := line.ready()):
            time.sleep(_SECONDS_BETWEEN_LOOKS if line.writers else 0)
            continue
        line.take(writer := ready[0])
        runner.train(writer, Turn(is_in_the_way=lambda: bool(line.ready())), followers)
        if writer.is_open:
            line.put_back(writer)
        elif writer.record.refusal:
            end_with(InputError.of(writer.record.refusal), line.writers)
        if line.writers:
            gc.collect()  # Free the trainer's models before the next loads its own.


def _train(runs: Sequence[Run], cores: Callable[[int], int]) -> None:
    faulthandler.enable()
    if (seeds := _seeds_side_by_side(runs)) == 1:
        train_job(runs, own_process=True)
    else:
        runner = Runner(line := Line(runs))
        runner.take_over_the_process()
        with closing(Pool(line, cores)) as pool:
            pool.start_workers(seeds)  # They make their imports during the checks.
            runner.check()
            pool.train()
    gc.freeze()  # Exiting need not search the libraries' objects for cycles.


def _seeds_side_by_side(runs: Sequence[Run]) -> int:
    try:
        return resources_of_runs(runs).seeds if len(runs) > 1 else 1
    except InputError:
        return 1  # The checks will say what is wrong.


def _cores_from_the_queue(job: Job, wanted: int) -> int:
    try:
        return job.queue.lend_cores(job.runs, wanted)
    except QueueUnusable:
        return count_cores()
    except InputError:
        return 1  # The disk is full, so the loan cannot be recorded.
