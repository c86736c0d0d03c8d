"""Taking a record's values by role, with a precise message when one is missing or of the wrong type."""

import math
from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import zip_longest
from typing import Any

from workbench.data.layouts.chats import read_messages, read_tools, read_transcript
from workbench.data.layouts.columns import option_columns, plain_name
from workbench.data.layouts.printed import parse_printed
from workbench.data.rows import Message, Prompt
from workbench.data.source import Record
from workbench.system.translation import marked, tr

_ABSENT = object()
_GOLD_KEYS = ("ground_truth", "target", "answer", "text", "value")  # verl, Search-R1, SQuAD and TriviaQA
_ALSO_EXTRA = ("passage", "options", "label", "split")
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
    __slots__ = ("_columns", "_fields", "_read", "_tabular", "notation", "number", "unused_fields")

    def __init__(self, record: Record, columns: Mapping[str, str], notation: str = "") -> None:
        self._fields, self._tabular, self._columns = record.fields, record.tabular, columns
        self.number = record.number
        self.notation = notation  # how a gold names one of its question's options
        self._read = set(columns.values())
        self.unused_fields: set[str] = set()  # of its messages

    def has(self, role: str) -> bool:
        """Whether the dataset has a column for this role."""
        return role in self._columns

    def name(self, role: str) -> str:
        """The plain name of this role's column, or "" if it has none."""
        return plain_name(self._columns.get(role, ""))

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

    def first_text(self, role: str) -> str:
        """Of a list of solutions, the first."""
        value = None if self.lacks(role) else self._value(role)
        if not isinstance(value, list):
            return self.prose(role)
        if value and isinstance(value[0], Mapping):
            return self.chat(role)[-1].text
        return self.first_of(role, self.texts(role))

    def first_of(self, role: str, texts: Sequence[str]) -> str:
        """The others are counted as unused."""
        if len(texts) > 1:
            self.unused_fields.add(f"{self._columns[role]}[1:]")
        return texts[0] if texts else ""

    def texts(self, role: str, required: bool = True) -> tuple[str, ...]:
        """One text or a list of them, without the blank ones."""
        if not required and self.lacks(role):
            return ()
        expected = tr("text or a list of texts")
        value = self._unpacked(self._required(role, expected), ('["', "['", "[]"))
        items = value if isinstance(value, list) else [value]
        return tuple(text for item in items if (text := self._as_text(role, item, expected)).strip())

    def golds(self, role: str) -> tuple[str, ...]:
        """One answer or several. Each may be a number, true or false, or stand inside an object."""
        expected = tr("text or a list of texts")
        if self._columns[role] == self._columns.get("prompt") and not isinstance(
            self.text_or_chat(role), str
        ):
            return (self.last_answer(role),)

        def within(value: Any) -> list[Any]:
            if isinstance(value, Mapping) and (keys := [key for key in _GOLD_KEYS if key in value]):
                return within(value[keys[0]]) + within(value.get("aliases"))
            return [each for item in value for each in within(item)] if isinstance(value, list) else [value]

        openings = ('["', "['", "[]", *(f"{{{quote}" for quote in "'\""))
        value = self._unpacked(raw := self._required(role, expected), openings)
        items = within(raw if isinstance(value, Mapping) and value.keys().isdisjoint(_GOLD_KEYS) else value)
        texts = (str(i) if isinstance(i, int | float) else self._as_text(role, i, expected) for i in items)
        return tuple(dict.fromkeys(text for text in texts if text.strip()))

    def prose(self, role: str) -> str:
        """All the text in a cell, be it a number, a list of paragraphs, or titles with their sentences."""

        def flat(value: Any) -> str:
            if isinstance(value, Mapping) and all(isinstance(each, list) for each in value.values()):
                value = [list(row) for row in zip_longest(*value.values())]  # each title with its sentences
            if isinstance(value, list | Mapping):
                parts = map(flat, value.values() if isinstance(value, Mapping) else value)
                return "\n".join(filter(None, parts))
            return "" if value is None else str(value)

        text = "" if self.lacks(role) else flat(self._value(role))
        return text if text.strip() else ""

    def options(self) -> Any:
        """As the row has them, or by their labels where each has a column."""
        if self.has("options") and (columns := option_columns(self._columns["options"], self._fields)):
            self._read.update(columns.values())
            return {label: self._fields[column] for label, column in columns.items()}
        return None if self.lacks("options") else self._unpacked(self._value("options"), ("[", "{"))

    def tools(self) -> str:
        try:
            return "" if self.lacks("tools") else read_tools(self._unpacked(self._value("tools"), ("[",)))
        except ValueError:
            raise self.wrong("tools", "should hold a list of tools, each with a name") from None

    def text_or_chat(self, role: str) -> Prompt:
        expected = tr("text or a list of messages")
        value = self._unpacked(self._required(role, expected), ("[{",))
        if role == "completion" and type(value) in (int, float):
            return str(value)
        if role == "completion" and isinstance(value, list) and value and isinstance(value[0], str):
            return self.first_text(role)
        if not isinstance(value, list | dict):
            return self._as_text(role, value, expected)
        try:
            return read_messages(value if isinstance(value, list) else [value], self.unused_fields)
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

    def last_answer(self, role: str) -> str:
        """The assistant's turn that ends a conversation, or "" if the cell holds anything else."""
        with suppress(LeftOut):
            if not isinstance(chat := self.text_or_chat(role), str):
                return "".join(turn.text for turn in chat[-1:] if turn.role == "assistant")
        return ""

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
        """For reward functions: the columns that a typed row has no field for."""
        held = {
            name
            for role, name in self._columns.items()
            if role not in _ALSO_EXTRA and not (role == "answer" and isinstance(self._value(role), Mapping))
        }
        return {name: value for name, value in self._fields.items() if name not in held}

    def originals(self, *roles: str) -> dict[str, Any]:
        return {self._columns[role]: self._value(role) for role in roles if not self.lacks(role)}

    def pass_over(self, role: str) -> None:
        """Count this role's column as unused in this row."""
        self._read.discard(self._columns[role])

    def unused_columns(self) -> list[str]:
        """Those that hold something and were not read."""
        return [
            name
            for name, value in self._fields.items()
            if name not in self._read and value not in (None, "", [], {}) and value == value  # not NaN
        ]

    def _value(self, role: str) -> Any:
        column = self._columns[role]
        value = self._fields.get(column, _ABSENT)
        if value is _ABSENT:  # files that were joined may spell one column in two ways
            wanted = plain_name(column)
            self._read.add(
                column := next((name for name in self._fields if plain_name(name) == wanted), column)
            )
            value = self._fields.get(column, _ABSENT)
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
        """A table's cell holds a list or an object as JSON, or as Python prints it."""
        if not (self._tabular and isinstance(value, str) and value.startswith(("[", "{"))):
            return value
        if not "".join(value[:40].split()).startswith(openings):
            return value
        parsed = parse_printed(value)
        # Text may be JSON by chance, as when a model is taught to answer with it.
        first = parsed[0] if isinstance(parsed, list) and parsed else None
        are_messages = isinstance(first, Mapping) and {"role", "from"} & set(first)
        return parsed if openings != ("[{",) or are_messages else value
