"""Every registered algorithm trains, evaluates, saves and resumes on the GPU."""

import sys

import numpy as np
import pytest

from tests.control.building import world
from tests.jobs.resuming.breaking import broken_off, resume
from workbench.doctor.trials import largest_difference
from workbench.experiment.registry import ALGORITHMS, algorithms_for
from workbench.runs.metrics.log import MetricReader
from workbench.training.protocol import load_family

pytestmark = pytest.mark.gpu

CONTROL = [name for name, each in algorithms_for("control").items() if each in ALGORITHMS]
LANGUAGE = [name for name, each in algorithms_for("language").items() if each in ALGORITHMS]


@pytest.fixture
def go_through(train, gpu):
    """Stop half-way, resume, and evaluate the checkpoint. The curves must be those of the CPU, unbroken."""

    def go_through(document, tolerance=0.01):
        name, kind = document["algorithm"]["name"], document["task"]["kind"]
        with broken_off(document["training"]["steps"] // 2, algorithm=name):
            run = train(document, may_fail=True)[-1]
        assert run.record().status == "stopped", run.log_tail()
        resume([run])
        record = run.record()
        assert record.status == "finished", run.log_tail()
        assert record.device == ("CPU" if record.capabilities.is_tabular else gpu.label)
        assert np.isfinite(load_family(kind).evaluate(run, run.checkpoints().find(), 2)[record.score])
        assert ("speed/tokens" in MetricReader(run.device_file).read()) == (kind == "language")
        if tolerance is None:
            return
        exact = {"training.precision": "fp32"} if kind == "language" else {}
        on_cpu = train(document, {"training.device": "cpu"} | exact)[-1]
        metric, difference = largest_difference(run.curves(), on_cpu.curves())
        assert difference <= tolerance, metric

    return go_through


@pytest.mark.parametrize("name", CONTROL)
def test_a_control_algorithm_trains_as_on_the_cpu(go_through, tiny, name):
    go_through(tiny("control", name))


def test_ppo_trains_with_discrete_actions_and_normalising(go_through, tiny):
    normalising = {"algorithm.normalise_observations": True, "algorithm.normalise_rewards": True}
    go_through(
        tiny("control", "ppo", {"task.env": "CartPole-v1", "algorithm.objective": "penalty"} | normalising)
    )


@pytest.mark.parametrize(
    ("name", "environment", "network"),
    [
        ("ppo", "Beacon", "cnn"),
        ("dqn", "Beacon", "cnn"),
        ("ppo", "Cockpit", "auto"),
        ("ppo", "Recall", "lstm"),
        ("ppo", "Dials", "mlp"),
        ("ppo", "Doors", "mlp"),
        ("dqn", "Doors", "mlp"),
    ],
)
def test_images_memory_several_choices_and_masks_train_as_on_the_cpu(
    go_through, tiny, name, environment, network
):
    go_through(tiny("control", name, {"task.env": world(environment), "algorithm.network": network}))


@pytest.mark.parametrize("network", ["cnn", "mlp"])
def test_self_play_trains_as_on_the_cpu(go_through, tiny, network):
    go_through(tiny("game", "alphazero", {"algorithm.network": network}))


@pytest.mark.parametrize("name", LANGUAGE)
def test_a_language_algorithm_trains_as_on_the_cpu(go_through, tiny, name):
    go_through(tiny("language", name, {"training.steps": 2}))


@pytest.mark.gpu(kind="cuda")
@pytest.mark.parametrize(("name", "four_bits"), [("ppo", False), ("dpo", True)])
def test_lora_trains_in_the_fast_precision_and_little_memory(go_through, tiny, name, four_bits):
    if four_bits:
        if sys.modules.get("bitsandbytes", True) is None:
            del sys.modules["bitsandbytes"]  # The tests before this one show that they do without it.
        pytest.importorskip("bitsandbytes")
    thrifty = {"lora": True, "precision": "auto", "gradient_accumulation": 2, "gradient_checkpointing": True}
    changes = thrifty | {"steps": 2, "load_in_4bit": four_bits}
    document = tiny("language", name, {f"training.{key}": value for key, value in changes.items()})
    # In 16 bits other tokens may be sampled, so only given text can be compared.
    go_through(document, None if algorithms_for("language")[name].capabilities.samples_responses else 0.25)
