"""The values that a sweep gives one setting, read from a list, a range or typed text."""

import json
import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from pydantic import BaseModel

from workbench.experiment.documents import parse_assignment
from workbench.experiment.editing.typed_text import from_text, to_text
from workbench.experiment.search.ranges import MOST_VALUES, Range, is_range, parse_range, too_many_values
from workbench.experiment.settings import Description, describe
from workbench.system.errors import InputError

UNSET = "unset"
"""Stands for leaving an optional setting empty."""
_SWITCH = {"true": True, "on": True, "yes": True, "false": False, "off": False, "no": False}


@dataclass(frozen=True)
class Axis:
    key: str
    description: Description | None
    """None for a key that the experiment's classes do not declare, such as an environment's argument."""
    values: tuple[Any, ...]
    range: Range | None = None

    @property
    def label(self) -> str:
        if self.key == "algorithm.name":
            return "Algorithm"
        return self.description.label if self.description else self.key.rpartition(".")[2]

    @property
    def is_numeric(self) -> bool:
        return all(type(value) in (int, float) for value in self.values)

    def ordered(self) -> list[Any]:
        return sorted(self.values) if self.is_numeric else list(self.values)

    def written(self) -> Any:
        """As an experiment file holds it."""
        return str(self.range) if self.range else [UNSET if each is None else each for each in self.values]

    def text(self) -> str:
        """As Set up shows it."""
        return str(self.range) if self.range else list_text(self.description, list(self.values))


@lru_cache(maxsize=1024)
def description_at(model: type[BaseModel], key: str) -> Description | None:
    group: type[BaseModel] | None = model
    found = None
    for part in key.split("."):
        if not (found and found.many and found.group and part.isdecimal()):
            found = describe(group).get(part) if group else None
            group = found.group if found else None
    return found


def value_text(value: Any) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    return UNSET if value is None else to_text(value)


def list_text(description: Description | None, values: list[Any]) -> str:
    texts = [value_text(value) for value in values]
    needs_semicolons = not _splits_at_commas(description) or any("," in text for text in texts)
    return ("; " if needs_semicolons else ", ").join(texts if len(texts) != 1 else [*texts, ""])


def holds_several(description: Description, text: str) -> bool:
    """Whether what was typed into a field of numbers is a list or a range, rather than one value."""
    if description.type not in (int, float) or description.many:
        return description.type in (int, float) and ";" in text
    return is_range(text) or len(_split(description, text.removesuffix(","))) > 1


def read_axis(key: str, description: Description | None, written: object) -> Axis:
    try:
        if isinstance(written, str) and _takes_a_range(description) and is_range(written):
            found = parse_range(written, description.type is int if description else None)
            return Axis(key, description, tuple(found.values()), found)
        return Axis(key, description, _listed(description, written))
    except InputError as error:
        raise InputError(error.problems[0].message, key) from None


def _takes_a_range(description: Description | None) -> bool:
    return description is None or (description.type in (int, float) and not description.many)


def _splits_at_commas(description: Description | None) -> bool:
    if description is None or description.choices or description.picker or description.name == "name":
        return True
    return description.type in (int, float, bool) and not description.many


def _listed(description: Description | None, written: object) -> tuple[Any, ...]:
    items = [part for part in _split(description, written) if part] if isinstance(written, str) else written
    if not isinstance(items, list) or not items:
        raise InputError("There are no values to try. Give a list, or for numbers a range such as 1..5.")
    if len(items) > MOST_VALUES:
        raise too_many_values()
    values = [_typed(description, item) if isinstance(written, str) else item for item in items]
    values = [None if value == UNSET and description and description.optional else value for value in values]
    try:
        return tuple({json.dumps(value, sort_keys=True): value for value in values}.values())
    except TypeError:
        raise InputError("A date or a time cannot be a setting's value. Put it in quotes.") from None


def _split(description: Description | None, text: str) -> list[str]:
    if ";" in text or not _splits_at_commas(description):
        return [part.strip() for part in text.split(";")]
    parts: list[str] = []
    for part in re.split(r",\s+", text.lstrip().removeprefix("[").removesuffix("]")):
        # 100,000 is one number. 0,99 may be one too, so it stays whole for validation to refuse.
        is_one = re.fullmatch(r"[-−]?\d+,\d+(e-?\d+)?|[1-9]\d{0,2}(,\d{3})+", part.strip())
        parts += [part] if is_one else part.split(",")
    return [part.strip() for part in parts]


def _typed(description: Description | None, text: str) -> Any:
    if (description is None or description.type is bool) and text.lower() in _SWITCH:
        return _SWITCH[text.lower()]
    return from_text(description, text) if description else parse_assignment(f"value={text}")[1]
