import csv
import json
import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from workbench.data.layouts.columns import guess_kind
from workbench.data.layouts.conversion import trl_columns
from workbench.data.layouts.programs import posed
from workbench.data.loading import load_rows
from workbench.data.rows import Case, CodeRow, Message
from workbench.data.scan import scan
from workbench.data.solutions.conditionals import conditional_starts, stage_starts
from workbench.data.source import DataSource
from workbench.data.starter.sets import STARTER_SETS

CHECK = "def check(candidate):\n    assert candidate() == 1\n"
LAYOUTS = {
    "HumanEval": (
        {
            "prompt": "def one():\n",
            "canonical_solution": "    return 1\n",
            "test": CHECK,
            "entry_point": "one",
        },
        CodeRow("def one():\n", (CHECK,), "    return 1\n", entry_point="one"),
    ),
    "APPS with standard input": (
        {
            "question": "Echo.",
            "solutions": json.dumps(["print(input())", "pass"]),
            "input_output": json.dumps({"inputs": ["a\n", ["b", "c"]], "outputs": ["a\n", ["b"]]}),
            "difficulty": "introductory",
            "starter_code": "",
        },
        CodeRow(
            "Echo.",
            (),
            "print(input())",
            extra={"difficulty": "introductory"},
            cases=(Case("a\n", "a\n"), Case("b\nc", "b")),
        ),
    ),
    "APPS with calls": (
        {
            "question": "Join.",
            "solutions": "",
            "input_output": json.dumps({"fn_name": "join", "inputs": [["1", 2]], "outputs": ["12"]}),
            "starter_code": "def join(a, b):",
        },
        CodeRow("Join.\n\ndef join(a, b):", (), cases=(Case('["1", 2]', '"12"'),), entry_point="join"),
    ),
}


def write(path, row):
    if path.suffix == ".jsonl":
        path.write_text(json.dumps(row))
    else:
        with path.open("w", newline="") as file:
            cells = [value if isinstance(value, str) else json.dumps(value) for value in row.values()]
            csv.writer(file).writerows([list(row), cells])
    return DataSource(str(path), "code")


@pytest.mark.parametrize("suffix", [".jsonl", ".csv"])
@pytest.mark.parametrize("name", LAYOUTS)
def test_a_layout_gives_its_problem_and_survives_conversion(tmp_path, name, suffix):
    fields, expected = LAYOUTS[name]
    assert guess_kind(list(fields)) == "code"
    for written in (fields, trl_columns(expected)):
        (row,), _ = load_rows(write(tmp_path / f"rows{suffix}", written))
        assert (trl_columns(row), row.cases) == (trl_columns(expected), expected.cases)


@pytest.mark.parametrize(
    ("tests", "cause", "broken"),
    [
        ("", "there are no tests", False),
        ("{}", "there are no tests", False),
        ('{"inputs": ["1"], "outputs": []}', "1 inputs but 0 outputs", False),
        ('{"inputs": [[1]], "outputs": [1], "fn_name": "f(); g"}', "is not a name", False),
        pytest.param('{"inputs": [' + "9" * 5000 + '], "outputs": [1]}', "4,300 digits", False, id="huge"),
        ('{"inputs": ["1"', "is not valid", True),
        ({"inputs": "1"}, "the lists inputs and outputs", True),
        ([{"input": "1"}], "an input and an output", True),
    ],
)
def test_a_row_with_unusable_cases_says_why(tmp_path, tests, cause, broken):
    (problem,) = scan(write(tmp_path / "rows.jsonl", {"question": "Echo.", "input_output": tests}))
    assert cause in problem.cause and problem.broken == broken


def test_a_problem_that_does_not_name_its_function_is_posed_with_one_test():
    tests = ("assert not (set(count ([1])) - {1})", "assert count([]) == []")
    hint = f"\nYour code should pass this test:\n{tests[0]}\n"
    row = posed(CodeRow("Write a function to count things.", tests))
    assert row.prompt == "Write a function to count things." + hint and posed(row) == row
    assert posed(CodeRow((Message("user", "Count."),), tests)).prompt == (Message("user", "Count." + hint),)
    for named in (CodeRow("Write count(xs).", tests), *(row for _, row in LAYOUTS.values())):
        assert posed(named) == named


def test_a_solution_is_cut_before_conditionals_and_never_inside_a_string():
    body = "    s = '''\nif not code:\n'''\r\n"
    body += "    for x in s:\n        if x:\n            a\n        elif s:\n            b"
    assert [body[start:].split()[0] for start in conditional_starts(body)] == ["for", "if", "elif"]
    assert stage_starts(body) == [0, body.index("        elif")]
    assert stage_starts("def f(:") == stage_starts("") == stage_starts("x = 1 if y else 2") == [0]


@given(st.integers(1, 150))
def test_e_conditionals_make_the_root_of_e_stages(count):
    starts = stage_starts("if x:\n    pass\n" * count)
    assert len(starts) == math.ceil(math.sqrt(count)) and starts == sorted(set(starts))


def test_the_starter_sets_share_no_problem_and_only_the_drafts_are_wrong():
    def passes(row):
        try:
            exec("\n".join([row["completion"], *row["tests"]]), {})
        except (AssertionError, NameError, SyntaxError):
            return False
        return True

    sets = [list(STARTER_SETS[f"starter-functions{end}"].rows()) for end in ("", "-held-out", "-drafts")]
    prompts = [row["prompt"] for rows in sets for row in rows]
    assert len(set(prompts)) == len(prompts)
    assert all(map(passes, sets[0] + sets[1])) and 0 < sum(map(passes, sets[2][:300])) < 30
