"""The pretend device fails where a GPU would, and the doctor notices a device that computes wrongly."""

import numpy as np
import pytest
import torch

from workbench.control.algorithms.ppo import Ppo
from workbench.doctor import hardware
from workbench.doctor.trials import TRIALS, compare_with_cpu

pytestmark = [pytest.mark.gpu, pytest.mark.usefixtures("pretend")]

MIXED = "same device"
FAULTS = {
    "a tensor of the CPU": (lambda loss: loss + torch.zeros(1), MIXED),
    "a sum kept on the CPU": (lambda loss: torch.zeros(()).add_(loss), MIXED),
    "an index into the CPU": (lambda loss: torch.zeros(2)[loss.new_zeros(1).long()], MIXED),
    "NumPy": (lambda loss: np.mean([loss.detach()]), "to numpy"),
    "a generator": (lambda loss: torch.rand(2, generator=torch.Generator(), device=loss.device), "generator"),
    "float64": (lambda loss: loss.double(), "float64"),
    "an array of doubles": (lambda loss: torch.as_tensor(np.zeros(2), device=loss.device), "float64"),
}


@pytest.fixture
def train_with(train, tiny, monkeypatch):
    """Trains PPO with a line planted after its loss, and gives the run's record."""

    def train_with(line):
        losses = Ppo.losses

        def planted(*arguments):
            line((result := losses(*arguments))["loss/total"])
            return result

        monkeypatch.setattr(Ppo, "losses", planted)
        return train(tiny("control", "ppo", {"training.steps": 16}), may_fail=True)[0].record()

    return train_with


@pytest.mark.parametrize("fault", FAULTS)
def test_a_planted_fault_fails_the_run(train_with, fault):
    line, words = FAULTS[fault]
    assert words in train_with(line).error


@pytest.mark.gpu(kind="cuda")
def test_cuda_has_float64(train_with):
    assert train_with(FAULTS["float64"][0]).status == "finished"


@pytest.mark.parametrize(
    "line", [float, bool, lambda loss: loss.tolist(), lambda loss: loss[None][loss[None] > 0]]
)
def test_each_way_of_waiting_for_a_result_is_counted(pretend, gpu, line):
    with pretend.counting_reads() as reads:
        line(torch.ones((), device=gpu.torch) * 2)
    assert reads.total() == 1


@pytest.mark.parametrize("trial", TRIALS[:4], ids=lambda trial: trial.family)
def test_the_doctor_fails_training_on_a_device_that_computes_wrongly(pretend, gpu, tiny_folder, trial):
    activations = (getattr(torch.ops.aten, name) for name in ("tanh", "tanh_", "relu", "relu_", "silu"))
    pretend.wrong = dict.fromkeys(activations, lambda output: output.mul_(3))
    passed, detail = compare_with_cpu(trial, gpu, tiny_folder)
    assert not passed and "differs from the CPU's" in detail and "training.device" in detail


@pytest.mark.gpu(kind="cuda")
def test_the_doctor_names_the_precision_that_is_wrong(pretend, gpu):
    pretend.wrong = {torch.ops.aten.mm: lambda product: product * (1.2 if product.element_size() == 2 else 1)}
    passed, detail = hardware.check_precision(gpu)
    assert not passed and "too much for bf16. Set training.precision to fp32" in detail
