"""Compiling a program so that it records which of its statements ran.

Each statement is preceded by one store into memory that the judge shares. That costs far less than a trace
function, and survives the program's being killed.
"""

import ast
import re
from collections.abc import Iterator
from types import CodeType
from typing import Any

MARKS = "__statements_run__"
LONGEST_PROGRAM = 100_000
"""In characters, and so also the most lines."""


def split_lines(source: str) -> list[str]:
    """As Python counts them, with their ends."""
    return re.split(r"(?<=\n)|(?<=\r)(?!\n)", source)


class Instrumented:
    def __init__(self, source: str) -> None:
        if len(source) > LONGEST_PROGRAM:
            raise SyntaxError(f"the program is longer than {LONGEST_PROGRAM:,} characters")
        tree = ast.parse(source, "<program>")
        if not tree.body:
            raise SyntaxError("there is no program")
        self._lines = split_lines(source)
        self._owners: dict[int, int] = {}
        """For each line, the first line of the statement that it belongs to."""
        self._mark_blocks(tree)
        self.code: CodeType = compile(tree, "<program>", "exec")

    def lines(self, marks: Any) -> tuple[list[int], list[int]]:
        """Those that ran and those that did not, from 1. Blank lines and comments are in neither."""
        code = [line for line in sorted(self._owners) if self._lines[line - 1].lstrip()[:1] not in ("", "#")]
        ran = {line: marks[self._owners[line]] for line in code}
        return [line for line in code if ran[line]], [line for line in code if not ran[line]]

    def _mark_blocks(self, node: ast.AST) -> None:
        end_of_last = 0
        for block in _blocks(node):
            statements = list(block)
            block.clear()
            for statement in statements:
                is_future = isinstance(statement, ast.ImportFrom) and statement.module == "__future__"
                if is_future or (not block and _is_docstring(node, statement)):
                    block.append(statement)  # nothing may stand before these
                    continue
                first = min(each.lineno for each in (statement, *getattr(statement, "decorator_list", ())))
                # An `else:` or `except:` line ran if the block under it did.
                start = min(first, end_of_last + 1) if end_of_last and not block else first
                self._owners |= dict.fromkeys(range(start, (statement.end_lineno or first) + 1), first)
                block += [_mark(first), statement]
                self._mark_blocks(statement)
            end_of_last = statements[-1].end_lineno or 0


def _blocks(node: ast.AST) -> Iterator[list[ast.stmt]]:
    """In the order of the source."""
    for name in ("body", "handlers", "cases", "orelse", "finalbody"):
        if block := getattr(node, name, None):
            yield from (part.body for part in block) if name in ("handlers", "cases") else [block]


def _is_docstring(parent: ast.AST, first: ast.stmt) -> bool:
    may_have_one = isinstance(parent, ast.Module | ast.ClassDef | ast.FunctionDef | ast.AsyncFunctionDef)
    return may_have_one and isinstance(first, ast.Expr) and isinstance(first.value, ast.Constant)


def _mark(line: int) -> ast.stmt:
    place: Any = {"lineno": line, "col_offset": 0}
    marks, index = ast.Name(MARKS, ast.Load(), **place), ast.Constant(line, **place)
    return ast.Assign([ast.Subscript(marks, index, ast.Store(), **place)], ast.Constant(1, **place), **place)
