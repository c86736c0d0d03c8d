import json

from tests.support.lessons import LESSONS
from workbench.cli import main
from workbench.jobs.planning import create_runs


def test_the_lessons_are_listed_and_a_misspelt_one_is_refused(capsys):
    assert main(["lesson", "--json"]) == 0
    assert [lesson["name"] for lesson in json.loads(capsys.readouterr().out)] == list(LESSONS)
    assert main(["lesson", "stepcodr"]) == 2 and "stepcoder" in capsys.readouterr().err


def test_a_lesson_trains_each_variant_with_the_users_changes(store, capsys):
    options = ["--seeds", "3", "--set", "training.steps=200", "--runs-dir", str(store.folder), "--json"]
    assert main(["lesson", "explorations", *options]) == 0
    assert [(run["seed"], run["status"]) for run in json.loads(capsys.readouterr().out)] == [
        (3, "finished")
    ] * 2
    assert {(run.record().name, run.record().total_steps) for run in store.runs()} == {
        (label, 200) for label in LESSONS["explorations"].variants
    }


def test_a_lessons_variants_share_one_sft_run_for_each_seed_and_have_equal_budgets(store):
    lesson = LESSONS["stepcoder"]
    runs = create_runs(store, lesson.experiments(), [0, 1], lesson.name)
    stages = {run.record().seed: run for run in runs if run.record().name == "SFT stage"}
    variants = [run for run in runs if run not in stages.values()]
    assert (len(stages), len(variants)) == (2, 2 * len(lesson.variants))
    for run in variants:
        stage = stages[run.record().seed]
        assert run.experiment().task.model == stage.id and runs.index(stage) < runs.index(run)
    budgets = {(each.training.steps, each.algorithm.batch_size) for each in lesson.experiments()}
    assert len(budgets) == 1
