"""Advantages, losses and updates, held against Stable-Baselines3 on identical weights and batches."""

import numpy as np
import pytest
import torch
from sb3_contrib import TRPO
from stable_baselines3 import A2C, DQN, PPO, SAC, TD3
from stable_baselines3.common.logger import Logger
from stable_baselines3.common.running_mean_std import RunningMeanStd
from stable_baselines3.common.type_aliases import ReplayBufferSamples

from tests.control.algorithms.peer import build_peer
from tests.control.building import plain, quick
from workbench.control.networks.normalisation import RunningMoments
from workbench.control.networks.updates import set_learning_rate
from workbench.control.rollouts.batches import Steps, estimate_advantages
from workbench.experiment.validation import validate

ENVS = ["CartPole-v1", "Pendulum-v1"]


def linears(*modules):
    return [layer for module in modules for layer in module.modules() if isinstance(layer, torch.nn.Linear)]


def pairs(network, layers):
    for ours, theirs in zip(linears(network), layers, strict=True):
        yield from ((ours.weight.data, theirs.weight.data), (ours.bias.data, theirs.bias.data))


def actor_critic_pairs(learner, policy):
    found = [
        *pairs(learner.actor, linears(policy.mlp_extractor.policy_net, policy.action_net)),
        *pairs(learner.critic, linears(policy.mlp_extractor.value_net, policy.value_net)),
    ]
    if hasattr(policy, "log_std"):
        found.append((learner.actor.log_std.data, policy.log_std.data))
    return found


def twins(name, env, **settings):
    """Our learner and its batch, and a peer with the same weights whose buffer holds the same rollout."""
    document = quick(name, env, task={"max_episode_steps": 15}, envs=3, rollout_steps=40, **settings)
    learner, peer = plain(document), build_peer(validate(document))
    peer.set_logger(Logger(None, []))
    for ours, theirs in actor_critic_pairs(learner, peer.policy):
        theirs.copy_(ours)
    rollout = learner.collector.collect(learner.act, 40)
    cut = rollout.ended & ~rollout.terminated
    assert cut.any() and (env != "CartPole-v1" or rollout.terminated.any())

    starts = np.ones(3)
    with torch.no_grad():
        for step in range(40):
            observations, actions = rollout.observations[:, step], rollout.actions[:, step]
            values, logprobs, _ = peer.policy.evaluate_actions(
                torch.tensor(observations), torch.tensor(actions)
            )
            after = peer.policy.predict_values(torch.tensor(rollout.next_observations[:, step]))
            # The peer's collector bootstraps a time limit by adding to the reward.
            rewards = rollout.rewards[:, step] + peer.gamma * after[:, 0].numpy() * cut[:, step]
            peer.rollout_buffer.add(observations, actions, rewards, starts, values, logprobs)
            starts = rollout.ended[:, step]
    peer.rollout_buffer.compute_returns_and_advantage(after, starts)
    return learner, estimate_advantages(rollout, learner.actor, learner.critic, learner.settings), peer


def assert_same_weights(weights, starts, tolerance=0.01):
    """They differ by a small share of the distance that they moved."""
    for (ours, theirs), start in zip(weights, starts, strict=True):
        assert (ours - theirs).norm() < tolerance * (theirs - start).norm()


@pytest.mark.parametrize("env", ENVS)
def test_advantages_and_value_targets_equal_the_peers(env):
    _, batch, peer = twins("ppo", env)
    np.testing.assert_allclose(batch.advantages, peer.rollout_buffer.advantages.T.ravel(), atol=1e-4)
    np.testing.assert_allclose(batch.value_targets, peer.rollout_buffer.returns.T.ravel(), atol=1e-4)


@pytest.mark.parametrize("env", ENVS)
def test_ppo_has_the_peers_losses_and_weights_after_epochs_that_clip(env):
    learner, batch, peer = twins(
        "ppo", env, epochs=8, minibatch_size=120, learning_rate=5e-3, entropy_coef=0.01, clip_range=0.05
    )
    weights = actor_critic_pairs(learner, peer.policy)
    starts = [ours.clone() for ours, _ in weights]
    metrics = learner.update(batch, step=0)
    peer.train()
    logged = peer.logger.name_to_value
    assert logged["train/clip_fraction"] > 0.1
    assert metrics["loss/policy"] == pytest.approx(logged["train/policy_gradient_loss"], abs=1e-5)
    assert metrics["loss/value"] == pytest.approx(logged["train/value_loss"], rel=1e-4)
    assert metrics["value/explained_variance"] == pytest.approx(logged["train/explained_variance"], abs=1e-4)
    assert_same_weights(weights, starts)


