from concurrent.futures import ThreadPoolExecutor

import pyarrow.parquet
import pytest

from workbench.rewards.scores import Attempt
from workbench.rewards.verifiers.maths import Maths


def score(response, gold, seconds=30):
    return Maths(seconds=seconds)([Attempt("", response, {"answer": gold})])[0]


@pytest.mark.parametrize(
    ("gold", "right", "wrong"),
    [
        ("y+4", "The answer is $4 + y$.", "y-4"),
        ("(1,2)", r"\boxed{\left( 1, 2 \right)}", r"\boxed{(2, 1)}"),
        (r"\{1, 2\}", r"\boxed{2} and \boxed{1}", r"\boxed{2}"),
        ("(0,1]", r"so $x \in (0, 1]$", r"\boxed{(0, 1)}"),
        (r"2\sqrt{2}", "The answer is sqrt(8).", r"\boxed{2}"),
        ("-2,1", "$x = 1$ or $x = -2$", "$x = 1$"),
        (r"\text{east}", "The answer is East.", r"\boxed{\text{seat}}"),
        ("1010_2", r"\boxed{1010_{2}}", r"\boxed{1010_3}"),
        ("y=3", r"\boxed{y = 3}", r"\boxed{x=3}"),
        ("2", r"\boxed{2 \text{ hours}}", r"\boxed{2 \text{ hours } 30 \text{ minutes}}"),
        (r"4:30 \text{ p.m.}", r"\boxed{4:30 PM}", r"\boxed{4:30 \text{ a.m.}}"),
        ("2t", r"\boxed{t + t}", r"\boxed{2}"),
        (r"\frac{1}{10^8}", r"\boxed{10^{-8}}", r"\boxed{\frac{2}{10^8}}"),
        (r"So it is $\boxed{\frac{\pi}{2}}$.", "pi/2", r"\boxed{\frac{\pi}{2"),
    ],
)
def test_equal_forms_are_right_and_near_misses_wrong(gold, right, wrong):
    assert score(right, gold).correct and not score(wrong, gold).correct


def test_endless_arithmetic_is_stopped_off_the_main_thread_and_the_next_answer_is_judged():
    with ThreadPoolExecutor(1) as thread:
        stopped = thread.submit(score, r"\boxed{9^{9^{9^{9}}}}", "1", 0.3).result()
    assert not stopped.correct and "within 0.3 seconds" in stopped.note
    assert score(r"\boxed{\sqrt{9}}", "3").correct


@pytest.mark.parametrize("every", [100, pytest.param(1, marks=pytest.mark.slow)])
def test_maths_answers_are_right_against_themselves_and_not_against_the_next_rows(public_data, every):
    rows = pyarrow.parquet.read_table(public_data("math-train.parquet"))["reward_model"].to_pylist()
    golds = [row["ground_truth"] for row in rows if row["ground_truth"].strip()][::every]
    own = sum(score(rf"So \boxed{{{gold}}}.", gold).correct for gold in golds)
    pairs = [pair for pair in zip(golds, [*golds[1:], golds[0]], strict=True) if pair[0] != pair[1]]
    others = sum(score(rf"So \boxed{{{other}}}.", gold).correct for gold, other in pairs)
    print(f"{own} of {len(golds)} against themselves, {others} of {len(pairs)} against another")
    assert own >= 0.99 * len(golds) and others <= 0.005 * len(pairs)
