"""A run's settings while they are being changed for a resume or a fork."""

from collections.abc import Callable
from typing import Any

from workbench.experiment.base import Experiment
from workbench.experiment.editing.draft import Draft
from workbench.experiment.settings import Description
from workbench.system.errors import InputError, Problem


class SettingsChange(Draft):
    """A draft that hides the settings which cannot change, and tells which of the others have."""

    def __init__(self, experiment: Experiment, can_change: Callable[[str], bool]) -> None:
        super().__init__(experiment)
        self._can_change, self._before = can_change, experiment.document()
        self._training = experiment.training
        self.length_key, self._suggested = experiment.training.length_past(0)

    def applies(self, key: str, description: Description) -> bool:
        return self._can_change(key) and super().applies(key, description)

    def original(self, key: str, description: Description) -> Any:
        return self._suggested if key == self.length_key else super().original(key, description)

    def _recommend_afresh(self) -> None:
        """A run keeps the settings that it was trained with."""

    def _forget_reading(self, key: str) -> None:
        """A run's dataset may have moved, and is still read as it was."""

    def go_past(self, step: int) -> None:
        """Suggest a length that leaves something to train after `step`, unless the user has chosen one."""
        is_untouched = self.value(self.length_key) == self._suggested
        _, self._suggested = self._training.length_past(step)
        if is_untouched:
            self.set(self.length_key, self._suggested)

    def problems(self) -> list[Problem]:
        try:
            self.resolve()
        except InputError as error:
            return list(error.problems)
        return []

    def changes(self) -> dict[str, Any]:
        """By dotted key. None stands for a setting that was emptied."""
        return {
            f"{table}.{name}": self.document[table].get(name)
            for table in ("task", "algorithm", "training")
            for name in self._before[table] | self.document[table]
            if self._before[table].get(name) != self.document[table].get(name)
        }
