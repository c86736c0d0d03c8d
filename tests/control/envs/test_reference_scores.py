"""A random policy's score and the solved score, for built-in environments and the user's own."""

import tomllib

import gymnasium
import pytest

from workbench.analysis.reference_scores import TABLE, known_scores, scores_of
from workbench.control.envs.lookup import find_spec
from workbench.control.envs.reference_scores import measure_scores, play_at_random
from workbench.experiment.control.experiment import ControlTask
from workbench.runs.record import ReferenceScores

DICE = """
import gymnasium, numpy as np

class Dice(gymnasium.Env):
    "Ten throws. Only the faces 1 and 3 are allowed, so random play earns 20 with a deviation of √10."

    observation_space, action_space = gymnasium.spaces.Box(0, 1, (1,)), gymnasium.spaces.Discrete(4)

    def __init__(self, solved=28, reward=1.0):
        self.reward_threshold, self.reward = solved, reward

    def action_masks(self):
        return [False, True, False, True]

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.throws = 0
        return np.zeros(1, np.float32), {}

    def step(self, action):
        self.throws += 1
        return np.zeros(1, np.float32), action * self.reward, self.throws == 10, False, {}
"""


@pytest.fixture(scope="module")
def dice(tmp_path_factory):
    (file := tmp_path_factory.mktemp("own") / "masked_dice.py").write_text(DICE, encoding="utf-8")
    return f"{file}:Dice"


def test_the_stored_solved_scores_are_gymnasiums():
    stored = {env: known_scores(env).solved for env in tomllib.loads(TABLE.read_text())}
    assert stored == {env: find_spec(env).reward_threshold for env in stored}


def test_the_stored_random_score_is_what_plain_gymnasium_gives():
    environment = gymnasium.make("CartPole-v1")
    environment.reset(seed=0)
    environment.action_space.seed(0)
    ends = 0
    for _ in range(6000):
        if environment.step(environment.action_space.sample())[2]:
            ends += 1
            environment.reset()
    assert known_scores("CartPole-v1").random == pytest.approx(6000 / ends, abs=2.5)


def test_the_users_environment_is_played_with_legal_actions_and_its_true_reward(dice):
    clipped = [{"name": "ClipReward", "min_reward": 0, "max_reward": 1}]
    scores = play_at_random(ControlTask(env=dice, env_args={"solved": 25}, wrappers=clipped), 200, 600)
    assert scores.solved == 25 and scores.random == pytest.approx(20, abs=0.7)
    assert scores.random_error == pytest.approx((10 / 200) ** 0.5, rel=0.15)


def test_a_changed_task_is_measured_afresh_and_has_no_solved_score():
    scores = measure_scores(ControlTask(env="CartPole-v1", max_episode_steps=3))
    assert scores == ReferenceScores(random=3, random_error=0)


@pytest.mark.parametrize(
    "arguments, seconds", [({"reward": float("inf")}, 600), ({"reward": "x"}, 600), ({}, 0)]
)
def test_a_broken_or_slow_environment_has_no_random_score(dice, arguments, seconds):
    task = ControlTask(env=dice).model_copy(update={"env_args": arguments})
    assert play_at_random(task, 20, seconds) == ReferenceScores(solved=28)


def test_a_run_keeps_the_scores_of_its_own_environment(train, dice):
    (run,) = train({"task": {"env": dice}, "algorithm": {"name": "q-learning"}, "training": {"steps": 50}})
    scores = scores_of(run.record(), run.document())
    assert scores.solved == 28 and scores.random == pytest.approx(20, abs=4)
