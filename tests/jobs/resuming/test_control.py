import threading
import time

import numpy as np
import pytest

from tests.control.building import BACKENDS, COMPILED, CONTINUOUS_ONLY, QUICK, world
from tests.jobs.resuming.breaking import assert_same, broken_off, fork, notices, points, resume, weights
from tests.jobs.resuming.experiments import experiment, walk
from workbench.control.agent import Agent
from workbench.experiment.documents import with_values
from workbench.experiment.validation import validate
from workbench.jobs.planning import create_runs
from workbench.system.errors import InputError
from workbench.training.process import train_job

NORMALISED = {"normalise_observations": True, "normalise_rewards": True, "learning_rate_schedule": "linear"}
CASES = {
    **{name: (name, "Pendulum-v1" if name in CONTINUOUS_ONLY else "CartPole-v1", {}) for name in QUICK},
    "q-learning on ice": ("q-learning", "FrozenLake-v1", {"exploration": "boltzmann"}),
    "dqn with a ring that has wrapped": ("dqn", "CartPole-v1", NORMALISED | {"buffer_size": 100}),
    "ppo with a KL penalty": ("ppo", "Pendulum-v1", NORMALISED | {"objective": "penalty"}),
    "a2c in a physics engine": ("a2c", "LunarLander-v3", NORMALISED),
    "reinforce with a critic": ("reinforce", "CartPole-v1", NORMALISED | {"baseline": "learned"}),
    "q-learning with masks": ("q-learning", "Taxi-v4", {}),
}
TORCH_CASES = {
    "sarsa with masks": ("sarsa", "Taxi-v4", {}),
    "dyna-q on ice": ("dyna-q", "FrozenLake-v1", {"planning_steps": 3, "initial_value": 1}),
    "dyna-q with masks": ("dyna-q", "Taxi-v4", {"planning_steps": 3}),
    "value iteration": ("value-iteration", "FrozenLake-v1", {"trials": 1}),
    "ppo with an LSTM": ("ppo", "CartPole-v1", NORMALISED | {"network": "lstm", "lstm_size": 8}),
    "dqn on frames": ("dqn", world("Cockpit"), NORMALISED | {"buffer_size": 100}),
}


@pytest.mark.parametrize(
    ("case", "backend"),
    [(case, each) for case in CASES for each in BACKENDS if each == "torch" or CASES[case][0] in COMPILED]
    + [(case, "torch") for case in TORCH_CASES],
)
def test_a_run_that_stops_crashes_and_resumes_equals_an_unbroken_one(train, case, backend):
    name, env, settings = (CASES | TORCH_CASES)[case]
    document = with_values(experiment(name, env, **settings), {"training.backend": backend})
    unbroken = train(document)[-1:]
    with broken_off(150, algorithm=name):
        runs = train(document, may_fail=True)[-1:]
    assert [run.record().status for run in runs] == ["stopped"]
    with broken_off(330, "crash"):
        resume(runs)
    assert "failed" in [run.record().status for run in runs]
    resume(runs)
    for run, whole in zip(runs, unbroken, strict=True):
        assert_same(run, whole)
        assert run.record().summary == whole.record().summary
        assert run.checkpoints().best().step == whole.checkpoints().best().step


@pytest.mark.parametrize("backends", [BACKENDS, BACKENDS[::-1]], ids=" to ".join)
@pytest.mark.parametrize("name", COMPILED)
def test_a_run_resumes_on_the_other_back_end_with_all_its_state(train, name, backends):
    first, second = ({"training.backend": backend} for backend in backends)
    document = experiment(name, **({} if name == "q-learning" else NORMALISED))
    (unbroken,) = train(document, first)
    with broken_off(150):
        (run,) = train(document, first, may_fail=True)
    resume([run], second)
    assert run.record().backend == backends[1] and "a change of backend" in notices(run)
    assert "restarted" not in notices(run) and points(run).keys() == points(unbroken).keys()
    for metric, theirs in points(unbroken).items():
        np.testing.assert_allclose(points(run)[metric], theirs, rtol=1e-3, atol=2e-5, err_msg=metric)


def test_one_of_several_seeds_resumes_alone_even_from_a_step_that_was_due_an_evaluation(train):
    unbroken = train(experiment("ppo"))
    with broken_off(256):
        first, second = train(experiment("ppo"), seeds=(0, 1), may_fail=True)
    assert resume([first]) == [first]
    assert_same(first, unbroken[0])
    assert (second.record().status, second.record().step) == ("stopped", 0)


def test_a_crash_before_the_first_checkpoint_starts_again(train):
    with broken_off(64, "crash"):
        (run,) = train(experiment("ppo"), may_fail=True)
    assert_same(*resume([run]), *train(experiment("ppo")))


def test_the_timer_saves_between_evaluations_and_keeps_only_its_last(train):
    timed = {"training.eval_every": 0, "training.save_every_seconds": 1e-9}
    with broken_off(320, "crash"):
        (run,) = train(experiment("ppo"), timed, may_fail=True)
    assert [checkpoint.step for checkpoint in run.checkpoints().all()] == [192, 256]
    assert_same(*resume([run]), *train(experiment("ppo"), {"training.eval_every": 0}))
    assert [checkpoint.step for checkpoint in run.checkpoints().all()] == [448]


