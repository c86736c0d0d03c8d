"""Dropping what suited the starter's data, once an experiment is given the user's own."""

from collections.abc import Collection
from typing import Any

from workbench.data.starter.sets import STARTER_SETS
from workbench.experiment.defaults import defaults_of
from workbench.experiment.documents import value_at
from workbench.experiment.language.rewards import RewardPart
from workbench.experiment.registry import capabilities_of
from workbench.experiment.settings import Document
from workbench.experiment.validation import pairing

_LENGTHS = ("algorithm.max_length", "algorithm.max_new_tokens")


def is_starter_data(dataset: object) -> bool:
    return dataset in ("starter", *STARTER_SETS)


def for_own_data(document: Document, dataset: object, chosen: Collection[str]) -> dict[str, Any]:
    """The changes that leave the reward and the lengths to this dataset, unless the user has `chosen` them.

    A preset's keywords and lengths say nothing of it. Without them, they are proposed from its rows.
    """
    if is_starter_data(dataset) or not is_starter_data(value_at(document, "task.dataset") or "starter"):
        return {}
    changes: dict[str, Any] = {}
    if capabilities_of(*pairing(document)).samples_responses:
        changes |= dict.fromkeys(_LENGTHS)
    if _counts_the_starters_keywords(value_at(document, "task.reward")):
        changes["task.reward"] = []
    return {key: value for key, value in changes.items() if key not in chosen}


def _counts_the_starters_keywords(reward: Any) -> bool:
    defaults = defaults_of(RewardPart)
    match reward:
        case [{"keywords": _} as part]:
            return bool(defaults | part == defaults)
    return False
