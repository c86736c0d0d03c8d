"""Good and bad labels in rows that are read as text, questions or prompts."""

import pytest

from workbench.data.loading import load_rows
from workbench.data.reading import Reading
from workbench.data.source import DataSource
from workbench.runs.run import Run


def log(column, labels, answer="It is because of {number}."):
    return [
        {"prompt": f"Why {number}?", "answer": answer.format(number=number, label=label), column: label}
        for number, label in enumerate(labels)
    ]


@pytest.mark.parametrize("kind", ["text", "qa"])
@pytest.mark.parametrize(
    ("column", "labels"),
    [
        ("thumbs", ["up", "down", None]),
        ("vote", [1, -1, 0]),
        ("is_helpful", [True, False, True]),
        ("label", ["positive", "negative", "neutral"]),
    ],
)
def test_answers_that_are_labelled_bad_are_left_out_and_the_column_is_named(write_rows, kind, column, labels):
    reading = Reading(source := DataSource(write_rows(log(column, labels)), kind))
    rows, left_out = load_rows(source, reading)
    assert [row.number for row in rows] == [1, 3] and [each.category for each in left_out] == ["labelled bad"]
    (notice,) = reading.notices()
    assert f"column '{column}' labels bad" in notice
    assert len(load_rows(DataSource(source.name, kind, {"label": ""}))[0]) == 3


@pytest.mark.parametrize(
    "rows",
    [
        log("label", ["positive", "negative"], "{label}"),
        log("label", ["positive", "negative"] * 2, "Review {number} is {label}."),
        log("sentiment_label", ["positive", "negative"]),
        log("vote", [0, 1, 1, 1, 1, 5]),
        [row | {"prediction": "So."} for row in log("correct", [True, False])],
        [{"text": "Fun", "label": "positive"}, {"text": "Dull", "label": "negative"}],
    ],
)
def test_classes_ratings_and_verdicts_on_other_text_leave_nothing_out(write_rows, rows):
    assert len(load_rows(DataSource(write_rows(rows), "text"))[0]) == len(rows)


def test_a_label_that_first_appears_late_counts(write_rows):
    rows = [{"prompt": f"Say {number}", "answer": "No."} for number in range(250)] + log("thumbs", ["down"])
    assert [each.row for each in load_rows(DataSource(write_rows(rows), "text"))[1]] == [251]


def test_a_question_with_its_own_gold_loses_only_a_bad_solution(write_rows):
    rows = [row | {"ground_truth": "4"} for row in log("thumbs", ["up", "down"])]
    found, _ = load_rows(DataSource(write_rows(rows), "qa"))
    assert [(row.answers, row.completion) for row in found] == [(("4",), rows[0]["answer"]), (("4",), "")]


def test_a_run_that_was_stored_without_the_setting_keeps_its_rows(write_rows, tmp_path):
    name = write_rows(log("thumbs", ["up", "down"]))
    stored = f"[task]\nkind = 'language'\ndataset = '{name}'\n[algorithm]\nname = 'sft'"
    (tmp_path / "experiment.toml").write_text(stored)
    assert len(load_rows(Run(tmp_path).experiment().task.data_source("text"))[0]) == 2


def test_a_new_sft_experiment_says_that_bad_answers_are_left_out(workbench, write_rows, tiny_gpt2):
    name = write_rows(log("thumbs", ["up", "down"] * 10))
    printed = workbench("new", "--model", tiny_gpt2, "--dataset", name, "--algorithm", "sft")[1]
    assert "labelled bad are left out, and not imitated: 10." in printed
