"""The compiled back end, held to the plain one, and the choice between them."""

import subprocess
import sys

import numpy as np
import pytest

from tests.control.building import BACKENDS, build, quick, run_bare, world
from workbench.control.envs.factory import probe
from workbench.control.trainers.adapting import agent_spaces
from workbench.control.trainers.backends import choose_backend
from workbench.control.trainers.state import state_of_parts
from workbench.experiment.validation import validate
from workbench.system.errors import InputError
from workbench.training import devices

NORMALISED = {"normalise_observations": True, "normalise_rewards": True, "learning_rate_schedule": "linear"}
SHORT = {"max_episode_steps": 15}
CASES = [
    ("ppo", "CartPole-v1", {"entropy_coef": 0.01, "critic_target": "td"}),
    ("ppo", "Pendulum-v1", NORMALISED | {"objective": "penalty", "activation": "relu"}),
    ("ppo", world("Signal"), NORMALISED | {"hidden_sizes": [7, 1, 33]}),
    ("ppo", "MountainCarContinuous-v0", {"hidden_sizes": []}),
    ("a2c", "Acrobot-v1", NORMALISED),
    ("a2c", "FrozenLake-v1", {"normalise_advantages": True}),
    ("reinforce", "CartPole-v1", NORMALISED | {"entropy_coef": 0.01}),
    ("reinforce", "Pendulum-v1", {"baseline": "mean", "returns": "whole", "normalise_returns": True}),
    ("reinforce", world("Counter"), {"baseline": "none", "episodes": 9}),
    ("dqn", "CartPole-v1", NORMALISED | {"double": True, "buffer_size": 100}),
    ("dqn", "MountainCar-v0", {"exploration": "boltzmann", "target_update_every": 0}),
    ("q-learning", "FrozenLake-v1", {"exploration": "boltzmann", "initial_value": 1}),
    ("q-learning", "Taxi-v4", {}),
    ("q-learning", "Pendulum-v1", {"bins": 3}),
    ("q-learning", world("Signal"), {}),
    ("ppo", "Taxi-v4", {"entropy_coef": 0.01, "objective": "penalty", "hidden_sizes": [8]}),
    ("a2c", world("Doors"), NORMALISED),
    ("dqn", world("Doors"), {"double": True}),
    ("dqn", world("Dials"), {"exploration": "boltzmann"}),
    ("q-learning", world("Doors"), {"exploration": "boltzmann"}),
    ("q-learning", world("Dials"), {}),
]


@pytest.mark.parametrize(("name", "env", "settings"), CASES)
def test_both_back_ends_log_the_same_curves_and_save_the_same_checkpoint(name, env, settings):
    plain, compiled = (build(quick(name, env, task=SHORT, **settings), backend=each) for each in BACKENDS)
    for theirs, ours in zip(run_bare(plain), run_bare(compiled), strict=True):
        assert ours.step == theirs.step
        assert ours.metrics == pytest.approx(theirs.metrics, rel=1e-3, abs=2e-5, nan_ok=True)
    theirs, ours = (state_of_parts(each.learner.parts()) | each.agent().tensors for each in (plain, compiled))
    assert ours.keys() == theirs.keys()
    for key in [key for key in ours if not key.endswith("bookmark")]:  # A twin has no attributes to check.
        assert (ours[key].shape, ours[key].dtype) == (theirs[key].shape, theirs[key].dtype), key
        np.testing.assert_allclose(ours[key], theirs[key], rtol=1e-2, atol=1e-4, err_msg=key)


@pytest.mark.parametrize(
    ("document", "backend"),
    [
        (quick("ppo", training={"device": "auto"}), "compiled"),
        (quick("dqn", world("Signal")), "compiled"),
        (quick("ppo", training={"backend": "torch"}), "torch"),
        (quick("trpo"), "torch"),
        (quick("ppo", world("Doors")), "compiled"),
        (quick("ppo", world("Dials")), "torch"),
        (quick("ppo", network="lstm"), "torch"),
        (quick("dqn", world("Beacon")), "torch"),
        (quick("dqn", world("Beacon"), network="mlp"), "compiled"),
        (quick("dqn", hidden_sizes=[2048, 2048]), "torch"),
        (quick("dqn", training={"backend": "compiled"}, hidden_sizes=[2048, 2048]), "compiled"),
    ],
)
def test_auto_takes_the_kernels_where_they_cover_the_settings(document, backend):
    experiment = validate(document)
    assert choose_backend(experiment, agent_spaces(experiment)).name == backend


def test_a_gpu_is_used_for_large_networks_or_when_it_is_named(monkeypatch):
    gpu = devices.Device("cuda:0")
    monkeypatch.setattr(devices, "available_devices", lambda: [gpu, devices.Device("cpu")])
    monkeypatch.setattr(devices, "find_gpus", lambda: ("0",))

    def chosen(name, device, backend="auto", **settings):
        experiment = validate(quick(name, training={"device": device, "backend": backend}, **settings))
        return choose_backend(experiment, probe(experiment.task))

    for small in (chosen("ppo", "auto"), chosen("trpo", "auto")):
        assert small.device.kind == "cpu" and "faster on the CPU" in small.device.note
    for large in (chosen("ppo", "cuda"), chosen("dqn", "auto", hidden_sizes=[2048, 2048])):
        assert (large.name, large.device) == ("torch", gpu)
    assert chosen("q-learning", "cuda").device.kind == "cpu"
    with pytest.raises(InputError, match="only on the CPU"):
        chosen("ppo", "cuda", "compiled")


def test_an_algorithm_without_kernels_refuses_them(train):
    (run,) = train(quick("trpo", training={"backend": "compiled"}), may_fail=True)
    assert [problem.setting for problem in run.record().refusal] == ["training.backend"]


def test_a_compiled_run_says_so_and_never_imports_torch(store):
    build(quick("ppo"))  # This fills the cache.
    program = f"""
import sys
sys.modules["torch"] = None
from workbench.experiment.validation import validate
from workbench.jobs.planning import create_runs
from workbench.runs.store import RunStore
from workbench.training.process import train_job
from pathlib import Path
experiment = validate({quick("ppo", training={"device": "auto"})})
train_job(create_runs(RunStore(Path(sys.argv[1])), [experiment], [0]))
"""
    subprocess.run([sys.executable, "-c", program, store.folder], check=True)
    (record,) = (run.record() for run in store.runs())
    assert (record.status, record.backend) == ("finished", "compiled"), record.error
