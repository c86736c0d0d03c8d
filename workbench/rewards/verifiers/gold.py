"""Finding a row's gold answers among its columns."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from workbench.data.layouts.cells import Cells, LeftOut
from workbench.data.layouts.columns import ROLES, plain_name
from workbench.data.layouts.printed import parse_printed
from workbench.data.solutions.marks import marked_answer
from workbench.data.source import Record

_LONGEST_PACKED_CELL = 100_000
_ANSWER_COLUMNS = ROLES["qa"]["answer"]
# Within a cell: verl's, Search-R1's and SQuAD's names.
_INNER_KEYS = ("ground_truth", "target", "text")


@dataclass(frozen=True)
class Gold:
    """What a row says is right. Any of its answers counts."""

    answers: tuple[str, ...]
    options: tuple[str, ...] = ()
    decimal_comma: bool = False
    """Whether its column writes 3,142 for pi, as a response then may."""


def read_gold(columns: Mapping[str, Any]) -> Gold:
    options = unpacked(cell(columns, "options", "choices"))
    listed = tuple(map(str, options)) if isinstance(options, list | tuple) else ()
    return Gold(gold_answers(columns), listed, columns.get("decimal_comma") is True)


def cell(columns: Mapping[str, Any], *names: str) -> Any:
    """The first of these columns that holds something, however its name is spelt."""
    by_name = {plain_name(str(name)): value for name, value in columns.items()}
    values = (by_name.get(plain_name(name)) for name in names)
    return next((value for value in values if not _is_blank(value)), None)


def ground_truth(columns: Mapping[str, Any]) -> Any:
    """As the row has it, or None."""
    value = unpacked(cell(columns, *_ANSWER_COLUMNS))
    while isinstance(value, Mapping) and (key := next((key for key in _INNER_KEYS if key in value), None)):
        value = value[key]
    return value


def gold_answers(columns: Mapping[str, Any]) -> tuple[str, ...]:
    """As texts, and of a worked solution only the answer that it marks."""
    record = Record("", 0, {"answer": unpacked(cell(columns, *_ANSWER_COLUMNS))})
    try:
        golds = Cells(record, {"answer": "answer"}).golds("answer")
    except LeftOut:
        return ()
    return tuple(marked_answer(gold) or gold for gold in golds)


def unpacked(value: Any) -> Any:
    """A table's cell holds a list or a dictionary as text."""
    packed = isinstance(value, str) and value.startswith(('["', "['", '{"', "{'"))
    return parse_printed(value) if packed and len(value) <= _LONGEST_PACKED_CELL else value


def _is_blank(value: Any) -> bool:
    if isinstance(value, str):
        return not value.strip()
    return value is None or (isinstance(value, float) and math.isnan(value))
