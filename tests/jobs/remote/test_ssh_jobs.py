"""Training on a host, through a real sshd."""

import json
import shlex
import shutil
import subprocess
from contextlib import suppress
from uuid import uuid4

import psutil
import pytest
import tomlkit

from tests.jobs.remote.conftest import HOST
from tests.jobs.resuming import breaking
from tests.jobs.resuming.breaking import fork, points, resume
from tests.support.queueing import processes_of, until
from workbench.experiment.documents import with_values
from workbench.experiment.validation import validate
from workbench.jobs.queue.queue import Queue
from workbench.jobs.queue.status import describe_wait, read_items
from workbench.jobs.remote.ssh.addresses import add_host, remove_host
from workbench.jobs.resuming import prepare_resume
from workbench.jobs.supervisor import Job
from workbench.runs.run import Run
from workbench.runs.store import Entry
from workbench.system.errors import InputError

LAKE = """
import os, time
import gymnasium
from pace import DAWDLE

class Lake(gymnasium.Wrapper):
    '''Dawdles past its 2,500th step for as long as the gate is shut.'''

    def __init__(self, gate="", api_key=""):
        super().__init__(gymnasium.make("FrozenLake-v1"))
        self.gate, self.taken = gate, 0
        assert api_key[::-1] in ("", "1174-emases"), "the key did not arrive"
        print("The key is", api_key)

    def step(self, action):
        self.taken += 1
        if self.taken > 2500 and os.path.exists(self.gate):
            time.sleep(DAWDLE)
        return super().step(action)
"""
PLAIN = {
    "task": {"env": "FrozenLake-v1"},
    "algorithm": {"name": "q-learning"},
    "training": {"steps": 2000, "eval_every": 1000, "eval_episodes": 2, "backend": "torch"},
}


@pytest.fixture
def gate(tmp_path):
    (tmp_path / "gate").touch()
    return tmp_path / "gate"


@pytest.fixture
def gated(tmp_path, gate):
    (mine := tmp_path / 'my "code" isn\'t; here').mkdir()
    # This process imports it too, and can hold only one module of a name.
    (lake := mine / f"lake_{uuid4().hex}.py").write_text(LAKE)
    (mine / "pace.py").write_text("DAWDLE = 0.02")
    changes = {"task.env": f"{lake}:Lake", "task.env_args.gate": str(gate)}
    steps = {"training.steps": 20_000, "training.eval_every": 2000, "training.keep_checkpoints": 2}
    return with_values(PLAIN, changes | steps)


