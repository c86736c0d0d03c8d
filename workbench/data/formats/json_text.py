"""JSON Lines, and JSON documents read one row at a time.

Python's decoder parses each row. A streaming parser such as ijson would refuse the NaN that Python writes.
"""

import json
import re
from collections.abc import Iterator
from typing import IO, Any

import orjson

from workbench.data.formats.encodings import UNDECODED
from workbench.data.formats.file import DataFile
from workbench.data.formats.limits import DEEPEST_ROW, LONGEST_ROW, TOO_LONG
from workbench.data.layouts.columns import is_known_name
from workbench.data.source import Record
from workbench.data.splits import is_training, split_named
from workbench.system.nesting import is_deeper_than
from workbench.system.translation import tr

# Unlike orjson, this takes NaN and raw tabs in strings, which Python and hand edits leave behind.
_LENIENT = json.JSONDecoder(strict=False)
_CONTENT = re.compile(r"\S")
# Comments, and the Markdown fence around JSON that was pasted from a chat.
_COMMENT = re.compile(r"(?:```|//|#)[^\n]*")
_CHUNK = 1 << 20


def has_one_row_a_line(file: DataFile, suffix: str) -> bool:
    lines = [line.rstrip() for line in file.head_lines()[:50] if line.strip() and not _COMMENT.match(line)]
    if not lines or (lines[0].startswith("[") and not lines[0].endswith("]")):
        return False
    if lines[0].endswith(("[", "{")):
        return False
    if len(lines) == 1:
        return suffix != ".json" and not lines[0].startswith("[")
    return suffix in (".jsonl", ".ndjson") or all(line[0] in "{[" for line in lines[:2])


def read_json_lines(file: DataFile, text: IO[str]) -> Iterator[Record]:
    for number, line in enumerate(file.lines(text), 1):
        try:
            value = orjson.loads(line)
        except orjson.JSONDecodeError:
            line = line.strip("\ufeff\x1a\0").strip()
            if line and not line.startswith("```"):
                yield file.undecodable(number, line) or _parse_leniently(file, number, line)
        else:
            yield _too_deep(file, number, value, line) or _record(file, number, value)


def _parse_leniently(file: DataFile, number: int, line: str) -> Record:
    try:
        return _checked(file, number, _LENIENT.decode(line.removesuffix(",")), line)
    except json.JSONDecodeError as error:
        cause = tr(
            "it is not valid JSON ({reason} at character {position})",
            reason=_reason(error),
            position=error.pos + 1,
        )
    except (ValueError, RecursionError):
        cause = tr("it is not valid JSON")
    return file.broken(number, tr("{cause}; each line should hold one object", cause=cause), line)


def _reason(error: json.JSONDecodeError) -> str:
    return error.msg[0].lower() + error.msg[1:].removesuffix(" at")


def _checked(file: DataFile, number: int, value: Any, raw: str) -> Record:
    """Python's decoder lets half of a surrogate pair through, which no tokenizer accepts."""
    if refused := _too_deep(file, number, value, raw):
        return refused
    if ("\\ud" in raw or "\\uD" in raw) and UNDECODED.search(json.dumps(value, ensure_ascii=False)):
        return file.broken(
            number, tr("it holds half of a character, as when text is cut inside an emoji"), raw
        )
    return _record(file, number, value)


def _too_deep(file: DataFile, number: int, value: Any, raw: str) -> Record | None:
    if raw.count("[") + raw.count("{") > DEEPEST_ROW and is_deeper_than(DEEPEST_ROW, value):
        return file.broken(number, tr("it is nested more than {levels} levels deep", levels=DEEPEST_ROW), raw)
    return None


def _record(file: DataFile, number: int, value: Any) -> Record:
    if isinstance(value, dict):
        return Record(file.name, number, _lifted(value))
    if isinstance(value, str):
        return Record(file.name, number, {"text": value})
    if isinstance(value, list) and value and isinstance(value[0], dict):
        return Record(file.name, number, {"messages": value})
    return file.broken(number, tr("it should be an object with named columns"), json.dumps(value))


def _lifted(row: dict[str, Any]) -> dict[str, Any]:
    """AI2 keeps the options inside a question, and OpenAI a pair's messages and tools inside its input."""
    for outer, inner in (("question", "stem"), ("input", "messages")):
        if isinstance(parts := row.get(outer), dict) and inner in parts:
            row = {name: part for name, part in parts.items() if name != inner} | row | {outer: parts[inner]}
    return row


def read_json(file: DataFile, text: IO[str]) -> Iterator[Record]:
    """A list of rows, an object that holds one, a run of objects, or pandas' object of columns."""
    document = _Document(file, text)
    for number, (value, raw) in enumerate(_rows(document), 1):
        record = file.undecodable(number, raw) or _checked(file, number, value, raw)
        if document.part and not record.error:
            record = record._replace(fields={**record.fields, "split": document.part})
        yield record


def _rows(document: "_Document") -> Iterator[tuple[Any, str]]:
    while opening := document.peek():
        if document.skip_comment():
            continue
        if opening == "[":
            yield from document.items()
        else:
            yield from _rows_of_object(document)
        document.skip(",")


