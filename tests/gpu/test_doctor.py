import json

import pytest
import torch

from workbench.doctor import hardware
from workbench.doctor.trials import TRIALS


@pytest.mark.gpu(kind="cuda")
def test_the_doctor_finds_a_sound_gpu_ready(workbench, gpu, monkeypatch):
    monkeypatch.setattr(hardware, "free_memory", lambda: 2**32)  # Other tests share this machine's.
    checks = {check["check"]: check for check in json.loads(workbench("doctor", "--json")[1])}
    assert gpu.label in checks["device"]["detail"]
    for name in ("torch build and driver", "precision", "memory", *(trial.title for trial in TRIALS)):
        assert checks[name]["passed"], checks[name]


@pytest.mark.gpu
def test_a_gpu_reports_its_memory(gpu):
    held = torch.ones(2**18, device=gpu.torch)
    assert held.nbytes <= gpu.memory_used() < gpu.memory_total()
