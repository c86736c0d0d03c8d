"""Reading a list or an object from a table's cell, where it is written as JSON, Python or NumPy prints it."""

import ast
import re
import warnings
from contextlib import suppress
from typing import Any

import orjson

_TOKEN = re.compile(
    r"""(?P<wrapping>array\(|(?:,\s*+dtype=[\w<'"]++)?\))|(?P<opening>[\[{(])|(?P<closing>[\]}])"""
    r"""|(?P<value>u?'(?:[^'\\]|\\.)*+'|u?"(?:[^"\\]|\\.)*+"|[\w.+-]++)|\S"""
)


def parse_printed(text: str) -> Any:
    """The value, or the text itself if it is none."""
    with suppress(ValueError):
        return orjson.loads(text)
    with (
        suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError),
        warnings.catch_warnings(action="ignore"),
    ):
        return ast.literal_eval(_as_python(text))
    return text


def _as_python(text: str) -> str:
    """`to_csv` writes an array as `['a' 'b']`, which Python would take for `['ab']`, or as `array([...])`."""
    pieces, ends_value, brackets = [], False, []
    for token in _TOKEN.finditer(text):
        piece, kind = token[0], token.lastgroup
        if piece in ("'", '"'):
            raise ValueError("a quote is not closed")
        if piece.endswith("("):
            brackets.append(piece)
        if kind == "wrapping":
            if piece == "array(" or (brackets and brackets.pop() == "array("):
                continue
            kind = "closing"  # of a tuple
        pieces.append("," + piece if ends_value and kind in ("value", "opening") else piece)
        ends_value = kind in ("value", "closing")
    return "".join(pieces)
