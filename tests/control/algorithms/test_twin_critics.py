"""SAC and TD3, held against Stable-Baselines3 on identical weights, batches and noise."""

import math

import numpy as np
import pytest
import torch
from stable_baselines3.common.logger import Logger
from stable_baselines3.common.type_aliases import ReplayBufferSamples
from torch.distributions import Normal, TanhTransform, TransformedDistribution

from tests.control.algorithms.peer import build_peer
from tests.control.algorithms.test_peer import assert_same_weights, linears, pairs
from tests.control.building import CONTINUOUS_ONLY, plain, quick, world
from workbench.control.networks.updates import set_learning_rate
from workbench.control.playback.player import play
from workbench.control.rollouts.batches import Steps
from workbench.control.rollouts.exploration import uniform_actions
from workbench.experiment.validation import validate
from workbench.objectives.distributions import Gaussian, SquashedGaussian
from workbench.runs.metrics.catalogue import CATALOGUE, main_metrics

UPDATES = 6


def critic_pairs(ours, theirs):
    for index, network in enumerate(theirs.q_networks):
        for weight, bias, layer in zip(ours.weights, ours.biases, linears(network), strict=True):
            yield from ((weight.data[index].T, layer.weight.data), (bias.data[index, 0], layer.bias.data))


def squashed_pairs(ours, theirs):
    *hidden, last = linears(ours)
    yield from pairs(torch.nn.Sequential(*hidden), linears(theirs.latent_pi))
    heads = zip(last.weight.data.chunk(2), last.bias.data.chunk(2), (theirs.mu, theirs.log_std), strict=True)
    for weight, bias, layer in heads:
        yield from ((weight, layer.weight.data), (bias, layer.bias.data))


def twins(name):
    """A learner with a filled buffer, and a peer."""
    document = quick(name, world("Valves"), hidden_sizes=[24, 16], learning_rate=3e-3, tau=0.2, gamma=0.9)
    learner, peer = plain(document), build_peer(validate(document))
    peer.set_logger(Logger(None, []))
    for optimizer in (learner.optimizer, learner.critic_optimizer):
        set_learning_rate(optimizer, 3e-3)
    for parameter in learner.target_critics.parameters():
        parameter.data.mul_(2)
    learner.replay.add(learner.collector.collect(uniform_actions, 150))
    return learner, peer


def copied(weights):
    for ours, theirs in weights:
        theirs.copy_(ours)
    return [ours.clone() for ours, _ in weights]


def shared_batch(learner, peer):
    batch = Steps.of(learner.replay.sample(64, learner.random), learner.actor.device)
    assert batch.terminated.any() and not batch.terminated.all()
    ends, rewards = batch.terminated[:, None].float(), batch.rewards[:, None]
    samples = ReplayBufferSamples(batch.observations, batch.actions, batch.next_observations, ends, rewards)
    peer.replay_buffer.sample = lambda *_, **__: samples
    return batch


def test_sac_has_the_peers_losses_temperature_and_weights(monkeypatch):
    learner, peer = twins("sac")
    weights = [
        *squashed_pairs(learner.actor, peer.actor),
        *critic_pairs(learner.critics, peer.critic),
        *critic_pairs(learner.target_critics, peer.critic_target),
        (learner.temperature.log.data[None], peer.log_ent_coef.data),
    ]
    starts, draws = copied(weights), []
    monkeypatch.setattr("torch.distributions.normal._standard_normal", lambda *_, **__: draws.pop(0))
    for _ in range(UPDATES):
        batch = shared_batch(learner, peer)
        draws += list(noise := learner.draw_noise(batch))
        peer.train(gradient_steps=1)
        ours, theirs = learner.update(batch, *noise)[0], peer.logger.name_to_value
        assert ours["loss/value"].item() == pytest.approx(theirs["train/critic_loss"], rel=1e-3)
        assert ours["loss/policy"].item() == pytest.approx(theirs["train/actor_loss"], rel=1e-3)
        assert ours["policy/temperature"].item() == pytest.approx(theirs["train/ent_coef"], rel=1e-5)
    assert_same_weights(weights, starts)


