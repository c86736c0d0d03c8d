import pytest

from workbench.rewards.scores import Attempt
from workbench.rewards.verifiers.choice import Choice
from workbench.system.errors import InputError

OPTIONS = ["Neon", "Zinc", "Sulfur", "Argon"]


def score(response, gold="B"):
    return Choice(partial=0.1)([Attempt("", response, {"answer": gold, "choices": OPTIONS})])[0].total


@pytest.mark.parametrize("gold", ["B", "(b)", 1, "Zinc"])
def test_the_gold_is_a_letter_an_index_or_the_options_text(gold):
    assert [score(response, gold) for response in ("B", "zinc.", "C", "Neon")] == [1, 1, 0.1, 0.1]


@pytest.mark.parametrize(
    "response",
    [
        "B) Zinc\nNeon and argon are gases, and sulfur is not a metal.",
        r"\boxed{\text{B}}",
        "A metal is zinc.",
        "I think it is B",
        "The answer is A. No wait, the answer is **B**, because neon is a gas.",
        "Neon is a gas, so the correct option is B.",
        "答案是B",
    ],
)
def test_the_picked_option_is_found_among_words(response):
    assert score(response) == 1


@pytest.mark.parametrize(
    "response",
    ["", "1", "B or C", "The answer is B or C.", "B. Neon", "It is not B", "Neon Zinc", "A. Neon\nB. Zinc"],
)
def test_a_response_that_does_not_pick_one_option_has_no_answer(response):
    assert score(response) == 0


def test_a_gold_that_is_no_option_is_refused():
    with pytest.raises(InputError, match="'Gold' names none"):
        score("A", "Gold")


@pytest.mark.parametrize(("golds", "right"), [((0, 1), "AB"), ((1, 3), "AC"), (("4", "1"), "CB")])
def test_the_whole_column_says_what_a_number_names(score_file, golds, right):
    rows = [
        {"question": "Which?", "A": "2", "B": "1", "C": "4", "answer": gold, "response": letter}
        for gold, letter in zip(golds, right, strict=True)
    ]
    assert [line["correct"] for line in score_file(rows, "choice")[1]] == [True, True]