@pytest.mark.parametrize("env", ENVS)
def test_a2c_has_the_peers_losses_and_weights(env):
    learner, batch, peer = twins("a2c", env, entropy_coef=0.01)
    weights = actor_critic_pairs(learner, peer.policy)
    starts = [ours.clone() for ours, _ in weights]
    set_learning_rate(learner.optimizer, learner.settings.learning_rate)
    metrics = {name: value.item() for name, value in learner.update(batch).items()}
    peer.train()
    logged = peer.logger.name_to_value
    total = (
        logged["train/policy_loss"] + 0.5 * logged["train/value_loss"] + 0.01 * logged["train/entropy_loss"]
    )
    assert metrics["loss/policy"] == pytest.approx(logged["train/policy_loss"], rel=1e-4)
    assert metrics["loss/total"] == pytest.approx(total, rel=1e-4)
    assert_same_weights(weights, starts)


@pytest.mark.parametrize("env", ENVS)
def test_trpo_takes_the_peers_step(env, monkeypatch):
    # The peer's solver starts from small noise, and ours from zero.
    monkeypatch.setattr(torch, "randn_like", torch.zeros_like)
    learner, batch, peer = twins("trpo", env, minibatch_size=120, conjugate_steps=3)
    weights = actor_critic_pairs(learner, peer.policy)
    starts = [ours.clone() for ours, _ in weights]
    metrics = learner.update_actor(batch) | learner.update_critic(batch, step=0)
    peer.train()
    assert -metrics["loss/policy"] == pytest.approx(
        peer.logger.name_to_value["train/policy_objective"], rel=0.01
    )
    assert_same_weights(actor_critic_pairs(learner, peer.policy), starts, tolerance=0.02)


def test_dqn_has_the_peers_loss_and_weights():
    document = quick(
        "dqn", task={"max_episode_steps": 15}, learning_rate=1e-3, max_gradient_norm=0.1, minibatch_size=128
    )
    learner, peer = plain(document), build_peer(validate(document))
    peer.set_logger(Logger(None, []))
    for parameter in learner.target.parameters():
        parameter.data.mul_(3)
    set_learning_rate(learner.optimizer, 1e-3)
    weights = list(pairs(learner.online, linears(peer.q_net)))
    for ours, theirs in [*weights, *pairs(learner.target, linears(peer.q_net_target))]:
        theirs.copy_(ours)
    starts = [ours.clone() for ours, _ in weights]
    learner.replay.add(learner.collector.collect(learner.act, 190))
    for _ in range(3):
        batch = learner.replay.sample(128, learner.random)
        assert batch.terminated.any()
        columns = (
            batch.observations,
            batch.actions[..., None],
            batch.next_observations,
            batch.terminated[..., None].astype("f"),
            batch.rewards[..., None],
        )
        samples = ReplayBufferSamples(*(torch.tensor(column) for column in columns))
        peer.replay_buffer.sample = lambda *_, samples=samples, **__: samples
        peer.train(gradient_steps=1)
        loss = learner.update(Steps.of(batch, learner.online.device))["loss/total"]
        assert loss.item() == pytest.approx(peer.logger.name_to_value["train/loss"], rel=1e-4)
    assert_same_weights(weights, starts)


@pytest.mark.parametrize(
    ("name", "kind"), [("ppo", PPO), ("a2c", A2C), ("trpo", TRPO), ("dqn", DQN), ("sac", SAC), ("td3", TD3)]
)
def test_a_bare_algorithm_has_the_peers_defaults(name, kind):
    def described(model):
        numbers = {key: value for key, value in vars(model).items() if isinstance(value, int | float)}
        return (
            numbers,
            str(model.policy),
            getattr(model, "train_freq", None),
            getattr(model, "clip_range", float)(1),
        )

    task = {"env": quick(name)["task"]["env"]}
    bare = kind("MlpPolicy", task["env"], seed=0, device="cpu")
    assert described(build_peer(validate({"task": task, "algorithm": {"name": name}}))) == described(bare)


def test_running_moments_equal_the_peers():
    ours, theirs, random = RunningMoments(3), RunningMeanStd(shape=(3,)), np.random.default_rng(0)
    for size in (1, 7, 100):
        samples = random.normal(size, 3, (size, 3))
        ours.add(samples)
        theirs.update(samples)
    np.testing.assert_allclose(ours.mean, theirs.mean)
    np.testing.assert_allclose(ours.deviation**2, theirs.var)
