"""Between a dataset and an experiment that is still being edited: what each says of the other."""

from collections.abc import Sequence
from contextlib import closing, suppress
from dataclasses import replace
from itertools import islice
from typing import Any

from pydantic import ValidationError

from workbench.data.layouts.proposals import propose_reward
from workbench.data.loading import load_rows
from workbench.data.prompting import Prompting
from workbench.data.rows import CodeRow, Kind, QaRow, Row, RowProblem
from workbench.data.scan import scan
from workbench.data.source import DataSource
from workbench.experiment.language.experiment import LanguageTask
from workbench.experiment.settings import Document
from workbench.experiment.validation import validate
from workbench.system.errors import InputError

_FIRST_ROWS = 1000


def drafted_source(task: Document, kind: Kind) -> DataSource:
    """The dataset's name and kind as training would take them, even if other settings are still wrong."""
    chosen = {"dataset": task.get("dataset") or "starter", "rows": task.get("rows", "auto")}
    with suppress(ValidationError, KeyError):
        return LanguageTask.model_validate(chosen | {"reward": task["reward"]}).data_source(kind)
    return LanguageTask.model_validate(chosen).data_source(kind)


def drafted_prompting(task: Document) -> Prompting:
    """Raises InputError only for the settings that it is made of."""
    chosen = {
        name: task[name] for name in ("chat_template", "system_prompt", "template_args") if name in task
    }
    experiment = validate({"task": {"kind": "language"} | chosen})
    assert isinstance(experiment.task, LanguageTask)
    return experiment.task.prompting


def problem_settings(rows: Sequence[Row], starts: int) -> dict[str, Any]:
    """What the rows hold, and the kind of reward that can check them, if any can."""
    if rows and isinstance(rows[0], CodeRow):
        return {"task.rows": "code", "verifier": "code"}
    if not (rows and isinstance(rows[0], QaRow)):
        return {"task.rows": "auto"}
    verifier = {"verifier": kind} if (kind := propose_reward(rows)) else {}
    return {"task.rows": "qa", **verifier, "algorithm.curriculum_starts": starts}


def proposed_reward(task: LanguageTask) -> str:
    """The kind of reward that can check the task's rows. Raises InputError where there is none."""
    source = task.data_source("prompt")
    if source.name == "starter-prompts":
        return "keywords"  # whose default words are those of the starter's helpful answers
    for kind in (source.kind,) if source.kind != "prompt" else ("code", "qa"):
        with suppress(InputError):  # It has no such columns.
            if reward := propose_reward(first_rows(replace(source, kind=kind))):
                return reward
    load_rows(source)  # A dataset that cannot be read has a better message.
    raise InputError(
        "No reward is set, and the rows of {dataset} hold no short answers or tests to check responses by. "
        "Set task.reward to your own function, a classifier or a reward model, or add a reward_model stage. "
        "If a column does hold answers, name it in task.columns as answer.",
        "task.reward",
        dataset=source.name,
    )


def rows_to_imitate(task: LanguageTask) -> str:
    """What `task.rows` has to be for SFT, where reading the rows as plain text would miss their point."""
    source = task.data_source("text")
    for kind in ("code", "preference", "qa") if source.kind == "text" else ():
        with suppress(InputError):  # It has no such columns.
            rows = first_rows(replace(source, kind=kind))
            if rows and (kind == "preference" or propose_reward(rows)):
                return kind
    return "auto"


def first_rows(source: DataSource) -> list[Row]:
    with closing(scan(source)) as rows:
        return list(islice((row for row in rows if not isinstance(row, RowProblem)), _FIRST_ROWS))
