"""Settings that suit the starter model."""

from collections.abc import Mapping
from typing import Any

from workbench.data.starter.sets import STARTER_SETS
from workbench.experiment.documents import with_values
from workbench.experiment.language.rewards import RewardPart
from workbench.experiment.registry import find_algorithm
from workbench.experiment.settings import Document
from workbench.experiment.validation import pairing


def suited_to_model(document: Document) -> dict[str, Any]:
    """By dotted key, what suits the document's model, for each setting that the user has left alone."""
    algorithm, changes = find_algorithm(*pairing(document)), {}
    fields = algorithm.settings.model_fields
    for key, small in algorithm.for_the_starter.items():
        if document["algorithm"].get(key, small) in (small, usual := fields[key].default):
            changes[f"algorithm.{key}"] = small if document["task"].get("model") == "starter" else usual
    return changes


def is_starter_data(dataset: object) -> bool:
    return dataset in ("starter", *STARTER_SETS)


def for_own_data(document: Document, changes: Mapping[str, Any]) -> Document:
    """Without the starter's keywords, where `changes` bring the user's own data and say nothing of a reward.

    The reward is then proposed from that data, or the run is refused.
    """
    task = document.get("task")
    if is_starter_data(changes.get("task.dataset", "starter")) or not isinstance(task, dict):
        return document
    keywords = [{"kind": "keywords", "keywords": list(RewardPart().keywords)}]
    is_chosen = any(key.startswith("task.reward") for key in changes)
    if is_starter_data(task.get("dataset", "starter")) and task.get("reward") == keywords and not is_chosen:
        return with_values(document, {"task.reward": []})
    return document
