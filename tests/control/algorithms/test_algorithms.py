"""What each algorithm must compute, on worlds whose answers are known."""

import math
from collections import Counter
from dataclasses import replace
from random import Random

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from tests.control.building import REWARD_LEARNERS, build, quick, run_bare, world
from workbench.control.networks.schedules import scheduled
from workbench.control.rollouts.collector import Rollout
from workbench.control.rollouts.exploration import Explorer
from workbench.control.rollouts.replay_buffer import ReplayBuffer, Transitions
from workbench.runs.metrics.catalogue import CATALOGUE, main_metrics

SMALL = {"hidden_sizes": [16], "learning_rate": 0.05, "max_gradient_norm": 0}
FITS_VALUES_FAST = {
    "q-learning": {"learning_rate": 0.5},
    "dqn": SMALL | {"learning_rate": 0.02, "rollout_steps": 10, "target_update_every": 10},
    "reinforce": SMALL | {"episodes": 8},
    "a2c": SMALL | {"envs": 1, "rollout_steps": 7, "learning_rate": 0.03, "learning_rate_schedule": "linear"},
    "trpo": SMALL | {"rollout_steps": 16, "epochs": 8, "conjugate_steps": 1},
    "ppo": SMALL | {"rollout_steps": 16, "epochs": 4, "minibatch_size": 32},
}


def series(updates, name):
    return np.array([update.metrics[name] for update in updates if name in update.metrics])


def value_of_the_one_state(name, task, steps=1000, **settings):
    trainer = build(
        quick(name, world("OneState"), steps, task, gamma=0.9, **FITS_VALUES_FAST[name] | settings)
    )
    (updates,) = run_bare(trainer)
    (value,) = trainer.agent(0).values(np.zeros((1, 1)))
    assert updates[-1].metrics["value/mean"] == pytest.approx(value, rel=0.1)
    return value


@pytest.mark.parametrize("name", REWARD_LEARNERS)
def test_a_time_limit_is_not_the_end_of_the_world(name):
    assert value_of_the_one_state(name, {"max_episode_steps": 5}) == pytest.approx(10, abs=0.5)


@pytest.mark.parametrize("name", REWARD_LEARNERS)
def test_termination_ends_the_return_even_at_the_time_limit(name):
    task = {"max_episode_steps": 1, "env_args": {"life": 1}}
    assert value_of_the_one_state(name, task, steps=400) == pytest.approx(1, abs=0.15)


def test_values_are_in_true_units_when_rewards_are_normalised():
    value = value_of_the_one_state("ppo", {"max_episode_steps": 5}, normalise_rewards=True)
    assert value == pytest.approx(10, abs=0.5)


@pytest.mark.parametrize("steps", [50, None])
def test_no_stored_transition_spans_two_episodes(steps):
    trainer = build(quick("ppo", world("Counter")), seeds=[0, 1])
    rollout = trainer.collect(trainer.behaviour(), steps)
    before, after = rollout.observations[..., 0], rollout.next_observations[..., 0]
    assert (after == before + 1)[rollout.played].all() and (rollout.rewards == after).all()
    follows = rollout.played[..., 1:]
    assert (before[..., 1:] == np.where(rollout.ended, 0, after)[..., :-1])[follows].all()
    assert (rollout.ended.sum(-1) >= 10).all() if steps else (rollout.ended.sum(-1) == 1).all()
    assert trainer.collector.steps.tolist() == rollout.played.sum((1, 2)).tolist()


@pytest.mark.parametrize("rollout_steps", [65, 1])
def test_a_minibatch_of_one_sample_stays_finite(rollout_steps):
    (updates,) = run_bare(
        build(quick("ppo", steps=2 * rollout_steps, envs=1, rollout_steps=rollout_steps, minibatch_size=64))
    )
    assert len(updates) == 2 and np.isfinite(series(updates, "loss/total")).all()


@pytest.mark.parametrize("name", REWARD_LEARNERS)
def test_all_four_curves_are_true_and_every_metric_is_catalogued(name, train):
    (run,) = train(quick(name, steps=300))
    curves = run.curves()
    assert set(main_metrics("control")) <= curves.keys() <= CATALOGUE.keys()
    assert all(
        np.isfinite(curves[metric].values).all() and curves[metric].values.max() > 0
        for metric in main_metrics("control")
    )
    assert curves["entropy"].values[0] == pytest.approx(math.log(2), abs=1e-3)
    assert (curves["reward/mean"].values == curves["episode/length"].values).all()
    assert "eval/return" in curves and "eval/success" not in curves


@pytest.mark.parametrize("name", ["ppo", "a2c", "trpo", "reinforce"])
def test_the_logged_kl_is_between_the_policies_before_and_after_on_the_batch(name):
    trainer, seen = build(quick(name, steps=1, learning_rate=0.01)), []
    collect = trainer.collect
    trainer.collect = lambda *arguments, **more: seen.append(collect(*arguments, **more)) or seen[-1]
    before = trainer.agent(0)
    ((update,),) = run_bare(trainer)
    states = seen[0].observations[seen[0].played]
    old, new = before.probabilities(states), trainer.agent(0).probabilities(states)
    assert update.metrics["kl/update"] == pytest.approx((old * np.log(old / new)).sum(-1).mean(), rel=0.01)


