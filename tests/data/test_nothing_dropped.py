"""What a row holds reaches the prompt, the gold or the loss, or else it is named in a notice."""

import json
from pathlib import Path

import numpy as np
import pandas
import pytest

from workbench.data.checks import check_data
from workbench.data.layouts.conversion import trl_columns
from workbench.data.loading import load_rows, load_split
from workbench.data.rows import Case, prompt_text
from workbench.data.solutions.marks import marked_answer
from workbench.data.source import DataSource
from workbench.data.splits import split_named
from workbench.system.errors import InputError

CASES = Path(__file__).with_name("cases")
METALS = "Metal?\nA. Neon\nB. Zinc"


@pytest.fixture
def source(tmp_path):
    def source(rows, kind, name="rows.jsonl", **options):
        (path := tmp_path / name).parent.mkdir(exist_ok=True)
        text = rows if isinstance(rows, str) else "\n".join(map(json.dumps, rows))
        path.write_text(text, encoding="utf-8")
        return DataSource(str(path), kind, **options)

    return source


def case(name, kind):
    return DataSource(str(CASES / name), kind)


def rows_of(source):
    return load_rows(source)[0]


def test_a_story_comes_before_its_question_and_keeps_problems_distinct():
    first, second = rows_of(case("story-and-question.jsonl", "qa"))
    assert first.prompt == "A shelf holds 14 jars. Six are sold.\n\nHow many are left?"
    assert (first.answers, second.answers) == (("8",), ("7",))


@pytest.mark.parametrize(
    ("row", "prompt", "answers"),
    [
        ({"question": "Metal?", "choices": ["Neon", "Zinc"], "answer": 1}, METALS, ("B",)),
        ({"question": "Metal?", "options": ["A)Neon", "B)Zinc"], "correct": "B"}, METALS, ("B",)),
        ({"question": "Metal?", "options": {"A": "Neon", "B": "Zinc"}, "answer": "Zinc"}, METALS, ("B",)),
        (
            {
                "question": "Metal?",
                "choices": {"text": ["Neon", "Zinc"], "label": ["1", "2"]},
                "answerKey": "2",
            },
            METALS,
            ("B",),
        ),
        ({"question": "Metal?", "A": "Neon", "B": "Zinc", "C": "", "answer": "(b)"}, METALS, ("B",)),
        ({"sentence": "Metal?", "option1": "Neon", "option2": "Zinc", "answer": "1"}, METALS, ("A",)),
        ({"ctx": "Metal?", "endings": ["Neon", "Zinc"], "label": "0"}, METALS, ("A",)),
        ({"question": METALS, "choices": ["Neon", "Zinc"], "answer": "B"}, METALS, ("B",)),
        ({"question": "1+1?", "choices": ["1", "2", "3"], "answer": 1}, "1+1?\nA. 1\nB. 2\nC. 3", ("B",)),
        (
            {"article": "Hm.", "question": "Metal?", "options": ["Neon", "Zinc"], "answer": "B"},
            f"Hm.\n\n{METALS}",
            ("B",),
        ),
        ({"passage": "It is.", "question": "Is it?", "answer": True}, "It is.\n\nIs it?", ("True",)),
        (
            {"context": "Al did.", "question": "Who?", "answers": {"text": ["Al"], "answer_start": [0]}},
            "Who?\n\nAl did.",
            ("Al",),
        ),
        (
            {"context": [["Al", ["He did."]]], "question": "Who?", "answer": "Al"},
            "Who?\n\nAl\nHe did.",
            ("Al",),
        ),
        ({"instruction": "Add.", "question": "1, 2", "answer": 3}, "Add.\n\n1, 2", ("3",)),
        ({"instruction": "Add 1, 2", "output": "3", "text": "Q: Add 1, 2 A: 3"}, "Add 1, 2", ("3",)),
        ({"problem": "Half?", "solution": "So $\\boxed{\\frac{1}{2}}$."}, "Half?", ("\\frac{1}{2}",)),
        ({"prompt": "Two?", "solution": "1+1", "reward_model": {"ground_truth": "2"}}, "Two?", ("2",)),
    ],
)
def test_a_question_gets_its_whole_prompt_and_its_final_answer_and_survives_conversion(
    source, row, prompt, answers
):
    (read,) = rows_of(source([row], "qa"))
    assert (read.prompt, read.answers) == (prompt, answers)
    (again,) = rows_of(source([trl_columns(read)], "qa"))
    assert (again.prompt, again.answers, again.options) == (prompt, answers, read.options)


