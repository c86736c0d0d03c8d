"""A seed trains the same alone and in any stack."""

from functools import partial

import numpy as np
import pytest
import torch

from tests.control.building import QUICK, REWARD_LEARNERS, build, quick, run_bare, world
from workbench.control.networks.optimizers import Adam
from workbench.control.networks.stacked_mlp import Network
from workbench.control.rollouts import demonstrations
from workbench.control.rollouts.random_streams import reset_seeds, stream
from workbench.training.devices import Device, available_devices

NORMALISED = {"normalise_observations": True, "learning_rate_schedule": "linear"}
CASES = [
    (name, env)
    for name in QUICK
    for env in ("CartPole-v1", "Pendulum-v1")
    if (name, env) != ("dqn", "Pendulum-v1")
]


def experiment(name, env, folder, **more):
    settings = (
        {} if name == "q-learning" else NORMALISED | ({} if name == "bc" else {"normalise_rewards": True})
    )
    task = {"max_episode_steps": 150 if env == "CartPole-v1" else 40}
    if name in ("bc", "gail"):
        expert, file = build(quick("ppo", env, task=task)), folder / "expert.jsonl"
        file.write_bytes(b"".join(demonstrations.record(expert.agent(0), expert.task, 2)))
        settings["demonstrations"] = str(file)
    return quick(name, env, steps={"reinforce": 700, "bc": 4}.get(name, 192), task=task, **settings | more)


@pytest.mark.parametrize(
    ("name", "env", "mates", "more"),
    [
        *((name, env, 2, {}) for name, env in CASES),
        ("dqn", "CartPole-v1", 2, {"hidden_sizes": [256, 256], "rollout_steps": 96, "gradient_steps": 20}),
        ("ppo", "Acrobot-v1", 17, {"objective": "penalty", "entropy_coef": 0.01, "minibatch_size": 21}),
    ],
)
def test_a_seed_has_the_same_bits_alone_and_among_others(name, env, mates, more, tmp_path):
    document = experiment(name, env, tmp_path, **more)
    alone, stack = build(document, [77]), build(document, [0, 77, *range(1, mates)])
    (own,), (other, stacked, *_) = run_bare(alone), run_bare(stack)
    np.testing.assert_equal(stack.agent(1).tensors, alone.agent(0).tensors)
    np.testing.assert_equal([vars(update) for update in stacked], [vars(update) for update in own])
    assert [update.metrics for update in other] != [update.metrics for update in own]


@pytest.mark.parametrize("name", REWARD_LEARNERS)
def test_a_nan_fails_its_own_seed_and_leaves_the_others_as_they_would_be(name, train):
    poison = {"env_args": {"start": reset_seeds(1, 1, "environments")[0]}}
    document = quick(name, world("Poisoned"), steps=128, task=poison)
    healthy, poisoned = train(document, seeds=[0, 1], may_fail=True)
    assert (healthy.record().status, poisoned.record().status) == ("finished", "failed")
    assert "NaN" in poisoned.record().error
    (alone,) = run_bare(build(document))
    assert healthy.record().summary["loss/total"] == alone[-1].metrics["loss/total"]


def network(sizes, activation="tanh"):
    return Network(
        sizes, activation, [stream(seed, "actor") for seed in range(3)], torch.device("cpu"), None, [0.5]
    )