def test_td3_has_the_peers_losses_and_weights_with_its_delay(monkeypatch):
    learner, peer = twins("td3")
    weights = [
        *pairs(learner.actor, linears(peer.actor)),
        *pairs(learner.target_actor, linears(peer.actor_target)),
        *critic_pairs(learner.critics, peer.critic),
        *critic_pairs(learner.target_critics, peer.critic_target),
    ]
    starts = copied(weights)
    for update in range(1, UPDATES + 1):
        batch = shared_batch(learner, peer)
        noise = 2 * learner.draw_noise(batch)  # Wide enough for the clip to matter.
        monkeypatch.setattr(torch.Tensor, "normal_", lambda _, mean, std, noise=noise: mean + std * noise)
        peer.train(gradient_steps=1, batch_size=64)
        theirs = peer.logger.name_to_value
        loss = learner.update_critics(batch, noise)["loss/value"]
        assert loss.item() == pytest.approx(theirs["train/critic_loss"], rel=1e-4)
        if update % 2 == 0:
            loss = learner.update_actor(batch.observations)[0]["loss/policy"]
            assert loss.item() == pytest.approx(theirs["train/actor_loss"], rel=1e-4)
    assert_same_weights(weights, starts)


@pytest.mark.parametrize("name", CONTINUOUS_ONLY)
def test_a_time_limit_keeps_the_next_value_and_termination_drops_it(name):
    learner = plain(
        quick(name, world("Valves"), gamma=0.5, **{"initial_temperature": 1e-20} if name == "sac" else {})
    )
    for critics, values in ((learner.critics, [0.0, 0.0]), (learner.target_critics, [6.0, 4.0])):
        critics.weights[-1].data.zero_()
        critics.biases[-1].data[:, 0, 0] = torch.tensor(values)
    states, terminated = torch.zeros(2, 1), torch.tensor([True, False])
    batch = Steps(
        states, torch.zeros(2, 2), torch.ones(2), states, terminated, ended=torch.ones(2, dtype=bool)
    )
    noise, mean_square = learner.draw_noise(batch), (1**2 + (1 + 0.5 * 4) ** 2) / 2
    if name == "sac":
        assert learner.update(batch, *noise)[0]["loss/value"].item() == mean_square
    else:
        assert learner.update_critics(batch, noise)["loss/value"].item() == 2 * mean_square


@pytest.mark.parametrize(
    ("name", "entropy"), [("sac", 0.68), ("td3", math.log(0.1 * math.sqrt(2 * math.pi * math.e)))]
)
def test_all_four_curves_are_drawn_and_playback_shows_the_policy(name, entropy, train):
    (run,) = train(quick(name, steps=100, task={"max_episode_steps": 20}))
    curves = run.curves()
    assert set(main_metrics("control")) <= curves.keys() <= CATALOGUE.keys()
    assert curves["entropy"].values[0] == pytest.approx(math.log(2))  # The warm-up is uniform.
    assert curves["entropy"].values[-1] == pytest.approx(entropy, abs=0.15)
    assert (curves["kl/update"].values > 0).all() and curves["kl/update"].values.max() < 0.1
    frame = next(play(run, "last", 0))
    assert frame.action == frame.mean and frame.bounds == ((-2, 2),) and math.isfinite(frame.value)
    assert name == "sac" or frame.spread == pytest.approx([0.2])


def test_a_squashed_gaussian_agrees_with_torchs_and_stays_finite_where_tanh_saturates():
    mean, log_std, noise = (
        torch.tensor([[0.3, -1.0]]),
        torch.tensor([[-0.5, 0.2]]),
        torch.tensor([[1.2, 0.4]]),
    )
    actions, log_probs = SquashedGaussian(Gaussian(mean, log_std)).sample(noise)
    theirs = TransformedDistribution(Normal(mean, log_std.exp()), TanhTransform())
    torch.testing.assert_close(log_probs, theirs.log_prob(actions).sum(-1))
    assert SquashedGaussian(Gaussian(mean + 50, log_std)).sample(noise)[1].isfinite().all()


def test_the_warm_up_is_uniform_between_the_bounds():
    learner = plain(quick("sac", world("Valves")))
    actions = learner.collector.collect(uniform_actions, 1000).actions[0]
    given = np.array(learner.setup.spaces.actions.for_environment(actions))
    np.testing.assert_allclose(np.percentile(given[:, 0], [0, 25, 50, 75, 100]), [10, 15, 20, 25, 30], atol=1)
