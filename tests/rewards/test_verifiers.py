import gzip
import json
import subprocess
import sys
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from workbench.data.numbers import final_number
from workbench.rewards.scores import Attempt
from workbench.rewards.verifiers.answers import Agent, NumberOrShortAnswer, Numeric, ShortAnswer
from workbench.rewards.verifiers.maths import Maths
from workbench.system.errors import InputError

THOUGHT = "<think>Hm.</think>"
CALL = f"{THOUGHT}\n<tool_call>search: x</tool_call>\n<tool_response>Paris is there.</tool_response>\n"


def score(verifier, response, gold, **more):
    return verifier([Attempt("", response, {"ground_truth": gold}, **more)])[0]


@pytest.mark.parametrize(
    ("text", "number"),
    [
        ("3 + 4\n#### 1,000", 1000),
        ("It costs $1000.00.", 1000),
        (r"So \boxed{1{,}000} after 3 days", 1000),
        (r"\boxed{-\frac{3}{4}}", Fraction(-3, 4)),
        (r"$\boxed{\$1,\!250}$", 1250),
        ("It fell to −5 degrees", -5),
        ("She owes -$7", -7),
        ("pages 10-12", None),
        ("#### 3/4", Fraction(3, 4)),
        ("It takes 2 1/2 hours", Fraction(5, 2)),
        ("The answer is **18** eggs in 2 days.", 18),
        ("Answer: 3 + 4 = 7", 7),
        ("The area is 12 m^2", 12),
        ("1, 2, 3", None),
        ("On day 3, 18 eggs are left", 18),
        ("The answer is 18.\nCheck: 18 + 2 = 20", 18),
        ("Answer: she sells 9 eggs,\nand so makes $18 a day.", 18),
        ("#### 18\n\nQuestion: Tom has 3 apples", 18),
        ("#### 1\nThree rows.\n#### 2\nSo there are 15.", 15),
        ("\\boxed{15}\n#### 3. Check it", 15),
        (r"\boxed{1} or \boxed{2}", None),
        ("$x = -2$ or $x = 1$", None),
        (r"so it is 5\sqrt{7}", None),
        ("The answer is not 10", None),
        ("There are 15.\n#### 2. Check", 15),
        ("It is 0,125", Fraction(1, 8)),
        ("It is 1.250,5 kg", Fraction(2501, 2)),
        ("答案是42。", 42),
        ("#### 1\n#### 2", 2),
        ("#### Step 1\nso 5", 5),
        ("#### 1/0", None),
        ("no idea", None),
    ],
)
def test_the_final_number_is_read_however_it_is_written(text, number):
    assert final_number(text) == number


@given(st.integers(-(10**15), 10**15), st.sampled_from(["#### {:,}", "${}.00", r"\boxed{{{}}}", "A: {}."]))
def test_a_whole_number_is_right_in_any_style_and_its_neighbour_wrong(number, style):
    response = f"First 17, then 4.\n{style.format(number)}"
    assert score(Numeric(), response, number).correct and not score(Numeric(), response, number + 1).correct


@pytest.mark.parametrize(
    "gold",
    [12, 12.0, "$12", "12%", "12cm", "12 eggs", "x=12", "1 dozen", "１２．０", r"\frac{24}{2}", ["3", "12"]],
)
def test_a_gold_number_may_have_a_unit(gold):
    assert score(Numeric(), "12", gold).correct


@pytest.mark.parametrize("gold", ["(1,250)", "($1,250.00)", "$(1,250)"])
def test_an_accountants_brackets_make_a_gold_negative(gold):
    assert score(Numeric(), "-1250", gold).correct and not score(Numeric(), "1,250", gold).correct


@pytest.mark.parametrize(
    "gold", ["(4, 9)", "(3,4)", "2x + 1", "5k", "3:45", "2 hours 30 minutes", r"5 \sqrt{3}", "3 pi", "2,5"]
)
def test_a_gold_that_is_not_one_number_is_refused_with_the_kind_that_reads_it(gold):
    with pytest.raises(InputError, match="Use the kind math"):
        score(Numeric(), "1", gold)


