"""The compiled twins, held to Gymnasium's environments step by step."""

import numpy as np
import pytest

from tests.control.building import build, quick, run_bare, world
from workbench.control.compiled.envs import stepping
from workbench.control.compiled.envs.evaluation import TwinEvaluator
from workbench.control.compiled.envs.twins import _KINDS, Twin, blank_outcomes
from workbench.control.envs.factory import make_environment
from workbench.control.envs.spaces import Spaces
from workbench.control.rollouts.evaluation import Evaluator
from workbench.experiment.control.experiment import ControlTask


def energetic(env, observation, random, space):
    """Mostly the action that pumps energy in, so that goals, walls and speed limits are reached."""
    if random.random() < 0.1 or env not in ("Acrobot-v1", "MountainCar-v0", "Pendulum-v1"):
        return space.sample()
    speed = observation[-1]
    return np.float32([2 * np.sign(speed)]) if env == "Pendulum-v1" else 2 * int(speed > 0)


@pytest.mark.filterwarnings("ignore:.*out of date")
@pytest.mark.parametrize("env", _KINDS)
def test_a_twin_gives_gymnasiums_numbers_from_the_same_seed(env):
    task, random = ControlTask(env=env, max_episode_steps=150), np.random.default_rng(0)
    twin, original, last = Twin.of(task), make_environment(task), blank_outcomes(1)
    copies, (observation, _), endings = twin.copies([7], Spaces.of(original)), original.reset(seed=7), []
    original.action_space.seed(0)
    for _ in range(700):
        np.testing.assert_allclose(copies.observations[0], observation, rtol=1e-6, atol=1e-7)
        action = energetic(env, observation, random, original.action_space)
        observation, reward, terminated, truncated, _ = original.step(action)
        twin.step(copies, np.array([0]), np.array([action]), last)
        assert last.rewards[0] == pytest.approx(reward, rel=1e-9)
        assert (last.terminated[0], last.ended[0]) == (terminated, terminated or truncated)
        if last.ended[0]:
            np.testing.assert_allclose(copies.observations[0], observation, rtol=1e-6, atol=1e-7)
            endings.append(terminated)
            observation, _ = original.reset()
            stepping.reset(copies, twin.table, 0)
    assert len(endings) > 3 and (any(endings) or env.startswith(("Pendulum", "Cliff", "Taxi")))


@pytest.mark.parametrize(
    "task",
    [
        {"env": "Pendulum-v1", "env_args": {"g": 1.6}},
        {"env": "FrozenLake-v1", "env_args": {"is_slippery": False}},
        {"env": world("OwnCartPole")},
        {"env": world("CartPole-v1")},
        {"env": "Blackjack-v1"},
    ],
)
def test_a_changed_or_unknown_environment_has_no_twin(task):
    assert Twin.of(ControlTask(**task)) is None


@pytest.mark.parametrize(
    ("name", "env"),
    [
        ("dqn", "CartPole-v1"),
        ("a2c", "Pendulum-v1"),
        ("q-learning", "FrozenLake-v1"),
        ("q-learning", "Taxi-v4"),
    ],
)
def test_evaluating_on_a_twin_gives_the_same_scores(name, env):
    trainer = build(quick(name, env, 100_000 if name == "q-learning" else 1, {"max_episode_steps": 30}))
    run_bare(trainer)
    task, agent = trainer.setup.task, trainer.agent()
    ours, theirs = (
        each.evaluate(agent, 45, 0, 0) for each in (TwinEvaluator(task, Twin.of(task)), Evaluator(task))
    )
    assert ours == pytest.approx(theirs, rel=1e-9) and ours["eval/return_deviation"] > 0
