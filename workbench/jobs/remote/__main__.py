"""`python -m workbench.jobs.remote RUNS`: the courier between that runs folder's queue and its cluster."""

import os
import sys
from pathlib import Path

from workbench.jobs.queue.queue import Queue

if __name__ == "__main__":
    os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
    from workbench.jobs.remote.client import RemoteClient

    RemoteClient(Queue(Path(sys.argv[1]))).run()
