"""On a real Ray cluster, started here with `ray start`."""

import shutil
import sys
from contextlib import suppress
from ipaddress import ip_address
from pathlib import Path

import numpy as np
import psutil
import pytest

from tests.queue.local_ray import LOOPBACK_ONLY, free_ports, local_cluster
from tests.support import troubled_environments
from tests.support.queueing import processes_of, until
from workbench.experiment.files.toml_files import ExperimentFile
from workbench.experiment.search.sweep import Sweep
from workbench.experiment.validation import validate
from workbench.jobs.queue.entries import Share
from workbench.jobs.remote.cluster.client import cores_on_one_node
from workbench.jobs.supervisor import Job
from workbench.jobs.sweeps.results import outcomes_of, records_on_disk
from workbench.jobs.sweeps.starting import start_sweep
from workbench.models.sources import Locator
from workbench.system.errors import InputError

pytest.importorskip("ray")
pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="Ray's clusters are experimental on Windows")

GATED = """
import os, time
from corridor import Corridor

class Gated(Corridor):
    '''Dawdles past its 600th step for as long as the gate is shut.'''

    def __init__(self, gate=""):
        super().__init__()
        self.gate = gate

    def step(self, action):
        if self.steps > 600 and os.path.exists(self.gate):
            time.sleep(0.05)
        return super().step(action)
"""


@pytest.fixture(scope="module")
def cluster():
    with local_cluster() as started:
        yield started


@pytest.fixture(autouse=True)
def loopback_only(monkeypatch):
    for name, value in LOOPBACK_ONLY.items():
        monkeypatch.setenv(name, value)


def gated(folder):
    (folder / "corridor.py").write_text(Path(troubled_environments.__file__).read_text())
    (folder / "gated.py").write_text(GATED)
    return {
        "task": {"env": f"{folder / 'gated.py'}:Gated", "env_args": {"gate": str(folder / "gate")}},
        "algorithm": {"name": "ppo", "envs": 1, "rollout_steps": 50, "epochs": 1},
        "training": {"steps": 3000, "eval_every": 250, "eval_episodes": 1, "keep_checkpoints": 2},
    }


def addresses(processes):
    for process in processes:
        with suppress(psutil.Error):
            for connection in process.net_connections("inet"):
                yield from (ip_address(end.ip) for end in (connection.laddr, connection.raddr) if end)


def test_a_job_asks_only_for_what_one_node_has():
    nodes = [{"Alive": True, "Resources": {"CPU": 4.0, "GPU": 1.0}}] * 2
    nodes += [{"Alive": True, "Resources": {"CPU": 64.0}}, {"Alive": False, "Resources": {"GPU": 8.0}}]
    assert cores_on_one_node(Share(cores=8), nodes) == 8
    assert cores_on_one_node(Share(cores=8, gpus=("0",)), nodes) == 4
    with pytest.raises(InputError, match="needs 2 GPUs, and no node of the cluster has more than 1"):
        cores_on_one_node(Share(cores=2, gpus=("0", "1")), nodes)


