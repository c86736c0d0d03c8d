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

from tests.control import worlds
from tests.control.building import REWARD_LEARNERS, build, plain, quick, run_bare, world
from workbench.control.envs.spaces import Spaces
from workbench.control.networks.schedules import KlPenalty, scheduled
from workbench.control.rollouts.batches import Steps, estimate_advantages
from workbench.control.rollouts.exploration import Explorer
from workbench.control.rollouts.replay_buffer import ReplayBuffer
from workbench.control.rollouts.rollout import Rollout
from workbench.objectives.distributions import Categorical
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
    updates = run_bare(trainer)
    (value,) = trainer.agent().values(np.zeros((1, 1)))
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
    ppo = plain(quick("ppo", world("Counter")))
    rollout = ppo.collector.collect(ppo.act, steps) if steps else ppo.collector.collect_episodes(ppo.act)
    before, after = rollout.observations[..., 0], rollout.next_observations[..., 0]
    assert (after == before + 1).all() and (rollout.rewards == after).all()
    assert (before[:, 1:] == np.where(rollout.ended, 0, after)[:, :-1]).all()
    assert (rollout.ended.sum(1) >= 10).all() if steps else rollout.ended.sum() == 2 and rollout.ended[0, -1]


@pytest.mark.parametrize("rollout_steps", [65, 1])
def test_a_minibatch_of_one_sample_stays_finite(rollout_steps):
    updates = run_bare(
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
    trainer, seen = build(quick(name, steps=1, learning_rate=0.01), backend="torch"), []
    collector, method = trainer.learner.collector, "collect_episodes" if name == "reinforce" else "collect"
    collect = getattr(collector, method)
    setattr(collector, method, lambda *arguments: seen.append(collect(*arguments)) or seen[-1])
    before = trainer.agent()
    (update,) = run_bare(trainer)
    states = seen[0].observations.reshape(-1, 4)
    old, new = before.probabilities(states), trainer.agent().probabilities(states)
    assert update.metrics["kl/update"] == pytest.approx((old * np.log(old / new)).sum(-1).mean(), rel=0.01)


def test_one_step_of_q_learning_has_its_hand_computed_curves():
    settings = {"learning_rate": 0.5, "epsilon_start": 0.2, "gamma": 0.9, "initial_value": 2}
    (update,) = run_bare(build(quick("q-learning", world("OneState"), steps=1, **settings)))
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
    ppo = plain(quick("ppo", world("OneState"), envs=8))
    set_outputs(ppo.actor, np.log([0.2, 0.8]))
    assert ppo.collector.collect(ppo.act, 400).actions.mean() == pytest.approx(0.8, abs=0.02)
    ppo = plain(quick("ppo", "Pendulum-v1", initial_spread=3.0))
    assert ppo.collector.collect(ppo.act, 400).actions.std() == pytest.approx(3, rel=0.1)


def test_schedules_and_exploration_fall_as_documented():
    assert [scheduled(2, kind, 0.25) for kind in ("constant", "linear", "cosine")] == pytest.approx(
        [2, 1.5, 1 + 0.5**0.5]
    )
    settings = plain(quick("q-learning", epsilon_end=0.2, temperature_start=4, temperature_end=1)).settings
    assert [Explorer.at(settings, progress).amount for progress in (0, 0.25, 0.9)] == pytest.approx(
        [1, 0.6, 0.2]
    )
    assert Explorer.at(settings.model_copy(update={"exploration": "boltzmann"}), 0.25).amount == 2


def set_outputs(module, outputs):
    """Whatever it observes."""
    module.network[-1].weight.data.zero_()
    module.network[-1].bias.data.copy_(torch.as_tensor(outputs))


def rollout_of(observations, rewards, ends):
    """From nested lists of [envs][steps]."""
    observations, ends = np.array(observations, np.float32)[..., None], np.array(ends, bool)
    rewards = np.array(rewards, np.float32)
    return Rollout(observations, np.zeros(ends.shape, int), rewards, np.roll(observations, -1, 1), ends, ends)


@pytest.mark.parametrize(("target", "value_of_a"), [("monte-carlo", 0.0), ("td", 0.75), ("gae", 0.375)])
def test_the_critic_targets_disagree_on_the_eight_episodes_as_in_the_textbook(target, value_of_a):
    rollout = rollout_of([[0] + [1] * 8], [[0, 0, *[1] * 6, 0]], [[0] + [1] * 8])
    settings = {"hidden_sizes": [], "gamma": 1, "gae_lambda": 0.5, "learning_rate": 0.03, "epochs": 1}
    trainer = plain(quick("trpo", world("Counter"), critic_target=target, **settings))
    for _ in range(300):
        trainer.update_critic(
            estimate_advantages(rollout, trainer.actor, trainer.critic, trainer.settings), 0
        )
    np.testing.assert_allclose(
        trainer.agent().values(np.array([[0], [1]], "f")), [value_of_a, 0.75], atol=0.01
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
    rollout = rollout_of([[1, 4, 2]], [[1, 2, 5]], [[0, 1, 1]])
    steps = Steps.of(rollout.map(lambda array: array[0]), torch.device("cpu"))
    learner = plain(quick("reinforce", world("Counter"), **{"gamma": 0.5, "hidden_sizes": []} | settings))
    if learner.critic:
        learner.critic.network[0].weight.data.fill_(1)
    advantages = learner.advantages(
        learner.returns_to_go(steps), learner.values(steps.observations), steps.ended
    )
    assert advantages.tolist() == pytest.approx(expected)


@pytest.mark.parametrize(
    ("objective", "expected"), [("clip", -1.2), ("plain", -2.0), ("penalty", -2 + 3 * 0.130812)]
)
def test_each_of_ppos_objectives_has_its_hand_computed_loss(objective, expected):
    ppo = plain(quick("ppo", world("OneState"), objective=objective, kl_coef=3, normalise_advantages=False))
    set_outputs(ppo.actor, [0.0, 0.0])
    batch = estimate_advantages(ppo.collector.collect(ppo.act, 4), ppo.actor, ppo.critic, ppo.settings)
    # The action had a probability of 1/4, and now has 1/2.
    old = Categorical(torch.tensor([0.25, 0.75]).log().expand(8, 2))
    actions, ones = torch.zeros_like(batch.actions), torch.ones_like(batch.advantages)
    batch = replace(
        batch, actions=actions, old_policy=old, old_log_probs=old.log_prob(actions), advantages=ones
    )
    assert ppo.losses(batch, 0.2)["loss/policy"].item() == pytest.approx(expected)


@pytest.mark.parametrize(("kl", "beta"), [(0.0151, 2), (0.0149, 1), (0.0067, 1), (0.0066, 0.5)])
def test_beta_doubles_above_one_and_a_half_targets_and_halves_below_two_thirds(kl, beta):
    penalty = KlPenalty(1.0, target=0.01)
    penalty.adapt(kl)
    assert penalty.beta == beta


def test_beta_recovers_from_a_long_calm():
    penalty = KlPenalty(1.0, target=0.01)
    for kl in [0.0] * 3000 + [1.0] * 14:
        penalty.adapt(kl)
    assert penalty.beta > 1


def test_the_penalty_adapts_beta_to_each_updates_kl():
    updates = run_bare(build(quick("ppo", steps=320, objective="penalty", target_kl=1e-9)))
    assert series(updates, "kl/coefficient").tolist() == [1, 2, 4, 8, 16]


@pytest.mark.parametrize("env", ["CartPole-v1", "Pendulum-v1"])
def test_no_step_of_trpo_passes_the_kl_limit(env):
    history = [run_bare(build(quick("trpo", env, 640, max_kl=0.3, damping=1e-4), seed)) for seed in (0, 1)]
    kl, taken = (
        np.concatenate([series(updates, name) for updates in history])
        for name in ("kl/update", "policy/step_fraction")
    )
    assert 0.15 < kl.max() <= 0.3 and (taken < 1).any()


@pytest.mark.parametrize(
    ("settings", "target"), [({}, 0.8), ({"double": True}, 0.2), ({"target_update_every": 0}, 0.1)]
)
def test_dqns_target_comes_from_the_network_that_its_settings_name(settings, target):
    dqn = plain(quick("dqn", world("OneState"), hidden_sizes=[], gamma=1, **settings))
    set_outputs(dqn.target, [0.8, 0.2])
    set_outputs(dqn.online, [0.0, 0.1])
    loss = dqn.update(Steps.of(Rollout.blank(dqn.setup.spaces, 1), dqn.online.device))["loss/total"]
    assert loss.item() == pytest.approx(target**2 / 2)


@given(st.integers(1, 9), st.lists(st.integers(1, 12), min_size=1, max_size=5))
def test_the_replay_buffer_holds_exactly_the_latest_steps(capacity, lengths):
    replay, counts = ReplayBuffer(Spaces.of(worlds.Counter()), capacity), list(range(1, sum(lengths) + 1))
    for steps in np.split(counts, np.cumsum(lengths)[:-1]):
        replay.add(rollout_of([steps], [steps], [steps * 0]))
    batch = replay.sample(300, np.random.default_rng(0))
    assert (
        set(batch.rewards) == set(counts[-capacity:]) and (batch.observations[..., 0] == batch.rewards).all()
    )


def test_evaluating_does_not_shift_training(train):
    (often,), (never,) = (train(quick("ppo", training={"eval_every": every})) for every in (64, 0))
    assert len(often.checkpoints().all()) == 3 and often.record().summary == never.record().summary


@pytest.mark.parametrize("backend", ["torch", "compiled"])
def test_a_stop_does_not_wait_for_a_long_rollout(backend):
    trainer, calls = build(quick("ppo", steps=10**6, envs=1, rollout_steps=10**6), backend=backend), []
    trainer.train(lambda updates: calls.append(updates) or ())
    assert calls == [{}] and trainer.evaluate([0], final=True)[0].metrics["eval/return"] > 0


@pytest.mark.parametrize("backend", ["torch", "auto"])
@pytest.mark.parametrize("name", REWARD_LEARNERS)
def test_a_reward_of_nan_reaches_the_loss(name, backend):
    updates = run_bare(build(quick(name, world("Poisoned"), 64, {"max_episode_steps": 4}), backend=backend))
    assert math.isnan(updates[-1].metrics["loss/total"])
