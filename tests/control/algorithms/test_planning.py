"""SARSA, Dyna-Q and value iteration, against values worked by hand and against linear programming."""

import math
from collections import Counter
from pathlib import Path
from random import Random

import gymnasium as gym
import numpy as np
import pytest
from scipy.optimize import linprog

from tests.control.building import build, quick, run_bare, world
from workbench.control.networks.q_table import MaskedState
from workbench.control.rollouts.table_model import TableModel, Transition
from workbench.objectives.temporal_difference import td_update
from workbench.runs.metrics.catalogue import CATALOGUE, main_metrics
from workbench.runs.metrics.selection import why_absent
from workbench.system.errors import InputError

LISTED, MASKED = (f"{Path(__file__).parents[1] / 'tables.py'}:{name}" for name in ("Listed", "Masked"))
AT_RANDOM = {"epsilon_start": 1, "epsilon_end": 1}


def trained(document):
    trainer = build(document, backend="torch")
    run_bare(trainer)
    return trainer.agent()


def q_values(agent, *states):
    return agent.outputs(agent.spaces.observations.pack(states))


def optimal_values(env, gamma, **arguments):
    """The least V that no backup exceeds (Puterman, 1994, section 6.9). It shares nothing with sweeping."""
    table, rows, rewards = gym.make(env, **arguments).unwrapped.P, [], []
    for state, actions in table.items():
        for outcomes in actions.values():
            rows.append(row := np.zeros(len(table)))
            row[state] = -1
            for chance, after, _, terminated in outcomes:
                row[after] += gamma * chance * (not terminated)
            rewards.append(sum(chance * reward for chance, _, reward, _ in outcomes))
    return linprog(np.ones(len(table)), np.array(rows), -np.array(rewards), bounds=(None, None)).x


def test_an_update_moves_a_value_part_of_the_way_to_its_target():
    assert td_update(value=2, reward=1, next_value=10, gamma=0.5, rate=0.25) == (6, 4, 3)


@pytest.mark.parametrize(("name", "steps"), [("sarsa", 1000), ("dyna-q", 100)])
def test_a_time_limit_bootstraps_and_termination_does_not(name, steps):
    for task, value in (({"max_episode_steps": 5}, 10), ({"env_args": {"life": 1}}, 1)):
        agent = trained(quick(name, world("OneState"), steps, task, gamma=0.9, learning_rate=0.5))
        assert q_values(agent, 0) == pytest.approx(value, abs=0.05)


def test_sarsa_values_the_exploring_policy_where_q_learning_values_the_greedy_one():
    settings = AT_RANDOM | {"gamma": 0.9, "learning_rate": 0.02, "learning_rate_schedule": "linear"}
    sarsa, greedy = (trained(quick(name, MASKED, 8000, **settings)) for name in ("sarsa", "q-learning"))
    # Walking is worth 0.9 × 2. Gambling is worth g = 1.25 + 0.675 V, where V is (1.8 + g) / 2, or g itself.
    assert q_values(sarsa, 3)[0] == pytest.approx([1.8, 1.8575 / 0.6625], abs=0.3)
    assert q_values(greedy, 3)[0] == pytest.approx([1.8, 1.25 / 0.325], abs=0.3)


def test_sarsa_takes_the_action_that_its_target_used_also_across_points_of_the_curves():
    trainer = build(quick("sarsa", world("OneState"), 40, **AT_RANDOM))
    table, taken, valued = trainer.learner.table, [], []
    value, update = table.value, table.update
    table.value = lambda state, action: valued.append(action) or value(state, action)
    table.update = lambda key, action, *rest: taken.append(action) or update(key, action, *rest)
    assert len(run_bare(trainer)) == 40 and valued[:-1] == taken[1:] and set(taken) == {0, 1}


def test_one_step_of_dyna_q_has_its_hand_computed_curves():
    settings = {"learning_rate": 0.5, "epsilon_start": 0.2, "gamma": 0.9, "planning_steps": 2}
    (update,) = run_bare(build(quick("dyna-q", world("OneState"), steps=1, **settings)))
    # The real step lifts one action from 0 to 0.5, and its two repeats to 0.975 and 1.42625.
    expected = {"loss/total": 1, "value/mean": 1.42625, "kl/update": math.log(0.5) - math.log(0.09) / 2}
    assert {name: update.metrics[name] for name in expected} == pytest.approx(expected)


def test_dyna_q_without_planning_is_q_learning():
    dyna = run_bare(build(quick("dyna-q", "Taxi-v4", 600, planning_steps=0)))
    assert dyna == run_bare(build(quick("q-learning", "Taxi-v4", 600), backend="torch"))


def test_the_model_draws_each_outcome_as_often_as_it_came_with_its_mean_reward():
    model, here, there = TableModel(1), MaskedState((0,), (0,)), MaskedState((1,), (0,))
    for reward, after, terminated in ((1, here, False), (2, here, False), (6, here, False), (5, there, True)):
        model.add(Transition((0,), 0, reward, after, terminated))
    random = Random(0)
    drawn = Counter(model.sample(random)[2:] for _ in range(2000))
    assert drawn == pytest.approx({(3, here, False): 1500, (5, there, True): 500}, abs=60)


