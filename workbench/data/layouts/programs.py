"""A programming problem's tests and solution, as MBPP, HumanEval and APPS lay them out."""

import builtins
import json
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from keyword import iskeyword
from typing import Any, NamedTuple

from workbench.data.layouts.cells import Cells, LeftOut
from workbench.data.rows import Case, CodeRow, prompt_text
from workbench.system.translation import tr

_CASES = re.compile(r'\s*(\{\s*"(inputs|outputs|fn_name)"|\[\s*\{\s*"(input|output)"|\{\s*\}\s*$)')
_CALLED = re.compile(r"(?<![\w.])([^\W\d]\w*) *\(")
_DEFINED = re.compile(r"^[ \t]*def (?!_)(\w+)", re.MULTILINE)
_LONGEST_HINT = 500


class Suite(NamedTuple):
    """The fields of a `CodeRow` that decide whether a program is right."""

    tests: tuple[str, ...]
    cases: tuple[Case, ...]
    setup: str
    entry_point: str


def read_suite(cells: Cells) -> Suite:
    value, entry_point = cells.value("tests", "tests"), cells.optional_text("entry_point").strip()
    if cells.has("outputs") and (cells.name("tests") == "inputs" or not isinstance(value, str | Mapping)):
        value = {"inputs": _parsed(value), "outputs": _parsed(cells.value("outputs", "tests"))}
        # APPS+ names the function only in its starter code.
        started = _DEFINED.findall(cells.prose("input"))
        entry_point = entry_point or next(iter(started), "")
    if isinstance(value, str) and _CASES.match(value):
        try:
            value = json.loads(value)
        except (json.JSONDecodeError, RecursionError):
            raise cells.wrong("tests", "begins like JSON with inputs and outputs, but is not valid") from None
        except ValueError:
            raise LeftOut(tr("huge number"), tr("a test holds a number of more than 4,300 digits")) from None
    tests: tuple[str, ...] = ()
    if isinstance(value, Mapping):
        entry_point = str(value.get("fn_name") or entry_point)
        cases = _from_two_lists(cells, value, is_call=bool(entry_point))
    elif isinstance(value, list) and value and all(isinstance(item, Mapping) for item in value):
        cases = _from_pairs(cells, value, is_call=bool(entry_point))
    else:
        tests, cases = cells.texts("tests"), ()
    if not tests and not cases:
        raise LeftOut(tr("no tests"), tr("there are no tests"))
    if entry_point and not entry_point.isidentifier():
        raise LeftOut(
            tr("bad function name"),
            tr("the function to test, {entry_point}, is not a name", entry_point=repr(entry_point[:60])),
        )
    return Suite(tests, cases, "\n".join(cells.texts("setup", required=False)), entry_point)


def _from_two_lists(cells: Cells, value: Mapping[str, Any], is_call: bool) -> tuple[Case, ...]:
    inputs, outputs = value.get("inputs"), value.get("outputs")
    if not value:
        return ()
    if not isinstance(inputs, list) or not isinstance(outputs, list):
        raise cells.wrong("tests", "should hold assertions, or the lists inputs and outputs")
    if len(inputs) != len(outputs):
        raise LeftOut(
            tr("unpaired tests"),
            tr(
                "its tests have {inputs} inputs but {outputs} outputs",
                inputs=len(inputs),
                outputs=len(outputs),
            ),
        )
    pairs = zip(inputs, outputs, strict=True)
    return tuple(_call(*pair) if is_call else Case(*map(_stream, pair)) for pair in pairs)


def _from_pairs(cells: Cells, items: list[Mapping[str, Any]], is_call: bool) -> tuple[Case, ...]:
    """How `data convert` writes cases. Those of a call are JSON already."""
    if not all({"input", "output"} <= item.keys() for item in items):
        raise cells.wrong("tests", "should hold assertions, or objects with an input and an output")
    if not is_call:
        return tuple(Case(_stream(item["input"]), _stream(item["output"])) for item in items)
    return tuple(_call(_parsed(item["input"]), _parsed(item["output"])) for item in items)


def _parsed(value: Any) -> Any:
    with suppress(TypeError, ValueError, RecursionError):
        return json.loads(value)
    return value


def _call(arguments: Any, result: Any) -> Case:
    arguments = arguments if isinstance(arguments, list) else [arguments]
    return Case(json.dumps(arguments, default=str), json.dumps(result, default=str))


def _stream(value: Any) -> str:
    """Some rows give a list of lines."""
    return "\n".join(map(str, value)) if isinstance(value, list) else "" if value is None else str(value)


def read_solution(cells: Cells) -> str:
    """APPS has many to a problem, as a list in JSON. The first is taken."""
    if cells.lacks("completion"):
        return ""
    value = cells.value("completion", "text")
    if isinstance(value, str) and re.match(r'\[\s*["\]]', value):
        value = _parsed(value)
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        return cells.first_of("completion", [item for item in value if item.strip()])
    return cells.optional_text("completion")


def posed(row: CodeRow) -> CodeRow:
    """The problem as a model is asked it. MBPP's never say what to call the function, so a test is shown."""
    text, test = prompt_text(row.prompt), row.tests[0].strip() if row.tests else ""
    called = _CALLED.findall(test.removeprefix("assert")) if test.startswith("assert") else []
    called = [each for each in called if not iskeyword(each)]
    name = row.entry_point or next(
        iter([each for each in called if not hasattr(builtins, each)] + called), ""
    )
    if not name or re.search(rf"\b{name}( *\(|[`'\"])" if "_" not in name else rf"\b{name}\b", text):
        return row
    if called and len(test) <= _LONGEST_HINT:
        hint = f"\nYour code should pass this test:\n{test}\n"
    else:
        hint = f"\nCall the function `{name}`.\n"
    if isinstance(row.prompt, str):
        return replace(row, prompt=row.prompt + hint)
    *earlier, last = row.prompt
    return replace(row, prompt=(*earlier, last._replace(content=last.content + hint)))