def test_one_step_of_q_learning_has_its_hand_computed_curves():
    settings = {"learning_rate": 0.5, "epsilon_start": 0.2, "gamma": 0.9, "initial_value": 2}
    ((update,),) = run_bare(build(quick("q-learning", world("OneState"), steps=1, **settings)))
    # The tie gave 0.5 each. Then the target 1 + 0.9 * 2 lifts one action to 2.4, giving 0.9 and 0.1.
    expected = {
        "loss/total": 0.8**2,
        "value/mean": 2.4,
        "entropy": -0.9 * math.log(0.9) - 0.1 * math.log(0.1),
        "kl/update": 0.5 * math.log(0.5 / 0.9) + 0.5 * math.log(0.5 / 0.1),
    }
    assert {name: update.metrics[name] for name in expected} == pytest.approx(expected)


@pytest.mark.parametrize(
    ("explorer", "expected"),
    [
        (Explorer(kind="epsilon-greedy", amount=0.3), [0.45, 0.1, 0.45]),
        (Explorer(kind="boltzmann", amount=2.0), [0.4, 0.2, 0.4]),
    ],
)
def test_exploration_has_its_probabilities_and_breaks_ties_at_random(explorer, expected):
    values, random = [1000 + math.log(4), 1000, 1000 + math.log(4)], Random(0)
    np.testing.assert_allclose(np.exp(explorer.log_probabilities(np.array(values))), expected)
    counts = Counter(explorer.choose(values, random) for _ in range(5000))
    np.testing.assert_allclose([counts[action] / 5000 for action in range(3)], expected, atol=0.02)


def test_the_collector_samples_actions_with_the_policys_probabilities():
    trainer = build(quick("ppo", world("OneState"), envs=8))
    trainer.actor.layers[-1][0].zero_()
    trainer.actor.layers[-1][1].copy_(torch.tensor([0.2, 0.8]).log())
    assert trainer.collect(trainer.behaviour(), 400).actions.mean() == pytest.approx(0.8, abs=0.02)
    trainer = build(quick("ppo", "Pendulum-v1", initial_spread=3.0))
    assert trainer.collect(trainer.behaviour(), 400).actions.std() == pytest.approx(3, rel=0.1)


def test_schedules_and_exploration_fall_as_documented():
    assert [scheduled(2, kind, 0.25) for kind in ("constant", "linear", "cosine")] == pytest.approx(
        [2, 1.5, 1 + 0.5**0.5]
    )
    settings = build(quick("q-learning", epsilon_end=0.2, temperature_start=4, temperature_end=1)).settings
    assert [Explorer.at(settings, progress).amount for progress in (0, 0.25, 0.9)] == pytest.approx(
        [1, 0.6, 0.2]
    )
    assert Explorer.at(settings.model_copy(update={"exploration": "boltzmann"}), 0.25).amount == 2


def rollout_of(observations, rewards, ends):
    """One member's steps, from nested lists of [envs][steps]."""
    observations, ends = np.array([observations], np.float32)[..., None], np.array([ends], bool)
    played = ends[..., ::-1].cumsum(-1)[..., ::-1] > 0
    rewards = np.array([rewards], np.float32)
    return Rollout(
        observations, np.zeros(ends.shape, int), rewards, np.roll(observations, -1, 2), ends, ends, played
    )


@pytest.mark.parametrize(("target", "value_of_a"), [("monte-carlo", 0.0), ("td", 0.75), ("gae", 0.375)])
def test_the_critic_targets_disagree_on_the_eight_episodes_as_in_the_textbook(target, value_of_a):
    rollout = rollout_of([[0] + [1] * 8], [[0, 0, *[1] * 6, 0]], [[0] + [1] * 8])
    settings = {"hidden_sizes": [], "gamma": 1, "gae_lambda": 0.5, "learning_rate": 0.03, "epochs": 1}
    trainer = build(quick("trpo", world("Counter"), critic_target=target, **settings))
    for _ in range(300):
        trainer.fit_critic(trainer.prepare(rollout))
    np.testing.assert_allclose(
        trainer.agent(0).values(np.array([[0], [1]], "f")), [value_of_a, 0.75], atol=0.01
    )


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({"baseline": "none"}, [2, 2, 5]),
        ({"baseline": "none", "returns": "whole"}, [2, 2, 5]),
        ({"baseline": "none", "gamma": 1}, [3, 2, 5]),
        ({"baseline": "none", "gamma": 1, "returns": "whole"}, [3, 3, 5]),
        ({"baseline": "mean"}, [-1, -1, 2]),
        ({"baseline": "learned"}, [1, -2, 3]),
        ({"baseline": "learned", "returns": "whole"}, [1, 1, 3]),
        ({"baseline": "none", "normalise_returns": True}, [-(3**-0.5), -(3**-0.5), 2 * 3**-0.5]),
    ],
)
def test_reinforce_weighs_actions_by_its_choice_of_return_and_baseline(settings, expected):
    padding = [0] * 62
    rollout = rollout_of(
        [[1, 4, *padding], [2, 0, *padding]],
        [[1, 2, *padding], [5, 0, *padding]],
        [[0, 1, *padding], [1, 0, *padding]],
    )
    trainer = build(quick("reinforce", world("Counter"), **{"gamma": 0.5, "hidden_sizes": []} | settings))
    if trainer.critic:
        trainer.critic.layers[0][0].fill_(1)
    played = torch.tensor(rollout.played.copy())
    advantages = trainer.advantages(
        trainer.returns_to_go(rollout), trainer.values(rollout.observations), played
    )
    assert advantages[played].tolist() == pytest.approx(expected) and not advantages[~played].any()


