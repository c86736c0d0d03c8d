"""The process that holds a job's secrets while it waits in the host's queue, and then supervises it."""

from pathlib import Path

from workbench.jobs.queue.queue import Queue
from workbench.jobs.supervisor import Job


def main(runs_folder: str, id: str) -> None:
    queue = Queue(Path(runs_folder))
    with queue.editing() as state:  # Whoever started this process holds the lock until the job is in.
        entry = state.find(id)
    if entry and (runs := queue.runs_of(entry)):
        job = Job(runs, queue_entry=id)
        while not job.is_over():
            job.wait(0.5)
