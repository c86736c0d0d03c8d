"""MuJoCo, Atari, MiniGrid and highway-env, by their plain ids."""

import gymnasium as gym
import numpy as np
import pytest

from tests.control.building import build, quick
from workbench.control.envs import suites
from workbench.control.envs.factory import episode_limit, make_environment, probe
from workbench.control.envs.inspection import describe_environment, list_environments
from workbench.control.rollouts.environments import Episode
from workbench.control.trainers.state import SavedState
from workbench.experiment.control.experiment import ControlTask
from workbench.system.errors import InputError

ATARI = ["AtariPreprocessing", {"name": "FrameStackObservation", "stack_size": 4}]


@pytest.mark.parametrize(
    ("env", "extra"),
    [("ALE/Pong-v5", "atari"), ("MiniGrid-Empty-5x5-v0", "minigrid"), ("highway-fast-v0", "highway")],
)
def test_a_missing_suite_gives_the_command_that_installs_it(env, extra, monkeypatch):
    monkeypatch.delitem(gym.registry, env, raising=False)
    monkeypatch.setattr(suites, "find_spec", lambda package: None)
    with pytest.raises(InputError, match=rf"install .*\[{extra}\]"):
        probe(ControlTask(env=env))


def test_the_list_holds_the_suites_after_gymnasiums_own():
    listed = list_environments()
    assert {"Hopper-v5", "highway-fast-v0", "MiniGrid-DoorKey-5x5-v0", "CartPoleNoVel-v1"} <= set(listed)
    assert listed.index("Taxi-v4") < listed.index("ALE/Breakout-v5")


def test_minigrid_has_its_own_wrappers_and_time_limit():
    info = describe_environment({"task": {"env": "MiniGrid-DoorKey-16x16-v0", "wrappers": ["ImgObsWrapper"]}})
    assert (info.observation, info.episode_limit) == ("a 7 × 7 image with 3 channels", 2560)
    assert "forward" in info.action and not info.report.findings


def test_atari_preprocessing_skips_four_frames_once_and_a_limit_counts_the_agents_steps():
    task = ControlTask(env="ALE/Breakout-v5", wrappers=ATARI, max_episode_steps=3)
    environment = make_environment(task)
    observation, info = environment.reset(seed=0)
    steps = [environment.step(0) for _ in range(3)]
    assert observation.shape == (4, 84, 84) and [step[3] for step in steps] == [False, False, True]
    assert steps[-1][4]["episode_frame_number"] - info["episode_frame_number"] == 12


@pytest.mark.slow
def test_an_atari_game_has_its_own_limit_and_is_ended_once_it_stands_still():
    environment = make_environment(ControlTask(env="ALE/Breakout-v5", wrappers=ATARI))
    environment.reset(seed=0)
    assert episode_limit(environment) == 27_000
    assert 400 < next(step for step in range(1000) if environment.step(0)[3]) < 500


@pytest.mark.slow
def test_an_atari_game_with_sticky_actions_is_restored_exactly():
    setup = build(quick("ppo", "ALE/Breakout-v5", task={"wrappers": ATARI})).setup
    played, restored = Episode(setup, 1), Episode(setup, 1)
    actions = np.random.default_rng(0).integers(4, size=120).tolist()
    for action in actions[:20]:
        played.step(action)
    played.finish()
    for action in actions[20:70]:
        played.step(action)
    restored.restore(SavedState(played.state()))
    for action in actions[70:]:
        assert played.step(action) == restored.step(action)
        assert (played.observation == restored.observation).all()


@pytest.mark.slow
def test_highway_env_draws_its_picture_and_every_listed_id_is_registered(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    assert describe_environment({"task": {"env": "highway-fast-v0"}}).picture.std() > 10
    suites.register_for("MiniGrid-")
    assert set(list_environments()) <= set(gym.registry)


def test_mujoco_without_opengl_has_no_picture_and_says_the_cure(monkeypatch):
    probe(ControlTask(env="Hopper-v5"))
    monkeypatch.setenv("MUJOCO_GL", "disable")
    info = describe_environment({"task": {"env": "Hopper-v5"}})
    assert info.picture is None and "libosmesa6" in info.no_picture and info.observation == "11 numbers"
