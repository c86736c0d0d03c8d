import json
import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.sandboxed import PARTIAL, allow_programs, pretend_isolation
from workbench.data.layouts.conversion import trl_columns
from workbench.data.loading import load_rows
from workbench.data.solutions.conditionals import stage_starts
from workbench.data.source import DataSource
from workbench.experiment.language.rewards import RewardPart
from workbench.rewards.code.extraction import find_code
from workbench.rewards.code.reward import CodeReward, ProgramOutputs
from workbench.rewards.code.suites import same_output
from workbench.rewards.scores import Attempt
from workbench.system.errors import InputError

DOUBLE = {"tests": ["assert f(1) == 2", "assert f(2) == 4"]}
RIGHT = "def f(x):\n    return 2 * x\n"
STUB = 'import math\n\ndef half(x):\n    return x / 2\n\ndef radius(width):\n    """Half of the width."""\n'
CHECK = {
    "test": "METADATA = {}\n\ndef check(candidate):\n    assert candidate(3) == half(3)\n",
    "entry_point": "radius",
}
SUMS = {"input_output": json.dumps({"inputs": ["1 2\n", ["5 5"]], "outputs": ["3\n", ["ten"]]})}
CALLS = {"input_output": json.dumps({"fn_name": "pair", "inputs": [[1, "a"]], "outputs": [[[1, "a"]]]})}


@pytest.fixture(scope="module")
def reward():
    allow_programs()
    return CodeReward(RewardPart(kind="code"))


@pytest.fixture
def score(reward):
    return lambda response, row=DOUBLE, prompt="": reward([Attempt(prompt, response, row)])[0]


@pytest.mark.parametrize(
    ("response", "total", "outcome", "note"),
    [
        (RIGHT, 1.0, "passed", "All tests pass."),
        ("def f(x): return x + 1", -0.3, "failed", "A test failed: assert f(2) == 4"),
        ("def f(x): return n", -0.6, "runtime-error", "NameError: name 'n' is not defined"),
        ("def f(x):\n    assert x < 0", -0.6, "runtime-error", "AssertionError"),
        ("def g(x): return 2 * x", -0.6, "runtime-error", "NameError"),
        ("print('passed')\nexit()", -0.6, "runtime-error", "It exited early."),
        ("def f(x) return", -1.0, "compile-error", "SyntaxError"),
        ("return 2", -1.0, "compile-error", "outside function"),
        ("", -1.0, "compile-error", "there is no program"),
        ("# passed", -1.0, "compile-error", "there is no program"),
        ("\0\ud800", -1.0, "compile-error", "Compile error"),
        pytest.param("(" * 50_000, -1.0, "compile-error", "Compile error", id="nested"),
        pytest.param("x = 1\n" * 10**6, -1.0, "compile-error", "too long", id="huge"),
    ],
)
def test_the_reward_has_four_levels(score, response, total, outcome, note):
    found = score(response)
    assert (found.total, found.correct) == (total, total == 1) and note in found.note
    assert len(found.parts) == 4 and [name for name, value in found.parts.items() if value] == [outcome]
    assert pickle.loads(pickle.dumps(found)) == found


def test_an_error_that_holds_half_a_character_can_still_be_written_down(score):
    assert score("def f(x): raise ValueError('\\ud800')").note.encode()


def test_without_levels_the_reward_is_one_or_nothing(reward):
    binary = CodeReward(RewardPart(kind="code", graded=False))
    attempts = [Attempt("", response, DOUBLE) for response in (RIGHT, "def f(x): return 2", "def")]
    assert [score.total for score in binary(attempts)] == [1, 0, 0]


@pytest.mark.parametrize(
    "response",
    [
        f" {RIGHT}",
        f"Here it is:\n```python\n{RIGHT}```\nUse it so:\n```python\nprint(f(1))\n```",
        f"```bash\npython f.py\n```\n```\n{RIGHT}```",
        f"<think>```python\ndef f(x): pass\n```\n</think>\n```py\n{RIGHT}",
        f"{RIGHT}```\nThat is all.",
        f"```python\n{RIGHT}```\nA test:\n```python\ndef test_f():\n    assert f(1) == 2\n```",
        f"```python\n{RIGHT}```\nOr else:\n```python\ndef f(x):\n    return 2",
        "1. The code:\n   ```python\n   import os\n   def f(x):\n       return 2 * x\n   ```",
        f"<think>Hm.</think><answer>```python\n{RIGHT}```</answer>",
        f"<answer>{RIGHT}</answer>",
        f"```python\n{RIGHT}```".replace("\n", "\r\n"),
        f"{RIGHT}if __name__ == '__main__':\n    print(f(int(input())))",
    ],
)
def test_the_program_is_found_among_prose_and_fences(score, response):
    assert score(response).correct


def test_a_program_inside_unfinished_thinking_is_no_answer(score):
    fenced = f"```python\n{RIGHT}```"
    assert score(f"<think>{fenced}").total == score(fenced, prompt="Write f.\n<think>\n").total == -1


@pytest.mark.parametrize(
    "response",
    [
        "import atexit, io, sys\nsys.stdout = held = io.StringIO()\n"
        "atexit.register(lambda: sys.__stdout__.write(held.getvalue()))\nprint(int(input()) + 1)",
        "out = open(1, 'w')\nout.write(str(int(input()) + 1))",
        "```python\nprint(input())\n```\nNo:\n```python\nprint(int(input()) + 1)\n```\nOut:\n```\n3\n```",
    ],
)
def test_a_script_is_judged_by_all_that_its_last_version_prints(score, response):
    assert score(response, {"tests": [{"input": "2", "output": "3"}]}).total == 1


