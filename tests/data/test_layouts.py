"""Each layout becomes the same typed rows, and each bad row is counted with its cause."""

import csv
import gzip
import json
from dataclasses import replace

import pytest

from workbench.data.checks import LengthBias, check_data
from workbench.data.layouts.columns import guess_kind
from workbench.data.layouts.conversion import trl_columns
from workbench.data.loading import load_rows, load_split
from workbench.data.rows import CodeRow, Message, PreferenceRow, PromptRow, QaRow, TextRow
from workbench.data.source import DataSource
from workbench.system.errors import InputError


@pytest.fixture
def source(tmp_path):
    def source(rows, kind, name="rows.jsonl", **options):
        lines = (row if isinstance(row, str) else json.dumps(row) for row in rows)
        (tmp_path / name).write_text("\n".join(lines))
        return DataSource(str(tmp_path / name), kind, **options)

    return source


def turns(*texts):
    return [{"role": ("user", "assistant")[i % 2], "content": text} for i, text in enumerate(texts)]


def chat(*texts):
    return tuple(Message(**turn) for turn in turns(*texts))


def answer(text):
    return [{"role": "assistant", "content": text}]


SHAREGPT = [{"from": "human", "value": "Hi"}, {"from": "gpt", "value": "Hello"}]
OPENING = "\n\nHuman: Hi\n\nAssistant: Hello\n\nHuman: Name a fruit\n\nAssistant:"
FRUIT = chat("Hi", "Hello", "Name a fruit")
LAYOUTS = {
    "plain text": ("text", {"text": "Once."}, TextRow("", "Once.")),
    "completion": ("text", {"prompt": "2+2=", "completion": " 4"}, TextRow("2+2=", " 4")),
    "messages": ("text", {"messages": turns("Hi", "Hello")}, TextRow(chat("Hi"), "Hello", True)),
    "chat completion": (
        "text",
        {"prompt": turns("Hi"), "completion": answer("Yo")},
        TextRow(chat("Hi"), "Yo"),
    ),
    "sharegpt": ("text", {"id": 1, "conversations": SHAREGPT}, TextRow(chat("Hi"), "Hello", True)),
    "alpaca": ("text", {"instruction": "Add", "input": "2, 3", "output": "5"}, TextRow("Add\n\n2, 3", "5")),
    "alpaca without input": ("text", {"instruction": "Hi", "input": "", "output": "Yo"}, TextRow("Hi", "Yo")),
    "alpaca with history": (
        "text",
        {"instruction": "Name a fruit", "output": "Fig", "system": "Be brief", "history": [["Hi", "Hello"]]},
        TextRow((Message("system", "Be brief"), *FRUIT), "Fig"),
    ),
    "pairs as text": ("text", {"prompt": "Hi", "chosen": "Yo", "rejected": "No"}, TextRow("Hi", "Yo")),
    "transcripts as text": ("text", {"chosen": OPENING + " Fig", "rejected": "x"}, TextRow(FRUIT, "Fig")),
    "conversations as text": (
        "text",
        {"chosen": turns("Hi", "Yo"), "rejected": []},
        TextRow(chat("Hi"), "Yo"),
    ),
    "explicit pair": (
        "preference",
        {"prompt": "Hi", "chosen": "a", "rejected": "b"},
        PreferenceRow("Hi", "a", "b"),
    ),
    "shared beginning": (
        "preference",
        {"chosen": "The sky is blue.", "rejected": "The sky is black."},
        PreferenceRow("The sky is", " blue.", " black."),
    ),
    "shared chinese beginning": (
        "preference",
        {"chosen": "天空是蓝色的", "rejected": "天空是绿色的"},
        PreferenceRow("天空是", "蓝色的", "绿色的"),
    ),
    "transcripts": (
        "preference",
        {"chosen": OPENING + " A fig", "rejected": OPENING + " A fish"},
        PreferenceRow(FRUIT, "A fig", "A fish", transcript=True),
    ),
    "whole conversations": (
        "preference",
        {"chosen": turns("Hi", "a"), "rejected": turns("Hi", "b")},
        PreferenceRow(chat("Hi"), "a", "b"),
    ),
    "prompt repeated in conversations": (
        "preference",
        {"prompt": "Hi", "chosen": turns("Hi", "a"), "rejected": turns("Hi", "b")},
        PreferenceRow(chat("Hi"), "a", "b"),
    ),
    "sharegpt pair": (
        "preference",
        {"conversations": SHAREGPT[:1], "chosen": SHAREGPT[1], "rejected": {"from": "gpt", "value": "b"}},
        PreferenceRow(chat("Hi"), "Hello", "b"),
    ),
    "prompt with extras": ("prompt", {"Question": "Why?", "level": "2"}, PromptRow("Why?", {"level": "2"})),
    "conversation as prompt": ("prompt", {"messages": turns("Hi", "Hello")}, PromptRow(chat("Hi"))),
    "numeric answer": ("qa", {"question": "2+2?", "answer": 4}, QaRow("2+2?", ("4",))),
    "several answers": (
        "qa",
        {"question": "Who?", "golden_answers": ["Al", "Bo"]},
        QaRow("Who?", ("Al", "Bo")),
    ),
    "code": (
        "code",
        {"text": "Add", "code": "f = sum", "test_list": ["assert f([1])"], "test_setup_code": "import os"},
        CodeRow("Add", ("assert f([1])",), "f = sum", "import os"),
    ),
}


