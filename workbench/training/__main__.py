"""`python -m workbench.training RUN`: the process that trains the job to which RUN belongs."""

import faulthandler
import signal
import sys
from pathlib import Path

from workbench.jobs.supervisor import Job
from workbench.runs.run import Run
from workbench.training.process import train_job

if __name__ == "__main__":
    faulthandler.enable()
    if sys.platform != "win32":
        signal.signal(signal.SIGHUP, signal.SIG_IGN)  # Outlive a closed terminal.
    train_job(Job.containing(Run(Path(sys.argv[1]))).runs, own_process=True)