def test_a_column_of_indexes_is_read_in_one_way_and_a_doubt_is_named(source):
    def read(*golds):
        rows = [{"question": f"Q{n}", "choices": list("xyz"), "answer": gold} for n, gold in enumerate(golds)]
        questions = source(rows, "qa")
        return "".join(row.answers[0] for row in rows_of(questions)), check_data(questions).notices

    assert read(1, 0, 2) == ("BAC", [])
    assert read(1, 3, 2) == ("ACB", [])
    letters, (doubt,) = read(1, 2)
    assert letters == "BC" and "could be an index from 1" in doubt


@pytest.mark.parametrize("kind", ["text", "prompt"])
def test_options_reach_the_prompt_for_every_algorithm(kind):
    first, _ = rows_of(case("options.jsonl", kind))
    assert first.prompt.endswith("B. Zinc\nC. Sulfur\nD. Argon") and getattr(first, "completion", "B") == "B"


@pytest.mark.parametrize(
    ("name", "answers", "solution"),
    [
        ("final-answer.jsonl", ["7", "3"], "The side is 7"),
        ("answer-value.json", ["4", "6", "8"], "0 + 2 = 2."),
        ("marked-answer.json", ["yes"], "It is a cat"),
    ],
)
def test_a_final_answer_outranks_the_worked_solution(name, answers, solution):
    rows = rows_of(case(name, "qa"))
    assert [row.answers[0] for row in rows] == answers and rows[0].completion.startswith(solution)


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        ("9 * 3 = 27\n#### 27", "27"),
        ("### Step 1\nSo \\boxed{4}.\n#### 2. Check\nIt holds.", "4"),
        ("Add them.\nThe answer is: 5", "5"),
        ("<think>Hm</think><answer> Al </answer>", "Al"),
        ("### A heading\nAnd text.", None),
        ("The answer is blowing in the wind", None),
        ("C#", None),
    ],
)
def test_only_a_closing_mark_or_a_box_gives_a_marked_answer(text, answer):
    assert marked_answer(text) == answer


def test_rows_that_are_labelled_bad_are_left_out_and_counted(source):
    rows, left_out = load_rows(case("good-and-bad.jsonl", "text"))
    assert {row.completion for row in rows} == {"Gladly."}
    assert [problem.category for problem in left_out] == ["labelled bad"] * 10
    table = source("prompt,completion,label\nHi,Hello there,TRUE\nHi,Go away,FALSE\n", "text", "a.csv")
    assert [row.completion for row in rows_of(table)] == ["Hello there"]


def test_a_label_that_names_a_class_leaves_nothing_out_and_is_reported_unused(source):
    rows = [
        {"input": "Dull", "output": "negative", "label": 0},
        {"input": "Fun", "output": "positive", "label": 1},
    ]
    report = check_data(source(rows, "text"))
    assert report.usable == 2 and "'label' (2)" in report.notices[0]


@pytest.mark.parametrize(
    "name", ["tool-calls.jsonl", "tool-calls-sharegpt.json", "turn-weights.jsonl", "typed-parts.jsonl"]
)
def test_tools_calls_reasoning_and_weights_survive_conversion(source, name):
    rows = rows_of(case(name, "text"))
    assert rows_of(source(list(map(trl_columns, rows)), "text")) == rows


def test_a_call_is_converted_with_its_tools_and_reasoning_with_its_answer():
    call, *_, thought = map(trl_columns, rows_of(case("tool-calls.jsonl", "text")))
    assert call["tools"][0]["function"]["name"] == "tide"
    assert call["messages"][1]["tool_calls"][0]["function"]["arguments"] == {"port": "Northport"}
    assert thought["messages"][1]["reasoning_content"] == "Six sevens make 42."


