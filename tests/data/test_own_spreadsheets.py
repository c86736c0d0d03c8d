"""Tables as people really name and arrange them."""

import pytest

from tests.data.test_formats import workbook
from workbench.data.browsing import Sheets, browse
from workbench.data.layouts.columns import guess_columns, guess_kind
from workbench.data.loading import load_rows
from workbench.data.source import DataSource
from workbench.experiment.editing.draft import Draft
from workbench.experiment.files.paths import anchored
from workbench.system.errors import InputError

HEADER = ["Ticket #", "Customer's question ", "Original reply (don't use)", "Better reply\n(edited)"]
ROWS = [[1, "Can I pay later?", "No.", "Yes, within a month."], [2, "Is it in stock?", "Look.", "It is."]]


@pytest.mark.parametrize(
    ("columns", "kind", "places"),
    [
        (HEADER, "preference", {"prompt": 1, "rejected": 2, "chosen": 3}),
        (["userQuery", "bad_answer", "good_answer"], "preference", {"prompt": 0, "rejected": 1, "chosen": 2}),
        (["客户问题", "较好的回复", "较差的回复"], "preference", {"prompt": 0, "chosen": 1, "rejected": 2}),
        (
            ["Our question", "chosen", "rejected", "chosen score"],
            "preference",
            {"prompt": 0, "chosen": 1, "rejected": 2},
        ),
        (["question_id", "chosen", "rejected"], "preference", {"chosen": 1, "rejected": 2}),
        (["The question", "Agent's reply", "Reply time"], "text", {"prompt": 0, "completion": 1}),
        (["prompt", "Answer 1", "Answer 2"], "prompt", {"prompt": 0}),
        (
            ["prompt", "completion", "Our best guess", "tests"],
            "code",
            {"prompt": 0, "completion": 1, "tests": 3},
        ),
        (["question", "answer", "Best guess"], "text", {"prompt": 0, "completion": 1}),
        (["prompt", "response", "rejected"], "preference", {"prompt": 0, "chosen": 1, "rejected": 2}),
        (["x", "y"], "text", {}),
    ],
)
def test_roles_are_guessed_from_the_words_of_a_name_unless_they_are_ambiguous(columns, kind, places):
    assert guess_kind(columns) == kind
    assert guess_columns(kind, columns, {}) == {role: columns[place] for role, place in places.items()}


def test_a_cover_sheet_gives_way_and_the_pairs_are_read_with_proposed_columns(tmp_path):
    path = workbook(tmp_path / "a.xlsx", About=[["Reviewed in March"], ["See next"]], Q1=[HEADER, *ROWS])
    sheets, outline, *batches = browse(DataSource(str(path), "text"), "", guess=True)
    assert sheets == Sheets(("About", "Q1"), "Q1")
    rows, _ = load_rows(DataSource(str(path), outline.kind, outline.corrections))
    assert [row for each in batches for row in each.rows] == rows
    assert [(row.prompt, row.rejected, row.chosen) for row in rows] == [tuple(row[1:]) for row in ROWS]


def test_sheets_are_offered_even_when_none_can_be_chosen_and_a_name_may_hold_the_mark(tmp_path):
    path = workbook(tmp_path / "a.xlsx", **{"Week #1": [HEADER, *ROWS], "Week #2": [HEADER, ROWS[0]]})
    items = browse(DataSource(str(path), "text"), "", guess=True)
    assert next(items) == Sheets(("Week #1", "Week #2"), "")
    with pytest.raises(InputError, match="each hold a table"):
        next(items)
    name = anchored("a.xlsx#Week #2", "dataset", [tmp_path])
    assert name == f"{path}#Week #2"
    assert list(browse(DataSource(name, "text"), "", guess=True))[-1].report.usable == 1


def test_a_header_that_asks_a_question_is_not_trained_on_but_places_still_count_from_row_1(tmp_path):
    (path := tmp_path / "a.csv").write_text("What did they ask?,Good answer,Bad answer\nWhy?,Because.,No.\n")
    outline, *batches = browse(DataSource(str(path), "text"), "", guess=True)
    assert (outline.names[0], batches[-1].report.usable) == ("What did they ask?", 1)
    by_place = {"prompt": "column 1", "chosen": "column 2", "rejected": "column 3"}
    assert len(load_rows(DataSource(str(path), "preference", by_place))[0]) == 2


def test_another_dataset_is_guessed_afresh_and_pairs_keep_their_algorithm():
    settings = {"task.columns": {"chosen": "Winner"}, "task.encoding": "cp1251", "task.dataset": "a.csv"}
    draft = Draft.for_data(None, "preference", settings)
    assert draft.value("task.columns") == {"chosen": "Winner"}
    draft.set("task.dataset", "b.csv")
    assert (draft.value("task.columns"), draft.value("task.encoding")) == ({}, "")
    assert Draft.for_data(draft, guess_kind(HEADER), {}).value("algorithm.name") == "dpo"