def _rows_of_object(document: "_Document") -> Iterator[tuple[Any, str]]:
    fields: dict[str, Any] = {}
    list_name = ""
    for name in document.names():
        is_part = name.isalpha() and bool(is_training(name) or split_named(name))
        if (
            (is_part or not is_known_name(name))
            and document.holds_rows()
            and not any(map(is_known_name, fields))
        ):
            if list_name and not (is_part and document.part):
                raise document.file.refuse(
                    "it holds rows under both '{first}' and '{second}'. Save each as a file",
                    first=list_name,
                    second=name,
                )
            list_name, document.part = name, name if is_part else ""
            yield from document.items()
        else:
            fields[name] = document.column()
    if not list_name:
        if is_deeper_than(DEEPEST_ROW + 1, fields):
            raise document.file.refuse(
                "it is nested more than {levels} levels deep. Flatten its rows", levels=DEEPEST_ROW
            )
        yield from ((row, json.dumps(row)) for row in _transposed(fields))


def _transposed(fields: dict[str, Any]) -> list[dict[str, Any]]:
    """The rows of an object that holds a table by columns or by row names; else it is a row itself."""
    values = list(fields.values())
    if isinstance(fields.get("columns"), list) and isinstance(fields.get("data"), list):
        return [
            dict(zip(map(str, fields["columns"]), row, strict=False))
            for row in fields["data"]
            if isinstance(row, list)
        ]
    if values and all(isinstance(column, dict) for column in values):
        if not any(map(is_known_name, fields)):
            return values
        return [{name: column.get(key) for name, column in fields.items()} for key in values[0]]
    lengths = {len(column) if isinstance(column, list) else 0 for column in values}
    if len(lengths) == 1 and lengths != {0} and not isinstance(values[0][0], dict):
        return [dict(zip(fields, row, strict=True)) for row in zip(*values, strict=True)]
    return [fields]


class _Document:
    """A window onto a JSON document, which moves along as values are taken."""

    def __init__(self, file: DataFile, text: IO[str]) -> None:
        self.file, self._text = file, text
        self.part = ""  # the name of the list being read, if that is "train", "test" or the like
        self._window, self._at = "", 0
        self._lines_before = self._rows = 0

    def peek(self) -> str:
        while not (found := _CONTENT.search(self._window, self._at)):
            self._at = len(self._window)
            if not self._read_more():
                return ""
        self._at = found.start()
        return found[0]

    def skip(self, character: str) -> bool:
        found = self.peek() == character
        self._at += found
        return found

    def skip_comment(self) -> bool:
        if comment := _COMMENT.match(self._window, self._at):
            self._at = comment.end()
        return bool(comment)

    def expect(self, character: str) -> None:
        if not self.skip(character):
            raise self._refuse(f"expecting '{character}'", self._at)

    def value(self) -> tuple[Any, str]:
        self.peek()
        while True:
            try:
                value, end = _LENIENT.raw_decode(self._window, self._at)
            except json.JSONDecodeError as error:
                cut_short = error.msg.startswith("Unterminated") or error.pos > len(self._window) - 16
                if not (cut_short and self._read_more()):
                    raise self._refuse(_reason(error), error.pos) from None
            except (ValueError, RecursionError):
                raise self._refuse(tr("a value too large or too deeply nested to read"), self._at) from None
            else:
                if end < len(self._window) - 16 or not self._read_more():  # a number may go on
                    raw, self._at = self._window[self._at : end], end
                    return value, raw

    def items(self) -> Iterator[tuple[Any, str]]:
        self.expect("[")
        while not self.skip("]"):
            yield self.value()
            self._rows += 1
            if self.peek() != "]":
                self.expect(",")

    def names(self) -> Iterator[str]:
        """The keys of an object. The caller takes the value of each before it asks for the next."""
        self.expect("{")
        while not self.skip("}"):
            name = str(self.value()[0])
            self.expect(":")
            yield name
            self.skip(",")

    def column(self) -> Any:
        """A value that may hold a cell of every row, so that the limit on length is for each cell."""
        rows = self._rows
        if self.peek() == "[":
            cells = [cell for cell, _ in self.items()]
            self._rows = rows
            return cells
        if self.peek() == "{":
            return {name: self.value()[0] for name in self.names()}
        return self.value()[0]

    def holds_rows(self) -> bool:
        """Whether a list of objects comes next."""
        if self.peek() == "[" and len(self._window) - self._at < 1000:
            self._read_more()
        return bool(re.match(r"\[\s*\{", self._window[self._at : self._at + 1000]))

    def _read_more(self) -> bool:
        if (held := len(self._window) - self._at) > LONGEST_ROW:
            raise self.file.refuse(TOO_LONG)
        if more := self._text.read(max(_CHUNK, min(held, LONGEST_ROW - held))):
            self._lines_before += self._window.count("\n", 0, self._at)
            self._window, self._at = self._window[self._at :] + more, 0
        return bool(more)

    def _refuse(self, reason: str, position: int) -> Exception:
        line = self._lines_before + self._window.count("\n", 0, position) + 1
        return self.file.refuse(
            "row {row}, on line {line}, is not valid JSON ({reason}), so nothing after it can be read",
            row=self._rows + 1,
            line=line,
            reason=reason,
        )
