import psutil
import pytest

from tests.support.queueing import occupy, tiny, until
from workbench.jobs.queue import machine
from workbench.jobs.queue.entries import QueueEntry
from workbench.jobs.queue.machine import Capacity
from workbench.jobs.queue.origin import Origin
from workbench.jobs.queue.resources import Resources
from workbench.jobs.queue.scheduler import schedule
from workbench.jobs.supervisor import Job
from workbench.system.processes import child_environment

KEPT = {
    "HF_ENDPOINT": "https://mirror.invalid",
    "CUDA_VISIBLE_DEVICES": "1",
    "https_proxy": "http://proxy.invalid:3128",
    "REQUESTS_CA_BUNDLE": "/certificates.pem",
    "MKL_NUM_THREADS": "3",
    "HF_DATASETS_CACHE": "/cache",
    "HF_HUB_DISABLE_IMPLICIT_TOKEN": "1",
    "TOKENIZERS_PARALLELISM": "false",
}
SECRET = {"HF_TOKEN": "sesame", "ALL_PROXY": "me:sesame@proxy.invalid", "DATABASE": "sesame"}


def test_a_job_gets_its_askers_variables_and_no_secret_is_stored(monkeypatch):
    with monkeypatch.context() as asker:
        asker.delenv("HF_HUB_OFFLINE", raising=False)
        for name, value in (KEPT | SECRET).items():
            asker.setenv(name, value)
        stored = Origin.here().model_dump_json()
    assert "sesame" not in stored
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.setenv("HF_TOKEN", "the launcher's")
    monkeypatch.delenv("ALL_PROXY", raising=False)
    origin = Origin.model_validate_json(stored)
    given = child_environment(origin.environment())
    assert KEPT.items() <= given.items() and "HF_HUB_OFFLINE" not in given
    assert (given["HF_TOKEN"], origin.lost()) == ("the launcher's", ["ALL_PROXY"])


@pytest.mark.parametrize(("visible", "given"), [("2,1", ("2",)), ("", ()), ("-1", ())])
def test_a_job_is_given_only_a_gpu_that_its_asker_saw(monkeypatch, visible, given):
    monkeypatch.setattr(machine, "find_gpus", lambda: ("0", "1", "2"))
    origin, large = Origin(variables={"CUDA_VISIBLE_DEVICES": visible}), Resources(large=True, device="auto")
    ((_, share),) = schedule([QueueEntry(id="job", title="", origin=origin, resources=large)], Capacity(4))
    assert share.gpus == given


@pytest.mark.slow
def test_the_dispatcher_starts_a_job_with_variables_that_it_never_had(queue, store, monkeypatch):
    vacate = occupy(queue)
    Job.launch(store, [tiny()], [0]).runs[0].write_command("stop")
    for name, value in (KEPT | SECRET).items():
        monkeypatch.setenv(name, value)
    job = Job.launch(store, [tiny()], [0])
    assert "sesame" not in queue.file.read_text()
    vacate()
    process = until(lambda: queue.read().find(job.queue_entry).process)
    assert KEPT.items() <= psutil.Process(process.number).environ().items()
    assert "ALL_PROXY" in job.runs[0].record().notices[0]
