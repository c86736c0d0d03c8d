"""Gathering the English that the window can show. lupdate's own scan would miss most of it."""

import ast
import re
from collections.abc import Iterator
from pathlib import Path

from pydantic import BaseModel

import workbench
from workbench.data.layouts.columns import ROLES
from workbench.experiment.files.lessons import list_lessons
from workbench.experiment.files.presets import list_presets
from workbench.experiment.recommended.entries import read_entries
from workbench.experiment.registry import ALGORITHMS, KINDS, experiment_model
from workbench.experiment.search.settings import SweepSettings
from workbench.experiment.settings import describe
from workbench.runs.metrics.catalogue import CATALOGUE

_PACKAGE = Path(workbench.__file__).parent
_TEMPLATE_FIRST = {"tr", "marked", "InputError", "announce", "_announce", "note", "refuse"}
_TEMPLATE_FIRST |= {"OutOfTouch", "LoginRefused", "CannotCopy"}
_TEMPLATE_SECOND = {"conflict", "wrong"}


def interface_texts() -> set[str]:
    """What is passed to `tr`: literals in the code, and settings, metrics and presets."""
    paths = (path for path in _PACKAGE.rglob("*.py") if path.parent.name != "commands")
    marked = (text for path in paths for text in _marked(ast.parse(path.read_bytes())))
    return {text for text in (*marked, *_declared()) if re.sub(r"{[a-z]+}|[ .:]", "", text)}


def _called(node: ast.AST) -> str | None:
    function = node.func if isinstance(node, ast.Call) else None
    return getattr(function, "id", None) or getattr(function, "attr", None)


def _marked(tree: ast.Module) -> Iterator[str]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Call) and node.args:
            if _called(node) in _TEMPLATE_FIRST:
                yield from _literals(node.args[0])
            elif _called(node) in _TEMPLATE_SECOND:
                yield from _literals(node.args[1])
            elif _called(node) == "plural":
                nouns = _literals(node.args[1])
                yield from (f"{{count:,}} {noun}{ending}" for noun in nouns for ending in ("", "s"))


def _literals(node: ast.expr) -> Iterator[str]:
    if isinstance(node, ast.Constant) and isinstance(node.value, str):
        yield node.value
    elif isinstance(node, ast.IfExp):
        yield from (*_literals(node.body), *_literals(node.orelse))


def _declared() -> Iterator[str]:
    for kind in KINDS.values():
        yield from (kind.title, kind.step_name, kind.step_name.capitalize())
    for algorithm in ALGORITHMS:
        yield from (algorithm.title, algorithm.explanation, *algorithm.absent.values())
        yield from _settings(experiment_model(algorithm.kind, algorithm.name))
    yield from _settings(SweepSettings)
    for metric in CATALOGUE.values():
        yield from (metric.label, metric.meaning, metric.unit)
    for preset in list_presets():
        yield from (preset.title, preset.description, preset.takes)
    yield from (entry.why for entry in (*read_entries("tuned"), *read_entries("rules")))
    for lesson in list_lessons():
        yield from lesson.source_texts()
    yield from (role.capitalize() for roles in ROLES.values() for role in roles)


def _settings(model: type[BaseModel]) -> Iterator[str]:
    for description in describe(model).values():
        if description.help:
            yield from (description.label, description.help, description.unset, description.unit or "")
        if description.group:
            yield from _settings(description.group)
