"""The check before training, the watch during it, and the curves from `info`."""

import gymnasium as gym
import pytest

from tests.control.building import BACKENDS, quick
from tests.control.envs.test_wrappers import curves, own
from workbench.control.envs.checks.trial import check_environment
from workbench.control.envs.factory import make_environment, probe
from workbench.control.envs.inspection import describe_environment
from workbench.control.envs.spaces import Spaces
from workbench.experiment.control.experiment import ControlTask
from workbench.runs.metrics.catalogue import label_of


@pytest.fixture(autouse=True)
def patient_check(monkeypatch):
    """On a busy machine, the check would end early and see less."""
    monkeypatch.setattr("workbench.control.envs.checks.trial._SECONDS", 60.0)


def meter(fault="", after=0):
    return {"env": own("Meter"), "env_args": {"fault": fault, "after": after}}


def found(task):
    return [each.text for each in check_environment(ControlTask(**task)).findings if each.kind != "slow"]


@pytest.mark.parametrize(
    ("fault", "words"),
    [
        (
            "outside",
            "At step 1 of an episode, observation[1] was 1.5, and its space is Box(shape=(2,)), from 0 to 1",
        ),
        ("nan", "observation[1] was NaN"),
        ("nan reward", "a reward that is not finite. It was NaN"),
        ("zero", "always zero"),
        ("endless", "had not ended after 1,000 steps"),
        ("global random", "ignores its seed"),
        ("fixed seed", "always seeds itself with 7"),
        ("raise", "MotorError: joint 1 gave code 2"),
    ],
)
def test_the_check_names_the_one_thing_that_is_wrong(fault, words):
    (text,) = found(meter(fault))
    assert words in text


def test_clipping_the_actions_does_not_hide_their_bounds():
    task = ControlTask(env="Pendulum-v1", wrappers=["ClipAction", "NormalizeObservation"])
    assert make_environment(task).action_space.high.tolist() == [2.0]
    stored = Spaces.of(gym.wrappers.ClipAction(gym.make("Pendulum-v1")))
    assert stored.matches(probe(task)) and not probe(task).matches(stored)


def test_different_scales_are_named_unless_the_algorithm_normalises(train):
    plain, normalised = (
        train(quick("ppo", own("Trader"), 64, normalise_observations=on))[0].record().notices
        for on in (False, True)
    )
    assert "observation['cash'][0] reached 1e+06, observation['rate'][0] reached only 0.05" in plain[0]
    assert len(plain) == 1 and not normalised


@pytest.mark.parametrize(
    "task",
    [
        meter(),
        {"env": own("Doors")},
        {"env": own("long_pendulum")},
        {"env": "CartPole-v1", "wrappers": [own("Scaled"), "NormalizeReward"]},
        {"env": "LunarLander-v3", "wrappers": [own("Scaled")]},
        {"env": "FrozenLake8x8-v1"},
    ],
)
def test_a_sound_environment_raises_no_alarm(task):
    assert found(task) == []


def test_the_check_leaves_the_runs_numbers_as_they_are(train, monkeypatch):
    document = quick("ppo", steps=128, task=meter("global random"))
    (checked,) = train(document)
    monkeypatch.setattr("workbench.control.family.check", lambda context: None)
    assert curves(checked) == curves(train(document)[0]) and checked.record().notices


@pytest.mark.parametrize("backend", BACKENDS)
@pytest.mark.parametrize(
    ("name", "fault", "words"), [("q-learning", "nan", "NaN"), ("ppo", "outside", "1.5")]
)
def test_a_value_that_goes_wrong_late_in_training_is_named_once(backend, name, fault, words, train):
    (run,) = train(quick(name, steps=256, task=meter(fault, after=103), training={"backend": backend}))
    (notice,) = run.record().notices
    assert f"At step 4 of an episode, observation[1] was {words}" in notice


def test_the_preview_has_the_checks_findings():
    report = describe_environment({"task": meter("outside")}).report
    assert report.episodes == 5 and "outside its space" in report.concerning({})[0].text


def test_numbers_in_info_are_curves(train):
    (run,) = train(quick("ppo", steps=64, task=meter()))
    logged = {name: value for name, value in run.record().summary.items() if "info/" in name}
    numbers = {"info/age": 10, "info/is_success": 1, "info/cost/fuel": 2.5}
    assert logged == numbers | {f"eval/{name}": value for name, value in numbers.items()}
    assert label_of("info/cost/fuel") == "Info: cost/fuel"


def test_an_info_with_ever_new_keys_gives_a_bounded_number_of_curves(train):
    (run,) = train(quick("ppo", steps=128, task=meter("chatty")))
    assert len({name.partition("info/")[2] for name in run.curves() if "info/" in name}) == 20
    assert "more than 20 numbers" in run.record().notices[0]
