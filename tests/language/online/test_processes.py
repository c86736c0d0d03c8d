"""Two CPU processes on the loopback interface, against one."""

import os
import socket
import subprocess
import sys
import time

import psutil
import pytest

from tests.support.little_memory import room_for
from workbench.experiment.documents import with_values
from workbench.experiment.files.toml_files import write_experiment
from workbench.experiment.validation import validate
from workbench.jobs.supervisor import Job
from workbench.system.errors import InputError
from workbench.training.distributed import group as peers

TWO = {"training.processes": 2}
# Its last minibatch holds one response, so one process has none.
UNEVEN = {"algorithm.minibatch_size": 7, "training.gradient_accumulation": 2}
ENDLESS = TWO | {"training.steps": 10**6}


@pytest.fixture
def experiments(online, tmp_path):
    """One for each algorithm, with responses of unequal length."""
    pairs = tmp_path / "pairs.csv"
    rows = (
        f"{a} {b},{'good ' * (1 + i % 3)}{a},bad {b * (i % 2)}" for i, a in enumerate("abcd") for b in "abcd"
    )
    pairs.write_text("\n".join(["prompt,chosen,rejected", *rows]))

    def offline(name):
        document = online("ppo", {"task.dataset": str(pairs)})
        return document | {
            "algorithm": {"name": name, "batch_size": 8, "max_length": 24, "learning_rate": 3e-3}
        }

    lora = {"training.lora": True, "training.gradient_checkpointing": True}
    dapo = {"algorithm.kl_coefficient": 0, "algorithm.epochs": 2, "algorithm.resample_tied": 1}
    return {
        "ppo": online("ppo", UNEVEN),
        "ppo-lora": online("ppo", lora),
        "grpo": online("grpo"),
        "dapo": online("grpo", dapo),
        "rloo": online("rloo", UNEVEN),
    } | {name: offline(name) for name in ("sft", "reward-model", "dpo", "kto")}


def wait_for(condition, seconds=180):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.fixture
def endless(store, online):
    """A job that has begun to train, its run, and its leader and follower."""
    job = Job.launch(store, [validate(online("ppo", ENDLESS))], [0])
    (run,) = job.runs
    processes = [psutil.Process(job._process.pid)]
    try:
        wait_for(lambda: job.is_over() or run.record().step > 0)
        processes += processes[0].children(recursive=True)
        assert len(processes) > 1, run.log_tail()
        yield job, run, processes
    finally:
        for process in processes:
            if not ended(process):
                process.kill()


@pytest.mark.parametrize(
    "name",
    [
        "ppo",
        *(
            pytest.param(name, marks=pytest.mark.slow)
            for name in ("dpo", "ppo-lora", "grpo", "dapo", "rloo", "sft", "reward-model", "kto")
        ),
    ],
)
def test_two_processes_make_the_same_update_as_one(train, experiments, assert_same_training, name):
    before = set(psutil.Process().children())
    (two,) = train(experiments[name], TWO)
    assert set(psutil.Process().children()) <= before
    assert "Training on 2 processes" in two.log_tail()
    assert_same_training(two, *train(experiments[name]))


@pytest.mark.slow
@pytest.mark.parametrize("name", ["kto", "ppo"])
def test_one_process_that_runs_out_of_memory_leaves_the_update_the_same(
    train, experiments, assert_same_training, name
):
    with room_for(rows=1):  # only in this process
        (two,) = train(experiments[name], TWO)
    assert "Out of memory in an update" in two.log_tail()
    assert_same_training(two, *train(experiments[name]))


@pytest.mark.slow
def test_pause_and_stop_reach_every_process_and_none_remains(endless):
    job, run, processes = endless
    job.steer("pause")
    wait_for(lambda: run.record().status == "paused")
    step, busy = run.record().step, processes[-1].cpu_times().user
    time.sleep(1)
    assert processes[-1].cpu_times().user - busy < 0.1
    job.steer("run")
    wait_for(lambda: run.record().step > step)
    job.steer("stop")
    wait_for(job.is_over)
    assert run.record().status == "stopped"
    assert list(run.curves()["loss/total"].steps) == list(range(1, run.checkpoints().find().step + 1))
    assert all(map(ended, processes))


