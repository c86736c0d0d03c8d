"""Write `docs/reference.md` from the declared settings and metrics: `python -m docs.make_reference`."""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import tomlkit
from pydantic import BaseModel

from workbench.experiment.base import Algorithm, Experiment
from workbench.experiment.registry import ALGORITHMS, KINDS, conditions
from workbench.experiment.search.settings import SweepSettings
from workbench.experiment.settings import Description, describe
from workbench.runs.metrics.catalogue import CATALOGUE

FILE = Path(__file__).with_name("reference.md")
_SIGNS = {"ge": "≥", "gt": ">", "le": "≤", "lt": "<"}
_TYPES = {bool: "true or false", int: "integer", float: "number", str: "text", dict: "table"}
_COLUMNS = ("Key", "Default", "Values", "Meaning")
Row = tuple[str, ...]


def reference() -> str:
    blocks = [
        "# Settings and metrics",
        "`python -m docs.make_reference` writes this page from the code. A key is the same in an "
        "[experiment file](formats.md), after `--set` and in a [sweep](jobs.md). `N` stands for a place "
        "in a list of tables, from 0.",
        "## Every experiment",
        _table(_COLUMNS, _rows(Experiment, only=("name", "seed"))),
    ]
    for name, kind in KINDS.items():
        blocks.append(f'## {kind.title} (`task.kind = "{name}"`)')
        blocks.append(
            _table(_COLUMNS, _rows(kind.experiment, kind=name, only=("task", "training", "stages")))
        )
        blocks.extend(_algorithms([each for each in ALGORITHMS if each.kind == name]))
    blocks += ["## Sweeps", _table(_COLUMNS, _rows(SweepSettings, "sweep."))]
    return "\n\n".join([*blocks, "## Metrics", _metrics()]) + "\n"


def _algorithms(algorithms: Sequence[Algorithm]) -> Iterator[str]:
    """One table, in which a row that several algorithms share stands once."""
    users: dict[Row, list[str]] = {}
    for algorithm in algorithms:
        for row in _rows(algorithm.settings, "algorithm."):
            users.setdefault(row, []).append(algorithm.name)
    yield "### Its algorithms"
    yield "`algorithm.name` is one of " + ", ".join(f"`{each.name}`" for each in algorithms) + "."
    rows = []
    for row in sorted(users, key=lambda row: row[0].strip("`")):
        names = "all" if len(users[row]) == len(algorithms) else ", ".join(users[row])
        rows.append((row[0], names, *row[1:]))
    yield _table(("Key", "For", *_COLUMNS[1:]), rows)


def _rows(
    model: type[BaseModel], prefix: str = "", kind: str = "", only: Sequence[str] = ()
) -> Iterator[Row]:
    for name, setting in describe(model).items():
        if only and name not in only:
            continue
        if setting.help:
            values = _values(setting, model.model_fields[name].metadata)
            yield f"`{prefix}{name}`", _default(setting), values, setting.help + _condition(setting, kind)
        if setting.group:
            yield from _rows(setting.group, f"{prefix}{name}.{'N.' * setting.many}", kind)


def _default(setting: Description) -> str:
    if setting.group:
        return "none" if not setting.default else ""
    if setting.default is None:
        return setting.unset
    if isinstance(setting.default, bool | int | float | str | tuple | list):
        value = list(setting.default) if setting.many else setting.default
        return f"`{tomlkit.item(value).as_string()}`"
    return "none"


def _values(setting: Description, constraints: Sequence[object]) -> str:
    bounds = [
        f"{sign} {getattr(constraint, name):,}"
        for name, sign in _SIGNS.items()
        for constraint in constraints
        if hasattr(constraint, name)
    ]
    kind = ", ".join(f"`{choice}`" for choice in setting.choices) or _TYPES.get(setting.type, "table")
    unit = f" ({setting.unit})" if setting.unit else ""
    return "list: " * setting.many + " ".join([kind, *[", ".join(bounds)] * bool(bounds)]) + unit


def _condition(setting: Description, kind: str) -> str:
    clauses = [
        f"`{key}` is "
        + " or ".join("not set" if value is None else f"`{str(value).lower()}`" for value in values)
        for key, values in conditions(setting, kind).items()
        if values
    ]
    return f" It applies where {' and '.join(clauses)}." if clauses else ""


def _metrics() -> str:
    rows = [
        (f"`{name}`", metric.label, metric.meaning, metric.unit, metric.better or "")
        for name, metric in sorted(CATALOGUE.items())
    ]
    return _table(("Name", "Label", "Meaning", "Unit", "Better"), rows)


def _table(columns: Row, rows: Iterable[Row]) -> str:
    lines = [columns, ("---",) * len(columns), *rows]
    return "\n".join(f"| {' | '.join(map(_cell, line))} |" for line in lines)


def _cell(text: str) -> str:
    """A bar would end the cell, and a tag such as <answer> would be taken for HTML."""
    return re.sub(r"</?\w+>", r"`\g<0>`", " ".join(text.split())).replace("|", "\\|")


if __name__ == "__main__":
    FILE.write_text(reference(), encoding="utf-8")
