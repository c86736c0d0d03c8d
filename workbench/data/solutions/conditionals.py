"""Where StepCoder's curriculum cuts a reference solution: before its conditional statements."""

import ast
import math
import re
import warnings

_CONDITIONALS = (ast.If, ast.While, ast.For, ast.AsyncFor, ast.Match)


def conditional_starts(solution: str) -> list[int]:
    """Where the line of each `if`, `elif`, loop and `match` begins. None, if it is not Python."""
    # HumanEval's solutions are a function's body.
    header = "def _():\n" if solution.lstrip("\r\n")[:1].isspace() else ""
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(header + solution)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return []
    line_starts = [0, *(match.end() for match in re.finditer(r"\r\n?|\n", solution))]
    lines = {node.lineno - bool(header) for node in ast.walk(tree) if isinstance(node, _CONDITIONALS)}
    return [line_starts[line - 1] for line in sorted(lines)]


def stage_starts(solution: str) -> list[int]:
    """How many characters each stage is given, from stage 0, which is given none.

    E conditionals make ceil(sqrt(E)) stages, and each stage is given ceil(E / stages) more of them.
    """
    if not (starts := conditional_starts(solution)):
        return [0]
    stride = math.ceil(len(starts) / math.ceil(math.sqrt(len(starts))))
    return [0, *starts[stride::stride]]
