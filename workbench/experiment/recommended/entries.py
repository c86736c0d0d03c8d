"""The files in `resources/recommended`, which list settings for each control algorithm."""

import tomllib
from dataclasses import dataclass
from functools import cache
from typing import Any, Literal

from workbench.experiment.documents import settings_in
from workbench.experiment.settings import Document
from workbench.system.locations import RESOURCES

Source = Literal["zoo", "tuned", "rules"]
_OTHER_TABLES = ("task", "training", "stages")


@dataclass(frozen=True)
class Entry:
    algorithm: str
    subjects: tuple[str, ...]
    """Environments' ids, or the kinds of environment that it is for."""
    values: dict[str, Any]
    why: str = ""
    without: tuple[str, ...] = ()
    """What the source uses and this project lacks."""


@cache
def read_entries(source: Source) -> tuple[Entry, ...]:
    file = tomllib.loads((RESOURCES / "recommended" / f"{source}.toml").read_text("utf-8"))
    return tuple(_entry(algorithm, table) for algorithm, tables in file.items() for table in tables)


def _entry(algorithm: str, table: Document) -> Entry:
    subjects, why, without = table.pop("for"), table.pop("why", ""), table.pop("without", ())
    others = {name: table.pop(name) for name in _OTHER_TABLES if name in table}
    values = dict(settings_in({"algorithm": table} | others))
    return Entry(algorithm, tuple(subjects), values, " ".join(why.split()), tuple(without))
