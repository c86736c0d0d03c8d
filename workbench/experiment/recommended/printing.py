"""A recommended experiment as TOML, with the source of each setting in a comment above it."""

import textwrap
from collections.abc import Iterator
from typing import Any

import tomlkit

from workbench.experiment.base import Experiment
from workbench.experiment.defaults import defaults_of
from workbench.experiment.documents import settings_in, value_at
from workbench.experiment.recommended.recommendation import Recommendation
from workbench.experiment.search.axes import description_at
from workbench.experiment.settings import Document

_NAMING = ("task.kind", "task.env", "task.game", "task.model", "task.dataset", "algorithm.name")
_TABLES = ("task", "algorithm", "training", "stages")


def commented_toml(experiment: Experiment, given: Document, recommendation: Recommendation) -> str:
    """It has the `given` settings and the advised ones, with the values that `experiment` has for them."""
    document, chosen = experiment.document(), [key for key, _ in settings_in(given)]
    groups = [("", [key for key in _NAMING if key in chosen])]
    groups += [
        (each.reason, [key for key in each.values if key not in chosen]) for each in recommendation.advice
    ]
    groups += [("Your own settings.", [key for key in chosen if key not in _NAMING])]

    lines = [line for each in recommendation.advice if not each.values for line in _comment(each.reason)]
    lines += [_assignment(name, document[name]) for name in ("name", "seed") if name in given]
    for table in _TABLES:
        body: list[str] = []
        for reason, keys in groups:
            own = [key for key in keys if key.startswith(f"{table}.") and value_at(document, key) is not None]
            if own:
                body += ["", *_comment(reason)] if body else _comment(reason)
                body += [
                    f"{key.partition('.')[2]} = {as_toml(experiment, key, value_at(document, key))}"
                    for key in own
                ]
        lines += ["", f"[{table}]", *body] if body else []
    return "\n".join(lines).strip() + "\n"


def _comment(text: str) -> Iterator[str]:
    return (f"# {line}" for line in textwrap.wrap(text, 108, break_on_hyphens=False, break_long_words=False))


def as_toml(experiment: Experiment, key: str, value: Any) -> str:
    """On one line. A group of settings, such as a part of the reward, leaves out those at their defaults."""
    description = description_at(type(experiment), key)
    if not (description and description.group):
        return _inline(value)
    defaults = defaults_of(description.group)
    tables = [
        {name: item for name, item in table.items() if name in ("kind", "name") or item != defaults.get(name)}
        for table in (value if description.many else [value])
    ]
    return _inline(tables if description.many else tables[0])


def _assignment(name: str, value: Any) -> str:
    return f"{name} = {_inline(value)}"


def _inline(value: Any) -> str:
    if isinstance(value, dict):
        pairs = (_assignment(tomlkit.key(name).as_string(), item) for name, item in value.items())
        return f"{{ {', '.join(pairs)} }}" if value else "{}"
    if isinstance(value, list):
        return f"[{', '.join(map(_inline, value))}]"
    if type(value) is int and abs(value) >= 10_000:
        return f"{value:_}"
    return str(tomlkit.item(value).as_string())
