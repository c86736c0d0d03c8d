"""An experiment while it is being edited: possibly invalid, and aware of what was changed."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from workbench.errors import InputError, Problem
from workbench.experiment.base import Algorithm, Experiment
from workbench.experiment.documents import flatten, with_values
from workbench.experiment.files import ExperimentFile
from workbench.experiment.paths import anchor_paths
from workbench.experiment.registry import algorithms_for, experiment_model, find_algorithm
from workbench.experiment.seeds import format_seeds, parse_seeds
from workbench.experiment.settings import Description, Document, describe
from workbench.experiment.validation import pairing, validate

# A name such as "CartPole with PPO" stops being true when one of these changes.
_NAMED_SETTINGS = ("task.env", "task.model", "task.dataset", "algorithm.name")


def default_of(description: Description) -> Any:
    """A setting's default as plain values."""
    return _plain(description.default)


def defaults_of(model: type[BaseModel]) -> Document:
    values = {name: default_of(description) for name, description in describe(model).items()}
    return {name: value for name, value in values.items() if value is not None}


def _plain(value: Any) -> Any:
    if isinstance(value, BaseModel):
        return value.model_dump(mode="json", exclude_none=True)
    return [_plain(item) for item in value] if isinstance(value, tuple | list) else value


def _look_up(document: Document, key: str) -> Any:
    value: Any = document
    for part in key.split("."):
        if isinstance(value, list) and int(part) < len(value):
            value = value[int(part)]
        elif isinstance(value, dict) and part in value:
            value = value[part]
        else:
            return None
    return value


class Draft:
    """Changes are measured from where it began: a preset, a file, a run or the defaults."""

    def __init__(self, experiment: Experiment, seeds: Sequence[int] = ()) -> None:
        self._origin = self.document = experiment.document()
        self.seeds = format_seeds(seeds or [experiment.seed])
        self._is_blank = False

    @classmethod
    def blank(cls, kind: str) -> "Draft":
        draft = cls(validate({"task": {"kind": kind}}))
        draft._is_blank = True
        return draft

    @classmethod
    def for_data(cls, current: "Draft | None", data_kind: str, settings: Mapping[str, Any]) -> "Draft":
        """The current language experiment, or a new one, set to train on a dataset of this kind."""
        draft = current if current and current.algorithm.kind == "language" else cls.blank("language")
        fitting = [
            name
            for name, algorithm in algorithms_for("language").items()
            if getattr(algorithm.settings, "data_kind", None) == data_kind
        ]
        if draft.algorithm.name not in fitting:
            # Questions and programming tasks are prompts, to a trainer.
            draft.choose_algorithm("dpo" if "dpo" in fitting else next(iter(fitting), "ppo"))
        for key, value in settings.items():
            draft.set(key, value)
        return draft

    @property
    def model(self) -> type[Experiment]:
        return experiment_model(*pairing(self.document))

    @property
    def algorithm(self) -> Algorithm:
        return find_algorithm(*pairing(self.document))

    @property
    def is_edited(self) -> bool:
        return self.document != self._origin

    def value(self, key: str) -> Any:
        return _look_up(self.document, key)

    def original(self, key: str, description: Description) -> Any:
        """What resetting the setting gives."""
        same_algorithm = self.value("algorithm.name") == _look_up(self._origin, "algorithm.name")
        value = _look_up(self._origin, key) if same_algorithm or not key.startswith("algorithm.") else None
        return default_of(description) if value is None else value

    def set(self, key: str, value: Any) -> None:
        if key in _NAMED_SETTINGS and value != self.value(key) and self.value("name") == self._origin["name"]:
            self.document = with_values(self.document, {"name": ""})
        self.document = with_values(self.document, {key: value})
        if value is None:
            table, _, name = key.rpartition(".")
            del (self.value(table) if table else self.document)[name]

    def applies(self, key: str, description: Description) -> bool:
        """Whether a setting has any effect, given the others."""
        table = key.rpartition(".")[0]
        return all(
            self.value(other if "." in other else f"{table}.{other}") in values
            for other, values in description.when.items()
        )

    def choose_algorithm(self, name: str) -> None:
        algorithm = find_algorithm(self.algorithm.kind, name)
        self.set("algorithm.name", name)
        original = self._origin["algorithm"]
        self.set("algorithm", original if original["name"] == name else defaults_of(algorithm.settings))
        if str(self.value("task.dataset")).startswith("starter-"):
            self.set("task.dataset", "starter")
        for key, value in flatten(algorithm.starting_point).items() if self._is_blank else ():
            if self.value(key) == _look_up(self._origin, key):
                self.set(key, value)
                self._origin = with_values(self._origin, {key: value})
        stages = describe(self.model)["stages"].type
        for stage, description in describe(stages).items():
            if self.value(f"stages.{stage}") is not None and not self.applies(f"stages.{stage}", description):
                self.set(f"stages.{stage}", None)

    def resolve(self) -> ExperimentFile:
        """Raises InputError with every problem in the settings and the seeds."""
        problems: list[Problem] = []
        try:
            seeds = parse_seeds(self.seeds)
        except InputError as error:
            problems += error.problems
        try:
            experiment = anchor_paths(validate(self.document), [Path.cwd()])
        except InputError as error:
            problems += error.problems
        if problems:
            raise InputError.of(problems)
        return ExperimentFile(experiment, tuple(seeds))
