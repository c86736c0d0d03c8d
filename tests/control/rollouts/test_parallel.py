"""Stepping the copies of an environment in processes of their own."""

import multiprocessing

import pytest

from tests.control.building import quick
from tests.control.envs.test_wrappers import curves, own
from workbench.jobs.resuming import prepare_resume
from workbench.training.process import train_job

PARALLEL = {"training.parallel_envs": True}


def trained(run):
    return {name: curve for name, curve in curves(run).items() if not name.startswith("eval/")}


def test_masked_episodes_that_are_cut_short_train_and_resume_as_they_do_in_turn(train):
    task = {"max_episode_steps": 9, "wrappers": ["NormalizeReward"]}
    document = quick("ppo", own("Doors"), 192, task=task, training={"eval_episodes": 1})
    (in_turn,), (run,) = train(document), train(document, {"training.steps": 64})
    train_job(prepare_resume([run], PARALLEL | {"training.steps": 128}))
    train_job(prepare_resume([run], {"training.parallel_envs": False, "training.steps": 192}))
    assert trained(run) == trained(in_turn) and "info/door" in trained(run)
    assert "differ" not in " ".join(run.record().notices) and not multiprocessing.active_children()


@pytest.mark.slow
@pytest.mark.parametrize(
    "document",
    [quick("reinforce", own("Doors"), 100), quick("ppo", "Pendulum-v1", 512, training={"backend": "torch"})],
)
def test_whole_episodes_and_continuous_actions_give_the_same_numbers(document, train):
    assert curves(train(document, PARALLEL)[0]) == curves(train(document)[0])


@pytest.mark.parametrize(
    ("fault", "words"),
    [
        ("raise", "of Meter failed with MotorError: joint 1 gave code 2"),
        pytest.param("exit", "copy 0 of Meter ended with status 7", marks=pytest.mark.slow),
    ],
)
def test_what_went_wrong_in_a_worker_is_named_and_none_is_left_behind(fault, words, train):
    document = quick("ppo", own("Meter"), 512, task={"env_args": {"fault": fault, "after": 100}})
    (run,) = train(document, PARALLEL, may_fail=True)
    assert run.record().status == "failed" and words in run.record().error
    assert not multiprocessing.active_children()