@pytest.mark.slow
def test_sigterm_to_every_process_saves_and_stops(endless):
    job, run, processes = endless
    for process in reversed(processes):
        process.terminate()
    wait_for(lambda: job.is_over() and all(map(ended, processes)))
    assert (run.record().status, run.checkpoints().find().step) == ("stopped", run.record().step)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("ending", "status", "words"),
    [("abort", "stopped", ""), ("leader", "interrupted", "killed"), ("follower", "failed", "Process 2 died")],
)
def test_however_one_process_ends_the_others_do_too(endless, ending, status, words):
    job, run, processes = endless
    if ending == "abort":
        job.steer("abort")
    else:
        processes[0 if ending == "leader" else -1].kill()
    wait_for(lambda: job.is_over() and all(map(ended, processes)), 30)
    assert job.records()[run].status == status
    assert words in job.records()[run].error


@pytest.mark.slow
def test_a_followers_error_is_the_runs_error(train, online, tmp_path):
    (tmp_path / "ranked.py").write_text("import os\ndef f(response): return 1 / (os.environ['RANK'] == '0')")
    (run,) = train(online("ppo", TWO | {"task.reward": f"{tmp_path}/ranked.py:f"}), may_fail=True)
    assert "Process 2 failed" in run.record().error
    assert "ZeroDivisionError" in run.record().error


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="it names Linux's loopback interface")
def test_two_machines_under_accelerate_launch_train_a_pipeline_as_one_process_does(
    train, experiments, assert_same_training, store, tmp_path
):
    stage = {"dataset": experiments["sft"]["task"]["dataset"], "steps": 2}
    document = with_values(experiments["ppo"], {"stages.sft": stage})
    write_experiment(tmp_path / "pipeline.toml", validate(document))
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    launch = "-m accelerate.commands.launch --multi_gpu --num_machines 2 --num_processes 2 --same_network"
    launch += f" --main_process_ip 127.0.0.1 --main_process_port {port} --machine_rank"
    work = ["-m", "workbench.training.launched", tmp_path / "pipeline.toml", "--runs-dir", store.folder]
    environment = os.environ | {"GLOO_SOCKET_IFNAME": "lo"}
    machines = [
        subprocess.Popen([sys.executable, *launch.split(), rank, *work], env=environment) for rank in "01"
    ]
    try:
        assert [machine.wait(300) for machine in machines] == [0, 0]
    finally:
        for machine in machines:
            machine.terminate()
    _, launched = sorted(store.runs(), key=lambda run: run.record().stack)
    assert_same_training(launched, train(document)[-1])


def test_more_processes_than_gpus_are_refused(monkeypatch):
    monkeypatch.setattr(peers.torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(peers.torch.cuda, "device_count", lambda: 2)
    assert peers.shared_device_type("auto", 2) == "cuda"
    with pytest.raises(InputError, match="this machine has 2"):
        peers.shared_device_type("auto", 3)
    with pytest.raises(InputError, match="cannot share the device cuda:1"):
        peers.shared_device_type("cuda:1", 2)


@pytest.mark.gpu
@pytest.mark.parametrize("name", ["ppo", "grpo", "dpo"])
def test_two_gpus_train_together(train, experiments, name):
    if peers.torch.cuda.device_count() < 2:
        pytest.skip("there are fewer than two CUDA devices")
    (two,) = train(experiments[name], TWO | {"training.device": "cuda"})
    (one,) = train(experiments[name], {"training.device": "cuda"})
    norms = [run.curves()["optimiser/gradient_norm"].values[0] for run in (two, one)]
    assert norms[0] == pytest.approx(norms[1], rel=1e-3)