@pytest.mark.parametrize("name", LAYOUTS)
def test_a_layout_gives_its_row_and_survives_conversion(source, name):
    kind, fields, expected = LAYOUTS[name]
    (row,), _ = load_rows(source([fields], kind))
    assert row == replace(expected, number=1)
    assert load_rows(source([trl_columns(row)], kind))[0] == [row]


@pytest.mark.parametrize("write", [json.dumps, repr])
def test_a_table_cell_can_hold_messages(tmp_path, write):
    with (tmp_path / "a.csv").open("w", newline="") as file:
        csv.writer(file).writerows([["messages"], [write(turns("It's me", "Hello"))]])
    rows, _ = load_rows(DataSource(str(tmp_path / "a.csv"), "text"))
    assert rows == [TextRow(chat("It's me"), "Hello", True, 2)]


def test_the_user_corrects_columns_that_cannot_be_guessed(source):
    rows = [{"Ask": "Hi", "A": "a", "B": "b"}]
    with pytest.raises(InputError, match=r"needs a column for 'chosen' and 'rejected'.*'Ask', 'A', 'B'"):
        load_rows(source(rows, "preference"))
    columns = {"chosen": "B", "rejected": "a"}
    assert "1 pairs have no prompt" in check_data(source(rows, "preference", columns=columns)).warnings[0]
    corrected = source(rows, "preference", columns=columns | {"prompt": "Ask"})
    assert load_rows(corrected)[0] == [PreferenceRow("Hi", "b", "a", number=1)]
    with pytest.raises(
        InputError, match=r"task.columns.prompt: There is no column 'Asks'. Did you mean 'Ask'"
    ):
        load_rows(source(rows, "preference", columns={"prompt": "Asks"}))


def test_a_correction_picks_among_layouts(source):
    rows = [{"instruction": "Hi", "output": "Yo", "text": "Hi. Yo."}]
    assert load_rows(source(rows, "text"))[0][0].completion == "Yo"
    assert load_rows(source(rows, "text", columns={"text": "text"}))[0][0].completion == "Hi. Yo."


def test_the_kind_is_guessed_from_the_columns():
    sets = (
        ["chosen", "rejected"],
        ["text", "test_list"],
        ["question", "ground_truth"],
        ["prompt"],
        ["messages"],
    )
    assert [guess_kind(columns) for columns in sets] == ["preference", "code", "qa", "prompt", "text"]


def pairs(count, prompts=None):
    return [
        {"prompt": f"p{i % (prompts or count)}", "chosen": f"good {i}", "rejected": "bad"}
        for i in range(count)
    ]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        (
            {"prompt": "a", "chosen": "b"},
            "column 'rejected' is missing; it should hold text or a list of messages",
        ),
        ({"prompt": "a", "chosen": 3, "rejected": "c"}, "column 'chosen' should hold text.*holds a number"),
        (
            {"prompt": [{"role": "cat", "content": ""}], "chosen": "b", "rejected": "c"},
            "column 'prompt'.*'cat'",
        ),
        ('{"prompt": "a", "chosen": ', "it is not valid JSON"),
        ("17", "it should be an object"),
    ],
)
def test_a_broken_row_refuses_training_with_file_row_column_and_expectation(source, row, message):
    rows = [*pairs(2), "", row]
    with pytest.raises(InputError, match=f"task.dataset: rows.jsonl, row 4: {message}"):
        load_rows(source(rows, "preference"))
    usable, left_out = load_rows(source(rows, "preference", skip_broken_rows=True))
    assert (len(usable), [problem.row for problem in left_out]) == (2, [4])


