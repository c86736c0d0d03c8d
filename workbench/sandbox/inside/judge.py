"""The process that runs a program's tests. The program's own process never holds them."""

import ast
import builtins
import marshal
import re
import sys
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from types import FunctionType
from typing import Any, BinaryIO

from workbench.sandbox.inside.coverage import Instrumented, split_lines
from workbench.sandbox.inside.link import Link, Remote, describe
from workbench.sandbox.inside.records import Outcome, Program, Verdict

_TESTS = "tests"  # the module that they run in


def judge(program: Program, incoming: BinaryIO, outgoing: BinaryIO, marks: Any) -> Verdict:
    try:
        instrumented = Instrumented(program.source)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        return Verdict("compile-error", describe(error).replace("<program>, ", ""))
    link = Link(incoming, outgoing, _serve)
    outcome: Outcome = "passed"
    message, value = "", None
    try:
        if shared := _definitions(program.setup):
            with suppress(Exception):  # they may need the program's own names
                link.ask("run", shared, "solution")
        # Only a script is the main module, so that a demonstration under `if __name__` does not run.
        link.ask("run", marshal.dumps(instrumented.code), "solution" if program.tests else "__main__")
        if program.tests:
            outcome, message = _run_tests(program, link)
        elif program.expression:
            found = eval(program.expression, _namespace(_Names(link, program.expression)))
            value = None if found is None else str(found)[:10_000]
    except BaseException as error:
        outcome, message = "runtime-error", describe(error)
    if link.broken:
        outcome, message = "runtime-error", ""
    return Verdict(outcome, message, value, *instrumented.lines(marks), left_early=link.broken)


class _Names(dict[str, Any]):
    """The built-ins of the tests. Only a name that Python does not supply is taken from the program."""

    def __init__(self, link: Link, tests: str, shadowed: bool = False) -> None:
        own = vars(builtins)
        super().__init__({name: own[name] for name in own if name.startswith("__") or not shadowed})
        self._link, self._tests = link, tests
        self.asked = self.found_callable = False

    def __missing__(self, name: str) -> Any:
        if name in sys.stdlib_module_names and re.search(rf"\b{name}\.\w", self._tests):
            return import_module(name)
        self.asked = True
        for value in self._link.ask("look_up", name):
            self.found_callable |= isinstance(value, Remote)
            return value
        return vars(builtins)[name]


def _namespace(names: _Names) -> dict[str, Any]:
    return {"__builtins__": names, "__name__": _TESTS}


def _run_tests(program: Program, link: Link) -> tuple[Outcome, str]:
    text = "\n".join((program.setup, *program.tests))
    names = _Names(link, text)
    result = _run_each(program, names)
    if not names.asked:  # so the function under test is named like a built-in, such as sum
        names = _Names(link, text, shadowed=True)
        result = _run_each(program, names)
    if result[0] == "passed" and names.found_callable and not link.calls:
        return "failed", "The tests never called the program."
    return result


def _run_each(program: Program, names: _Names) -> tuple[Outcome, str]:
    """Every test runs, so that coverage does not depend on their order. An error outranks a failure."""
    namespace = _namespace(names)
    exec(program.setup, namespace)
    if entry := program.entry_point:
        try:
            namespace[entry] = names.__missing__(entry)
        except KeyError:
            return "runtime-error", f"NameError: name '{entry}' is not defined"
    failure = error = ""
    files = {f"<test {number}>": test for number, test in enumerate(program.tests, 1)}
    for file, test in files.items():
        try:
            exec(compile(test, file, "exec"), namespace)
            for function in _uncalled(test, namespace):
                function()
        except Exception as raised:
            if isinstance(raised, AssertionError) and not hasattr(raised, "from_afar"):
                failure = failure or _failed_line(files, raised)
            else:
                error = error or describe(raised)
    return ("runtime-error", error) if error else ("failed", failure) if failure else ("passed", "")


def _uncalled(test: str, namespace: dict[str, Any]) -> list[Callable[[], Any]]:
    """Functions in pytest's style, which the test defines and leaves to a runner."""
    names = [name for name in re.findall(r"^def (test\w*)\(\)", test, re.MULTILINE) if test.count(name) == 1]
    return [namespace[name] for name in names if isinstance(namespace.get(name), FunctionType)]


def _failed_line(files: dict[str, str], error: BaseException) -> str:
    line, frame = "", error.__traceback__
    while frame:
        if test := files.get(frame.tb_frame.f_code.co_filename):
            line = split_lines(test)[frame.tb_lineno - 1]
        frame = frame.tb_next
    return line.strip()[:300] or describe(error)


def _definitions(setup: str) -> bytes:
    """The imports and classes of the set-up code, which the program may rely on as well."""
    tree = ast.parse(setup)
    tree.body = [each for each in tree.body if isinstance(each, ast.Import | ast.ImportFrom | ast.ClassDef)]
    return marshal.dumps(compile(tree, "<setup>", "exec")) if tree.body else b""


def _serve(operation: str, target: Any, *arguments: Any) -> Any:
    """What the program may do with a thing that a test passed it. No way leads on to the tests' own state."""
    if operation == "call":
        return target(*arguments[0], **arguments[1])
    if operation in ("iter", "next", "len", "bool"):
        return getattr(builtins, operation)(target)
    is_public = operation in ("getattr", "setattr") and str(arguments[0])[:1] != "_"
    if is_public and type(target).__module__ == _TESTS:
        return getattr(builtins, operation)(target, *arguments)
    raise (AttributeError if operation == "getattr" else TypeError)("the tests' objects do not allow this")