def test_a_stop_in_the_middle_of_a_long_rollout_goes_back_to_its_beginning(train, store):
    document = walk("slow", steps=512, envs=1, rollout_steps=512)
    (run,) = create_runs(store, [validate(document)], [0])
    (thread := threading.Thread(target=train_job, args=([run],))).start()
    while not run.record().memory_used and thread.is_alive():
        time.sleep(0.01)
    run.write_command("stop")
    thread.join()
    assert (run.record().status, run.record().step) == ("stopped", 0)
    assert_same(*resume([run]), *train(walk("", steps=512, envs=1, rollout_steps=512)))


@pytest.mark.parametrize("steps", [192, 256])
def test_a_finished_run_is_extended_as_though_it_had_been_longer(train, steps):
    constant = {"learning_rate_schedule": "constant", "clip_schedule": "constant"}
    (run,) = train(experiment("ppo", steps=steps, **constant), {"training.keep_checkpoints": 1})
    seconds = run.record().seconds
    with pytest.raises(InputError, match=f"training.steps: .* already taken {steps} steps"):
        resume([run])
    resume([run], {"training.steps": 448})
    assert_same(run, *train(experiment("ppo", **constant)), without=() if steps == 256 else ("eval/",))
    assert steps in run.curves()["eval/return"].steps
    assert run.experiment().training.steps == run.record().total_steps == 448
    assert run.checkpoints().find(str(steps)).is_pinned
    assert run.record().seconds > seconds
    assert sorted(times := run.curves()["entropy"].seconds.tolist()) == times


@pytest.mark.parametrize("name", ["ppo", "q-learning"])
@pytest.mark.parametrize(
    ("kind", "said"),
    [("real", "so the episode was restarted"), ("counts its episodes", "restored (episodes)")],
)
def test_an_environment_that_cannot_be_restored_is_named_and_the_learning_is_kept(train, name, kind, said):
    with broken_off(240):
        (run,) = train(walk(kind, name, steps=320), may_fail=True)
    before = points(run, without=("eval/",))
    resume([run])
    assert run.record().status == "finished"
    assert said in notices(run)
    assert all(points(run)[metric][: len(own)] == own for metric, own in before.items())


def test_a_pipeline_that_was_stopped_in_its_first_stage_resumes_to_its_end(train):
    document = experiment("bc") | {"stages": {"expert": {"steps": 256, "algorithm": QUICK["ppo"]}}}
    unbroken = train(document)
    for named in (0, 1):
        with broken_off(128):
            runs = train(document, may_fail=True)
        assert resume([runs[named]]) == runs
        for run, whole in zip(runs, unbroken, strict=True):
            assert_same(run, whole)


def test_a_fork_that_changes_nothing_follows_its_parent(train):
    (parent,) = train(experiment("dqn"))
    assert_same(fork(parent, 256), parent)


@pytest.mark.parametrize(
    ("name", "changes"),
    [
        ("ppo", {"algorithm.learning_rate": 0.02}),
        ("ppo", {"algorithm.envs": 3, "algorithm.normalise_advantages": False}),
        ("ppo", {"seed": 7}),
        ("a2c", {"task.max_episode_steps": 5}),
        ("dqn", {"algorithm.buffer_size": 50}),
        ("reinforce", {"algorithm.baseline": "learned", "algorithm.episodes": 3}),
        ("q-learning", {"algorithm.gamma": 0.5}),
    ],
)
def test_a_fork_has_its_parents_points_and_then_its_own(train, name, changes):
    (parent,) = train(experiment(name, **({"baseline": "none"} if name == "reinforce" else {})))
    step, untouched = parent.checkpoints().all()[0].step, (points(parent), weights(parent))
    child = fork(parent, step, changes)
    record = child.record()
    assert record.status == "finished", child.log_tail()
    assert (record.fork.run, record.fork.step, set(record.fork.changed)) == (parent.id, step, set(changes))
    assert record.group != parent.record().group
    for metric, own in points(parent).items():
        shared = [point for point in own if point[0] <= step]
        assert points(child)[metric][: len(shared)] == shared
    assert points(child)["loss/total"] != points(parent)["loss/total"]
    assert (points(parent), weights(parent)) == untouched


def test_a_fork_starts_from_the_checkpoints_weights_and_goes_as_far_again(train):
    (parent,) = train(experiment("ppo", steps=128))
    child = fork(parent, changes={"algorithm.learning_rate": 1e-20})
    ours, theirs = (Agent.load(run.checkpoints().find().path).tensors for run in (child, parent))
    assert child.record().step == 256
    assert (ours["network.0.weight"] == theirs["network.0.weight"]).all()


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"algorithm.hidden_sizes": [8]}, "hidden_sizes: .* cannot change it"),
        ({"algorithm.name": "dqn"}, "algorithm.name: .* cannot change it"),
        ({"training.steps": 100}, "at step 128"),
        ({"algorithm.gama": 1}, "gamma"),
        ({"task.env": "Acrobot-v1"}, "task.env: .* same spaces"),
    ],
)
def test_a_fork_that_cannot_work_is_refused(train, changes, message):
    (parent,) = train(experiment("ppo", steps=128))
    with pytest.raises(InputError, match=message):
        fork(parent, changes=changes)


def test_resuming_with_another_algorithms_settings_points_to_forking(train):
    (run,) = train(experiment("ppo", steps=64))
    with pytest.raises(InputError, match=r"algorithm.gamma: .* Fork"):
        resume([run], {"algorithm.gamma": 0.5, "training.steps": 128})
    assert run.record().status == "finished"