def test_unusable_pairs_are_counted_and_skipped_without_refusing(source):
    rows = [
        *pairs(2),
        {"prompt": "a", "chosen": "same", "rejected": "same "},
        {"prompt": "a", "chosen": " ", "rejected": "b"},
        {"prompt": "", "chosen": "a", "rejected": "b"},
        {"prompt": "a", "chosen": turns("a", "x"), "rejected": turns("b", "y")},
        pairs(2)[1],
    ]
    usable, left_out = load_rows(source(rows, "preference"))
    assert len(usable) == 2
    assert [(problem.row, problem.category) for problem in left_out] == [
        (3, "identical pair"),
        (4, "empty chosen answer"),
        (5, "empty prompt"),
        (6, "different prompts"),
        (7, "duplicate"),
    ]


def test_a_set_with_nothing_usable_is_refused(source):
    with pytest.raises(InputError, match=r"no usable rows \(identical pair: 1\)"):
        load_rows(source([{"prompt": "a", "chosen": "b", "rejected": "b"}], "preference"))


def test_the_held_out_rows_share_no_prompt_and_do_not_depend_on_order(source):
    rows = pairs(200, prompts=50)
    split = load_split(source(rows, "preference"))
    assert (len(split.train), len(split.held_out)) == (180, 20)
    held = {row.prompt for row in split.held_out}
    assert not held & {row.prompt for row in split.train}
    assert {row.prompt for row in load_split(source(rows[::-1], "preference")).held_out} == held


def test_the_held_out_rows_stay_the_same_from_release_to_release(source):
    assert [row.prompt for row in load_split(source(pairs(30), "preference")).held_out] == ["p4", "p9", "p19"]


def test_a_tiny_set_keeps_rows_on_both_sides_and_one_prompt_is_refused(source):
    split = load_split(source(pairs(6, prompts=2), "preference"))
    assert (len(split.train), len(split.held_out)) == (3, 3)
    with pytest.raises(InputError, match="only one prompt"):
        load_split(source(pairs(6, prompts=1), "preference"))


def test_overlap_with_a_held_out_file_is_reported_and_not_trained_on(source):
    held_out = source([{"prompt": " P1", "chosen": "x", "rejected": "y"}], "preference", "test.jsonl").name
    training = source(pairs(3), "preference")
    split = load_split(training, held_out)
    assert [row.prompt for row in split.train] == ["p0", "p2"]
    assert [(problem.row, problem.category) for problem in split.left_out] == [(2, "also held out")]
    assert check_data(training, held_out).problems == split.left_out


def test_length_bias_is_the_accuracy_of_picking_the_longer_answer(source):
    assert LengthBias(longer=6, shorter=2, equal=2).share == 0.7
    assert not LengthBias(longer=6, shorter=2, equal=2).warning  # too few pairs to tell
    assert "shorter answer wins 70%" in LengthBias(longer=30, shorter=70).warning
    assert "longer answer wins 100%" in check_data(source(pairs(20), "preference")).warnings[0]


def test_real_transcripts_are_split_without_losing_a_character(public_data):
    path = public_data("hh-harmless.jsonl.gz")
    with gzip.open(path) as lines:
        originals = [json.loads(line) for line in lines]
    rows, left_out = load_rows(DataSource(str(path), "preference"))
    assert len(rows) + len(left_out) == 1800
    assert {problem.category for problem in left_out} == {"empty chosen answer", "different prompts"}
    for row in rows:
        columns = trl_columns(row)
        assert {side: columns["prompt"] + columns[side] for side in ("chosen", "rejected")} == originals[
            row.number - 1
        ]


@pytest.mark.parametrize(
    ("name", "kind", "rows"),
    [
        ("gsm8k#test", "qa", 1319),
        ("mbpp.jsonl", "code", 974),
        ("hotpotqa-dev.json", "qa", 7405),
        ("movie-reviews", "prompt", 10662),
    ],
)
def test_public_sets_are_usable_as_they_are(public_data, name, kind, rows):
    path = public_data(name.partition("#")[0]).parent / name
    assert check_data(DataSource(str(path), kind)).usable == rows
