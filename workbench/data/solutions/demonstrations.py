"""A problem's worked solution: its steps, the tool output in it, and where a reverse curriculum cuts it."""

import re
from itertools import pairwise
from typing import NamedTuple

from workbench.data.rows import CodeRow, PromptRow, QaRow, Row, TextRow
from workbench.data.solutions.conditionals import stage_starts

OUTPUT_START, OUTPUT_END = "<tool_response>", "</tool_response>"

_MOST_STEPS_APART = 10  # longer solutions share a difficulty
_LINE_END = re.compile(r"\n\s*\n|\n")
_SENTENCE_END = re.compile(r"(?<=[.!?;])(?=\s)|(?<=[。！？；])")


def demonstration(row: Row) -> str:
    """The completion. Failing that, an answer of several lines, which is how GSM8K holds its working."""
    if isinstance(row, QaRow) and not row.completion:
        return row.answers[0] if "\n" in row.answers[0].strip() else ""
    return row.completion if isinstance(row, TextRow | QaRow | CodeRow) else ""


def difficulty(row: PromptRow | QaRow | CodeRow) -> str:
    """Its column `difficulty` or `level`, as part of a metric's name; else its solution's count of steps."""
    level = row.extra.get("difficulty", row.extra.get("level"))
    if level is None and isinstance(row, QaRow) and (text := demonstration(row)):
        return f"{min(len(step_starts(text)), _MOST_STEPS_APART)}-steps"
    return re.sub(r"\W+", "-", str(level)[:24].lower()).strip("-") if isinstance(level, str | int) else ""


def tool_outputs(text: str) -> list[range]:
    """The characters that a tool wrote, with their tags and the spaces that lead up to them."""
    spans, done = [], 0
    while (start := text.find(OUTPUT_START, done)) >= 0 and (end := text.find(OUTPUT_END, start)) >= 0:
        start, done = done + len(text[done:start].rstrip()), end + len(OUTPUT_END)
        spans.append(range(start, done))
    return spans


def step_starts(text: str) -> list[int]:
    """Where each step begins. A step is an agent's turn; else a line; else, on one line, a sentence."""
    first, last = len(text) - len(text.lstrip()), len(text.rstrip())
    ends = [span.stop for span in tool_outputs(text)]
    for pattern in (_LINE_END, _SENTENCE_END):
        ends = ends or [match.end() for match in pattern.finditer(text, first) if match.end() < last]
    return [0, *(end for end in ends if end < last)]


def steps_given(steps: int, starts: int) -> list[int]:
    """For each start, how many steps the policy is given: none at start 0, and never all of them."""
    return [start * steps // starts for start in range(starts)]


class Segment(NamedTuple):
    """The part of a demonstration from one cut to the next."""

    starts: tuple[int, ...]
    """The start points at which the policy takes over here. In a short solution, several coincide."""
    text: str


def segments(row: Row, starts: int) -> list[Segment]:
    """As R3 cuts a question's solution, or StepCoder a program, which decides its own count of starts."""
    if not isinstance(row, QaRow | CodeRow) or not (text := demonstration(row)):
        return []
    if isinstance(row, CodeRow):
        cuts = stage_starts(text)
    else:
        places = step_starts(text)
        cuts = [places[steps] for steps in steps_given(len(places), starts)]
    return [
        Segment(tuple(start for start, cut in enumerate(cuts) if cut == begin), text[begin:end])
        for begin, end in pairwise([*sorted(set(cuts)), len(text)])
    ]
