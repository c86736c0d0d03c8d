"""Rewards that run a response in the sandbox: StepCoder's four levels, and a program of thought's answer."""

import ast
import re
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from itertools import accumulate
from typing import Any

from workbench.data.layouts.cells import Cells, LeftOut
from workbench.data.layouts.columns import guess_columns
from workbench.data.layouts.programs import Suite, read_suite
from workbench.data.rows import Prompt
from workbench.data.source import Record
from workbench.experiment.language.rewards import RewardPart
from workbench.rewards.code.extraction import find_code
from workbench.rewards.code.suites import run_suite
from workbench.rewards.scores import Attempt, Score
from workbench.rewards.verifiers.gold import ground_truth
from workbench.rewards.verifiers.tags import after_thinking
from workbench.sandbox.inside.coverage import LONGEST_PROGRAM, split_lines
from workbench.sandbox.inside.records import Outcome
from workbench.sandbox.runner import Limits, Program, Result, Sandbox
from workbench.system.errors import InputError
from workbench.system.translation import marked, tr

REWARDS: dict[Outcome, float] = {"passed": 1.0, "failed": -0.3, "runtime-error": -0.6, "compile-error": -1.0}
"""Dou et al., 2024."""

_NOTES = {
    "passed": marked("All tests pass."),
    "failed": marked("A test failed: {message}"),
    "runtime-error": marked("Runtime error: {message}"),
    "compile-error": marked("Compile error: {message}"),
}
_REMEMBERED = 4096
_DEFINES = r"^(?:async +)?(?:def|class) "
_READS, _PRINTS = r"\binput\b|\bstdin\b|\b(?:open|read)\(0", r"\bprint\(|\bstdout\b"


@dataclass(frozen=True)
class Execution:
    """A score's evidence. Lines count from 1, and after a compile error there are none."""

    program: str
    executed: tuple[int, ...]
    unexecuted: tuple[int, ...]
    idle_in_response: frozenset[int]
    """The lines that never ran, as the response has them."""


class CodeReward:
    """Each outcome is also a part, of 1 or 0, so that a batch's means are its shares."""

    def __init__(self, part: RewardPart, setting: str = "") -> None:
        self._graded, self._setting = part.graded, setting
        self._sandbox = _sandbox(part, setting)
        # A policy that has settled writes the same program again and again.
        self._run = lru_cache(_REMEMBERED)(partial(_verdict, self._sandbox))

    def __call__(self, attempts: Sequence[Attempt]) -> list[Score]:
        suites = [self.check(attempt) for attempt in attempts]
        return self._sandbox.side_by_side(
            lambda job: self._score(*job), [*zip(attempts, suites, strict=True)]
        )

    def check(self, attempt: Attempt) -> Suite:
        try:
            return _suite(attempt.extra)
        except LeftOut as why:
            raise InputError(
                "The row cannot test a program: {cause}. Give assertions in a column called tests, or use "
                "the layout of MBPP, HumanEval or APPS.",
                self._setting,
                cause=why.cause,
            ) from None

    def _score(self, attempt: Attempt, suite: Suite) -> Score:
        stub = _stub(attempt.prompt, suite.entry_point)
        begin = after_thinking(attempt)
        code = find_code(attempt.response, begin or 0, _signs(suite), indented=bool(stub))
        if begin is None:
            source, result = "", Result("compile-error", tr("the thinking never ends"))
        elif len(code.text) > LONGEST_PROGRAM:
            source, result = "", Result("compile-error", tr("the program is too long"))
        elif not code.text.strip():
            source, result = "", Result("compile-error", tr("there is no program"))
        else:
            # The tests take the stub's other functions from the stub, whatever the response redefines.
            setup = f"{stub} pass\n" if stub.rstrip().endswith(":") else stub
            source = (stub if code.text.lstrip("\r\n")[0].isspace() else setup) + code.text
            result = self._run(source, suite._replace(setup=setup + suite.setup))
        idle = _in_response(result.unexecuted, source, code.text, attempt.response.count("\n", 0, code.start))
        passed = result.outcome == "passed"
        return Score(
            REWARDS[result.outcome] if self._graded else float(passed),
            {outcome: float(outcome == result.outcome) for outcome in REWARDS},
            passed,
            tr(_NOTES[result.outcome], message=result.message),
            evidence=Execution(source, result.executed, result.unexecuted, idle),
        )