def test_a_pair_may_differ_only_in_its_calls_and_a_completion_trains_each_of_its_answers(source):
    def call(name):
        return {"role": "assistant", "tool_calls": [{"function": {"name": name, "arguments": "{}"}}]}

    ask, tools = [{"role": "user", "content": "Tide?"}], [{"name": "tide"}]
    (pair,) = rows_of(
        source(
            [{"chosen": [*ask, call("tide")], "rejected": [*ask, call("moon")], "tools": tools}], "preference"
        )
    )
    assert "tide" in pair.prompt[0].tools and "moon" in pair.turns[1].tool_calls
    completion = [call("tide"), {"role": "tool", "content": "6"}, {"role": "assistant", "content": "At 6."}]
    (row,) = rows_of(source([{"prompt": ask, "completion": completion}], "text"))
    assert [turn.trained for turn in row.prompt] == [None, True, None]


def test_unused_columns_and_message_fields_are_named_with_their_counts(source):
    def row(number, **more):
        return {
            "messages": [
                {"role": "user", "content": f"Q{number}"},
                {"role": "assistant", "content": "A", **more},
            ]
        }

    rows = [row(1, weight=0.5) | {"image": "a.png"}, row(2, weight=0.5, mood="sad"), row(3) | {"image": None}]
    columns, fields = check_data(source(rows, "text")).notices
    assert "'image' (1)" in columns and "'weight' (2), 'mood' (1)" in fields


def test_a_row_of_ratings_is_not_taken_for_the_header():
    with pytest.raises(InputError, match=r"needs a column for 'chosen' and 'rejected'.*'answer A'"):
        rows_of(case("ratings.csv", "preference"))


def test_a_total_row_is_named_and_a_question_about_a_total_is_kept(source):
    rows, (total,) = load_rows(
        source('question,answer\nTotal cost?,5\nSum,Summe\nTotal,"1,250"\n', "qa", "a.csv")
    )
    assert len(rows) == 2 and (total.row, total.category) == (4, "total row")


def test_inputs_and_outputs_may_be_columns_of_their_own(source):
    script = {
        "prompt": "Add",
        "canonical_solution": "pass",
        "inputs": ["1 2"],
        "outputs": ["3"],
        "starter_code": "",
    }
    function = script | {"inputs": [[1, 2]], "outputs": [[3]], "starter_code": "def add(a, b):"}
    first, second = rows_of(source([script, function], "code"))
    assert (first.cases, first.completion) == ((Case("1 2", "3"),), "pass")
    assert (second.entry_point, second.cases[0].input) == ("add", "[1, 2]") and "def add" in second.prompt


@pytest.mark.parametrize(
    ("header", "columns"),
    [
        ("Ask,Winner,Response", {"prompt": "Ask", "chosen": "Winner", "rejected": "Response"}),
        ("Question,Better response,Response", {}),
        ("question,good,bad", {}),
    ],
)
def test_pairs_serve_as_text_and_as_prompts_and_the_rejected_answer_is_never_imitated(
    source, header, columns
):
    text, prompt = (
        rows_of(source(f"{header}\nWhy?,Because.,No.\n", kind, "a.csv", columns=columns))[0]
        for kind in ("text", "prompt")
    )
    assert (text.prompt, text.completion, prompt.prompt) == ("Why?", "Because.", "Why?")


def test_a_split_column_holds_its_test_rows_out_and_can_be_asked_for():
    split = load_split(case("with-split.csv", "qa"))
    assert {row.answers[0] for row in split.held_out} == {"17", "14"} and len(split.train) == 3
    assert [row.split for row in rows_of(case("with-split.csv#test", "qa"))] == ["", ""]


