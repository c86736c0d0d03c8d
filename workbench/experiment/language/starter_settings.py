"""Settings that suit the starter model. The defaults suit a hub model, and hardly move one so small."""

from collections.abc import Mapping
from typing import Any

from workbench.experiment.registry import find_algorithm
from workbench.experiment.settings import Document
from workbench.experiment.validation import pairing

FOR_THE_STARTER: Mapping[str, Mapping[str, float]] = {
    "sft": {"learning_rate": 5e-4},
    "reward-model": {"learning_rate": 1e-3},
    "dpo": {"learning_rate": 2.5e-4, "beta": 1.0},
}


def suited_to_model(document: Document) -> dict[str, Any]:
    """By dotted key, what suits the document's model, for each setting that the user has left alone."""
    kind, name = pairing(document)
    fields, changes = find_algorithm(kind, name).settings.model_fields, {}
    for key, small in FOR_THE_STARTER.get(name, {}).items():
        if document["algorithm"].get(key, small) in (small, usual := fields[key].default):
            changes[f"algorithm.{key}"] = small if document["task"].get("model") == "starter" else usual
    return changes