@pytest.mark.parametrize("activation", ["tanh", "relu"])
@pytest.mark.parametrize("sizes", [(4, 128, 256, 256, 2), (1, 20, 1), (30, 7, 1, 33), (3, 2)])
@pytest.mark.parametrize("batch", [1, 600])
def test_the_fast_paths_equal_torchs_own_layers(sizes, activation, batch):
    stack, random = network(sizes, activation), torch.Generator().manual_seed(0)
    inputs, slope = (torch.randn(3, batch, size, generator=random) for size in (sizes[0], sizes[-1]))
    rows, weights = [], stack.weights.clone().requires_grad_()
    for member, outputs in enumerate(inputs):
        for depth, (weight, bias) in enumerate(stack.split(weights)):
            outputs = getattr(torch, activation)(outputs) if depth else outputs
            outputs = torch.nn.functional.linear(outputs, weight[member], bias[member, 0])
        rows.append(outputs)
    expected = torch.stack(rows)
    (gradient,) = torch.autograd.grad(expected, weights, slope)
    same = partial(torch.testing.assert_close, atol=1e-4, rtol=1e-4)
    same(plain := stack.plain(weights, inputs), expected)
    same(torch.autograd.grad(plain, weights, slope)[0], gradient)
    for calls in (2, 1):
        for _ in range(calls):
            same(outputs := stack(inputs), expected)
            outputs.backward(slope)
        same(stack.backpropagate(), calls * gradient)
    with torch.no_grad():
        same(stack(inputs), expected)
    drawn = torch.randint(batch, (batch,), generator=random)
    same(stack.predict(inputs[:, drawn], drawn.expand(3, -1).numpy()), expected[:, drawn])
    np.testing.assert_allclose(stack.for_acting()(inputs.numpy()), expected.detach(), atol=1e-6)


def test_each_member_has_its_own_clipping_and_rate_as_under_its_own_adam():
    stack, rates, sizes = network((3, 2)), [0.1, 0.01, 0.001], torch.tensor([[100.0], [1.0], [0.001]])
    rows = [row.detach().clone().requires_grad_() for row in stack.weights]
    peers = [torch.optim.Adam([row], rate, eps=1e-5) for row, rate in zip(rows, rates, strict=True)]
    optimizer, inputs = Adam([stack], max_gradient_norm=0.5), torch.eye(3).expand(3, 3, 3)
    for step in range(4):
        norms = optimizer.minimize((sizes * (stack(inputs) - step).square().sum(2)).sum(1), rates)
        for row, peer, size, norm in zip(rows, peers, sizes, norms, strict=True):
            peer.zero_grad()
            (size * (stack.plain(row[None], inputs[:1]) - step).square()).sum().backward()
            torch.testing.assert_close(torch.nn.utils.clip_grad_norm_(row, 0.5), norm)
            peer.step()
    torch.testing.assert_close(stack.weights, torch.stack(rows))


def test_auto_leaves_small_networks_on_the_cpu_and_says_so(monkeypatch):
    gpu = Device(torch.device("meta"))
    monkeypatch.setattr(
        "workbench.training.devices.available_devices", lambda: [gpu, Device(torch.device("cpu"))]
    )
    monkeypatch.setattr("workbench.control.trainers.network.Network", lambda *arguments: network((4, 2)))
    small = build(quick("ppo", training={"device": "auto"})).device
    assert small.torch.type == "cpu" and "faster on the CPU" in small.note
    assert build(quick("dqn", training={"device": "auto"}, hidden_sizes=[2048, 2048])).device is gpu


@pytest.mark.gpu
@pytest.mark.parametrize(("name", "env"), [case for case in CASES if case[0] != "q-learning"])
def test_a_gpu_gives_the_cpus_first_update_and_trains_to_the_end(name, env, tmp_path):
    document = experiment(name, env, tmp_path)
    on_cpu = run_bare(build(document, [0, 1]))
    document["training"]["device"] = str(available_devices()[0].torch)
    trainer = build(document, [0, 1])
    assert not trainer.networks[0].weights.is_cpu
    for theirs, ours in zip(on_cpu, run_bare(trainer), strict=True):
        first = next(index for index, update in enumerate(theirs) if "loss/total" in update.metrics)
        assert ours[first].metrics["loss/total"] == pytest.approx(
            theirs[first].metrics["loss/total"], rel=0.02
        )
    assert np.isfinite(trainer.evaluate([0], final=True)[0].metrics["eval/return"])