def test_a_folders_test_files_are_held_out_even_where_training_repeats_them(source, tmp_path):
    rows = [{"question": f"Q{number}", "answer": "A"} for number in range(4)]
    source(rows[:3], "qa", "set/problems.jsonl")
    source(rows[2:], "qa", "set/problems_test.jsonl")
    source([{"question": "Q9"}], "qa", "set/test-unlabelled.jsonl")
    folder = DataSource(str(tmp_path / "set"), "qa")
    split, report = load_split(folder), check_data(folder)
    assert [prompt_text(row.prompt) for row in split.train] == ["Q0", "Q1"]
    assert (report.held_out, report.problems) == (2, split.left_out)
    assert "test-unlabelled.jsonl is not used" in report.notices[1]


def test_a_split_is_known_by_a_whole_word_of_its_name():
    names = (
        "test_sft",
        "data/dev-00.parquet",
        "MathTestSet.csv",
        "test/train.csv",
        "latest.csv",
        "values.csv",
    )
    assert list(map(split_named, names)) == ["test", "validation", "test", "", "", ""]


@pytest.mark.parametrize(("encoding", "word"), [("cp1251", "да"), ("cp949", "네")])
def test_a_file_too_short_to_tell_its_encoding_is_refused_until_that_is_named(tmp_path, encoding, word):
    (path := tmp_path / "a.csv").write_bytes(f"question,answer\nSay yes,{word}\n".encode(encoding))
    with pytest.raises(InputError, match="too little text to tell its encoding"):
        rows_of(DataSource(str(path), "qa"))
    assert rows_of(DataSource(str(path), "qa", encoding=encoding))[0].answers == (word,)


def test_a_conversation_s_last_answer_is_its_gold_where_no_column_holds_one(source):
    (row,) = rows_of(case("typed-parts.jsonl", "qa"))
    assert ([turn.content for turn in row.prompt], row.answers) == (["Name a colour."], ("Green.",))
    with pytest.raises(InputError, match="needs a column for 'answer'"):
        rows_of(source([{"messages": [{"role": "user", "content": "Hi"}], "wanted": "1"}], "qa"))


def test_a_column_that_first_appears_late_in_a_file_gets_its_role(source):
    early = [{"question": f"Q{number}", "answer": "1"} for number in range(250)]
    late = {"question": "Metal?", "choices": ["Neon", "Zinc"], "answer": "Zinc", "split": "test"}
    first, *_, last = rows_of(source([*early, late], "qa"))
    assert (first.answers, last.prompt, last.answers, last.split) == (("1",), METALS, ("B",), "test")


@pytest.mark.parametrize(("column", "other"), [("Type", "Train"), ("split", "main")])
def test_test_rows_are_known_by_a_column_s_values_or_by_its_name(source, column, other):
    rows = [{"question": f"Q{n}", "answer": "1", column: other if n < 250 else "test"} for n in range(252)]
    assert [row.prompt for row in rows_of(source(rows, "qa")) if row.split] == ["Q250", "Q251"]


@pytest.mark.parametrize(
    ("train", "test"),
    [
        ({"extra_info": {"split": "train"}}, {"extra_info": {"split": "test"}}),
        ({"is_test": False}, {"is_test": True}),
        ({"isTrain": 1}, {"isTrain": 0}),
    ],
)
def test_test_rows_are_known_by_a_flag_or_a_nested_mark(source, train, test):
    rows = [{"question": f"Q{n}", "answer": "1"} | mark for n, mark in enumerate([test, train, test])]
    assert [row.split for row in rows_of(source(rows, "qa"))] == ["test", "", "test"]
    assert [row.split for row in rows_of(source(rows[::2], "qa"))] == ["", ""]


def test_a_json_object_s_lists_are_its_splits(source):
    parts = {name: [{"question": name, "answer": "1"}] for name in ("test", "train", "dev")}
    rows = rows_of(source(json.dumps(parts, indent=1), "qa", "all.json"))
    assert {row.prompt: row.split for row in rows} == {"test": "test", "train": "", "dev": "validation"}


