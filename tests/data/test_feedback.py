"""Answers that are labelled good or bad."""

import json
from pathlib import Path

import pytest

from workbench.data.browsing import browse
from workbench.data.checks import check_data
from workbench.data.loading import load_rows
from workbench.data.source import DataSource
from workbench.system.errors import InputError


def table(tmp_path, labels, header="Question,Answer,Label"):
    lines = [f"Why {number}?,Because of {number}.,{label}" for number, label in enumerate(labels)]
    (tmp_path / "rated.csv").write_text("\n".join([header, *lines]), "utf-8")
    return DataSource(str(tmp_path / "rated.csv"), "feedback")


@pytest.mark.parametrize(
    "labels",
    [
        "TRUE FALSE",
        "1 0",
        "1.0 0.0",
        "+1 -1",
        "Good bad",
        "👍🏽 👎",
        "thumbs-up ThumbsDown",
        "Y N",
        "positive negative",
        "WAHR FALSCH",
        "好 差",
    ],
)
def test_labels_are_read_as_people_spell_them(tmp_path, labels):
    assert [row.good for row in load_rows(table(tmp_path, labels.split()))[0]] == [True, False]


@pytest.mark.parametrize(
    "column", ["kto_tag", "Thumbs up?", "is_helpful", "user_feedback", "Good", "chosen", "score"]
)
def test_the_labels_column_is_found_by_its_name(tmp_path, column):
    rows, _ = load_rows(table(tmp_path, ["thumbs down", "yes"], f"Question,Answer,{column}"))
    assert [(row.completion, row.good) for row in rows] == [("Because of 0.", False), ("Because of 1.", True)]


def test_a_column_of_thumbs_down_is_not_taken_for_praise(tmp_path):
    rows, _ = load_rows(table(tmp_path, ["true,false", "false,true"], "Question,Answer,Thumbs down,Upvoted"))
    assert [row.good for row in rows] == [False, True]
    with pytest.raises(InputError, match="label"):
        load_rows(table(tmp_path, ["true", "false"], "Question,Answer,downvoted"))


@pytest.mark.parametrize("labels", [[1, 5, 4], [1, 0, -1], [0.9, 0]])
def test_ratings_on_a_scale_are_refused(tmp_path, labels):
    with pytest.raises(InputError, match="holds ratings"):
        check_data(table(tmp_path, labels))


def test_an_unrated_answer_is_left_out_and_an_unknown_label_is_broken(tmp_path):
    report = check_data(table(tmp_path, ["good", "", "meh"]))
    assert [(problem.row, problem.broken) for problem in report.problems] == [(3, False), (4, True)]
    assert "'meh'" in report.problems[1].cause and "same label" in report.warnings[0]


def test_a_pair_is_a_good_answer_and_a_bad_one_and_people_may_disagree(write_rows):
    pairs = [
        {"prompt": "Why?", "chosen": first, "rejected": second, "score": 4}
        for first, second in ("ab", "ba", "ac")
    ]
    rows, left_out = load_rows(DataSource(write_rows(pairs), "feedback"))
    assert [row.completion + "-+"[row.good] for row in rows] == ["a+", "b-", "b+", "a-", "c-"]
    assert [problem.category for problem in left_out] == ["duplicate"]


def test_converted_rows_are_read_the_same_again(workbench, write_rows):
    chat = [{"role": "user", "content": "Why?"}, {"role": "assistant", "content": "So.", "reasoning": "Hm."}]
    for name in (
        str(Path(__file__).parent / "cases" / "good-and-bad.jsonl"),
        write_rows([{"messages": chat, "label": 0}]),
    ):
        converted = [
            json.loads(line)
            for line in workbench("data", "convert", name, "--as", "feedback")[1].splitlines()
        ]
        assert {tuple(row) for row in converted} == {("prompt", "completion", "label")}
        again = write_rows(converted, "again.jsonl")
        assert load_rows(DataSource(again, "feedback")) == load_rows(DataSource(name, "feedback"))
    checked = json.loads(workbench("data", "check", again, "--as", "feedback", "--json")[1])
    assert (checked["good"], checked["bad"]) == (0, 1)


@pytest.mark.parametrize(
    ("labels", "kind"), [("true false", "feedback"), ("true true", "text"), ("positive negative", "text")]
)
def test_feedback_is_guessed_only_where_labels_plainly_find_some_answers_bad(tmp_path, labels, kind):
    assert next(browse(table(tmp_path, labels.split()), "", guess=True)).kind == kind