def test_dyna_q_finds_the_values_of_a_gamble_and_obeys_masks_in_its_planning():
    settings = {"gamma": 0.9, "learning_rate": 0.01, "learning_rate_schedule": "linear", "initial_value": 9}
    run_bare(trainer := build(quick("dyna-q", MASKED, 2000, **AT_RANDOM | settings)))
    # Planning converges to the values of the odds that the model has seen, which are only near the true 1/4.
    model = trainer.learner.model.state()
    won = np.average(model["terminated"], weights=model["counts"] * (model["actions"] == 1))
    gamble = (8 * won - (1 - won)) / (1 - 0.9 * (1 - won))
    assert won == pytest.approx(0.25, abs=0.06)
    walking, gambling = q_values(trainer.agent(), 3)[0]
    # Sampled updates leave a standard deviation of 0.2. One outcome alone is worth 8 or -10.
    assert walking == pytest.approx(1.8) and gambling == pytest.approx(gamble, abs=0.6)


def test_two_sweeps_have_their_hand_computed_values():
    trainer = build(quick("value-iteration", LISTED, 2, gamma=0.9))
    first, second = run_bare(trainer)
    assert (first.metrics["loss/total"], second.metrics["loss/total"]) == pytest.approx((2, 1.8))
    agent = trainer.agent()
    assert q_values(agent, 3)[0] == pytest.approx([1.8, 1.25 + 0.675 * 1.25])
    assert agent.act(np.float32([[3], [4]])).tolist() == [1, 0]


def test_a_plan_gives_up_an_action_that_the_mask_forbids():
    agent = trained(quick("value-iteration", MASKED, 100, gamma=0.9, trials=1))
    assert q_values(agent, 3)[0] == pytest.approx([1.8, 1.25 / 0.325])


@pytest.mark.parametrize(
    ("env", "arguments"),
    [("FrozenLake8x8-v1", {}), ("CliffWalking-v1", {"is_slippery": True}), ("Taxi-v4", {"is_rainy": True})],
)
def test_value_iteration_agrees_with_linear_programming(env, arguments):
    task = {"env_args": arguments, "max_episode_steps": 3}
    agent = trained(quick("value-iteration", env, 400, task, gamma=0.95, trials=1))
    expected = optimal_values(env, 0.95, **arguments)
    assert q_values(agent, *range(len(expected))).max(1) == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("name", ["sarsa", "dyna-q", "value-iteration"])
def test_each_has_its_curves_and_its_map_or_says_why_not(name, train):
    (run,) = train(quick(name, "CliffWalking-v1", 40, {"max_episode_steps": 15}))
    curves = run.curves()
    absent = {each for each in main_metrics("control") if each not in curves}
    assert curves.keys() <= CATALOGUE.keys() and not run.record().notices
    assert all(np.isfinite(curve.values).all() for curve in curves.values())
    if name == "value-iteration":
        assert absent == {"kl/update"} and "greedy" in why_absent(run.record(), "kl/update")
        assert run.record().summary["eval/return"] == -13
    else:
        assert not absent
    assert run.grid().cells[36].value < 0


@pytest.mark.parametrize(
    ("env", "task", "words"),
    [
        ("CartPole-v1", {}, "has none. Choose Dyna-Q"),
        ("FrozenLake-v1", {"wrappers": ["FlattenObservation"]}, "Remove any wrapper"),
        (LISTED, {"env_args": {"gamble": [[0.5, 5, 1, True]]}}, r"P\[3\]\[2\] add up to 0.5"),
        (LISTED, {"env_args": {"gamble": [[1, 9, 1, True]]}}, "a state that does not exist"),
        (LISTED, {"env_args": {"gamble": [[1, 5, 1]]}}, "another form"),
        (LISTED, {"env_args": {"gamble": [[1, 5, 1, False]]}}, "no action for state 5"),
    ],
)
def test_a_missing_or_broken_table_is_refused_with_the_cure(env, task, words):
    with pytest.raises(InputError, match=words):
        build(quick("value-iteration", env, 10, task))


@pytest.mark.parametrize(
    ("task", "settings", "words"),
    [
        ({"wrappers": [{"name": "ClipReward", "min_reward": 0.5}]}, {"gamma": 0.1}, "best only for P"),
        ({}, {}, "not converged after 20 sweeps"),
        ({"env_args": {"is_slippery": False}}, {"gamma": 1}, "walk in circles"),
    ],
)
def test_a_plan_that_may_not_be_the_best_says_so(task, settings, words, train):
    (run,) = train(quick("value-iteration", "FrozenLake-v1", 20, task, trials=1, **settings))
    assert any(words in notice for notice in run.record().notices)
