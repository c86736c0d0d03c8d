"""Recording demonstrations, and learning from them without the reward."""

import json

import pytest

from tests.control.building import QUICK, build, quick, run_bare, world
from workbench.cli import main
from workbench.control.rollouts import demonstrations
from workbench.experiment.validation import validate
from workbench.runs.metrics.catalogue import CATALOGUE, family_of, main_metrics
from workbench.system.errors import InputError

FAST = {"normalise_observations": True, "learning_rate": 0.01, "hidden_sizes": [16]}
TEACHER = quick("q-learning", world("Signal"), 400, bins=2, gamma=0.1)


def imitator(name, source, pay=1.0, **more):
    adversarial = {"gamma": 0.1, "discriminator_learning_rate": 0.02} if name == "gail" else {}
    task = {"env_args": {"pay": pay}}
    steps = {"bc": 30, "gail": 768}[name]
    return quick(name, world("Signal"), steps, task, demonstrations=str(source), **FAST | adversarial | more)


@pytest.mark.parametrize(
    ("name", "more"),
    [("bc", {}), *(("gail", {"imitation_reward": kind}) for kind in ("positive", "negative", "signed"))],
)
def test_imitation_follows_the_expert_even_where_the_true_reward_punishes_it(name, more, train):
    (expert,) = train(TEACHER)
    (run,) = train(imitator(name, expert.id, pay=-1, **more))
    record, curves = run.record(), run.curves()
    assert record.summary["eval/return"] < -9 and record.summary["imitation/expert_return"] == 10
    assert curves["reward/mean"].values[-1] < -5
    assert set(main_metrics("control")) <= curves.keys()
    assert all(name in CATALOGUE or family_of(name) for name in curves)
    assert record.parents == {"algorithm.demonstrations": expert.id}


@pytest.mark.parametrize("file", ["expert.jsonl", "expert.jsonl.gz"])
def test_a_recorded_file_teaches_what_its_run_does(file, train, tmp_path, capsys):
    (expert,) = train(TEACHER)
    command = ["record", str(expert.path), str(tmp_path / file), "--episodes", "5"]
    assert main(command) == 0 and "50 steps, with a mean return of 10" in capsys.readouterr().err
    assert main(command) == 2 and "already exists" in capsys.readouterr().err
    sources = (tmp_path / file, expert.path)
    from_file, from_run = (
        run_bare(build(imitator("bc", source, demonstration_episodes=5))) for source in sources
    )
    assert from_file == from_run


def test_an_expert_stage_trains_once_for_all_seeds_unless_demonstrations_are_named(train):
    staged = imitator("bc", "") | {"stages": {"expert": {"steps": 64, "algorithm": QUICK["ppo"]}}}
    expert, *clones = train(staged, seeds=[0, 1])
    assert (expert.record().algorithm, expert.record().step) == ("ppo", 64)
    assert [clone.experiment().algorithm.demonstrations for clone in clones] == [expert.id] * 2
    assert "stages" not in validate(staged | imitator("bc", expert.id)).document()
    with pytest.raises(InputError, match="Only bc and gail"):
        validate(staged | quick("ppo"))


def test_an_expert_from_another_environment_is_refused(train):
    (expert,) = train(quick("q-learning", "FrozenLake-v1"))
    (run,) = train(imitator("bc", expert.id), may_fail=True)
    assert "FrozenLake-v1, whose observations or actions differ" in run.record().refusal[0].message


@pytest.mark.parametrize(
    ("env", "step", "words"),
    [
        ("FrozenLake-v1", [3, 1], "line 3: each line must be a JSON object"),
        ("FrozenLake-v1", {"observation": 16, "action": 1}, 'line 3: "observation" must fit'),
        ("FrozenLake-v1", {"observation": [1, 2], "action": 1}, 'line 3: "observation" must fit'),
        ("FrozenLake-v1", {"observation": 3, "action": 4}, "whole number from 0 to 3"),
        ("FrozenLake-v1", {"observation": 3, "action": "left"}, "whole number from 0 to 3"),
        ("Pendulum-v1", {"observation": [0, None, 0], "action": [0]}, "3 finite numbers"),
        ("Pendulum-v1", {"observation": [0, 1, 0], "action": [0, 1]}, '"action" must be a list of 1'),
    ],
)
def test_a_broken_demonstration_is_named_by_file_line_and_field(env, step, words, tmp_path):
    good = (
        {"observation": 3, "action": 1}
        if env == "FrozenLake-v1"
        else {"observation": [0, 1, 0], "action": [1]}
    )
    (file := tmp_path / "shown.jsonl").write_text(f"{json.dumps(good)}\n\n{json.dumps(step)}\n")
    with pytest.raises(InputError) as refusal:
        demonstrations.read_file(file, build(quick("ppo", env)).setup.spaces)
    assert "shown.jsonl" in str(refusal.value) and words in str(refusal.value)
