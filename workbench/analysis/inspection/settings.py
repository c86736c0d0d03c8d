"""A stored experiment's settings as rows to read."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from workbench.analysis.wording import setting_value
from workbench.experiment.base import Experiment
from workbench.experiment.documents import flatten, value_at
from workbench.experiment.editing.typed_text import to_text
from workbench.experiment.registry import conditions, experiment_model, find_algorithm
from workbench.experiment.settings import Description, Document, describe, walk
from workbench.experiment.validation import pairing, validate
from workbench.system.errors import InputError
from workbench.system.translation import tr


class ListedSetting(NamedTuple):
    key: str
    label: str
    value: str
    help: str = ""


def listed_settings(document: Document) -> list[ListedSetting]:
    """Those that had an effect. Settings that this version does not know are listed by their keys."""
    with suppress(InputError):
        if document:
            return list(_described(validate(document).document()))
    return [ListedSetting(key, key, setting_value(value)) for key, value in flatten(document).items()]


def _described(document: Document) -> Iterator[ListedSetting]:
    kind, algorithm = pairing(document)
    yield ListedSetting("algorithm.name", tr("Name"), tr(find_algorithm(kind, algorithm).title))
    model = experiment_model(kind, algorithm)
    for key, setting, table in walk(model, document):
        applies = key not in ("algorithm.name", "task.kind") and all(
            (value_at(document, name) if "." in name else table.get(name)) in wanted
            for name, wanted in conditions(setting, kind).items()
        )
        if applies and (value := _in_words(table[setting.name], setting)):
            yield ListedSetting(key, _label(model, key, setting), value, tr(setting.help))
        # A wrapper's arguments have no description.
        if key.startswith("task.wrappers."):
            for name in table.keys() - {setting.name}:
                yield ListedSetting(key.removesuffix(setting.name) + name, name, setting_value(table[name]))


def _label(model: type[Experiment], key: str, setting: Description) -> str:
    """The weight of a reward's part, say, needs the name of what it is in."""
    table, *inner = key.split(".")
    if len(inner) < 2:
        return tr(setting.label)
    return f"{tr(describe(describe(model)[table].type)[inner[0]].label)}: {tr(setting.label)}"


def _in_words(value: object, setting: Description) -> str:
    if value is None:
        return tr(setting.unset)
    if isinstance(value, dict):
        return to_text(value)
    text = f"{value:,}" if type(value) is int else setting_value(value)
    return f"{text} {tr(setting.unit)}" if text and setting.unit else text