def _signs(suite: Suite) -> tuple[str, ...]:
    """What tells the program from a usage example or a sample of output, the surest sign first."""
    if suite.cases and not suite.entry_point:
        return _READS, _PRINTS
    called = re.findall(r"(?<![\w.])([^\W\d]\w*) *\(", "\n".join(suite.tests)[:10_000])
    names = suite.entry_point or "|".join(dict.fromkeys(called))
    return rf"(?:^|\s)(?:def|class) +(?:{names})\b|^(?:{names}) *= *lambda", _DEFINES, r"\A\s*^ +\S"


def _sandbox(part: RewardPart, setting: str) -> Sandbox:
    return Sandbox(Limits(part.time_limit, part.memory_limit), setting)


def _verdict(sandbox: Sandbox, source: str, suite: Suite) -> Result:
    return replace(run_suite(sandbox, source, suite), output="")


def code_cells(fields: Mapping[str, Any]) -> Cells:
    fields = {str(name): list(value) if isinstance(value, tuple) else value for name, value in fields.items()}
    columns = guess_columns("code", list(fields), {})
    if "tests" not in columns:  # verl keeps them where other tasks have their answer
        fields["tests"], columns["tests"] = ground_truth(fields), "tests"
    return Cells(Record("", 0, fields, tabular=True), columns)


def _suite(fields: Mapping[str, Any]) -> Suite:
    suite = read_suite(code_cells(fields))
    for text in (suite.setup, *suite.tests):
        _require_python(text)
    return suite


@lru_cache(_REMEMBERED)
def _require_python(text: str) -> None:
    """Or else every response would be blamed for it."""
    try:
        with warnings.catch_warnings(action="ignore"):
            ast.parse(text)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        raise LeftOut(
            "not Python", tr("the test {text} is not valid Python", text=repr(text.strip()[:60]))
        ) from None


def _stub(prompt: Prompt, entry_point: str) -> str:
    """HumanEval's prompt is itself the beginning of the program: imports, a signature and a docstring."""
    if not (isinstance(prompt, str) and entry_point):
        return ""
    is_python = re.match(r"\s*(#.*\n\s*)*(import |from \S+ import |def |class |\w+ = )", prompt)
    return f"{prompt.rstrip()}\n" if is_python and f"def {entry_point}(" in prompt else ""


def _in_response(lines: Sequence[int], source: str, code: str, lines_before: int) -> frozenset[int]:
    """The source is any stub and then the code. Python also ends a line at a lone carriage return."""
    own = split_lines(code)
    first = len(split_lines(source)) - len(own) + 1
    places = list(accumulate((line.endswith("\n") for line in own), initial=lines_before + 1))
    return frozenset(places[line - first] for line in lines if line >= first)


class ProgramOutputs:
    """What each response returns from `solution()`, prints, or leaves in `answer` or `result`."""

    def __init__(self, part: RewardPart, setting: str = "") -> None:
        self._sandbox = _sandbox(part, setting)
        self._run = lru_cache(_REMEMBERED)(partial(_answer, self._sandbox))

    def __call__(self, attempts: Sequence[Attempt]) -> list[str | None]:
        """None for one that did not run to its end."""
        return self._sandbox.side_by_side(self._output, attempts)

    def _output(self, attempt: Attempt) -> str | None:
        if (begin := after_thinking(attempt)) is None:
            return None
        signs = (rf"^def (?:solution|solve)\(\)|^(?:answer|result) *=|\A(?s:[^=]*+=.*)(?:{_PRINTS})", _PRINTS)
        return self._run(find_code(attempt.response, begin, signs).text[: LONGEST_PROGRAM + 1])


def _answer(sandbox: Sandbox, source: str) -> str | None:
    returns = re.search(r"^def (solution|solve)\(\)", source, re.MULTILINE)
    leaves = None if "print(" in source else re.search(r"^(answer|result) *=", source, re.MULTILINE)
    expression = f"{returns[1]}()" if returns else leaves[1] if leaves else ""
    result = sandbox.run_one(Program(source, expression=expression))
    if result.outcome != "passed":
        return None
    return result.output[-1000:] if result.value is None else result.value
