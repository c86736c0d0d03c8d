"""Settings for a board game: those of the preset that was tuned on it."""

from workbench.experiment.documents import value_at
from workbench.experiment.files.presets import list_presets
from workbench.experiment.recommended.recommendation import Recommendation
from workbench.experiment.settings import Document
from workbench.experiment.validation import pairing
from workbench.system.translation import tr


def recommend_for_game(given: Document) -> Recommendation:
    """The user's own game has no preset, and so keeps the defaults."""
    for preset in list_presets():
        if (preset.kind, preset.algorithm) == pairing(given) and preset.task == value_at(given, "task.game"):
            reason = tr("From the preset {name}, which was tuned on this game.", name=preset.name)
            return Recommendation().plus(reason, preset.tuning())
    return Recommendation()
