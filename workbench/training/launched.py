"""Train on processes that `accelerate launch` or `torchrun` started, on any number of machines."""

import os
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from workbench.experiment.documents import parse_assignment
from workbench.experiment.files.presets import locate_experiment
from workbench.experiment.files.toml_files import ExperimentFile, read_experiment
from workbench.experiment.seeds import parse_seeds
from workbench.jobs.planning import create_runs
from workbench.jobs.supervisor import Job
from workbench.runs.store import RunStore
from workbench.system.errors import InputError
from workbench.system.processes import LIBRARY_ENVIRONMENT, on_request_to_stop
from workbench.training.distributed.follower import follow
from workbench.training.distributed.group import Assignment, Group, shared_device_type
from workbench.training.loop import Broadcast, GiveUp
from workbench.training.process import train_job
from workbench.training.protocol import Context


def main() -> int:
    parser = ArgumentParser(prog="accelerate launch ... -m workbench.training.launched", description=__doc__)
    parser.add_argument("experiment", metavar="FILE_OR_PRESET")
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE")
    parser.add_argument("--seeds")
    parser.add_argument("--runs-dir", type=Path, metavar="DIR", help="a folder that every machine can read")
    arguments = parser.parse_args()
    if not {"RANK", "LOCAL_RANK", "WORLD_SIZE"} <= os.environ.keys():
        parser.error("start this with `accelerate launch --multi_gpu` or `torchrun`, or use `workbench run`")
    os.environ.update(LIBRARY_ENVIRONMENT)
    try:
        file = _read(arguments)
        device_type = shared_device_type(file.experiment.training.device, int(os.environ["LOCAL_RANK"]) + 1)
        seeds = file.seeds if arguments.seeds is None else parse_seeds(arguments.seeds)
        group = Group(device_type)
        if os.environ["RANK"] != "0":
            on_request_to_stop(lambda: None)  # The leader decides when to stop.
            follow(group, device_type)
            return 0
        return _lead(Job(create_runs(RunStore(arguments.runs_dir), [file.experiment], seeds)), group)
    except InputError as error:
        print(error, file=sys.stderr)
        return 2


def _read(arguments: Namespace) -> ExperimentFile:
    path, changes = locate_experiment(arguments.experiment), dict(map(parse_assignment, arguments.set))
    if read_experiment(path, changes).experiment.task.kind != "language":
        raise InputError("Only language models train on several processes. Use `workbench run`.", "task.kind")
    return read_experiment(path, changes | {"training.processes": int(os.environ["WORLD_SIZE"])})


def _lead(job: Job, group: Group) -> int:
    in_step = True

    @contextmanager
    def followers(context: Context, give_up: GiveUp) -> Iterator[Broadcast]:
        nonlocal in_step
        if not in_step:
            raise RuntimeError("An earlier run failed, and left the processes out of step.")
        in_step = False
        group.broadcast(Assignment.of(context))
        yield group.broadcast
        in_step = True

    on_request_to_stop(lambda: job.steer("stop"))
    print(*(run.path for run in job.runs), sep="\n", flush=True)
    with os.fdopen(os.dup(2), "w") as terminal:  # Training sends this process's output to the runs' logs.
        train_job(job.runs, own_process=True, followers=followers)
        errors = {record.error for record in job.records().values() if record.error}
        terminal.writelines(f"{error}\n" for error in errors)
    if in_step:
        group.broadcast(None)
    return 1 if errors else 0


if __name__ == "__main__":
    sys.exit(main())
