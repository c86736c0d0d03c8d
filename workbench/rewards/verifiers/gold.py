"""Finding a row's gold answers among its columns."""

import ast
import math
import warnings
from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache
from typing import Any

from workbench.data.layouts.columns import ROLES, plain_name

_LONGEST_PACKED_CELL = 100_000
# verl and Agent-R1 keep the answer in `reward_model`, as {"ground_truth": ...}.
_ANSWER_COLUMNS = tuple(dict.fromkeys(("groundtruth", "rewardmodel", *ROLES["qa"]["answer"])))
# Within a cell: verl's, Search-R1's and SQuAD's names.
_INNER_KEYS = ("ground_truth", "target", "text")
_plain = lru_cache(4096)(plain_name)


def cell(columns: Mapping[str, Any], *names: str) -> Any:
    """The first of these columns that holds something, however its name is spelt."""
    by_name = {_plain(str(name)): value for name, value in columns.items()}
    values = (by_name.get(_plain(name)) for name in names)
    return next((value for value in values if not _is_blank(value)), None)


def ground_truth(columns: Mapping[str, Any]) -> Any:
    """As the row has it, or None."""
    value = unpacked(cell(columns, *_ANSWER_COLUMNS))
    while isinstance(value, Mapping) and (key := next((key for key in _INNER_KEYS if key in value), None)):
        value = value[key]
    return value


def gold_answers(columns: Mapping[str, Any]) -> tuple[str, ...]:
    value = ground_truth(columns)
    items = value if isinstance(value, list | tuple) else [value]
    return tuple(str(item) for item in items if isinstance(item, str | int | float) and not _is_blank(item))


def unpacked(value: Any) -> Any:
    """A table's cell holds a list or a dictionary as text."""
    packed = isinstance(value, str) and value.startswith(('["', "['", '{"', "{'"))
    if packed and len(value) <= _LONGEST_PACKED_CELL:
        with (
            suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError),
            warnings.catch_warnings(action="ignore"),
        ):
            return ast.literal_eval(value)
    return value


def _is_blank(value: Any) -> bool:
    if isinstance(value, str):
        return not value.strip()
    return value is None or (isinstance(value, float) and math.isnan(value))
