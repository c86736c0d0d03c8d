"""Files of responses whose rows say what they should score. They are model-labelled."""

import csv
import json
from pathlib import Path

import pytest

from tests.support.sandboxed import allow_programs

CASES = Path(__file__).with_name("cases")


def scored(score_file, name, reward):
    text = (CASES / name).read_text("utf-8")
    rows = csv.DictReader(text.splitlines()) if name.endswith(".csv") else map(json.loads, text.splitlines())
    return list(zip(rows, score_file(text, reward, name=name)[1], strict=True))


@pytest.mark.parametrize("name", ["maths.jsonl", "typed-golds.csv", "headings.jsonl"])
@pytest.mark.parametrize("reward", ["numeric", "math"])
def test_a_verdict_is_right_or_else_numeric_refuses_the_gold_and_names_math(score_file, name, reward):
    for row, line in scored(score_file, name, reward):
        refused = reward == "numeric" and "the kind math" in line.get("error", "")
        assert refused or line["correct"] == (row["should_be_correct"] in (True, "true")), row


@pytest.mark.parametrize(("name", "reward"), [("code-blocks.jsonl", "code"), ("open-think.jsonl", "numeric")])
def test_the_final_answer_is_the_one_that_is_scored(score_file, name, reward):
    if reward == "code":
        allow_programs()
    for row, line in scored(score_file, name, reward):
        assert line["score"] == row["should_score"], row


def test_a_gold_is_what_its_rationale_marks(score_file):
    assert [line["score"] for _, line in scored(score_file, "marked-answers.jsonl", "qa")] == [1, 1]
