"""Running a program against a problem's tests: assertions, a check function, calls, or input and output."""

import json
import math
import re
from dataclasses import replace

from workbench.data.layouts.programs import Suite
from workbench.data.rows import Case
from workbench.sandbox.runner import Program, Result, Sandbox

_TOLERANCE = 1e-6
_QUOTED = 60

# APPS's solutions use these without importing them. Its results went through JSON, and some are in a list.
_FOR_CALLS = f"""
import bisect, collections, functools, heapq, itertools, math, re, string, sys
from collections import Counter, OrderedDict, defaultdict, deque
from functools import lru_cache, reduce
from math import inf, nan
from typing import Dict, List, Optional, Set, Tuple

def _same(got, wanted):
    if isinstance(got, (list, tuple)) and isinstance(wanted, list):
        return len(got) == len(wanted) and all(map(_same, got, wanted))
    if isinstance(got, dict) and isinstance(wanted, dict):
        got = {{str(key): value for key, value in got.items()}}
        return got.keys() == wanted.keys() and all(_same(got[key], wanted[key]) for key in got)
    if isinstance(got, (int, float)) and isinstance(wanted, float):
        return math.isclose(got, wanted, rel_tol={_TOLERANCE}, abs_tol={_TOLERANCE})
    return got == wanted

def _matches(got, wanted):
    return _same(got, wanted) or _same([got], wanted)
"""


def run_suite(sandbox: Sandbox, source: str, suite: Suite) -> Result:
    if suite.cases and not suite.entry_point:
        return _run_script(sandbox, source, suite.cases)
    return sandbox.run_one(_as_calls(source, suite) if suite.cases else _as_tests(source, suite))


def _as_tests(source: str, suite: Suite) -> Program:
    """HumanEval defines `check(candidate)` and leaves the call to its runner."""
    tests, text = list(suite.tests), "\n".join(suite.tests)
    defined = re.search(r"^def check\(\w+\)", text, re.MULTILINE)
    if defined and not re.search(r"^check\(", text, re.MULTILINE):
        functions = re.findall(r"^def (\w+)", source, re.MULTILINE)
        tests.append(f"check({suite.entry_point or (functions or ['candidate'])[-1]})")
    return Program(source, tests, suite.setup, suite.entry_point)


def _as_calls(source: str, suite: Suite) -> Program:
    in_class = re.search(r"^class Solution\b", source, re.MULTILINE)
    function = f"Solution().{suite.entry_point}" if in_class else suite.entry_point
    tests = [
        f"assert _matches({function}({repr(json.loads(case.input))[1:-1]}), {json.loads(case.output)!r})"
        for case in suite.cases
    ]
    return Program(source, tests, _FOR_CALLS + suite.setup, "Solution" if in_class else function)


def _run_script(sandbox: Sandbox, source: str, cases: tuple[Case, ...]) -> Result:
    """Once for each case. A wrong answer does not end it, since other cases may reach other lines."""
    verdict, executed, lines = Result("passed"), set[int](), set[int]()
    for number, case in enumerate(cases, 1):
        result = sandbox.run_one(Program(source, input=case.input))
        executed.update(result.executed)
        lines.update(result.executed, result.unexecuted)
        if result.outcome != "passed":
            verdict = result
            break
        if verdict.outcome == "passed" and not same_output(result.output, case.output):
            told = f"case {number} printed {_quote(result.output)}, not {_quote(case.output)}"
            verdict = Result("failed", told)
    return replace(verdict, executed=tuple(sorted(executed)), unexecuted=tuple(sorted(lines - executed)))


def same_output(printed: str, expected: str) -> bool:
    """Word for word, whatever the spacing. Where a decimal is expected, a close number will do."""
    mine, theirs = printed.split(), expected.split()
    return len(mine) == len(theirs) and all(map(_same_word, mine, theirs))


def _same_word(printed: str, expected: str) -> bool:
    if printed == expected or "." not in expected:
        return printed == expected
    try:
        return math.isclose(float(printed), float(expected), rel_tol=_TOLERANCE, abs_tol=_TOLERANCE)
    except ValueError:
        return False


def _quote(text: str) -> str:
    text = text.strip()
    return repr(text if len(text) <= _QUOTED else text[:_QUOTED] + "…")
