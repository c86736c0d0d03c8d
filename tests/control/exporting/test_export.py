"""Exports in both forms. Each export compares itself with its checkpoint, and here that check is checked."""

import re
import runpy
from contextlib import chdir

import numpy as np
import onnxruntime
import pytest
import torch

from tests.control.building import encoder, quick, world
from workbench.control.checkpoints import open_saved
from workbench.control.exporting import onnx_form, torch_form
from workbench.system.errors import InputError
from workbench.training.exporting import export_run

NORMALISED = {"normalise_observations": True, "learning_rate": 0.01}
MASKED = {"env_args": {"masked": True}}
AGENTS = {
    "sac": quick("sac", world("Valves"), 64, **NORMALISED),
    "td3": quick("td3", world("Valves"), 64),
    "dict with an lstm": quick("ppo", world("Cockpit"), 64, network="lstm", lstm_size=8, **NORMALISED),
    "masked choices": quick("ppo", world("Dials"), 64, MASKED),
    "combined choices": quick("dqn", world("Dials"), 64, MASKED),
    "masked table": quick("q-learning", "Taxi-v4", 2000),
    "planned table": quick("value-iteration", "CliffWalking-v1", 20, {"max_episode_steps": 15}),
    "binned table": quick("q-learning", "Pendulum-v1", 600, bins=3),
    "stacked frames": quick("dqn", world("Beacon"), 16, {"env_args": {"shape": [2, 36, 40, 3]}}),
    "own": quick("a2c", world("Valves"), 16, network=encoder("Small")),
    "own for a dict": quick("dqn", world("Cockpit"), 48, network=encoder("ForCockpit")),
}
QUICK_TO_EXPORT = [(name, "torch") for name in AGENTS if not name.startswith("own")] + [("sac", "onnx")]
CASES = [
    pytest.param(name, form, marks=() if (name, form) in QUICK_TO_EXPORT else pytest.mark.slow)
    for name in AGENTS
    for form in ("torch", "onnx")
]


@pytest.mark.parametrize(("name", "form"), CASES)
def test_any_policy_is_exported_and_holds_no_path_of_this_machine(name, form, train, tmp_path):
    (run,) = train(AGENTS[name])
    export_run(run, folder := tmp_path / "exported", form=form)
    readme = (folder / "README.md").read_text()
    assert "agreed with its checkpoint on 200 real observations" in readme
    if form == "onnx":
        assert b"standalone.py" not in (folder / "policy.onnx").read_bytes()
        with chdir(folder):
            exec(re.search("```python\n(.*?)```", readme, re.DOTALL)[1], names := {})
        batch = {key: np.repeat(value, 5, axis=0) for key, value in names["inputs"].items()}
        np.testing.assert_allclose(
            names["session"].run(None, batch)[0], names["action"].repeat(5, 0), atol=1e-5
        )


@pytest.mark.slow
def test_an_onnx_policy_takes_raw_observations_and_gives_actions_between_the_bounds(train, tmp_path):
    (run,) = train(quick("ppo", world("Valves"), 64, **NORMALISED))
    export_run(run, tmp_path / "exported", form="onnx")
    agent, seen = open_saved(run, "last").agent, np.float32([[0.2], [0.7], [50.0]])
    session = onnxruntime.InferenceSession(tmp_path / "exported" / "policy.onnx")
    (actions,) = session.run(None, {"observation": seen})
    np.testing.assert_allclose(
        actions, [20, 0.005] + [10, 0.005] * agent.outputs(seen).clip(-1, 1), rtol=1e-4
    )


def test_an_exported_policy_obeys_the_mask_that_it_is_given_and_warns_without_one(train, tmp_path):
    (run,) = train(quick("dqn", world("Doors"), 64))
    export_run(run, tmp_path / "exported")
    policy = runpy.run_path(str(tmp_path / "exported" / "policy.py"))["Policy"].load()
    assert [policy.act(0, mask) for mask in np.eye(4)] == [1, 2, 3, 4]
    with pytest.warns(UserWarning, match="action masks"):
        policy.act(0)


@pytest.mark.parametrize("name", ["sac", "dict with an lstm"])
@pytest.mark.parametrize("form", ["torch", pytest.param("onnx", marks=pytest.mark.slow)])
def test_an_export_that_differs_from_its_checkpoint_is_not_written(name, form, train, tmp_path, monkeypatch):
    (run,) = train(AGENTS[name])
    whole = torch_form.acting_tensors
    for module in (torch_form, onnx_form):
        monkeypatch.setattr(
            module, "acting_tensors", lambda agent: whole(agent) | {"input_mean": torch.tensor(0.0)}
        )
    with pytest.raises(InputError, match="differs from its checkpoint"):
        export_run(run, tmp_path / "exported", form=form)
    assert not (tmp_path / "exported").exists()


@pytest.mark.slow
@pytest.mark.parametrize("form", ["torch", "onnx"])
def test_an_own_encoder_that_cannot_be_recorded_is_refused_with_the_cure(form, train, tmp_path):
    (run,) = train(quick("a2c", steps=16, network=encoder("Branching")))
    with pytest.raises(InputError, match="no branch on a tensor's values"):
        export_run(run, tmp_path / "exported", form=form)
