"""The process that runs the generated program, and then does what the judge asks of it."""

import atexit
import builtins
import marshal
import operator
import sys
from contextlib import suppress
from io import IOBase
from types import ModuleType
from typing import Any, BinaryIO

from workbench.sandbox.inside.coverage import MARKS
from workbench.sandbox.inside.link import Link


def run_program(incoming: BinaryIO, outgoing: BinaryIO, marks: Any) -> None:
    vars(builtins).update({MARKS: marks, "exit": sys.exit, "quit": sys.exit})
    module = ModuleType("solution")

    def run(code: bytes, name: str) -> None:
        module.__name__, sys.modules[name] = name, module
        try:
            exec(marshal.loads(code), vars(module))
        finally:
            atexit._run_exitfuncs()  # contest solutions often print from one

    operations: dict[str, Any] = {
        **vars(builtins),
        **vars(operator),
        "run": run,
        "look_up": lambda name: [vars(module)[name]] if name in vars(module) else [],
        "call": lambda function, arguments, options: function(*arguments, **options),
    }

    def streams() -> list[Any]:
        """Also one such as `out = open(1, "w")`, which Python would flush as it ends."""
        own = [value for value in vars(module).values() if issubclass(type(value), IOBase)]
        return [sys.stdout, sys.__stdout__, *own]

    def serve(operation: str, *arguments: Any) -> Any:
        try:
            return operations[operation](*arguments)
        finally:
            for stream in streams():
                with suppress(Exception):  # the program may have closed it
                    stream.flush()

    Link(incoming, outgoing, serve).answer_questions()
