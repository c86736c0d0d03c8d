import json

import pytest

from tests.support.sandboxed import allow_programs
from workbench.data.layouts.proposals import propose_reward
from workbench.data.reading import Reading
from workbench.data.rows import CodeRow, PromptRow, QaRow
from workbench.data.scan import scan
from workbench.data.source import DataSource
from workbench.experiment.language.rewards import RewardPart
from workbench.rewards.gold_check import check_gold_answers
from workbench.system.errors import InputError


def questions(*golds, **more):
    return [QaRow("Well?", (gold,), number=number, **more) for number, gold in enumerate(golds, 1)]


@pytest.mark.parametrize(
    ("rows", "kind"),
    [
        (questions("18", "$1,000", "12 cm^2", "(1,250)"), "numeric"),
        (questions("18", "4", r"2\sqrt{3}"), "math"),
        (questions("(4, 9)", "y+4", r"\text{east}"), "math"),
        (questions("A", "C"), "choice"),
        (questions("B", options=("Neon", "Zinc")), "choice"),
        (questions("Paris", "1984", "F-16", "yes"), "qa"),
        (
            questions("7", extra={"data_source": "gsm8k"}) + questions("Oslo", extra={"data_source": "nq"}),
            "by-source",
        ),
        ([CodeRow("Write f.", ("assert f()",))], "code"),
        (questions("It is a long story that no response could match word for word, however good."), ""),
        ([PromptRow("Well?")], ""),
        ([], ""),
    ],
)
def test_the_reward_that_can_check_the_rows_is_proposed(rows, kind):
    assert propose_reward(rows) == kind


def said(kind, rows):
    notices = []
    check_gold_answers([RewardPart(kind=kind)], rows, notices.append)
    return " ".join(notices)


def test_a_gold_that_is_wrong_against_itself_is_reported_and_most_being_so_is_refused():
    assert said("qa", questions("Oslo", "Rome")) == said("agent", questions("Oslo", "7")) == ""
    assert "1 of the 3 gold answers" in (notice := said("qa", questions("Oslo", "<think>", "Rome")))
    assert "Row 2:" in notice
    with pytest.raises(InputError, match="wrong against themselves"):
        said("qa", questions("<think>"))
    with pytest.raises(InputError, match=r"Row 2: .*the kind math"):
        said("numeric", questions("7", "(4, 9)"))


def test_a_reference_program_that_does_not_compile_is_reported():
    allow_programs()
    solutions = ("def f(): return 1", "return 1", "")
    rows = [CodeRow("f?", ("assert f() == 1",), text, number=at) for at, text in enumerate(solutions, 1)]
    assert "1 of the 2 reference programs" in (notice := said("code", rows)) and "Row 2: Compile" in notice


def read(tmp_path, golds, separator=";"):
    lines = [f'Q{place}{separator}"{gold}"' for place, gold in enumerate(golds)]
    (file := tmp_path / "golds.csv").write_text("\n".join([f"question{separator}answer", *lines]))
    reading = Reading(DataSource(str(file), "qa"))
    return [row.answers[0] for row in scan(reading.source, reading)], " ".join(reading.notices())


@pytest.mark.parametrize("separator", [";", ","])
@pytest.mark.parametrize(
    ("golds", "expected"),
    [
        (["3,142", "1.250", "7", "0,125"], ["3.142", "1250", "7", "0.125"]),
        (["3,142", *["7"] * 300, "2,5 kg"], ["3.142", *["7"] * 300, "2.5 kg"]),
        (["3,142", "2.5"], ["3,142", "2.5"]),
        (["2,5", r"\sqrt{2}"], ["2,5", r"\sqrt{2}"]),
    ],
)
def test_one_reading_of_commas_serves_a_whole_column(tmp_path, separator, golds, expected):
    assert read(tmp_path, golds, separator) == (expected, "")


def test_a_column_that_can_be_read_both_ways_says_how_it_is_read(tmp_path):
    assert "is read as 3.142" in read(tmp_path, ["3,142", "7"], ";")[1]
    assert "is read as 3142" in read(tmp_path, ["3,142", "7"], ",")[1]
    assert "both 2,5 and 0.5" in read(tmp_path, ["2,5", "0.5"])[1]


def test_a_response_may_use_either_mark_where_the_column_has_decimal_commas(score_file):
    pairs = [("3,142", "3,142"), ("3,142", "3.142"), ("1.250", "1.250"), ("3,142", "3142"), ("0,125", "125")]
    rows = "".join(f"{json.dumps({'answer': gold, 'response': text})}\n" for gold, text in pairs)
    assert [line["score"] for line in score_file(rows, "numeric")[1]] == [1, 1, 1, 0, 0]
