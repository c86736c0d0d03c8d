"""What runs on a cluster's node: a scratch folder, and an ordinary training process in it."""

import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path

from workbench.jobs.launching import launch_training
from workbench.jobs.remote.host import Host, Order
from workbench.runs import consent
from workbench.runs.run import Run
from workbench.system.processes import Process


class Node(Host):
    """A Ray actor, one for each job. Its files and its training end with it."""

    def __init__(self, threads: int) -> None:
        super().__init__(Path(tempfile.mkdtemp(prefix="rl-workbench-")))
        self._threads = threads
        self._process: Process | None = None

    def start(self, order: Order) -> None:
        runs = [self._run(id) for id in order.commands]
        consent.settle(runs, trusted=True)  # The sender has checked that the user agreed.
        (folder := self._inside(order.working_folder)).mkdir(parents=True, exist_ok=True)
        variables, target = {"OMP_NUM_THREADS": str(self._threads)}, "workbench.training.process:main_on_node"
        self._process = launch_training(runs, variables, str(folder), target)

    def close(self) -> None:
        shutil.rmtree(self._folder, ignore_errors=True)

    def _exit_status(self, runs: Sequence[Run]) -> int | None:
        return self._process.poll() if self._process else None
