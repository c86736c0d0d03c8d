"""Finding, checking and describing environments, the user's own included."""

import subprocess
import sys

import gymnasium as gym
import numpy as np
import pytest

from tests.control.building import REWARD_LEARNERS, WORLDS, build, quick, run_bare, world
from workbench.control.envs.bins import Bins
from workbench.control.envs.factory import make_environment
from workbench.control.envs.inspection import describe_environment, list_environments
from workbench.control.envs.spaces import Actions
from workbench.experiment.control.experiment import ControlTask
from workbench.experiment.validation import validate
from workbench.system.errors import InputError


@pytest.mark.parametrize(
    ("document", "setting", "words"),
    [
        (quick("ppo", "CartPol-v1"), "task.env", "Did you mean 'CartPole-v1'"),
        (quick("ppo", "LunarLander-v2"), "task.env", "Did you mean 'LunarLander-v3'"),
        (quick("ppo", "a b/c/?"), "task.env", "There is no environment"),
        (quick("ppo", "absent.py:World"), "task.env", "There is no file"),
        (quick("ppo", "absent_module:World"), "task.env", "Importing 'absent_module' failed"),
        (quick("ppo", world("Countr")), "task.env", "Did you mean 'Counter'"),
        (quick("ppo", world("OldApi")), "task.env", "reset must return (observation, info)"),
        (quick("ppo", world("Words")), "task.env", "holds only Text"),
        (quick("q-learning", world("Vast")), "task.env", "Split it into a Tuple"),
        (quick("ppo", world("Switches")), "task.env", "The action space is Tuple"),
        (quick("ppo", world("Demanding")), "task.env", "missing 1 required positional argument: 'start'"),
        (quick("ppo", "FrozenLake-v1", task={"env_args": {"slippery": 0}}), "task.env_args", "'is_slippery'"),
        (quick("ppo", "FrozenLake-v1", task={"env_args": {"map_name": "5x5"}}), "task.env_args", "5x5"),
        (quick("dqn", "Pendulum-v1"), "algorithm.name", "actions are continuous"),
        (quick("dqn", steps=10**13, buffer_size=10**13), "algorithm.buffer_size", "GB"),
        (quick("ppo", rollout_steps=10**12), "algorithm.rollout_steps", "GB"),
        (quick("ppo", training={"device": "cuda:99"}), "training.device", "no cuda:99 device"),
        (quick("bc"), "algorithm.demonstrations", "nothing to imitate"),
        (quick("gail", demonstrations="absent"), "algorithm.demonstrations", "neither a run"),
    ],
)
def test_bad_input_is_refused_beside_its_setting(document, setting, words, train):
    (run,) = train(document, may_fail=True)
    (problem,) = run.record().refusal
    assert problem.setting == setting and words in problem.message


def test_training_cannot_be_asked_to_open_a_window():
    with pytest.raises(InputError, match="render_mode"):
        validate(quick("ppo", task={"env_args": {"render_mode": "human"}}))


@pytest.mark.parametrize(
    ("env", "length"),
    [
        (world("OneState"), 1000),
        (world("worlds/Brief-v0"), 7),
        ("worlds:worlds/Brief-v0", 7),
        ("worlds:Counter", 5),
    ],
)
def test_an_own_environment_loads_by_file_or_module_and_by_id_or_class(env, length, monkeypatch):
    monkeypatch.chdir(WORLDS.parent)
    environment = make_environment(ControlTask(env=env))
    environment.reset(seed=0)
    assert next(step for step in range(1, 2000) if any(environment.step(0)[2:4])) == length


@pytest.mark.parametrize("name", ["q-learning", "reinforce"])
def test_an_environment_that_never_ends_is_cut_short_and_the_user_is_told(name, train):
    (run,) = train(quick(name, world("OneState"), steps=10))
    assert run.record().summary["eval/return"] == 1000 and "no time limit" in run.record().notices[0]


@pytest.mark.parametrize("name", REWARD_LEARNERS)
def test_every_algorithm_learns_from_nested_observations_and_offset_actions(name):
    networks = {"normalise_observations": True, "learning_rate": 0.01, "hidden_sizes": [16]}
    trainer = build(
        quick(name, world("Signal"), 640, gamma=0.1, **{"bins": 2} if name == "q-learning" else networks)
    )
    run_bare(trainer)
    metrics = trainer.evaluate([0], final=True)[0].metrics
    assert metrics["eval/return"] > 9 and metrics["eval/success"] >= 0.85


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_any_continuous_action_reaches_the_environment_inside_its_space(dtype):
    space = gym.spaces.Box(-0.1, 0.1, (2, 1), dtype)
    actions = Actions.of(space).for_environment(np.array([[-5, 5], [np.nan, 0.05]], np.float32))
    assert all(action in space for action in actions)
    np.testing.assert_allclose(actions, [[[-0.1], [0.1]], [[-0.1], [0.05]]], rtol=1e-6)


def test_bins_follow_the_bounds_and_where_there_are_none_what_random_play_reaches():
    trainer = build(quick("q-learning", bins=4))
    position, velocity, *_ = trainer.learner.layout.bins.edges
    assert (
        position.tolist() == pytest.approx([-2.4, 0, 2.4]) and -2 < velocity[0] < -0.3 < 0.3 < velocity[2] < 2
    )
    bins = Bins(trainer.setup.spaces.observations, np.tile([-1.0, 0, 1], (4, 1)))
    assert bins.state([-9, -0.5, 0, 9]) == (0, 1, 2, 3)


def test_an_environment_is_described_in_words_with_a_picture_and_what_cannot_train_on_it():
    info = describe_environment({"task": {"env": "Pendulum-v1"}, "algorithm": {"gamma": "not read"}})
    assert (info.observation, info.action) == ("3 numbers", "1 number from -2 to 2: torque")
    assert info.picture.shape == (500, 500, 3) and info.picture.std() > 0
    assert list(info.unfit) == ["value-iteration", "dqn"]
    own = describe_environment({"task": {"env": world("Signal")}})
    assert (
        own.picture is None and own.observation == "light: (one of 2 states, a 2 × 1 array); noise: 1 number"
    )


def test_every_listed_environment_of_gymnasium_can_be_made(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)  # MuJoCo writes its warnings to a file there.
    listed = list_environments()
    assert {"CartPole-v1", "Taxi-v4"} <= set(listed) and "CartPole-v0" not in listed
    for env in listed[: listed.index("ALE/Adventure-v5")]:
        make_environment(ControlTask(env=env)).close()


def test_inspection_and_playback_do_not_import_torch():
    modules = "workbench.control.envs.inspection, workbench.control.playback.player"
    code = f"import sys, {modules}; sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
