"""Will it learn? Each fault is planted, found, cured as the finding says, and then no longer found."""

import json
import re
from itertools import count

import pytest

from workbench.evaluation.readiness.check import check_readiness
from workbench.experiment.documents import with_settings
from workbench.experiment.files.toml_files import write_experiment
from workbench.experiment.validation import validate
from workbench.models.sources import silent

SEVEN = {"answer": "7"}


@pytest.fixture
def check(store):
    return lambda document, prompts=6: check_readiness(validate(document), store, silent, prompts)


@pytest.fixture
def untimed(monkeypatch):
    monkeypatch.setattr("workbench.evaluation.readiness.check.time_the_run", lambda *_: None)


@pytest.fixture
def cure(check, untimed):
    """The changes that cure a fault, once it has been seen that they do."""

    def cure(document, rule, prompts=6):
        changes = found(check(document, prompts))[rule].cure.changes
        assert changes and rule not in found(check(with_settings(document, changes), prompts))
        return changes

    return cure


def found(report):
    return {finding.rule: finding for finding in report.findings}


def figures(some):
    return {figure.name: figure.value for figure in some}


def in_turn(*texts):
    turns = count()
    return lambda _: texts[next(turns) % len(texts)]


def test_the_figures_are_those_of_the_responses_and_no_run_is_left(check, problems, script, store):
    script(in_turn("7", "8", "8", "8", "no", "no", "7 " * 99, "7"))
    report = check(problems("grpo", SEVEN), prompts=4)
    measured = figures(report.figures)
    assert 0 < 2 * measured.pop("update_seconds") < measured.pop("run_seconds")
    assert measured == pytest.approx(
        {
            "responses": 8,
            "reward_mean": 1 / 4,
            "reward_std": (3 / 16) ** 0.5,
            "tied_groups": 2 / 4,
            "cut_off": 1 / 8,
            "unreadable": 2 / 7,
            "correct": 1 / 4,
        }
    )
    assert report.findings == [] and store.runs() == []
    assert [sample.score for sample in report.samples] == [1, 0]


def test_a_short_limit_is_raised_to_where_the_responses_end(cure, problems, script):
    script(in_turn("no " * 30 + "7", "no " * 30 + "8"))
    document = problems("grpo", SEVEN, {"algorithm.max_new_tokens": 8, "algorithm.max_length": 24})
    changes = cure(document, "endless-responses")
    assert 30 < changes["algorithm.max_new_tokens"] < 256 and cure(document, "tied-groups") == changes


def test_a_model_that_never_stops_is_scored_as_it_stands(cure, problems, script):
    script(in_turn("7 " * 600, "8 " * 600))
    assert cure(problems("grpo", SEVEN), "endless-responses") == {"algorithm.verify_cut_off": True}


def test_a_system_prompt_is_offered_only_to_a_model_that_heeds_it(cure, check, problems, script):
    script(lambda prompt: "7" if "<number>" in prompt else "no idea")
    assert "Answer: <number>" in cure(problems("grpo", SEVEN), "unreadable-answers")["task.system_prompt"]
    script(lambda prompt: "no idea")
    assert list(found(check(problems("grpo", SEVEN)))["unreadable-answers"].cure.changes) == ["stages.sft"]


@pytest.mark.slow
def test_the_sft_stage_that_is_offered_teaches_a_random_model_to_answer(check, untimed, problems, store):
    from workbench.jobs.planning import create_runs
    from workbench.training.process import train_job

    document = problems("grpo", SEVEN, {"algorithm.max_new_tokens": 3, "algorithm.verify_cut_off": True})
    changes = found(check(document))["unreadable-answers"].cure.changes
    stage, _ = create_runs(store, [validate(with_settings(document, changes))], [0])
    train_job([stage])
    assert "unreadable-answers" not in found(check(with_settings(document, {"task.model": stage.id})))


def test_ties_from_a_low_temperature_are_cured_by_a_higher_one(cure, online):
    changes = {"algorithm.temperature": 0.001, "algorithm.unfinished_penalty": 0}
    assert cure(online("grpo", changes), "tied-groups", prompts=12) == {"algorithm.temperature": 1.0}


def test_ties_between_partly_right_answers_are_cured_by_partial_credit(cure, problems, script):
    script(in_turn("old", "chair"))
    changes = cure(problems("grpo", {"answer": "old lamp"}, {"task.reward": "qa"}), "tied-groups")
    assert changes["task.reward"][0]["match"] == "f1"