def test_a_split_s_name_may_run_on_into_another_word():
    names = ("testmini.json", "devtest.csv", "数学测试集.jsonl", "数学训练集.jsonl", "测试题.csv")
    assert list(map(split_named, names)) == ["test", "test", "test", "", ""]


@pytest.mark.parametrize(
    ("column", "answer", "proof"),
    [
        (
            "solution",
            r"So it is \boxed{3}.",
            "Let $n = 2k$ for a whole number $k$. Then its square is $4k^2$.",
        ),
        ("answer", "3", "proof"),
    ],
)
def test_a_proof_among_answers_is_left_out_and_gives_no_gold(source, column, answer, proof):
    rows = [{"problem": f"P{n}", column: text} for n, text in enumerate((answer, answer, proof))]
    usable, (problem,) = load_rows(source(rows, "qa"))
    assert ([row.answers for row in usable], problem.category) == ([("3",), ("3",)], "no final answer")


@pytest.mark.parametrize(
    ("row", "prompt", "gold"),
    [
        (
            {
                "question": {"stem": "Metal?", "choices": [{"text": "Neon"}, {"text": "Zinc"}]},
                "answerKey": "B",
            },
            METALS,
            "B",
        ),
        ({"question": "Metal?", "answer0": "Neon", "answer1": "Zinc", "label": 0}, METALS, "A"),
        ({"question": "Q", "long_answer": "It helps.", "final_decision": "yes"}, "Q", "yes"),
        (
            {"question": "Q", "answer": "x", "context": {"title": ["A", "B"], "sentences": [["a"], ["b"]]}},
            "Q\n\nA\na\nB\nb",
            "x",
        ),
    ],
)
def test_nested_questions_and_contexts_are_read_in_their_order(source, row, prompt, gold):
    (read,) = rows_of(source([row], "qa"))
    assert (read.prompt, read.answers) == (prompt, (gold,))


def test_an_answer_that_is_called_not_preferred_is_the_rejected_one(source):
    (row,) = rows_of(source("Question,Reply,Not preferred reply\nQ,fine,rude", "preference", "a.csv"))
    assert (row.chosen, row.rejected) == ("fine", "rude")
    asked, fine, rude = (
        [{"role": r, "content": c}] for r, c in (("user", "Q"), ("ai", "fine"), ("ai", "rude"))
    )
    pair = {"input": {"messages": asked}, "preferred_output": fine, "non_preferred_output": rude}
    (row,) = rows_of(source([pair], "preference"))
    assert (row.prompt[0].content, row.chosen, row.rejected) == ("Q", "fine", "rude")


def test_arrays_that_pandas_wrote_into_a_csv_keep_their_items_apart(source):
    def as_csv(kind, **cells):
        return rows_of(source(pandas.DataFrame([cells]).to_csv(index=False), kind, "a.csv"))[0]

    row = as_csv("qa", question="Metal?", choices=np.array(["Neon", "Zinc"], object), answer="Option B")
    assert (row.prompt, row.answers) == (METALS, ("B",))
    spans = {"text": np.array(["Paris", "it's (Paris)"], object), "answer_start": np.array([5, 0], "int32")}
    assert as_csv("qa", question="Q", answers=spans).answers == ("Paris", "it's (Paris)")
    fine, rude = (
        np.array([{"role": "user", "content": "Q"}, {"role": "assistant", "content": text}])
        for text in ("fine", "rude")
    )
    pair = as_csv("preference", chosen=fine, rejected=rude)
    assert (pair.chosen, pair.rejected) == ("fine", "rude")


@pytest.mark.parametrize(
    ("column", "labels"),
    [("label", ("WAHR", "FALSCH", "WAHR")), ("label", ("good", "bad", "n/a")), ("is_correct", (1, 0, 1))],
)
def test_a_bad_label_is_known_as_a_spreadsheet_spells_it(source, column, labels):
    table = f"prompt;completion;{column}\n" + "".join(f"Q{n};A {n};{each}\n" for n, each in enumerate(labels))
    assert [row.prompt for row in rows_of(source(table, "text", "a.csv"))] == ["Q0", "Q2"]
