"""Gathering the English that the window can show. lupdate's own scan would miss most of it."""

import ast
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from pydantic import BaseModel

import workbench
from workbench.data.layouts.columns import ROLES
from workbench.experiment.files.lessons import list_lessons
from workbench.experiment.files.presets import list_presets
from workbench.experiment.registry import ALGORITHMS, KINDS, experiment_model
from workbench.experiment.search.settings import SweepSettings
from workbench.experiment.settings import describe
from workbench.runs.metrics.catalogue import CATALOGUE
from workbench.system.phrasebook import is_recognisable, sentences

_PACKAGE = Path(workbench.__file__).parent
_MARKERS = {"tr", "marked", "announce", "_announce"}
_DECLARATIONS = {"setting", "Metric", "Algorithm", "_control", "_kl_coefficient", "Kind", "tr", "marked"}
_NOT_SHOWN = {"say", "log", "warning", "print", "compile", "execute", "executescript", "search", "legend"}
# Their prose is for a terminal, a model, a file or another tool.
_NOT_FOR_THE_WINDOW = (
    *("cli.py", "api.py", "commands/", "ui/", "analysis/exports/", "data/starter/tasks/", "sandbox/inside/"),
    *("data/layouts/chats.py", "data/starter_world.py", "runs/importers/names.py", "runs/metrics/families/"),
    *("runs/metrics/catalogue", "training/launched.py", "control/exporting.py", "control/standalone.py"),
    "rewards/tools/cal",
)
_SENTENCE_IN_A_PLACE = re.compile(r"(?:^|(?<=\. ))\{\} ?(?=[A-Z][a-z-]+ [a-z])")
_CODE = re.compile("^(import|assert) ")


def interface_texts() -> set[str]:
    """What is passed to `tr`: literals in the code, and settings, metrics and presets."""
    marked = (text for _, tree in _modules() for text in _marked(tree))
    return {text for text in (*marked, *_declared()) if text.strip()}


def message_templates() -> set[str]:
    """The sentences of errors and notices, with lettered places, for the `Phrasebook` to recognise."""
    trees = (tree for name, tree in _modules() if not name.startswith(_NOT_FOR_THE_WINDOW))
    texts = (_SENTENCE_IN_A_PLACE.sub("", text) for tree in trees for text in _prose(tree))
    parts = (part for text in texts for part in sentences(text))
    prose = (part for part in parts if re.search("[A-Za-z] [a-z]", part) and not _CODE.search(part))
    return set(filter(is_recognisable, map(_lettered, prose)))


def _modules() -> Iterator[tuple[str, ast.Module]]:
    for path in _PACKAGE.rglob("*.py"):
        yield path.relative_to(_PACKAGE).as_posix(), ast.parse(path.read_bytes())


def _called(node: ast.AST) -> str | None:
    function = node.func if isinstance(node, ast.Call) else None
    return getattr(function, "id", None) or getattr(function, "attr", None)


def _marked(tree: ast.Module) -> Iterator[str]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Call) and node.args:
            if _called(node) in _MARKERS:
                yield from _literals(node.args[0])
            elif _called(node) == "plural":
                nouns = _literals(node.args[1])
                yield from (f"{{count:,}} {noun}{ending}" for noun in nouns for ending in ("", "s"))


def _literals(node: ast.expr) -> Iterator[str]:
    if isinstance(node, ast.Constant) and isinstance(node.value, str):
        yield node.value
    elif isinstance(node, ast.IfExp):
        yield from (*_literals(node.body), *_literals(node.orelse))


def _prose(node: ast.AST) -> Iterator[str]:
    is_docstring = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    if is_docstring or isinstance(node, ast.Compare) or _called(node) in _DECLARATIONS | _NOT_SHOWN:
        return
    children: Iterable[ast.AST] = ast.iter_child_nodes(node)
    if isinstance(node, ast.Constant | ast.JoinedStr):
        parts = node.values if isinstance(node, ast.JoinedStr) else [node]
        if "\n" not in (template := "".join(map(_template_part, parts))):
            # Or it is itself a template, for `str.format`.
            yield template.replace("{{}}", "{}")
        children = [part.value for part in parts if isinstance(part, ast.FormattedValue)]
    for child in children:
        yield from _prose(child)


def _template_part(node: ast.expr) -> str:
    if not isinstance(node, ast.Constant):
        return "{}"
    return node.value.replace("{", "{{").replace("}", "}}") if isinstance(node.value, str) else ""


def _lettered(template: str) -> str:
    names = iter("abcdefghijklmnopqrstuvwxyz")
    return re.sub(r"\{\{|\}\}|\{\}", lambda m: f"{{{next(names)}}}" if m[0] == "{}" else m[0], template)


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
    for lesson in list_lessons():
        yield from (lesson.title, lesson.question, lesson.takes, " ".join(lesson.look_for.split()))
    yield from (role.capitalize() for roles in ROLES.values() for role in roles)


def _settings(model: type[BaseModel]) -> Iterator[str]:
    for description in describe(model).values():
        if description.help:
            yield from (description.label, description.help, description.unset)
        if description.group:
            yield from _settings(description.group)
