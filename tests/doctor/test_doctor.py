"""The doctor's command. Its comparison with the CPU is tested in tests/gpu."""

import json
import sys
from types import SimpleNamespace

import numpy as np
import pytest

from workbench.doctor import hardware, machine, remote, trials
from workbench.doctor.check import Check
from workbench.jobs.remote.ssh.addresses import add_host
from workbench.runs.metrics.log import Curve
from workbench.sandbox.isolation import Isolation
from workbench.system.errors import InputError
from workbench.training import devices, drivers
from workbench.training.drivers import Card, Nvidia


@pytest.fixture
def doctor(workbench, monkeypatch, tmp_path):
    """On a machine with no GPU and a full sandbox. It gives the status, and the checks by name."""
    monkeypatch.setenv("WORKBENCH_HOME", str(tmp_path / "home"))
    monkeypatch.setattr(trials, "TRIALS", trials.TRIALS[:1])
    monkeypatch.setattr(machine, "detect_isolation", lambda: Isolation("bubblewrap"))
    monkeypatch.setattr(hardware, "free_memory", lambda: 2**32)
    for module in (devices, hardware):
        monkeypatch.setattr(module, "available_devices", lambda: [devices.Device("cpu")])
    for module in (drivers, hardware):
        monkeypatch.setattr(module, "ask_nvidia", Nvidia)

    def doctor(*options):
        status, output, _ = workbench("doctor", "--json", *options)
        assert all(list(check) == ["check", "passed", "detail"] for check in json.loads(output))
        return status, {check["check"]: Check(**check) for check in json.loads(output)}

    return doctor


def failures(checks):
    return {name: check.detail for name, check in checks.items() if not check.passed}


def test_a_machine_with_no_gpu_is_ready_and_keeps_no_run(doctor, store):
    status, checks = doctor()
    assert (status, failures(checks)) == (0, {})
    assert {"torch build and driver", "precision", "memory", "sandbox", trials.TRIALS[0].title} <= set(checks)
    assert not store.runs()


def test_an_absent_device_fails_and_a_name_that_is_no_device_is_refused(doctor, workbench):
    status, checks = doctor("--device", "cuda:7")
    assert status == 1 and "Choose from auto, cpu" in failures(checks)["device"]
    assert workbench("doctor", "--device", "gpu")[0] == 2


@pytest.mark.skipif(sys.platform == "darwin", reason="a Mac has no NVIDIA card")
def test_a_gpu_that_this_build_cannot_use_fails_unless_the_cpu_was_asked_for(doctor, monkeypatch):
    monkeypatch.setattr(drivers.Build, "installed", drivers.Build)
    for module in (drivers, hardware):
        monkeypatch.setattr(module, "ask_nvidia", lambda: Nvidia((Card("RTX 4090", "581.15", (8, 9)),)))
    monkeypatch.setattr(trials, "TRIALS", ())
    status, checks = doctor()
    assert status == 1 and "start.py" in failures(checks)["torch build and driver"]
    assert doctor("--device", "cpu")[0] == 0


def test_each_failure_names_its_cure_and_the_other_checks_still_run(doctor, monkeypatch):
    def broken(device):
        raise RuntimeError("CUDA error: out of memory\nand more")

    monkeypatch.setattr(trials, "TRIALS", ())
    monkeypatch.setattr(hardware, "check_precision", broken)
    monkeypatch.setattr(hardware, "free_memory", lambda: 2**20)
    monkeypatch.setattr(machine, "detect_isolation", lambda: Isolation("none", ("files",)))
    monkeypatch.setattr(machine.shutil, "disk_usage", lambda folder: SimpleNamespace(free=5))
    cures = {"precision": "Close other", "memory": "Close other", "disk": "Make room", "sandbox": "--agree"}
    found = failures(doctor()[1])
    assert found.keys() == cures.keys() and all(cures[name] in found[name] for name in cures)


@pytest.mark.parametrize(
    ("found", "difference"), [([4, 2.2], 0.05), ([4, np.nan], np.inf), ([4], np.inf), (None, np.inf)]
)
def test_a_difference_is_a_share_of_the_curves_largest_value(found, difference):
    def curves(values):
        return {} if values is None else {"loss/total": Curve(np.zeros(0), np.array(values), np.zeros(0))}

    assert trials.largest_difference(curves(found), curves([4, 2]))[1] == pytest.approx(difference)


def test_a_host_answers_for_itself_and_a_lost_one_fails_the_connection(doctor, workbench, monkeypatch):
    add_host("lab", "lab.invalid")
    theirs = [{"check": "memory", "passed": False, "detail": "Close others."}]

    def answer(output):
        def run_workbench(name, arguments, progress):
            assert (name, arguments) == ("lab", ["doctor", "--json", "--device", "cuda"])
            progress("Installing")
            if output is None:
                raise InputError("lab does not answer.")
            return SimpleNamespace(status=-9, output=output, errors="one\nKilled\n")

        monkeypatch.setattr(remote, "run_workbench", run_workbench)
        return failures(doctor("--host", "lab", "--device", "cuda")[1])

    assert answer(None) == {"connection": "lab does not answer."}
    assert "status -9: Killed" in answer("")["connection"]
    assert answer(json.dumps(theirs)) == {"memory": "Close others."}
    first, *_, last = remote.follow_host("lab", "cuda")
    assert (first, last) == ("Installing", Check(**theirs[0]))
    assert workbench("doctor", "--host", "other")[0] == 2
