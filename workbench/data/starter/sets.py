"""The datasets that the project generates, so that training needs no download."""

import random
from collections.abc import Iterator
from pkgutil import iter_modules, resolve_name
from typing import Any

from workbench.data.rows import Kind
from workbench.data.starter import tasks
from workbench.data.starter.task import BlankModel, StarterSet, StarterTask
from workbench.data.starter_world import answer, questions
from workbench.system.translation import marked

_CLEAR_PREFERENCE = 0.6


def _prompts() -> Iterator[dict[str, Any]]:
    return ({"prompt": question.text} for question in questions())


def _answers() -> Iterator[dict[str, Any]]:
    """Never rude but often vague, which leaves a later stage something to improve."""
    rng = random.Random(1)
    for question in questions():
        yield {"prompt": question.text, "completion": answer(question, rng, ("helpful", "vague")).text}


def _preferences() -> Iterator[dict[str, Any]]:
    rng = random.Random(2)
    for question in questions():
        chosen = rejected = answer(question, rng)
        while chosen.worth - rejected.worth < _CLEAR_PREFERENCE:
            chosen, rejected = answer(question, rng), answer(question, rng)
        yield {"prompt": question.text, "chosen": chosen.text, "rejected": rejected.text}


def _feedback() -> Iterator[dict[str, Any]]:
    rng = random.Random(3)
    for question in questions():
        good, given = rng.random() < 0.5, answer(question, rng)
        while not (given.worth >= _CLEAR_PREFERENCE if good else given.worth < 0):
            given = answer(question, rng)
        yield {"prompt": question.text, "completion": given.text, "label": good}


_TASKS: list[StarterTask] = [
    resolve_name(f"{tasks.__name__}.{module.name}:TASK") for module in iter_modules(tasks.__path__)
]
BLANK_MODELS: dict[str, BlankModel] = {task.model.name: task.model for task in _TASKS}
STARTER_SETS: dict[str, StarterSet] = {
    "starter-prompts": StarterSet("prompt", marked("Generated questions to a help desk."), _prompts),
    "starter-answers": StarterSet(
        "text", marked("Generated help-desk questions with polite answers."), _answers
    ),
    "starter-preferences": StarterSet(
        "preference",
        marked("Generated pairs of help-desk answers; the more helpful one is chosen."),
        _preferences,
    ),
    "starter-feedback": StarterSet(
        "feedback", marked("Generated help-desk answers, each labelled good or bad."), _feedback
    ),
} | {name: starter for task in _TASKS for name, starter in task.sets.items()}


def starter_set_for(kind: Kind) -> str:
    """The set that plain `starter` means to an algorithm that reads rows of this kind."""
    return next((name for name, starter in STARTER_SETS.items() if starter.kind == kind), "starter")
