"""Advantages, losses and updates, held against Stable-Baselines3 on identical weights and batches."""

import numpy as np
import pytest
import torch
from sb3_contrib import TRPO
from stable_baselines3 import A2C, DQN, PPO
from stable_baselines3.common.logger import Logger
from stable_baselines3.common.running_mean_std import RunningMeanStd
from stable_baselines3.common.type_aliases import ReplayBufferSamples

from tests.control.algorithms.peer import build_peer
from tests.control.building import build, quick
from workbench.control.networks.normalisation import RunningMoments
from workbench.experiment.validation import validate

ENVS = ["CartPole-v1", "Pendulum-v1"]


def linears(*modules):
    return [layer for module in modules for layer in module.modules() if isinstance(layer, torch.nn.Linear)]


def pairs(network, layers):
    for (weight, bias), layer in zip(network.layers, layers, strict=True):
        yield from ((weight[0], layer.weight.data), (bias[0, 0], layer.bias.data))


def actor_critic_pairs(trainer, policy):
    found = [
        *pairs(trainer.actor, linears(policy.mlp_extractor.policy_net, policy.action_net)),
        *pairs(trainer.critic, linears(policy.mlp_extractor.value_net, policy.value_net)),
    ]
    if hasattr(policy, "log_std"):
        found.append((trainer.actor.weights.data[0, trainer.actor.free], policy.log_std.data))
    return found


def twins(name, env, **settings):
    """Our trainer and its batch, and a peer with the same weights whose buffer holds the same rollout."""
    document = quick(name, env, task={"max_episode_steps": 15}, envs=3, rollout_steps=40, **settings)
    trainer, peer = build(document), build_peer(validate(document))
    peer.set_logger(Logger(None, []))
    for ours, theirs in actor_critic_pairs(trainer, peer.policy):
        theirs.copy_(ours)
    rollout = trainer.collect_rollout()
    cut = rollout.ended[0] & ~rollout.terminated[0]
    assert cut.any() and (env != "CartPole-v1" or rollout.terminated.any())

    starts = np.ones(3)
    with torch.no_grad():
        for step in range(40):
            observations, actions = rollout.observations[0, :, step], rollout.actions[0, :, step]
            values, logprobs, _ = peer.policy.evaluate_actions(
                torch.tensor(observations), torch.tensor(actions)
            )
            after = peer.policy.predict_values(torch.tensor(rollout.next_observations[0, :, step]))
            # The peer's collector bootstraps a time limit by adding to the reward.
            rewards = rollout.rewards[0, :, step] + peer.gamma * after[:, 0].numpy() * cut[:, step]
            peer.rollout_buffer.add(observations, actions, rewards, starts, values, logprobs)
            starts = rollout.ended[0, :, step]
    peer.rollout_buffer.compute_returns_and_advantage(after, starts)
    return trainer, trainer.prepare(rollout), peer


def assert_same_weights(weights, starts, tolerance=0.01):
    """They differ by a small share of the distance that they moved."""
    for (ours, theirs), start in zip(weights, starts, strict=True):
        assert (ours - theirs).norm() < tolerance * (theirs - start).norm()


@pytest.mark.parametrize("env", ENVS)
def test_advantages_and_value_targets_equal_the_peers(env):
    _, batch, peer = twins("ppo", env)
    np.testing.assert_allclose(batch.advantages[0], peer.rollout_buffer.advantages.T.ravel(), atol=1e-4)
    np.testing.assert_allclose(batch.value_targets[0], peer.rollout_buffer.returns.T.ravel(), atol=1e-4)


@pytest.mark.parametrize("env", ENVS)
def test_ppo_has_the_peers_losses_and_weights_after_epochs_that_clip(env):
    trainer, batch, peer = twins(
        "ppo", env, epochs=8, minibatch_size=120, learning_rate=5e-3, entropy_coef=0.01, clip_range=0.05
    )
    weights = actor_critic_pairs(trainer, peer.policy)
    starts = [ours.clone() for ours, _ in weights]
    measures = trainer.improve(batch)
    peer.train()
    logged = peer.logger.name_to_value
    assert logged["train/clip_fraction"] > 0.1
    assert measures["loss/policy"].item() == pytest.approx(logged["train/policy_gradient_loss"], abs=1e-5)
    assert measures["loss/value"].item() == pytest.approx(logged["train/value_loss"], rel=1e-4)
    assert measures["value/explained_variance"].item() == pytest.approx(
        logged["train/explained_variance"], abs=1e-4
    )
    assert_same_weights(weights, starts)