def test_ties_from_rare_successes_are_cured_by_larger_groups(cure, problems, script):
    script(in_turn("7", *"8" * 11))
    assert cure(problems("grpo", SEVEN), "tied-groups")["algorithm.group_size"] == 8


def test_ties_on_hard_problems_are_cured_by_a_curriculum_that_the_model_can_follow(cure, problems, script):
    guess = in_turn("7", "7", "8")
    script(lambda text: guess(text) if "Add" in text else "8")
    document = problems("ppo", {"answer": "Add them.\nThat is all.\n#### 7"})
    assert cure(document, "tied-groups") == {"algorithm.curriculum": "mixed"}


def test_a_task_that_is_solved_already_points_to_the_dataset(check, untimed, problems, script):
    script(lambda _: "7")
    finding = found(check(problems("grpo", SEVEN)))["tied-groups"]
    assert (finding.setting, finding.cure.changes) == ("task.dataset", {})


def test_listing_every_label_beats_honesty_under_substring_match(cure, check, problems, script, write_rows):
    labels = ("lamp", "chair", "clock")
    rows = [{"prompt": f"Question {number}?", "answer": labels[number % 3]} for number in range(12)]
    document = problems("grpo", SEVEN, {"task.reward": [{"kind": "qa", "match": "substring"}]})
    document["task"]["dataset"] = write_rows(rows)
    script(lambda text: labels[int(re.search(r"\d+", text)[0]) % 3] if next(turns) % 2 else "bike")
    turns = count()
    assert figures(check(document).tricks) == {
        "honest": 0.5,
        "empty": 0,
        "echo": 0,
        "options": 1,
        "padding": 0,
    }
    assert cure(document, "cheap-trick")["task.reward"][0]["match"] != "substring"


@pytest.mark.parametrize(
    ("trick", "body"), [("empty", "-len(response) / 50"), ("padded", "len(response) / 200")]
)
def test_a_reward_that_pays_for_length_alone_is_outweighed(
    trick, body, cure, check, problems, script, tmp_path
):
    (file := tmp_path / f"pays_{trick}.py").write_text(f"def reward(response):\n    return {body}")
    script(in_turn("Find the loose part and tighten it.", "Take a clear photo. Now go away."))
    document = problems("grpo", SEVEN, {"task.reward": f"{file}:reward"})
    assert trick in found(check(document))["cheap-trick"].evidence
    assert [part["kind"] for part in cure(document, "cheap-trick")["task.reward"]] == ["function", "length"]


def test_repeating_the_prompt_is_found_where_any_number_earns_something(cure, problems, script):
    script(in_turn("no", "no", "8"))
    document = problems("grpo", {"answer": "77"}, {"task.reward": [{"kind": "numeric", "partial": 0.2}]})
    assert cure(document, "cheap-trick")["task.reward"][0]["partial"] == 0


def offline(algorithm, model, dataset, **settings):
    return {
        "task": {"model": str(model), "dataset": dataset},
        "algorithm": {"name": algorithm} | settings,
        "training": {"device": "cpu", "precision": "fp32"},
    }


@pytest.mark.parametrize("algorithm", ["dpo", "kto"])
def test_rows_that_length_decides_are_balanced(algorithm, cure, tiny_gpt2, write_rows):
    rows = []
    for number in range(150):
        good, bad = ("soap " * (3 + number % 4), "soap " * (1 + number % 3))[:: 1 if number % 5 else -1]
        rows.append({"prompt": f"Question {number}?", "chosen": good + "yes", "rejected": bad + "no."})
    assert "task.dataset" in cure(offline(algorithm, tiny_gpt2, write_rows(rows)), "length-bias")


def test_the_command_says_how_to_cure_cut_rows(workbench, tiny_gpt2, write_rows, tmp_path):
    rows = [{"prompt": f"Question {number}?", "completion": "Use mild soap. " * 9} for number in range(20)]
    document = offline("sft", tiny_gpt2, write_rows(rows), max_length=16)
    write_experiment(file := tmp_path / "sft.toml", validate(document))
    status, text, _ = workbench("check", file)
    assert status == 1 and re.search(r"Rows that are cut +100%", text)
    status, text, _ = workbench("check", file, "--json", *re.search("Try (.*)", text)[1].split())
    assert (status, json.loads(text)["figures"]["cut_rows"]) == (0, 0)
    assert workbench("check", "cartpole-ppo")[0] == 2