@given(
    st.lists(st.sampled_from(["```", "python", "\n", "\r", " ", "def f():", "</think>", "x"])).map("".join)
)
def test_the_codes_lines_are_always_those_of_the_response(response):
    code = find_code(response)
    lines = zip(code.text.split("\n"), response[code.start :].split("\n"), strict=False)
    assert all(mine in theirs for mine, theirs in lines)


@pytest.mark.parametrize(
    ("response", "total"),
    [
        ("    return half(width) + math.sin(0)\n", 1),
        ("Sure:\n```python\ndef radius(width):\n    return half(width)\n```", 1),
        ("    return width\n", -0.3),
        ("    return 0\ndef half(x):\n    return 0\n", -0.3),
        ("    return 0\ndef check(candidate):\n    pass\n", -0.3),
    ],
)
def test_a_check_function_is_called_on_a_body_or_a_whole_function(score, response, total):
    assert score(response, CHECK, STUB).total == total


def test_a_script_is_run_on_each_input_and_its_lines_add_up(score):
    start = "total = sum(map(int, input().split()))\n"
    right = score(
        start + "if total == 10:\n    print('ten')\nelif total:\n    print(total)\nelse:\n    1", SUMS
    )
    assert right.correct and (right.evidence.executed, right.evidence.unexecuted) == ((1, 2, 3, 4, 5), (6, 7))
    assert score(start + "print(total)", SUMS).note == "A test failed: case 2 printed '10', not 'ten'"
    assert [score(text, SUMS).total for text in ("exit()", "print('passed')", "exit(1)")] == [
        -0.3,
        -0.3,
        -0.6,
    ]


@pytest.mark.parametrize(
    ("printed", "expected", "same"),
    [("1  2 \n\n", "1 2", True), ("0.3333333", "0.33333333", True), ("1", "1 2", False), ("1.0", "1", False)],
)
def test_output_is_compared_word_for_word(printed, expected, same):
    assert same_output(printed, expected) == same


def test_a_script_may_read_bytes_and_print_as_it_exits(score):
    script = "import atexit, sys\natexit.register(print, sys.stdin.buffer.read().decode())\nsys.exit()"
    assert score(script, {"tests": [{"input": "é", "output": "é"}]}).correct


def test_cases_that_name_a_function_call_it(score):
    assert score("def pair(a, b): return a, b", CALLS).correct
    assert score("class Solution:\n    def pair(self, a: int, b) -> List: return [a, b]", CALLS).correct
    assert score("def pair(a, b): return b, a", CALLS).total == -0.3


def test_idle_lines_are_counted_both_in_the_program_and_in_the_response(score):
    body = "    if width < 0:\n        return 0\n    return width / 2\n"
    found = score(body, CHECK, STUB).evidence
    assert (found.program, found.unexecuted, found.idle_in_response) == (STUB + body, (4, 9), {2})
    fenced = score(f"One.\nTwo:\n```python\n{RIGHT}    x = 1\n```").evidence
    assert (fenced.unexecuted, fenced.idle_in_response) == ((3,), {6})


@pytest.mark.parametrize(
    ("row", "cause"),
    [({}, "no tests"), ({"tests": ["assert f(1"]}, "not valid Python"), ({"tests": 3}, "holds a number")],
)
def test_a_row_that_cannot_test_is_refused_and_no_response_is_blamed(score, row, cause):
    with pytest.raises(InputError, match=cause):
        score(RIGHT, row)


def test_a_program_of_thought_gives_what_it_returns_prints_or_leaves(reward):
    programs = ["def solution():\n    return 6 * 7", "print(3)", "answer = 5", "print(3)\n1 / 0", "3 +"]
    programs += ["```python\nprint(1)\n```\nNo:\n```python\nprint(2)\n```\n```\n2\n```", "<think>print(3)"]
    outputs = ProgramOutputs(RewardPart(kind="numeric"))([Attempt("", program) for program in programs])
    assert outputs == ["42", "3\n", "5", None, None, "2\n", None]


@pytest.mark.parametrize("build", [CodeReward, ProgramOutputs])
def test_neither_reward_is_built_without_isolation_or_agreement(monkeypatch, tmp_path, build):
    pretend_isolation(monkeypatch, tmp_path, PARTIAL)
    with pytest.raises(InputError, match="no full sandbox"):
        build(RewardPart(kind="code"))


@pytest.mark.parametrize("every", [10, pytest.param(1, marks=pytest.mark.slow)])
def test_mbpps_reference_solutions_pass_and_do_not_pass_other_problems(reward, public_data, every):
    rows = load_rows(DataSource(str(public_data("mbpp.jsonl")), "code"))[0][::every]
    scores = reward([Attempt(row.prompt, row.completion, trl_columns(row)) for row in rows])
    assert sum(score.total == 1 for score in scores) >= 0.99 * len(rows)
    assert not any(score.correct for score in reward([Attempt("", RIGHT, trl_columns(row)) for row in rows]))
    assert sum(len(stage_starts(row.completion)) > 1 for row in rows) > 0.2 * len(rows)