@pytest.mark.parametrize("verifier", [Numeric(), ShortAnswer(), Maths()])
@pytest.mark.parametrize(
    ("response", "opened", "correct"),
    [
        ("42", True, False),
        ("<think>42", False, False),
        ("[THINK]42", False, False),
        (r"Is it \boxed{42}?</think>7", True, False),
        ("<answer>7</answer>? No.</think>42", True, True),
        ("<thinking>7</thinking>42", False, True),
    ],
)
def test_only_what_follows_finished_thinking_is_judged(verifier, response, opened, correct):
    assert score(verifier, response, "42", opened_thought=opened).correct == correct


def test_a_wrong_number_earns_the_partial_reward_and_no_number_nothing():
    scores = [score(Numeric(partial=0.2), response, "#### 4") for response in ("4", "5", "four")]
    assert [(each.total, *each.parts.values()) for each in scores] == [(1, 1, 1), (0.2, 1, 0), (0, 0, 0)]


def test_what_a_curriculum_gave_is_not_the_policys_answer():
    given = "3 + 4 = 7\n"
    assert score(Numeric(0.2), given, "7", given=len(given)).total == 0
    assert score(Numeric(0.2), f"{given}#### 7", "7", given=len(given)).total == 1


@pytest.mark.parametrize(
    ("response", "gold", "exact", "f1", "substring"),
    [
        ("the  Eiffel Tower!", "Eiffel tower", 1, 1, 1),
        ("Let me see.\nAnswer: NYC", ["New York", "nyc"], 1, 1, 1),
        ("<think>Rome?</think><answer>Paris</answer>", "Rome", 0, 0, 0),
        ("New York City", "New York", 0, 0.8, 1),
        ("Rome Paris Oslo", "Paris", 0, 0.5, 1),
        ("yes no", "yes", 0, 0, 1),
        ("nobody", "no", 0, 0, 0),
        ("1.5", "15", 0, 0, 0),
        ("y-4", "y+4", 0, 0, 0),
        ("y + 4.", "y+4", 1, 1, 1),
        ("C", "C++", 0, 0, 0),
        ("15 km", "1.5 km", 0, 0.5, 0),
        (r"So \boxed{\text{Paris}}", "Paris", 1, 1, 1),
        ("", "The The", 0, 0, 0),
        ("cafe\u0301", "Café", 1, 1, 1),
        ("北京市", "北京", 0, 0.8, 1),
    ],
)
def test_short_answers_match_in_three_ways(response, gold, exact, f1, substring):
    totals = [score(ShortAnswer(match), response, gold).total for match in ("exact", "f1", "substring")]
    assert totals == [exact, f1, substring]


@pytest.mark.parametrize(
    ("response", "total", "form", "answer"),
    [
        (f"{CALL}{THOUGHT}<answer>Paris</answer>", 1, 1, 1),
        (f"{CALL * 3}{THOUGHT}<answer>Paris</answer>", 1, 1, 1),
        (f"{CALL}{THOUGHT}<answer>Rome</answer>", 0, 1, 0),
        (f"{THOUGHT}<answer>Paris</answer>", 0.5, 0.5, 1),
        (f"<|im_start|>assistant\n{THOUGHT}\n<answer>Paris</answer><|im_end|>", 0.5, 0.5, 1),
        (CALL, -0.5, 0.5, 0),
        ("<answer>Paris</answer>", -1, 0, 1),
        ("Paris", -1, 0, 0),
        (f"{THOUGHT}<answer>Rome</answer><answer>Paris</answer>", -1, 0, 0),
        (f"{THOUGHT}<answer>Paris</answer>" * 2, -1, 0, 0),
        (
            f"{THOUGHT}<tool_call>x</tool_call><tool_response><answer>Paris</answer></tool_response>",
            -0.5,
            0.5,
            0,
        ),
    ],
)
def test_an_agent_scores_minus_one_plus_format_plus_the_answer(response, total, form, answer):
    result = score(Agent(NumberOrShortAnswer()), response, "Paris")
    assert (result.total, result.parts) == (total, {"format": form, "answer": answer})


