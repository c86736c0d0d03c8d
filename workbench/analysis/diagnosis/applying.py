"""A run's experiment with a cure applied, and that change in words."""

from collections.abc import Mapping, Sequence
from typing import Any

from workbench.experiment.base import Experiment
from workbench.experiment.editing.draft import Draft
from workbench.experiment.registry import experiment_model
from workbench.experiment.settings import Document, describe
from workbench.experiment.validation import pairing
from workbench.system.translation import tr

_MOST_CHANGES_IN_A_NAME = 3


def label_of_setting(document: Document, key: str) -> str:
    table, name = key.split(".")
    return tr(describe(describe(experiment_model(*pairing(document)))[table].type)[name].label)


def cured_draft(experiment: Experiment, name: str, seeds: Sequence[int], changes: Mapping[str, Any]) -> Draft:
    """The form marks the cure as changed, and the name tells the new run from the old in Compare."""
    draft = Draft(experiment, seeds)
    for key, value in changes.items():
        draft.set(key, value)
    draft.set("name", _cured_name(name, changes))
    return draft


def _cured_name(name: str, changes: Mapping[str, Any]) -> str:
    written = [f"{key.partition('.')[2]} {str(value).lower()}" for key, value in changes.items()]
    if len(written) > _MOST_CHANGES_IN_A_NAME:
        rest = len(written) - _MOST_CHANGES_IN_A_NAME + 1
        written[-rest:] = [tr("{count} more", count=rest)]
    return f"{name} ({', '.join(written)})"
