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


@pytest.mark.parametrize(
    ("reward", "gold", "response", "correct"),
    [
        ("numeric", "5", "The answer is 5. Wait, I was wrong, it is 7.", False),
        ("numeric", "7", "The answer is 5. Wait, I was wrong, it is 7.", True),
        ("numeric", "5", "The answer is 5. Wait, let me check: twice that is 10.", True),
        ("math", "3:45", r"\boxed{1:15}", False),
        ("math", "5 cm", r"\boxed{5 \text{ m}}", False),
        ("math", "5 cm", r"\boxed{5 \text{ cm}}", True),
        ("choice", "B", "All except B", False),
        ("choice", "B", "Vitamin B is needed", False),
        ("choice", "B", "B can be ruled out.", False),
        ("choice", "B", "Let me consider option B first. It is a", False),
        ("choice", "B", "Let me consider each one.\nThe answer is B.", True),
        ("qa", "Hepatitis A", "hepatitis", False),
        ("qa", True, "Yes.", True),
        ("qa", False, "Yes.", False),
    ],
)
def test_a_verdict_follows_what_the_response_means(score_file, reward, gold, response, correct):
    _, (line,), _ = score_file([{"answer": gold, "response": response}], reward)
    assert line["correct"] is correct


@pytest.mark.parametrize(("own", "generated"), [("completion", "prediction"), ("output", "model_output")])
def test_the_model_s_column_is_scored_and_not_the_dataset_s_solution(score_file, own, generated):
    _, (line,), said = score_file([{"answer": "3", own: "It is 3.", generated: "It is 4."}], "numeric")
    assert line["correct"] is False
    assert f"Column '{generated}' is scored" in said