PIECES = [*"0123456789,./-$ \n{}e", "####", r"\boxed{", r"\frac", "²", "٣", "Paris", "answer is", "\ud800"]
PIECES += [
    f"<{slash}{tag}>" for slash in ("", "/") for tag in ("think", "answer", "tool_call", "tool_response")
]


@given(st.lists(st.sampled_from(PIECES)).map("".join))
def test_any_response_gets_a_score_within_bounds(response):
    assert 0 <= score(Numeric(0.1), response, "7").total <= 1
    assert 0 <= score(ShortAnswer("f1"), response, "Paris 7").total <= 1
    assert -1 <= score(Agent(NumberOrShortAnswer()), response, "7").total <= 1


HOSTILE = r"""
import resource
from workbench.rewards.scores import Attempt
from workbench.rewards.verifiers.answers import Agent, NumberOrShortAnswer, Numeric, ShortAnswer

resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
pieces = ["", " ", "\n", "9", "1,111", ",111", "1 ", " 111", "1/", "1.", "-", "#", "#### "]
pieces += ["\\boxed{", "{", "\\frac{1", "answer is ", "<think>", "\u0301\uff9e"]
pieces += ["<answer>42</answer>", "<think>a</think><answer>42</answer>", "<|im_start|>"]
for piece in pieces:
    for size in (99_000, 5_000_000):
        attempt = Attempt("", piece * (size // max(1, len(piece))), {"answer": "42"})
        for verifier in (Numeric(), ShortAnswer(), Agent(NumberOrShortAnswer())):
            assert verifier([attempt])[0].total <= 0, piece
"""


@pytest.mark.skipif(sys.platform != "linux", reason="the cap is Linux's")
def test_empty_huge_and_tag_stuffed_responses_score_nothing_under_a_cap_on_processor_time():
    done = subprocess.run([sys.executable, "-c", HOSTILE], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def lines(path):
    content = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    return [json.loads(line) for line in content.splitlines()]


SAMPLE_OR_ALL = pytest.mark.parametrize("every", [8, pytest.param(1, marks=pytest.mark.slow)])


@SAMPLE_OR_ALL
def test_every_gsm8k_solution_is_correct_against_its_bare_number(public_data, every):
    rows = (lines(public_data("gsm8k/test.jsonl")) + lines(public_data("gsm8k/train.jsonl.gz")))[::every]
    numbers = [int(row["answer"].split("####")[-1].replace(",", "")) for row in rows]
    right = [
        score(Numeric(), row["answer"], number).correct for row, number in zip(rows, numbers, strict=True)
    ]
    assert right == [True] * (8792 // every)


def test_verdicts_agree_with_those_published_for_gsm8k(public_data):
    agreements = [
        score(Numeric(), attempt["solution"], row["ground_truth"]).correct == attempt["is_correct"]
        for row in lines(public_data("gsm8k/model-solutions.jsonl"))
        for attempt in row.values()
        if isinstance(attempt, dict)
    ]
    print(f"{sum(agreements)} of {len(agreements)} agree")
    assert len(agreements) == 800 and sum(agreements) >= 796


@SAMPLE_OR_ALL
def test_each_hotpotqa_answer_matches_itself_reworded_and_not_the_next(public_data, every):
    answers = [row["answer"] for row in json.loads(public_data("hotpotqa-dev.json").read_text("utf-8"))]
    for answer, other in [*zip(answers, [*answers[1:], "none"], strict=True)][::every]:
        assert score(ShortAnswer(), f"<answer> {answer.upper()}. </answer>", answer).correct, answer
        assert score(ShortAnswer(), other, answer).correct == (other.lower() == answer.lower())