@pytest.fixture
def hosts_queue(sshd, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("WORKBENCH_HOME", str(sshd.folder / "data"))
        return Queue(sshd.folder / "runs")


def launch(store, document, seeds=(0,), host=HOST):
    return Job.launch(store, [validate(with_values(document, {"training.host": host}))], seeds)


def copy_there(sshd, run):
    return Run(sshd.folder / "runs" / run.id)


def tensors(run):
    return sorted(path.name for path in run.path.rglob("*.safetensors"))


def assert_same(run, unbroken):
    for each in (run, unbroken):
        each.checkpoints().all()[-1].fetch(with_training_state=True)
    breaking.assert_same(run, unbroken)


def reaches_the_gate(job):
    until(lambda: job.is_over() or all(run.checkpoints().all() for run in job.runs))
    assert not job.is_over(), [record.error for record in job.records().values()]


def kill_clients(store):
    for process in processes_of(store.folder):
        with suppress(psutil.Error):
            if any("ssh.client" in word for word in process.cmdline()):
                process.kill()


def test_a_preset_trains_there_and_its_checkpoints_come_when_asked_for(sshd, workbench, store, train):
    changes = {"training.steps": 2000, "training.eval_every": 1000, "training.eval_episodes": 2}
    changes["training.backend"] = "torch"
    settings = [word for key, value in changes.items() for word in ("--set", f"{key}={value}")]
    status, output, said = workbench(
        "run", "frozenlake-q-learning", *settings, "--set", f"training.host={HOST}", "--json"
    )
    assert (status, [each["status"] for each in json.loads(output)]) == (0, ["finished"]), said
    (run,) = store.runs()
    assert copy_there(sshd, run).record().status == "finished"
    assert ([each.step for each in run.checkpoints().all()], tensors(run)) == ([1000, 2000], [])

    sshd.is_up = False
    status, _, said = workbench("evaluate", run.id)
    assert status == 2 and "was left on the host" in said and "cannot be reached" in said
    sshd.is_up = True
    (local,) = train("frozenlake-q-learning", changes)
    assert points(run) == points(local)
    assert Entry.read(run).config_hash == Entry.read(local).config_hash
    run.checkpoints().find("last")
    assert len(tensors(run)) == 1 and "state.safetensors" not in tensors(run)
    logins = sshd.logins
    assert workbench("evaluate", run.id, "--episodes", 2)[0] == 0 and sshd.logins == logins

    longer = {"training.steps": 3000}
    assert_same(*resume([run], longer | {"training.host": ""}), *resume([local], longer))
    assert run.record().host == ""


def test_training_goes_on_out_of_touch_and_no_point_is_lost_or_doubled(
    sshd, store, gated, gate, train, monkeypatch, workbench
):
    monkeypatch.setenv("LAKE_KEY", secret := "sesame-4711")
    gated = with_values(gated, {"task.env_args.api_key": "${LAKE_KEY}"})
    job = launch(store, gated)
    (run,), there = job.runs, copy_there(sshd, job.runs[0])
    reaches_the_gate(job)
    assert there.experiment().task.env.startswith(str(sshd.folder))
    for process in (*sshd.processes(), *processes_of(store.folder)):
        with suppress(psutil.Error):
            assert secret not in " ".join(process.cmdline())

    sshd.drop()
    until(lambda: run.record().out_of_touch)
    assert run.record().status == "running"
    assert [item.note for item in read_items(job.queue, job.queue.read())] == [f"No connection to {HOST}"]
    status, _, said = workbench("pause", run.id)
    assert status == 0 and "out of touch" in said and there.command() == "run"
    sshd.is_up = True
    until(lambda: run.record().status == "paused")
    assert not run.record().out_of_touch

    workbench("resume", run.id)
    until(lambda: run.record().status == "running")
    sshd.drop()
    kill_clients(store)  # As when this machine is shut down.
    until(lambda: run.record().out_of_touch)
    gate.unlink()
    until(lambda: there.record().status == "finished")
    assert run.record().status == "running" and run.record().step < 20_000
    sshd.is_up = True
    until(job.is_over)

    assert run.metrics_file.read_bytes() == there.metrics_file.read_bytes()
    assert [each.step for each in run.checkpoints().all()] == [
        each.step for each in there.checkpoints().all()
    ]
    assert run.experiment().task.env == gated["task"]["env"]
    assert points(run) == points(*train(gated)) and run.record().status == "finished"
    assert "The key is [token hidden]" in run.log_tail()
    stored = (
        path for folder in (sshd.home, store.folder, gate.with_name("home")) for path in folder.rglob("*")
    )
    assert [path for path in stored if path.is_file() and secret.encode() in path.read_bytes()] == []


@pytest.mark.parametrize("is_resumed", [False, pytest.param(True, marks=pytest.mark.slow)])
def test_a_killed_job_is_interrupted_and_resumes_there_without_fetching(
    sshd, store, gated, gate, train, is_resumed
):
    job = launch(store, gated)
    (run,) = job.runs
    reaches_the_gate(job)
    for process in (*sshd.processes("keeper"), *sshd.processes("workbench.training")):
        process.kill()
    until(job.is_over)
    assert run.record().status == "interrupted" and "was killed" in run.record().error
    if not is_resumed:
        return
    gate.unlink()
    until(Job.enqueue(prepare_resume([run], {})).is_over)
    assert "Resuming from step 2,000" in run.log_tail() and tensors(run) == []
    assert points(run) == points(*train(gated)) and run.record().status == "finished"


@pytest.fixture
def small_disk(sshd):
    """`small_disk(kilobytes)` gives each login an empty folder of runs of that size, made by bubblewrap."""
    base = ["bwrap", "--dev-bind", "/", "/"]
    trial = [*base, "--size", "4096", "--tmpfs", sshd.home, "true"]
    if not shutil.which("bwrap") or subprocess.run(trial, capture_output=True).returncode:
        pytest.skip("bubblewrap is absent, is too old for --size, or may not make mounts here")

    def limit(kilobytes):
        (runs := sshd.folder / "runs").mkdir(parents=True, exist_ok=True)
        mount = ["--size", str(kilobytes * 1024), "--tmpfs", str(runs)]
        sshd.options = [f"ForceCommand exec {shlex.join([*base, *mount])} sh"]

    return limit


def test_a_disk_that_fills_there_fails_the_run_with_the_cause(small_disk, store):
    small_disk(96)
    job = launch(store, with_values(PLAIN, {"training.steps": 50_000, "training.keep_checkpoints": 50}))
    until(job.is_over)
    (record,) = job.records().values()
    assert (record.status, record.step > 0) == ("failed", True) and "Make room" in record.error
    assert job.runs[0].curves()


@pytest.mark.slow
def test_a_disk_that_is_full_before_the_start_refuses_the_job(small_disk, store):
    small_disk(4)
    job = launch(store, PLAIN)
    with pytest.raises(InputError, match="No space left on device"):
        until(lambda: job.is_over() and job.records())
    assert store.runs() == []


@pytest.mark.slow
def test_the_hosts_queue_takes_jobs_in_the_users_order_while_out_of_touch(
    sshd, store, gated, gate, hosts_queue
):
    hosts_queue.limit(1, None)
    try:
        reaches_the_gate(first := launch(store, gated))
        second, third, cancelled = (launch(store, PLAIN) for _ in range(3))
        queue, ids = first.queue, [job.queue_entry for job in (first, third, second)]
        until(lambda: [each.on_host for each in queue.read().entries] == ["training", *["waiting"] * 3])
        assert describe_wait(third.runs[0]) == f"Number 2 in the queue for {HOST}"
        queue.move(third.queue_entry, 1)
        queue.cancel(cancelled.queue_entry)
        until(lambda: [entry.id for entry in hosts_queue.read().entries] == ids and cancelled.is_over())
        sshd.drop()
        gate.unlink()
        until(lambda: copy_there(sshd, second.runs[0]).record().status == "finished")
        sshd.is_up = True
        until(lambda: all(job.is_over() for job in (first, second, third)))
    finally:
        hosts_queue.limit(None, None)
    records = [job.runs[0].record() for job in (first, third, second, cancelled)]
    assert [record.status for record in records] == ["finished", "finished", "finished", "stopped"]
    assert records[0].heartbeat < records[1].periods[0].began < records[2].periods[0].began


@pytest.mark.slow
def test_seeds_stop_apart_and_a_run_moves_between_machines_unchanged(sshd, store, gated, gate, train):
    job = launch(store, gated, seeds=(0, 1))
    stopped, other = job.runs
    until(lambda: stopped.checkpoints().all())
    Job([stopped]).steer("stop")
    until(lambda: stopped.record().status == "stopped")
    gate.unlink()
    until(job.is_over)
    unbroken = train(gated, seeds=(0, 1))
    assert_same(other, unbroken[1])
    assert_same(fork(stopped, "last", {"training.host": ""}), unbroken[0])

    shutil.copytree(stopped.path, backup := store.folder.with_name("backup") / stopped.id)
    until(Job.enqueue(prepare_resume([stopped], {})).is_over)
    assert_same(stopped, unbroken[0])
    copy = Job.enqueue(prepare_resume([Run(backup)], {}, trust_code=True))
    with pytest.raises(InputError, match="Another copy of run"):
        until(lambda: copy.is_over() and copy.records())
    assert Run(backup).record().status == "stopped"
    copy.queue.release_dispatcher()

    longer = {"training.steps": 24_000}
    until(Job.enqueue(prepare_resume([unbroken[1]], longer | {"training.host": HOST})).is_over)
    assert_same(unbroken[1], *resume([other], longer | {"training.host": ""}))


@pytest.mark.slow
def test_a_sweep_trains_there_and_ends_at_once_if_the_host_never_answers(sshd, workbench, store, tmp_path):
    (file := tmp_path / "plain.toml").write_text(tomlkit.dumps(with_values(PLAIN, {"training.host": HOST})))
    status, _, said = workbench("sweep", file, "--vary", "algorithm.gamma=0.8, 0.9, 0.99")
    assert status == 0, said
    assert [(run.record().status, run.record().host) for run in store.runs()] == [("finished", HOST)] * 3
    sshd.is_up = False
    status, output, said = workbench("sweep", file, "--vary", "algorithm.gamma=0.8, 0.9, 0.99")
    assert (status, len(store.runs())) == (1, 4) and "cannot be reached" in output + said


@pytest.mark.slow
def test_a_run_can_be_given_up_once_its_host_is_removed(sshd, store, gated, gate):
    reaches_the_gate(job := launch(store, gated))
    sshd.drop()
    remove_host(HOST)
    job.steer("abort")
    until(job.is_over)
    assert job.runs[0].record().status == "stopped" and sshd.processes("workbench.training")
    sshd.is_up = True
    add_host(HOST, "box", str(sshd.config))
    again = Job.enqueue(prepare_resume(job.runs, {}))
    until(lambda: again.is_over() or "Resuming from step" in job.runs[0].log_tail())
    gate.unlink()
    until(again.is_over)
    assert job.runs[0].record().status == "finished"


@pytest.mark.slow
def test_a_job_goes_on_by_itself_after_its_host_restarts(sshd, store, gated, gate, hosts_queue, train):
    reaches_the_gate(job := launch(store, gated))
    sshd.drop()
    with hosts_queue.editing() as state:
        state.find(job.queue_entry).started = psutil.boot_time() - 60
        for process in sshd.processes():
            process.kill()
    gate.unlink()
    sshd.is_up = True
    until(job.is_over)
    assert "Its process was lost" in job.runs[0].log_tail()
    assert_same(*job.runs, *train(gated))


@pytest.mark.slow
def test_a_refusal_there_reaches_the_user_and_leaves_nothing_on_either_side(sshd, store):
    job = launch(store, with_values(PLAIN, {"task.env": "NoSuch-v0"}))
    with pytest.raises(InputError, match="NoSuch"):
        until(lambda: job.is_over() and job.records())
    assert store.runs() == [] and not copy_there(sshd, job.runs[0]).path.exists()


@pytest.mark.slow
def test_a_language_pipeline_on_local_files_trains_there_and_loads_here(sshd, store, tmp_path, tiny_gpt2):
    from workbench.models.sources import Locator

    model = shutil.copytree(tiny_gpt2, tmp_path / "my 'model'")
    rows = "".join(f"Why {n}?,As.,No.\n" for n in range(40))
    (data := tmp_path / 'the "pairs".csv').write_text(f"prompt,chosen,rejected\n{rows}")
    document = {
        "task": {"model": str(model), "dataset": str(data)},
        "algorithm": {"name": "dpo"},
        "training": {"steps": 2, "lora": True},
        "stages": {"sft": {"steps": 2}},
    }
    until((job := launch(store, document)).is_over)
    assert [record.status for record in job.records().values()] == ["finished"] * 2, job.runs[0].log_tail()
    assert "adapter_model.safetensors" not in tensors(job.runs[1])
    files = Locator(store).find(job.runs[1].id)
    assert (files.weights, len(files.adapters)) == (model, 2)


@pytest.mark.slow
def test_the_estimate_is_for_the_hosts_device(sshd, store, tiny_gpt2):
    from workbench.models.memory.estimate import estimate

    document = {"task": {"model": str(tiny_gpt2)}, "algorithm": {"name": "sft"}, "training": {"host": HOST}}
    logins = sshd.logins
    machines = [estimate(document, store.folder).machine for _ in range(2)]
    assert (machines[1].label, sshd.logins) == (f"CPU on {HOST}", logins + 1)
