"""Each hand-written derivative, held to autograd's on the plain algorithm's own loss."""

from dataclasses import replace

import numpy as np
import pytest
import torch

from tests.control.building import BACKENDS, build, quick
from workbench.control.compiled import batches as compiled_batches
from workbench.control.rollouts.batches import Steps, estimate_advantages
from workbench.control.trainers.state import SavedState, restore, state_of

UNCLIPPED = {"max_gradient_norm": 0, "hidden_sizes": [20, 9]}
ENVS = ["Acrobot-v1", "BipedalWalker-v3"]


def learners(name, env, **settings):
    document = quick(name, env, task={"max_episode_steps": 15}, **UNCLIPPED | settings)
    return [build(document, backend=backend).learner for backend in BACKENDS]


def shake(plain, compiled, size):
    """Move both networks' weights alike."""
    random = np.random.default_rng(0)
    weights = {name: array + random.normal(0, size, array.shape) for name, array in state_of(plain).items()}
    for network in (plain, compiled):
        restore(network, SavedState(weights))


def assert_same_gradient(plain, compiled):
    ours = compiled.layout.named(compiled.mlp(1).gradient)
    for name, parameter in plain.named_parameters():
        scale = parameter.grad.abs().max().item()
        assert scale > 0
        np.testing.assert_allclose(ours[name], parameter.grad, atol=1e-4 * scale, err_msg=name)


@pytest.mark.parametrize(
    ("objective", "activation"), [("clip", "tanh"), ("penalty", "relu"), ("plain", "tanh")]
)
@pytest.mark.parametrize("env", ENVS)
def test_ppos_gradient_after_the_policy_has_moved(env, objective, activation):
    settings = {"objective": objective, "activation": activation, "entropy_coef": 0.1, "kl_coef": 2}
    plain, compiled = learners("ppo", env, epochs=1, minibatch_size=64, **settings)
    rollout = plain.collector.collect(plain.act, 16)
    batch = estimate_advantages(rollout, plain.actor, plain.critic, plain.settings)
    experience = compiled_batches.estimate_advantages(
        rollout, compiled.actor, compiled.critic, plain.settings
    )
    shake(plain.actor, compiled.actor, 0.2)
    theirs, ours = plain.update(batch, 0), compiled.update(experience, 0)
    assert 0 < theirs["policy/clip_fraction"] < 1 and ours == pytest.approx(theirs, rel=1e-3, abs=1e-5)
    assert_same_gradient(plain.actor, compiled.actor)
    assert_same_gradient(plain.critic, compiled.critic)


@pytest.mark.parametrize("name", ["a2c", "reinforce"])
@pytest.mark.parametrize("env", ENVS)
def test_the_gradient_of_the_advantage_times_the_log_probability(env, name):
    plain, compiled = learners(name, env, entropy_coef=0.1)
    shake(plain.actor, compiled.actor, 0.2)
    plain.iterate(0)
    compiled.iterate(0)
    assert_same_gradient(plain.actor, compiled.actor)
    assert_same_gradient(plain.critic, compiled.critic)


@pytest.mark.parametrize("settings", [{}, {"double": True}, {"target_update_every": 0, "double": True}])
def test_dqns_gradient_on_both_sides_of_the_huber_loss(settings):
    plain, compiled = learners("dqn", "CartPole-v1", minibatch_size=100, **settings)
    shake(plain.target, compiled.target, 0.3)
    steps = plain.collector.collect(plain.act, 100).map(lambda array: array[0])
    steps = replace(steps, rewards=np.linspace(-3, 3, 100, dtype=np.float32))
    assert steps.terminated.any()
    theirs, ours = plain.update(Steps.of(steps, torch.device("cpu"))), compiled.update(steps, 1e-3)
    assert ours == pytest.approx({name: value.item() for name, value in theirs.items()}, rel=1e-4)
    assert_same_gradient(plain.online, compiled.online)


def test_tanh_is_torchs_over_its_whole_range():
    plain, compiled = learners("ppo", "CartPole-v1")
    features = (np.random.default_rng(0).normal(size=(300, 4)) * np.logspace(-4, 4, 300)[:, None]).astype("f")
    np.testing.assert_allclose(compiled.critic(features), plain.critic.predict(features), atol=1e-5)
    assert np.isnan(compiled.critic(features * np.nan)).all()
