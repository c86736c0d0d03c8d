import time

import psutil

from tests.support.made_up_runs import troubled
from workbench.experiment.validation import validate
from workbench.jobs.supervisor import Job


def follow(job, until):
    deadline = time.monotonic() + 120
    while not until():
        assert time.monotonic() < deadline, job.runs[0].log_tail()
        time.sleep(0.05)
    return job.records()[job.runs[0]]


def test_a_process_that_dies_without_a_word_fails_its_run(store):
    job = Job.launch(store, [validate(troubled("exit"))], [0])
    record = follow(job, job.is_over)
    assert (record.status, "status 7" in record.error) == ("failed", True)
    assert len(job.runs[0].curves()["entropy"].steps) == 4


def test_abort_ends_a_hung_process_and_leaves_no_child(store):
    before = set(psutil.Process().children(recursive=True))
    job = Job.launch(store, [validate(troubled("hang"))], [0])
    (run,) = job.runs
    follow(job, lambda: "entropy" in run.curves())
    Job.containing(run).steer("abort")
    assert follow(job, job.is_over).status == "stopped"
    assert set(psutil.Process().children(recursive=True)) <= before