@pytest.mark.parametrize(
    ("objective", "expected"), [("clip", -1.2), ("plain", -2.0), ("penalty", -2 + 3 * 0.130812)]
)
def test_each_of_ppos_objectives_has_its_hand_computed_loss(objective, expected):
    trainer = build(
        quick("ppo", world("OneState"), objective=objective, kl_coef=3, normalise_advantages=False)
    )
    trainer.actor.layers[-1][0].zero_()
    batch = trainer.prepare(trainer.collect_rollout())
    # The action had a probability of 1/4, and now has 1/2.
    old = batch.old_policy.map(lambda logprobs: torch.tensor([0.25, 0.75]).log().expand_as(logprobs))
    actions, ones = torch.zeros_like(batch.actions), torch.ones_like(batch.advantages)
    batch = replace(
        batch, actions=actions, old_policy=old, old_logprobs=old.log_prob(actions), advantages=ones
    )
    assert trainer.losses(batch, 0.2)["loss/policy"].item() == pytest.approx(expected)


def test_the_penalty_adapts_beta_to_each_updates_kl():
    (updates,) = run_bare(build(quick("ppo", steps=320, objective="penalty", target_kl=1e-9)))
    assert series(updates, "kl/coefficient").tolist() == [1, 2, 4, 8, 16]


@pytest.mark.parametrize("env", ["CartPole-v1", "Pendulum-v1"])
def test_no_step_of_trpo_passes_the_kl_limit(env):
    history = run_bare(build(quick("trpo", env, steps=640, max_kl=0.3, damping=1e-4), seeds=[0, 1]))
    kl, taken = (
        np.concatenate([series(updates, name) for updates in history])
        for name in ("kl/update", "policy/step_fraction")
    )
    assert 0.15 < kl.max() <= 0.3 and (taken < 1).any()


@pytest.mark.parametrize(
    ("settings", "target"), [({}, 0.8), ({"double": True}, 0.2), ({"target_update_every": 0}, 0.1)]
)
def test_dqns_target_comes_from_the_network_that_its_settings_name(settings, target):
    trainer = build(quick("dqn", world("OneState"), hidden_sizes=[], gamma=1, **settings))
    for network, values in ((trainer.target, [0.8, 0.2]), (trainer.online, [0.0, 0.1])):
        network.layers[0][0].zero_()
        network.layers[0][1].copy_(torch.tensor(values))
    state, zero = np.zeros((1, 1, 1), "f"), np.zeros((1, 1), "f")
    loss = trainer.learn(
        Transitions(state, zero.astype(int), zero, state, zero.astype(bool), zero.astype(int))
    )[0]["loss/total"]
    assert loss.item() == pytest.approx(target**2 / 2)


@given(st.integers(1, 9), st.lists(st.integers(1, 12), min_size=1, max_size=5))
def test_the_replay_buffer_holds_exactly_the_latest_steps(capacity, lengths):
    replay, counts = ReplayBuffer(1, capacity, 1), list(range(1, sum(lengths) + 1))
    for steps in np.split(counts, np.cumsum(lengths)[:-1]):
        replay.add(rollout_of([steps], [steps], [steps * 0]))
    batch = replay.sample(300, [np.random.default_rng(0)])
    assert (
        set(batch.rewards[0]) == set(counts[-capacity:])
        and (batch.observations[..., 0] == batch.rewards).all()
    )


def test_evaluating_does_not_shift_training(train):
    (often,), (never,) = (train(quick("ppo", training={"eval_every": every})) for every in (64, 0))
    assert len(often.checkpoints().all()) == 3 and often.record().summary == never.record().summary


def test_a_stop_does_not_wait_for_a_long_rollout():
    trainer, calls = build(quick("ppo", steps=10**6, envs=1, rollout_steps=10**6)), []
    trainer.train(lambda updates: calls.append(updates) or ())
    assert calls == [{}] and trainer.evaluate([0], final=True)[0].metrics["eval/return"] > 0


def test_steps_drawn_from_the_buffer_share_a_place_only_if_they_are_the_same_step():
    replay, steps = ReplayBuffer(1, 7, 1), np.arange(10)
    replay.add(rollout_of([steps], [steps], [steps * 0]))
    batch = replay.sample(50, [np.random.default_rng(0)])
    assert (batch.places == batch.rewards % 7).all()
