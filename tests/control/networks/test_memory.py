"""PPO with an LSTM."""

import numpy as np
import pytest
import torch

from tests.control.building import learnt, plain, quick, world
from workbench.control.playback.player import play
from workbench.control.rollouts.batches import estimate_advantages, minibatches

LSTM = {"network": "lstm", "lstm_size": 8, "hidden_sizes": []}


def played(minibatch_size=6):
    """PPO's second rollout, which begins in the middle of episodes, as a rollout and as a batch."""
    ppo = plain(
        quick("ppo", world("Counter"), **LSTM, minibatch_size=minibatch_size, gae_lambda=0.0, gamma=1.0)
    )
    ppo.actor.network[0].weight.data.mul_(100)
    rollouts = []
    for _ in range(2):
        rollouts.append(rollout := ppo.collector.collect(ppo.act, 15))
        batch = estimate_advantages(rollout, ppo.actor, ppo.critic, ppo.settings, ppo.memory)
    assert not rollouts[0].ended[:, -1].all()
    return ppo, rollout, batch


def from_the_episodes_start(network, count):
    """Counter shows 0, 1, 2 and so on, so the count says all that an episode has seen."""
    outputs, _ = network.lstm(torch.arange(count + 1.0)[:, None])
    return network.network(outputs[-1])


@pytest.mark.parametrize("minibatch_size", [2, 30])
@torch.no_grad()
def test_each_step_is_judged_with_the_memory_of_its_own_episode_and_no_other(minibatch_size):
    ppo, rollout, batch = played(minibatch_size)
    counts = rollout.observations[..., 0].ravel().tolist()
    logits = torch.stack([from_the_episodes_start(ppo.actor, count) for count in counts])
    values, following = (
        torch.cat([from_the_episodes_start(ppo.critic, count + ahead) for count in counts])
        for ahead in (0, 1)
    )
    torch.testing.assert_close(batch.old_policy.logprobs, logits.log_softmax(-1))
    torch.testing.assert_close(batch.old_values, values)
    targets = rollout.rewards.ravel() + following.numpy() * ~rollout.terminated.ravel()
    np.testing.assert_allclose(batch.value_targets, targets, atol=1e-5)


def test_minibatches_are_whole_sequences_that_give_the_policy_that_acted():
    ppo, _, batch = played()
    pieces = list(minibatches(batch, 1, 6, ppo.random))
    assert len(pieces) > 3 and sum(len(piece.actions) for piece in pieces) == 30
    for piece in pieces:
        counts, starts = piece.observations.features[:, 0].numpy(), piece.observations.starts
        assert starts[0] and (np.diff(counts)[~starts[1:]] == 1).all()
        torch.testing.assert_close(ppo.actor(piece.observations).log_prob(piece.actions), piece.old_log_probs)


def test_an_lstm_recalls_what_an_mlp_cannot_in_evaluation_and_in_playback(train):
    settings = {"learning_rate": 0.02, "gamma": 0.0, "epochs": 4, "minibatch_size": 64}
    (run,) = train(quick("ppo", world("Recall"), 960, **LSTM | settings))
    assert run.record().summary["eval/return"] == 4
    assert [list(play(run, "last", seed))[-1].episode_return for seed in range(6)] == [4] * 6
    assert learnt(quick("ppo", world("Recall"), 960, **settings)) < 3.5
