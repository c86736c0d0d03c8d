"""A run's experiment with a cure applied, and that change in words."""

from collections.abc import Mapping, Sequence
from typing import Any

from workbench.experiment.base import Experiment
from workbench.experiment.editing.draft import Draft
from workbench.experiment.registry import experiment_model
from workbench.experiment.settings import Document, describe
from workbench.experiment.validation import pairing
from workbench.system.translation import tr


def label_of_setting(document: Document, key: str) -> str:
    table, name = key.split(".")
    return tr(describe(describe(experiment_model(*pairing(document)))[table].type)[name].label)


def cured_draft(experiment: Experiment, name: str, seeds: Sequence[int], changes: Mapping[str, Any]) -> Draft:
    """The form marks the cure as changed, and the name tells the new run from the old in Compare."""
    draft = Draft(experiment, seeds)
    for key, value in changes.items():
        draft.set(key, value)
    written = ", ".join(f"{key.partition('.')[2]} {str(value).lower()}" for key, value in changes.items())
    draft.set("name", f"{name} ({written})")
    return draft
