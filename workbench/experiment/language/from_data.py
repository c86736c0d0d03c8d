"""Between a dataset and an experiment that is still being edited: what each says of the other."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from pydantic import ValidationError

from workbench.data.layouts.proposals import propose_reward
from workbench.data.rows import CodeRow, Kind, QaRow, Row
from workbench.data.source import DataSource
from workbench.experiment.language.experiment import LanguageTask
from workbench.experiment.settings import Document


def drafted_source(task: Document, kind: Kind) -> DataSource:
    """The dataset's name and kind as training would take them, even if other settings are still wrong."""
    chosen = {"dataset": task.get("dataset") or "starter", "rows": task.get("rows", "auto")}
    with suppress(ValidationError, KeyError):
        return LanguageTask.model_validate(chosen | {"reward": task["reward"]}).data_source(kind)
    return LanguageTask.model_validate(chosen).data_source(kind)


def problem_settings(rows: Sequence[Row], starts: int) -> dict[str, Any]:
    """What the rows hold, and the kind of reward that can check them, if any can."""
    if rows and isinstance(rows[0], CodeRow):
        return {"task.rows": "code", "verifier": "code"}
    if not (rows and isinstance(rows[0], QaRow)):
        return {"task.rows": "auto"}
    verifier = {"verifier": kind} if (kind := propose_reward(rows)) else {}
    return {"task.rows": "qa", **verifier, "algorithm.curriculum_starts": starts}
