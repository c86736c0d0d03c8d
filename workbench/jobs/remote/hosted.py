"""The training process on a cluster's node. It ends with its host, since nobody would fetch its results."""

import os
import runpy
import sys
import threading
import time
from pathlib import Path

from workbench.jobs.remote.host import HOST_VARIABLE
from workbench.runs.waiting import ProcessId
from workbench.system.processes import kill_descendants

_REMOVE = "import shutil, sys; shutil.rmtree(sys.argv[1], ignore_errors=True)"


def _leave_with(host: ProcessId, scratch: Path) -> None:
    while host.is_alive():
        time.sleep(0.5)
    kill_descendants()
    # Becoming another program ends the trainer's threads, which would go on adding files.
    os.chdir(scratch.parent)
    os.execv(sys.executable, [sys.executable, "-I", "-c", _REMOVE, str(scratch)])


if __name__ == "__main__":
    _host = ProcessId.model_validate_json(os.environ[HOST_VARIABLE])
    threading.Thread(target=_leave_with, args=(_host, Path(sys.argv[1]).parents[1]), daemon=True).start()
    runpy.run_module("workbench.training", run_name="__main__")
