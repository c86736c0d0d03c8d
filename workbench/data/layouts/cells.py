"""Taking a record's values by role, with a precise message when one is missing or of the wrong type."""

import ast
import math
import warnings
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import orjson

from workbench.data.layouts.chats import read_messages, read_transcript
from workbench.data.layouts.columns import plain_name
from workbench.data.rows import Message, Prompt
from workbench.data.source import Record
from workbench.system.translation import marked, tr

_ABSENT = object()
_TYPE_NAMES = {
    bool: marked("true or false"),
    int: "a number",
    float: "a number",
    list: "a list",
    dict: marked("an object"),
}


class LeftOut(Exception):
    """The row cannot be trained on. See `RowProblem` for the fields."""

    def __init__(self, category: str, cause: str, broken: bool = False) -> None:
        self.category, self.cause, self.broken = category, cause, broken


class Cells:
    __slots__ = ("_columns", "_fields", "_tabular", "number")

    def __init__(self, record: Record, columns: Mapping[str, str]) -> None:
        self._fields, self._tabular, self._columns = record.fields, record.tabular, columns
        self.number = record.number

    def has(self, role: str) -> bool:
        """Whether the dataset has a column for this role."""
        return role in self._columns

    def lacks(self, role: str) -> bool:
        """Whether this row has nothing in that column."""
        return role not in self._columns or self._value(role) in (_ABSENT, None, "")

    def wrong(self, role: str, cause: str, /, **values: object) -> LeftOut:
        cause = tr("column '{name}' {cause}", name=self._columns[role], cause=tr(cause, **values))
        return LeftOut(tr("wrong type"), cause, broken=True)

    def value(self, role: str, expected: str) -> Any:
        """As the row has it, but for a table's list of objects or of texts, which is parsed."""
        return self._unpacked(self._required(role, expected), ("[{", "['", '["'))

    def text(self, role: str) -> str:
        return self._as_text(role, self._required(role, "text"), "text")

    def optional_text(self, role: str) -> str:
        if self.lacks(role):
            return ""
        text = self.text(role)
        return text if text.strip() else ""

    def texts(self, role: str, required: bool = True) -> tuple[str, ...]:
        """One text or a list of them, without the blank ones. An answer may well be a number."""
        if not required and self.lacks(role):
            return ()
        expected = tr("text or a list of texts")
        value = self._unpacked(self._required(role, expected), ('["', "['", "[]"))
        items = value if isinstance(value, list) else [value]
        numbers = (int, float) if role == "answer" else ()
        texts = (
            str(item) if type(item) in numbers else self._as_text(role, item, expected) for item in items
        )
        return tuple(text for text in texts if text.strip())

    def text_or_chat(self, role: str) -> Prompt:
        expected = tr("text or a list of messages")
        value = self._unpacked(self._required(role, expected), ("[{",))
        if not isinstance(value, list | dict):
            return self._as_text(role, value, expected)
        try:
            return read_messages(value if isinstance(value, list) else [value])
        except ValueError as error:
            raise self.wrong(
                role, "should hold {expected}: {error}", expected=expected, error=error
            ) from None

    def chat(self, role: str) -> tuple[Message, ...]:
        value = self.text_or_chat(role)
        if not isinstance(value, str):
            return value
        turns = read_transcript(value) if value.strip() else ()
        if turns is None:
            raise self.wrong(role, "should hold a list of messages, but holds text")
        return turns

    def history(self) -> tuple[Message, ...]:
        """Alpaca's earlier turns: a list of [question, answer] pairs."""
        if self.lacks("history"):
            return ()
        pairs = self._unpacked(self._value("history"), ("[",))
        if not isinstance(pairs, list) or not all(isinstance(p, list) and len(p) == 2 for p in pairs):
            return self.chat("history")
        return tuple(
            Message(role, self._as_text("history", text, tr("pairs of texts")))
            for pair in pairs
            for role, text in zip(("user", "assistant"), pair, strict=True)
        )

    def others(self) -> dict[str, Any]:
        used = self._columns.values()
        return {name: value for name, value in self._fields.items() if name not in used}

    def _value(self, role: str) -> Any:
        column = self._columns[role]
        value = self._fields.get(column, _ABSENT)
        if value is _ABSENT:  # files that were joined may spell one column in two ways
            wanted = plain_name(column)
            value = next((v for name, v in self._fields.items() if plain_name(name) == wanted), _ABSENT)
        # pandas writes a missing value as NaN.
        return None if isinstance(value, float) and math.isnan(value) else value

    def _required(self, role: str, expected: str) -> Any:
        value = self._value(role)
        if value is _ABSENT:
            cause = tr(
                "column '{name}' is missing; it should hold {expected}",
                name=self._columns[role],
                expected=expected,
            )
            raise LeftOut(tr("missing column"), cause, broken=True)
        return value

    def _as_text(self, role: str, value: Any, expected: str) -> str:
        if isinstance(value, str):
            return value
        if value is None:  # what an empty cell becomes in JSON and Parquet
            return ""
        found = _TYPE_NAMES.get(type(value), type(value).__name__)
        raise self.wrong(role, "should hold {expected}, but holds {found}", expected=expected, found=found)

    def _unpacked(self, value: Any, openings: tuple[str, ...]) -> Any:
        """A table's cell holds a list as JSON, or as Python prints it."""
        if not (self._tabular and isinstance(value, str) and value.startswith("[")):
            return value
        if not "".join(value[:40].split()).startswith(openings):
            return value
        for parse in (orjson.loads, ast.literal_eval):
            with (
                suppress(ValueError, SyntaxError, TypeError, RecursionError),
                warnings.catch_warnings(action="ignore"),
            ):
                parsed = parse(value)
                # Text may be JSON by chance, as when a model is taught to answer with it.
                if openings != ("[{",) or {"role", "from"} & set(parsed[0]):
                    return parsed
        return value
