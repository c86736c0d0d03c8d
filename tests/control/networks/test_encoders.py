"""CNNs, Dict observations and the user's own modules."""

import numpy as np
import pytest
import torch

from tests.control.building import build, encoder, learnt, plain, quick, run_bare, world
from workbench.control.agent import Agent
from workbench.control.trainers.footprint import footprint
from workbench.control.trainers.state import state_of_parts
from workbench.experiment.code import named_code
from workbench.experiment.validation import validate
from workbench.runs.checkpoints.store import Checkpoint
from workbench.system.errors import InputError

FAST = {"learning_rate": 2e-3, "hidden_sizes": [], "gamma": 0.0}


def beacon(name, steps=64, settings=None, **arguments):
    return quick(name, world("Beacon"), steps, {"env_args": arguments}, **settings or {})


@pytest.mark.parametrize(
    ("shape", "to_planes"),
    [
        ((5, 6, 3), lambda image: image.transpose(2, 0, 1)),
        ((3, 5, 6), lambda image: image),
        ((2, 5, 6, 3), lambda stack: stack.transpose(0, 3, 1, 2).reshape(6, 5, 6)),
        ((5, 6), lambda image: image[None]),
    ],
)
def test_a_cnn_gets_bytes_as_planes_from_0_to_1(shape, to_planes):
    actor = plain(beacon("ppo", shape=list(shape))).actor
    image = np.random.default_rng(0).integers(256, size=shape, dtype=np.uint8)
    packed = actor.observations.pack([image])
    (planes,) = actor.encoder.inputs(torch.from_numpy(packed).float())
    assert packed.dtype == np.uint8
    np.testing.assert_allclose(planes[0], to_planes(image) / 255, rtol=1e-6)


@pytest.mark.parametrize(
    ("arguments", "scale"),
    [({"light": 8}, 8), ({"light": 8, "shape": [40, 40]}, 255), ({"light": 3, "dtype": "float32"}, 3)],
)
def test_a_grid_of_codes_and_an_image_of_floats_are_scaled_by_their_own_size(arguments, scale):
    (image,) = build(beacon("ppo", **arguments)).setup.spaces.observations.images
    assert image.image_scale == scale


def test_a_cnn_learns_from_a_grid():
    assert learnt(beacon("dqn", 256, FAST)) == 4


def test_each_part_of_a_dict_is_read_and_the_run_says_how(train):
    (run,) = train(quick("ppo", world("Cockpit"), 1280, **FAST, normalise_observations=True, epochs=4))
    notices = " ".join(run.record().notices)
    assert "text (mission) is left out" in notices and "A CNN reads camera as an image of 6 × 8" in notices
    assert run.record().summary["eval/return"] > 3.5 and run.record().backend == "torch"


@pytest.mark.parametrize("name", ["reinforce", "a2c", "trpo", "dqn", "sac", "td3"])
@pytest.mark.parametrize("network", ["cnn", encoder("Small")], ids=["cnn", "own"])
def test_every_algorithm_trains_its_encoder_and_a_checkpoint_keeps_it(name, network, tmp_path):
    document = beacon(name, 48, {"network": network}, shape=[4, 4, 2], continuous=name in ("sac", "td3"))
    trainer = build(document)
    first = trainer.agent().tensors
    run_bare(trainer)
    trainer.save(0, tmp_path)
    agent, learner = Agent.load(tmp_path, trainer.setup.settings.own_encoder), trainer.learner
    assert any((agent.tensors[key] != first[key]).any() for key in first if key.startswith("encoder."))

    packed = np.random.default_rng(0).integers(256, size=(5, 32), dtype=np.uint8)
    outputs = (learner.online if name == "dqn" else learner.actor).predict(packed)
    expected = np.tanh(outputs[:, :1]) if name in ("sac", "td3") else outputs
    np.testing.assert_allclose(agent.outputs(packed), expected, atol=1e-5)

    (tmp_path / "state.safetensors").unlink()
    (forked := build(document, seed=1)).restore(0, Checkpoint(tmp_path, 48, {}))
    np.testing.assert_equal(forked.agent().tensors, agent.tensors)


def test_an_own_encoders_first_weights_follow_from_the_seed():
    document = quick("ppo", network=encoder("Small"))
    first, again, other = (build(document, seed).agent().tensors["encoder.own.frozen"] for seed in (0, 0, 1))
    assert (first == again).all() and (first != other).all()


def test_an_own_encoder_is_code_that_needs_consent_and_a_checkpoint_cannot_name_one(tmp_path):
    document = quick("ppo", network=encoder("Small"))
    assert list(named_code(validate(document))) == [encoder("Small")]
    assert not named_code(validate(quick("ppo", network="cnn")))
    build(document).agent().save(tmp_path)
    assert "Small" not in (tmp_path / "agent.json").read_text()


@pytest.mark.parametrize(
    ("name", "settings", "message"),
    [
        ("ppo", {"network": "transformer"}, "is not a network"),
        ("ppo", {"network": "cnn"}, "rows and columns"),
        ("a2c", {"network": "lstm"}, "cannot train an LSTM"),
        ("ppo", {"network": encoder("Smal")}, "Small"),
        ("ppo", {"network": encoder("WrongSize")}, r"shapes \[3, 4\]"),
        ("ppo", {"network": "lstm", "training": {"backend": "compiled"}}, "has no CNN, LSTM"),
    ],
)
def test_a_network_that_cannot_work_is_refused(name, settings, message):
    with pytest.raises(InputError, match=message):
        build(quick(name, **settings))


@pytest.mark.parametrize(
    "document",
    [
        beacon("dqn", 40, {"learning_starts": 16}, shape=[40, 40, 2]),
        quick("ppo", world("Cockpit"), 64, network="lstm"),
        quick("td3", hidden_sizes=[64, 64]),
    ],
    ids=["dqn", "ppo", "td3"],
)
def test_the_footprint_is_near_what_a_checkpoint_holds(document):
    trainer = build(document)
    run_bare(trainer)
    expected = footprint(trainer.setup.context.experiment, trainer.setup.spaces)
    agent, state = trainer.agent().tensors, state_of_parts(trainer.learner.parts())
    assert expected.parameters == pytest.approx(sum(each.size for each in agent.values()), rel=0.02)
    assert expected.state_bytes == pytest.approx(sum(each.nbytes for each in state.values()), rel=0.1)


def test_the_encoder_of_an_expert_stage_counts_as_code():
    stages = {"expert": {"algorithm": {"network": "theirs.py:Net"}}}
    assert list(named_code(validate({"algorithm": {"name": "bc"}, "stages": stages}))) == ["theirs.py:Net"]
