"""Why a GPU is not used, what counts as out of memory, and the device's curves."""

import ctypes
import errno
import sys
from types import SimpleNamespace

import pytest
import torch

from workbench.doctor.tiny import tiny_experiment
from workbench.experiment.registry import find_algorithm
from workbench.runs.following import Follower
from workbench.runs.metrics.log import MetricReader
from workbench.runs.run import Run
from workbench.system.errors import InputError, Outage
from workbench.training import device_log, devices, drivers
from workbench.training.device_log import DeviceLog, Progress
from workbench.training.drivers import Build, Card, Nvidia, why_unusable

CUDA_13 = Build("13.0", ("sm_75", "sm_80", "sm_86", "sm_90", "sm_100", "sm_120", "compute_120"))
CUDA_12 = Build("12.6", ("sm_50", "sm_60", "sm_70", "sm_75", "sm_80", "sm_86", "sm_90a"))
PASCAL = Card("GTX 1080", "580.65.06", (6, 1))


@pytest.mark.parametrize(
    ("capability", "in_12", "in_13"),
    [((6, 1), True, False), ((8, 9), True, True), ((12, 0), False, True), ((13, 0), False, True)],
)
def test_a_build_runs_on_the_cards_that_it_has_code_for(capability, in_12, in_13):
    assert (CUDA_12.runs_on(capability), CUDA_13.runs_on(capability)) == (in_12, in_13)


@pytest.mark.parametrize(
    ("card", "build", "visible", "cause", "cure"),
    [
        (PASCAL, Build(), None, "for the CPU alone", "start.py"),
        (PASCAL, CUDA_13, None, "no code for GTX 1080", "start.py"),
        (Card("A100", "550.54", (8, 0)), Build("13.0"), None, "driver 580 or later", "start.py"),
        (Card("K80", "470.82", (3, 7)), Build(), None, "too old", "another machine"),
        (PASCAL, CUDA_12, "", "CUDA_VISIBLE_DEVICES", "Unset it"),
        (PASCAL, CUDA_12, None, "does not start", "Restart"),
    ],
)
def test_an_unusable_card_is_given_its_cause_and_cure(card, build, visible, cause, cure):
    words = why_unusable(Nvidia((card,)), build, visible)
    assert cause in words and cure in words


@pytest.mark.skipif(sys.platform == "win32", reason="the stand-in is a shell script")
@pytest.mark.parametrize(
    ("script", "answer"),
    [
        ("echo 'GTX 1080, 580.65.06, 6.1'", Nvidia((PASCAL,))),
        ("case $1 in *cap) exit 2;; esac; echo 'Tesla K80, 470.82'", Nvidia((Card("Tesla K80", "470.82"),))),
        ("echo 'version mismatch'; exit 18", Nvidia(error="version mismatch")),
    ],
)
def test_nvidia_smi_is_read_whether_new_old_or_broken(script, answer, tmp_path, monkeypatch):
    (tool := tmp_path / "nvidia-smi").write_text(f"#!/bin/sh\n{script}\n")
    tool.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    assert drivers.ask_nvidia.__wrapped__() == answer


@pytest.mark.skipif(sys.platform == "darwin", reason="a Mac has no NVIDIA card")
def test_a_card_that_cuda_offers_but_the_build_cannot_run_is_passed_over_with_a_word(
    monkeypatch, train, tmp_path
):
    with monkeypatch.context() as cuda:
        cuda.setattr(torch.cuda, "is_available", lambda: True)
        cuda.setattr(torch.cuda, "device_count", lambda: 1)
        cuda.setattr(torch.cuda, "get_device_capability", lambda index: PASCAL.capability)
        monkeypatch.setattr(Build, "installed", lambda: CUDA_13)
        found = devices.available_devices()
    assert found == [devices.Device("cpu")]
    monkeypatch.setattr(devices, "available_devices", lambda: found)
    monkeypatch.setattr(drivers, "ask_nvidia", lambda: Nvidia((PASCAL,)))
    with pytest.raises(InputError, match="no code for GTX 1080"):
        devices.choose_device("cuda")
    (run,) = train(tiny_experiment(find_algorithm("language", "sft"), tmp_path))
    assert "It trains on the CPU" in run.record().device_note and "no code for GTX 1080" in run.log_tail()


@pytest.mark.parametrize(
    ("error", "verdict"),
    [
        (torch.OutOfMemoryError("CUDA out of memory. Tried to allocate 2.00 GiB"), True),
        (RuntimeError("CUDA error: CUBLAS_STATUS_ALLOC_FAILED when calling `cublasCreate(handle)`"), True),
        (RuntimeError("MPS backend out of memory (MPS allocated: 17.9 GB)"), True),
        (RuntimeError("DefaultCPUAllocator: not enough memory: you tried to allocate 8 bytes."), True),
        (OSError(errno.ENOMEM, "No room"), True),
        (RuntimeError("CUDA error: an illegal memory access was encountered"), False),
        (Outage("The judge gave no score: it answered 500: 'CUDA out of memory'"), False),
    ],
)
def test_running_out_of_memory_is_known_in_each_systems_words(error, verdict):
    assert devices.is_out_of_memory(error) is verdict


def test_this_systems_own_words_for_it_are_known():
    with pytest.raises(RuntimeError) as caught:
        torch.empty(2**58, dtype=torch.uint8)
    assert devices.is_out_of_memory(caught.value)


def test_rates_are_those_since_the_last_point_and_close_points_are_left_out(tmp_path, monkeypatch):
    monkeypatch.setattr(device_log, "_READINGS_IN_AN_INTERVAL", 0)
    log = DeviceLog(run := Run(tmp_path), devices.Device("cpu"), Progress(100, 10.0))
    for progress in (Progress(110, 10.25, 50), Progress(120, 10.5, 100), Progress(130, 12.25, 450)):
        log.note(progress)
    log.note(Progress(135, 12.5, 460), is_last=True)
    curves = MetricReader(run.device_file).read()
    assert curves["speed/steps"].steps.tolist() == [110, 130, 135]
    assert curves["speed/steps"].values.tolist() == [40, 10, 20]
    assert curves["speed/tokens"].values.tolist() == [200, 200, 40]
    assert curves["device/memory"].values.min() > 0.01 and curves["device/use"].values.max() <= 100


def test_a_runs_device_curves_are_kept_apart_from_those_that_its_seed_decides(train, workbench, tmp_path):
    (run,) = train(tiny_experiment(find_algorithm("control", "ppo"), tmp_path), {"training.device": "cpu"})
    drawn = Follower(run).poll().device_curves
    assert set(drawn) == {"device/memory", "device/use", "speed/steps"}
    assert drawn["speed/steps"].steps[-1] == run.record().step
    assert set(drawn).isdisjoint({*run.curves(), *run.record().summary})
    assert ",device/memory," in workbench("metrics", run.id, "--device")[1]


def test_a_gpus_use_is_read_from_the_drivers_library(monkeypatch):
    def find(uuid, card):
        card.contents.value = 7
        return uuid != b"GPU-1"

    def rates(card, percentages):
        percentages[:] = 9 * card.value, 5
        return 0

    nvml = SimpleNamespace(
        nvmlInit_v2=int, nvmlDeviceGetHandleByUUID=find, nvmlDeviceGetUtilizationRates=rates
    )
    monkeypatch.setattr(ctypes, "CDLL", lambda name: nvml)
    assert [device_log.nvidia_gauge(uuid)() for uuid in ("GPU-1", "GPU-2")] == [63, None]
