import threading
import time
from unittest.mock import patch

import pytest
import torch

from tests.jobs.resuming.breaking import assert_same
from tests.jobs.resuming.experiments import experiment
from tests.support.made_up_runs import troubled
from workbench.experiment.validation import validate
from workbench.jobs.planning import create_runs
from workbench.jobs.supervisor import Job
from workbench.system.errors import InputError
from workbench.training import devices
from workbench.training.process import train_job
from workbench.training.run_writer import RunWriter


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_a_run_is_evaluated_and_saved_on_schedule_and_at_its_end(train):
    (run,) = train(troubled("", steps=320), {"training.eval_every": 128})
    assert run.curves()["eval/return"].steps.tolist() == [128, 256, 320]
    assert [checkpoint.step for checkpoint in run.checkpoints().all()] == [128, 256, 320]
    assert run.record().summary == {name: curve.values[-1] for name, curve in run.curves().items()}


@pytest.mark.parametrize(
    ("trouble", "cause"), [("raise", "RuntimeError: the motor"), ("nan", "NaN at step 320")]
)
def test_a_crash_or_nan_fails_the_run_and_keeps_its_curves(train, trouble, cause):
    (run,) = train(troubled(trouble), may_fail=True)
    assert run.record().status == "failed"
    assert cause in run.record().error
    assert run.curves()["loss/total"].steps[:4].tolist() == [64, 128, 192, 256]


def test_a_pause_takes_no_steps_and_no_training_time(store):
    job = Job(create_runs(store, [validate(troubled("", steps=10**9))], [0]))
    (run,) = job.runs
    (thread := threading.Thread(target=train_job, args=(job.runs,))).start()
    try:
        wait_until(lambda: run.record().step)
        began = time.perf_counter() - run.record().seconds
        job.steer("pause")
        wait_until(lambda: run.record().status == "paused")
        paused, logged = run.record(), run.metrics_file.read_bytes()
        time.sleep(1)
        assert run.metrics_file.read_bytes() == logged
        job.steer("run")
        wait_until(lambda: run.record().step > paused.step)
    finally:
        job.steer("stop")
        thread.join()
    record = run.record()
    assert record.status == "stopped"
    assert record.seconds < time.perf_counter() - began - 0.5
    assert "eval/return" in record.summary
    assert run.checkpoints().find().step == record.step


def test_in_one_process_a_paused_seed_gives_way_to_the_next_and_later_ends_as_an_unbroken_one(store, train):
    document = experiment("q-learning", "FrozenLake-v1", steps=600)
    first, second = runs = create_runs(store, [validate(document)], [0, 1])
    log = RunWriter.log

    def log_and_steer(writer, step, *others):
        log(writer, step, *others)
        if writer.run == first and not second.record().step and step >= 200:
            first.write_command("pause")
        elif writer.run == second and first.command() == "pause":
            assert (first.record().status, first.record().done < 1) == ("paused", True)
            first.write_command("run")

    with (
        patch.object(RunWriter, "log", log_and_steer),
        patch("workbench.training.loop._STEERING_INTERVAL", 0),
    ):
        train_job(runs)
    assert second.record().status == "finished" and "make room" in first.log_tail()
    assert_same(first, *train(document))


def test_the_seeds_of_a_stage_that_was_stopped_alone_do_not_train(store):
    document = troubled("") | {"algorithm": {"name": "bc"}, "stages": {"expert": {}}}
    runs = create_runs(store, [validate(document)], [0, 1])
    runs[0].write_command("stop")
    train_job(runs)
    assert [(run.record().status, run.record().step) for run in runs] == [("stopped", 0)] * 3


def test_a_stage_after_a_failed_one_says_so(train):
    expert, cloning = train(
        troubled("raise") | {"algorithm": {"name": "bc"}, "stages": {"expert": {}}}, may_fail=True
    )
    assert expert.record().status == cloning.record().status == "failed"
    assert "The stage before it" in cloning.record().error


@pytest.mark.parametrize(
    ("cuda", "mps", "chosen"), [(True, True, "cuda:0"), (False, True, "mps"), (False, False, "cpu")]
)
def test_auto_takes_cuda_then_mps_then_the_cpu(monkeypatch, cuda, mps, chosen):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: cuda)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 1)
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: mps)
    assert str(devices.choose_device("auto").torch) == chosen
    monkeypatch.setattr(devices, "find_gpus", lambda: ("0",) * (cuda or mps))
    small = devices.choose_device("auto", cpu_is_faster="It is small.")
    assert (small.torch.type, small.note) == ("cpu", "It is small." if chosen != "cpu" else "")


@pytest.mark.parametrize(("capability", "precision"), [((7, 5), "fp16"), ((8, 0), "bf16")])
def test_a_gpu_gets_the_precision_that_it_computes_in(monkeypatch, capability, precision):
    monkeypatch.setattr(torch.cuda, "get_device_capability", lambda device: capability)
    assert devices.Device(torch.device("cuda:0")).fast_precision == precision


def test_an_absent_gpu_is_refused_with_what_there_is():
    with pytest.raises(InputError, match=r"no cuda:99 device.*Choose from auto, .*cpu"):
        devices.choose_device("cuda:99")
