"""`python -m workbench.jobs.queue RUNS`: the dispatcher of that runs folder's queue."""

import signal
import sys
from pathlib import Path

from workbench.jobs.queue.dispatcher import Dispatcher
from workbench.jobs.queue.queue import Queue

if __name__ == "__main__":
    if sys.platform != "win32":
        signal.signal(signal.SIGHUP, signal.SIG_IGN)  # Outlive a closed terminal.
    Dispatcher(Queue(Path(sys.argv[1]))).run()
