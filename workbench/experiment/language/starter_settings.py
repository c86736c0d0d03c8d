"""Settings that suit the starter model."""

from typing import Any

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