@pytest.mark.slow
def test_curves_stream_from_a_worker_and_the_run_outlives_its_death(cluster, queue, store, tmp_path):
    (tmp_path / "gate").touch()
    queue.use_cluster(cluster.address)
    job = Job.launch(store, [validate(gated(tmp_path))], [0, 1])
    run = job.runs[0]
    until(lambda: job.is_over() or all(each.record().step >= 650 for each in job.runs))
    assert run.record().status == "running", run.log_tail() + queue.log_file.read_text()
    until(lambda: all(500 in [saved.step for saved in each.checkpoints().all()] for each in job.runs))
    early = run.curves()["entropy"].values[:10]
    (trainer,) = cluster.trainers()
    assert Path(trainer.cmdline()[-1]).is_relative_to(cluster.scratch)
    for address in addresses([*cluster.processes(), *processes_of(store.folder)]):
        assert (getattr(address, "ipv4_mapped", None) or address).is_loopback

    trainer.parent().kill()
    until(lambda: "worker on the cluster was lost" in run.log_tail())
    (tmp_path / "gate").unlink()
    until(job.is_over)

    for each, record in job.records().items():
        assert (record.status, record.step) == ("finished", 3000), each.log_tail()
        assert list(each.curves()["entropy"].steps) == list(range(50, 3001, 50))
        assert each.checkpoints().find("last").step == 3000
        assert len(each.checkpoints().all()) <= 3
        assert each.experiment().task.env == f"{tmp_path / 'gated.py'}:Gated"
    assert np.array_equal(run.curves()["entropy"].values[:10], early)
    assert run.log_tail().count("Sent to the cluster") == 2 and "from step" in run.log_tail()
    until(lambda: not processes_of(store.folder) and not processes_of(cluster.scratch))
    assert not list(cluster.scratch.glob("rl-workbench-*"))


@pytest.mark.slow
def test_a_sweep_reaches_the_cluster_through_ray_client_and_goes_past_a_failure(cluster, queue, store):
    queue.use_cluster(cluster.client_address)
    base = validate(
        {"task": {"env": "FrozenLake-v1"}, "algorithm": {"name": "q-learning"}, "training": {"steps": 300}}
    )
    folder = start_sweep(
        store, Sweep(ExperimentFile(base, (0,)), {}, {"task.env": "NoSuch-v0, FrozenLake-v1"})
    )
    until(lambda: not queue.attend(folder.id)[0])
    outcomes = outcomes_of(folder.read(), records_on_disk(folder))
    # Trials on different tasks are listed task by task, and not ranked.
    assert [(each.number, each.status) for each in outcomes] == [(1, "failed"), (2, "finished")]
    assert "NoSuch" in outcomes[0].error
    assert all("Sent to the cluster" in run.log_tail() for run in store.runs())


def test_jobs_wait_for_a_cluster_that_is_down_and_the_queue_says_why(queue, store):
    queue.use_cluster(f"127.0.0.1:{free_ports(1)[0]}")
    job = Job.launch(store, [validate({})], [0])
    assert "`ray start`" in until(lambda: queue.read().trouble)
    assert job.runs[0].record().status == "queued"
    job.steer("stop")
    assert job.is_over() and job.runs[0].record().status == "stopped"
    until(lambda: not processes_of(store.folder))


@pytest.mark.slow
def test_an_adapter_trained_on_the_cluster_from_local_files_loads_here(cluster, queue, store, tmp_path):
    locator = Locator(store)
    model = shutil.copytree(locator.find("starter").weights, tmp_path / "model")
    (data := tmp_path / "rows.csv").write_text(
        "prompt,completion\n" + "".join(f"Why {n}?,As.\n" for n in range(40))
    )
    task, training = {"model": str(model), "dataset": str(data)}, {"steps": 2, "lora": True}
    queue.use_cluster(cluster.address)
    job = Job.launch(
        store, [validate({"task": task, "algorithm": {"name": "sft"}, "training": training})], [0]
    )
    until(job.is_over)
    (run,) = job.runs
    assert run.record().status == "finished", run.log_tail()
    assert locator.find(run.id).weights == model


@pytest.mark.slow
def test_a_run_whose_whole_cluster_dies_waits_and_can_resume_here(queue, store, tmp_path):
    (tmp_path / "gate").touch()
    with local_cluster() as doomed:
        queue.use_cluster(doomed.address)
        job = Job.launch(store, [validate(gated(tmp_path))], [0])
        (run,) = job.runs
        until(lambda: run.checkpoints().all())
    until(lambda: queue.read().trouble and run.record().status == "queued")
    (tmp_path / "gate").unlink()
    queue.use_cluster("")
    until(job.is_over)
    assert (run.record().status, "Resuming from step" in run.log_tail()) == ("finished", True)
    until(lambda: not processes_of(store.folder))
