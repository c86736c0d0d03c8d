"""The settings on which runs differ, and a label that tells each apart."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any

from workbench.analysis.wording import setting_value
from workbench.experiment.documents import differences, flatten
from workbench.experiment.registry import experiment_model
from workbench.experiment.settings import Document, walk
from workbench.experiment.validation import pairing
from workbench.runs.following import settings_to_show
from workbench.runs.groups import Group
from workbench.runs.run import Run
from workbench.system.errors import InputError
from workbench.system.translation import tr

_MOST_SETTINGS_IN_A_LABEL = 3
_LONGEST_VALUE = 40
_RUN_ID = re.compile(r"\d{8}-\d{6}-[0-9a-f]{6}")


def differing_settings(documents: Sequence[Document]) -> dict[str, list[Any]]:
    """The most telling first: those that every run has, then the others, then the ids of earlier runs."""
    found = differences(documents)
    for key in ("seed", "training.host"):
        found.pop(key, None)

    def rank(key: str) -> tuple[bool, bool, bool]:
        return _names_runs(found[key]), None in found[key], key != "algorithm.name"

    return {key: found[key] for key in sorted(found, key=rank)}


def setting_labels(documents: Sequence[Document]) -> dict[str, str]:
    """What the form calls each of these runs' settings, by dotted key."""
    labels = {"algorithm.name": "Algorithm", "task.kind": "Task"}
    # The keys that a document has decide its labels, so one of each shape is enough.
    for document in {tuple(flatten(document)): document for document in documents}.values():
        with suppress(InputError, TypeError, AttributeError):
            for key, description, _ in walk(experiment_model(*pairing(document)), document):
                # Deeper ones, such as a reward part's weight, need their key to be understood.
                if key.count(".") == 1:
                    labels.setdefault(key, description.label)
    return labels


def setting_label(key: str, value: Any) -> str:
    """Such as `gamma 0.99`."""
    return f"{key.removesuffix('.name').rpartition('.')[2]} {_text(value)}"


def setting_phrase(key: str, value: Any, labels: Mapping[str, str]) -> str:
    """In the form's words, such as `discount 0.99`. `labels` is from `setting_labels`."""
    if key not in labels:
        return setting_label(key, value)
    words, text = re.sub(r" \(.*\)$", "", tr(labels[key])), _text(value)
    words = words[0].lower() + words[1:] if words[1:2].islower() else words
    return f"{words} {text if len(text) <= _LONGEST_VALUE else '…' + text[1 - _LONGEST_VALUE :]}"


def setting_phrases(documents: Sequence[Document], tasks: Sequence[str]) -> list[str]:
    """For each document, the settings that tell it from the others on its task. `…` stands for more."""
    found, labels = differing_settings(documents), setting_labels(documents)
    keys = _telling_keys(found, tasks)
    # A setting that only some have follows from another, and the id of an earlier run tells a reader nothing.
    others = [
        key
        for key, values in found.items()
        if key not in keys
        and len(set(zip(tasks, map(repr, values), strict=True))) > len(set(tasks))
        and not (None in values or _names_runs(values))
    ]
    if len(keys) == len(others) == 1:
        keys, others = keys + others, []
    return [
        ", ".join([*(setting_phrase(key, found[key][place], labels) for key in keys), *["…"] * bool(others)])
        for place in range(len(documents))
    ]


def distinct_labels(names: Sequence[str], documents: Sequence[Document], in_words: bool = False) -> list[str]:
    """Each name, followed where it is shared by the first few settings that tell its runs apart."""
    labels = list(names)
    for name in [name for name, count in Counter(names).items() if count > 1]:
        places = [index for index, other in enumerate(names) if other == name]
        shared = [documents[index] for index in places]
        found = differing_settings(shared) or differences(shared)
        keys = _telling_keys(found, [name] * len(places))
        words = setting_labels(shared) if in_words else {}
        for at, index in enumerate(places if keys else ()):
            labels[index] = (
                f"{name} ({', '.join(setting_phrase(key, found[key][at], words) for key in keys)})"
            )
    return numbered(labels)


def group_labels(groups: Sequence[Group]) -> dict[str, str]:
    """By id, for a list that is newest first. It reads the settings only of groups that share a name."""
    oldest_first, uses = groups[::-1], Counter(group.name for group in groups)
    documents = [
        _settings(group.entries[0].run, group.entries[0].config_hash) if uses[group.name] > 1 else {}
        for group in oldest_first
    ]
    labels = distinct_labels([group.name for group in oldest_first], documents, in_words=True)
    return {group.id: label for group, label in zip(oldest_first, labels, strict=True)}


def numbered(names: Sequence[str]) -> list[str]:
    """A name that has been used gets a number."""
    found: dict[str, None] = {}
    uses: Counter[str] = Counter()
    for name in names:
        text = name
        while text in found:
            uses[name] += 1
            text = f"{name} #{uses[name] + 1}"
        found[text] = None
    return list(found)


@lru_cache(maxsize=4096)
def _settings(run: Run, config_hash: str) -> Document:
    """The hash is there so that a changed file is read again."""
    with suppress(InputError, OSError):
        return settings_to_show(run)
    return {}


def _telling_keys(found: Mapping[str, Sequence[Any]], tasks: Sequence[str]) -> list[str]:
    keys: list[str] = []
    told: list[tuple[str, ...]] = [(task,) for task in tasks]
    for key, values in found.items():
        longer = [(*own, _text(value)) for own, value in zip(told, values, strict=True)]
        if len(set(longer)) > len(set(told)) and len(keys) < _MOST_SETTINGS_IN_A_LABEL:
            keys, told = [*keys, key], longer
    return keys


def _names_runs(values: Sequence[Any]) -> bool:
    return all(_RUN_ID.fullmatch(str(value)) for value in values if value is not None)


def _text(value: Any) -> str:
    """A number keeps all its digits, so that different ones never look alike."""
    if value is None:
        return tr("unset")
    return repr(value).replace("e-0", "e-") if isinstance(value, float) else setting_value(value)
