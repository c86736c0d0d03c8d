"""The settings on which runs differ, and a label that tells each apart."""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from workbench.analysis.wording import setting_value
from workbench.experiment.documents import differences, flatten
from workbench.experiment.registry import experiment_model
from workbench.experiment.settings import Document, walk
from workbench.experiment.validation import pairing
from workbench.system.errors import InputError
from workbench.system.translation import tr

_MOST_SETTINGS_IN_A_LABEL = 3
_RUN_ID = re.compile(r"\d{8}-\d{6}-[0-9a-f]{6}")


def differing_settings(documents: Sequence[Document]) -> dict[str, list[Any]]:
    """The most telling first: those that every run has, then the others, then the ids of earlier runs."""
    found = differences(documents)
    for key in ("seed", "training.host"):
        found.pop(key, None)

    def rank(key: str) -> tuple[bool, bool, bool]:
        names_runs = all(_RUN_ID.fullmatch(str(value)) for value in found[key] if value is not None)
        return names_runs, None in found[key], key != "algorithm.name"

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
    """Such as `gamma 0.99`. A number keeps all its digits, so that different ones never look alike."""
    text = repr(value).replace("e-0", "e-") if isinstance(value, float) else setting_value(value)
    return f"{key.removesuffix('.name').rpartition('.')[2]} {tr('unset') if value is None else text}"


def distinct_labels(names: Sequence[str], documents: Sequence[Document]) -> list[str]:
    """Each name, followed where it is shared by the first few settings that tell its runs apart."""
    labels = list(names)
    for name in [name for name, count in Counter(names).items() if count > 1]:
        places = [index for index, other in enumerate(names) if other == name]
        shared = [documents[index] for index in places]
        told: list[tuple[str, ...]] = [()] * len(places)
        for key, values in (differing_settings(shared) or differences(shared)).items():
            longer = [(*own, setting_label(key, value)) for own, value in zip(told, values, strict=True)]
            if len(set(longer)) > len(set(told)) and len(told[0]) < _MOST_SETTINGS_IN_A_LABEL:
                told = longer
        for index, own in zip(places, told, strict=True):
            labels[index] = f"{name} ({', '.join(own)})" if own else name
    seen: Counter[str] = Counter()
    for index, text in enumerate(labels):
        seen[text] += 1
        labels[index] = text if seen[text] == 1 else f"{text} #{seen[text]}"
    return labels
