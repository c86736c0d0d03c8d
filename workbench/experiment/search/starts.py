"""What a sweep's trial starts from, where it has another algorithm or environment than the experiment."""

from collections.abc import Mapping
from typing import Any

from workbench.experiment.documents import value_at, with_settings
from workbench.experiment.files.presets import TASK_SETTINGS
from workbench.experiment.recommended.choosing import given_part, recommended_document, with_algorithm
from workbench.experiment.recommended.facts import Facts
from workbench.experiment.registry import algorithms_for
from workbench.experiment.settings import Document, Settings

NAMING = ("algorithm.name", *TASK_SETTINGS.values())
"""The settings whose values each have recommended settings of their own."""
_DEFINING_THE_TASK = {"task.env_args", "task.max_episode_steps"}
"""All algorithms share these on one environment, or their scores could not be compared."""


class Starts(Settings):
    """The `[sweep.starts]` table, which a saved sweep has so that its trials never depend on who reads it."""

    keep: tuple[str, ...] = ()
    """The user's own settings, which hold over the recommended ones."""
    facts: Facts = Facts()

    def document(self, base: Document, values: Mapping[str, Any]) -> Document:
        """For the trial with these values, which it does not have yet."""
        task_key = TASK_SETTINGS.get(base["task"]["kind"], "task.env")
        name, task = (values.get(key, value_at(base, key)) for key in ("algorithm.name", task_key))
        if (name, task) == (base["algorithm"]["name"], value_at(base, task_key)):
            return base
        is_known = isinstance(name, str) and name in algorithms_for(base["task"]["kind"])
        if not is_known or not isinstance(task, str | None):
            return base | {"algorithm": {}}  # Validation says what is wrong with it.
        document, kept = with_settings(base, {task_key: task}), set(self.keep)
        if task != value_at(base, task_key):
            document = recommended_document(document, kept, self.facts)
        if name != base["algorithm"]["name"]:
            document, kept = with_algorithm(document, name, kept)
            document = recommended_document(document, kept | _DEFINING_THE_TASK, self.facts)
        return document

    def unmeasured(self, base: Document, environments: list[Any]) -> list[Document]:
        """What has to be measured before the rules can be applied: each environment, or else the model."""
        given = given_part(base, self.keep)
        if not (env := value_at(base, "task.env")):
            model = value_at(base, "task.model")
            return [given] if model and model not in self.facts.parameters else []
        names = [each for each in environments or [env] if each not in self.facts.environments]
        return [with_settings(given, {"task.env": name}) for name in names]
