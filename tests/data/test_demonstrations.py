import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from workbench.data.loading import load_rows, load_split
from workbench.data.numbers import final_number
from workbench.data.rows import CodeRow, PromptRow, QaRow
from workbench.data.solutions.demonstrations import (
    demonstration,
    difficulty,
    segments,
    step_starts,
    steps_given,
)
from workbench.data.source import DataSource
from workbench.experiment.language.tools import Tool
from workbench.rewards.tools.toolbox import load_tools

TURN = "<think>a\nb</think><tool_call>c</tool_call><tool_response>d</tool_response>"


def steps(text):
    places = step_starts(text)
    return [text[start:end] for start, end in zip(places, [*places[1:], None], strict=True)]


@pytest.mark.parametrize(
    "expected",
    [
        ["One.\n", "Two. Three.\n\n", "#### 4\n"],
        ["It costs 1.50 each.", " So 3."],
        ["先加。", "再减。"],
        [TURN, TURN, "<answer>e</answer>"],
        ["\n\nOnly one step\n"],
        [""],
    ],
)
def test_a_step_is_an_agents_turn_or_else_a_line_or_else_a_sentence(expected):
    assert steps("".join(expected)) == expected


def test_starts_are_spread_over_the_steps_and_always_leave_one():
    assert steps_given(10, 5) == [0, 2, 4, 6, 8]
    assert steps_given(3, 5) == [0, 0, 1, 1, 2]
    assert steps_given(1, 3) == [0, 0, 0]


@given(st.text(" \n.aB。", min_size=1), st.integers(2, 10))
def test_the_stretches_make_up_the_solution_and_hold_every_start_once(text, starts):
    cut = segments(QaRow("q", ("1",), text), starts)
    assert "".join(segment.text for segment in cut) == text
    assert [start for segment in cut for start in segment.starts] == list(range(starts))
    assert cut[-1].text.strip() or not text.strip()


def test_a_program_is_cut_at_its_conditionals_and_a_bare_prompt_nowhere():
    program = "def f(x):\n" + "".join(f"    if x == {n}:\n        return {n}\n" for n in range(4))
    cut = segments(CodeRow("q", ("assert f(0) == 0",), program), 5)
    assert [(segment.starts, segment.text.count("if")) for segment in cut] == [((0,), 2), ((1,), 2)]
    assert segments(PromptRow("q"), 5) == segments(QaRow("q", ("1",)), 5) == []


def test_difficulty_is_a_column_or_else_the_count_of_steps():
    assert difficulty(QaRow("q", ("1",), "a\nb", {"level": "Level 5/5"})) == "level-5-5"
    assert difficulty(QaRow("q", ("a\nb\n#### 1",))) == "3-steps"
    assert difficulty(QaRow("q", ("1",))) == ""


def test_no_start_of_a_gsm8k_solution_gives_the_last_line_away(public_data):
    rows, _ = load_rows(DataSource(str(public_data("gsm8k/test.jsonl")), "qa"))
    for row in rows:
        *given, last = segments(row, 5)
        assert given
        assert "####" in last.text


def test_every_generated_sum_agrees_with_python_in_each_line_of_its_working():
    worked, programs = (
        load_rows(DataSource(name, "qa"))[0] for name in ("starter-arithmetic", "starter-arithmetic-programs")
    )
    assert len(worked) == 6000
    for row, program in zip(worked[::10], programs[::10], strict=True):
        values, printed = {}, []
        exec(row.prompt.partition(".")[0].replace(", ", "\n"), values)
        exec(program.completion, {"print": printed.append})
        assert [values[row.prompt[-2]] % 10] == printed == [int(row.answers[0])]
        assert final_number(demonstration(row)) == printed[0]
        for name, sum_, digit in re.findall(r"(\w): (.*) ends in (\d)", row.completion):
            assert eval(sum_) % 10 == values[name] % 10 == int(digit)


def test_the_search_tool_finds_what_each_generated_look_up_shows():
    toolbox = load_tools([Tool(kind="search", documents="starter-lookup-documents", results=1)])
    for row in load_rows(DataSource("starter-lookup", "qa"))[0][::7]:
        *turns, _ = steps(row.completion)
        assert all(turn.endswith(toolbox.respond(turn).text) for turn in turns)
        assert row.answers[0] in turns[-1]


def test_the_agents_teacher_never_sees_a_held_out_question():
    taught = load_split(DataSource("starter-lookup-demonstrations", "text")).train
    asked = load_split(DataSource("starter-lookup", "qa")).held_out
    assert len(asked) == 200
    assert not {row.prompt for row in taught} & {row.prompt for row in asked}