@pytest.mark.parametrize("env", ENVS)
def test_a2c_has_the_peers_losses_and_weights(env):
    trainer, batch, peer = twins("a2c", env, entropy_coef=0.01)
    weights = actor_critic_pairs(trainer, peer.policy)
    starts = [ours.clone() for ours, _ in weights]
    measures = trainer.improve(batch)
    peer.train()
    logged = peer.logger.name_to_value
    total = (
        logged["train/policy_loss"] + 0.5 * logged["train/value_loss"] + 0.01 * logged["train/entropy_loss"]
    )
    assert measures["loss/policy"].item() == pytest.approx(logged["train/policy_loss"], rel=1e-4)
    assert measures["loss/total"].item() == pytest.approx(total, rel=1e-4)
    assert_same_weights(weights, starts)


@pytest.mark.parametrize("env", ENVS)
def test_trpo_takes_the_peers_step(env, monkeypatch):
    # The peer's solver starts from small noise, and ours from zero.
    monkeypatch.setattr(torch, "randn_like", torch.zeros_like)
    trainer, batch, peer = twins("trpo", env, minibatch_size=120, conjugate_steps=3)
    weights = actor_critic_pairs(trainer, peer.policy)
    starts = [ours.clone() for ours, _ in weights]
    measures = trainer.improve_policy(batch) | trainer.fit_critic(batch)
    peer.train()
    assert -measures["loss/policy"].item() == pytest.approx(
        peer.logger.name_to_value["train/policy_objective"], rel=0.01
    )
    assert_same_weights(actor_critic_pairs(trainer, peer.policy), starts, tolerance=0.02)


def test_dqn_has_the_peers_loss_and_weights():
    document = quick(
        "dqn", task={"max_episode_steps": 15}, learning_rate=1e-3, max_gradient_norm=0.1, minibatch_size=128
    )
    trainer, peer = build(document), build_peer(validate(document))
    peer.set_logger(Logger(None, []))
    trainer.target.weights.data.mul_(3)
    weights = list(pairs(trainer.online, linears(peer.q_net)))
    for ours, theirs in [*weights, *pairs(trainer.target, linears(peer.q_net_target))]:
        theirs.copy_(ours)
    starts = [ours.clone() for ours, _ in weights]
    trainer.replay.add(trainer.collect(trainer.behaviour(), 190))
    for _ in range(3):
        batch = trainer.replay.sample(128, trainer.random)
        assert batch.terminated.any()
        columns = (
            batch.observations,
            batch.actions[..., None],
            batch.next_observations,
            batch.terminated[..., None].astype("f"),
            batch.rewards[..., None],
        )
        samples = ReplayBufferSamples(*(torch.tensor(column[0]) for column in columns))
        peer.replay_buffer.sample = lambda *_, samples=samples, **__: samples
        peer.train(gradient_steps=1)
        loss = trainer.learn(batch)[0]["loss/total"]
        assert loss.item() == pytest.approx(peer.logger.name_to_value["train/loss"], rel=1e-4)
    assert_same_weights(weights, starts)


@pytest.mark.parametrize(("name", "kind"), [("ppo", PPO), ("a2c", A2C), ("trpo", TRPO), ("dqn", DQN)])
def test_a_bare_algorithm_has_the_peers_defaults(name, kind):
    def plain(model):
        numbers = {key: value for key, value in vars(model).items() if isinstance(value, int | float)}
        return (
            numbers,
            str(model.policy),
            getattr(model, "train_freq", None),
            getattr(model, "clip_range", float)(1),
        )

    bare = kind("MlpPolicy", "CartPole-v1", seed=0, device="cpu")
    assert plain(build_peer(validate({"algorithm": {"name": name}}))) == plain(bare)


def test_running_moments_equal_the_peers():
    ours, theirs, random = RunningMoments(1, 3), RunningMeanStd(shape=(3,)), np.random.default_rng(0)
    for size in (1, 7, 100):
        samples = random.normal(size, 3, (size, 3))
        ours.add(0, samples)
        theirs.update(samples)
    np.testing.assert_allclose(ours.mean[0], theirs.mean)
    np.testing.assert_allclose(ours.deviation[0] ** 2, theirs.var)
