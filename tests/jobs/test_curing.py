import json
import shutil

import pytest

from tests.support.made_up_runs import make_runs
from workbench.cli import main
from workbench.experiment.files.toml_files import read_experiment
from workbench.jobs.curing import prepare_cures, results_of
from workbench.jobs.planning import create_runs
from workbench.runs.agreements import ConsentNeeded
from workbench.runs.store import RunStore
from workbench.system.errors import InputError
from workbench.system.locations import EXPERIMENTS
from workbench.training.process import train_job

RATE = "algorithm.learning_rate"
PPO = {"algorithm.name": "ppo", RATE: 0.03, "training.steps": 40}


def leaping_after(calm):
    return {step: {"reward/mean": step, "kl/update": 0.4 if step > calm else 0.01} for step in range(1, 41)}


def with_checkpoints(runs):
    for run in runs:
        for step in (10, 20, 30, 40):
            run.checkpoints().save(step, lambda folder: (folder / "agent.json").write_text("{}"))
    return runs


@pytest.mark.parametrize(("calm", "step"), [(29, 20), (30, 30), (9, 0)])
def test_each_cure_starts_from_the_last_checkpoint_before_the_first_sign(store, calm, step):
    (run,) = with_checkpoints(make_runs(store, PPO, points=leaping_after(calm)))
    treatment = prepare_cures([run])
    assert len({json.dumps(each.cure.changes) for each in treatment.attempts}) == 3
    for attempt in treatment.attempts:
        (new,) = attempt.runs
        assert new.experiment().algorithm.learning_rate == attempt.cure.changes[RATE] < 0.03
        assert (new.record().step, new.record().total_steps) == (step, 40)
        assert new.record().job == [each.id for each in treatment.runs]


def test_only_the_seeds_with_the_fault_are_cured_from_a_step_that_is_clear_in_all(store, tmp_path):
    runs = with_checkpoints(make_runs(store, PPO, (3, 4, 5), leaping_after(40)))
    for run, calm in ((runs[0], 30), (runs[2], 15)):
        (like,) = make_runs(RunStore(tmp_path / "other"), PPO, points=leaping_after(calm))
        shutil.copyfile(like.metrics_file, run.metrics_file)
    treatment = prepare_cures(runs, most=1)
    (attempt,) = treatment.attempts
    assert [run.record().seed for run in attempt.runs] == [3, 5] and attempt.step == 10
    assert treatment.originals == [runs[0], runs[2]]


def test_a_run_with_nothing_to_cure_is_refused_with_the_reason(store):
    (well,), (ill,) = (make_runs(store, PPO, points=leaping_after(calm)) for calm in (40, 5))
    for runs, rule, said in (
        ([well], "", "no cure to try"),
        ([ill], "large-update", "Did you mean 'large-updates'"),
        ([ill, well], "", "one experiment at a time"),
    ):
        with pytest.raises(InputError, match=said):
            prepare_cures(runs, rule)
    assert len(store.runs()) == 2


def test_a_strangers_code_is_not_trained_again_without_consent(store, tmp_path):
    (theirs,) = make_runs(
        RunStore(tmp_path / "theirs"), PPO | {"task.env": "world.py:World"}, points=leaping_after(5)
    )
    shutil.copytree(theirs.path, store.folder / theirs.id)
    with pytest.raises(ConsentNeeded):
        prepare_cures(store.runs())
    assert len(store.runs()) == 1


def reckless(store):
    changes = {RATE: 0.05, "training.steps": 5120, "training.eval_episodes": 1}
    runs = create_runs(store, [read_experiment(EXPERIMENTS / "cartpole-a2c.toml", changes).experiment], [0])
    train_job(runs)
    return runs


def test_the_first_cure_takes_the_fault_away_and_scores_better(store):
    treatment = prepare_cures(reckless(store), "entropy-collapse", most=1)
    train_job(treatment.runs)
    original, cured = results_of(treatment)
    assert "entropy-collapse" in original.faults and "entropy-collapse" not in cured.faults
    assert cured.score > 2 * original.score


@pytest.mark.slow
def test_the_command_trains_every_cure_and_lists_them_after_the_original(store, capsys):
    (run,) = reckless(store)
    capsys.readouterr()
    assert main(["diagnose", str(run.path), "--try", "--json"]) == 0
    original, *cures = json.loads(capsys.readouterr().out)
    assert original["runs"] == [run.id] and [each["status"] for each in cures] == ["finished"] * 3
