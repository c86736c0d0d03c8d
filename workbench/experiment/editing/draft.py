"""An experiment while it is being edited: possibly invalid, and aware of what was changed."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from workbench.data.starter.sets import STARTER_SETS
from workbench.experiment.base import Algorithm, Experiment
from workbench.experiment.documents import flatten, value_at, with_settings, with_values
from workbench.experiment.files.paths import anchor_paths
from workbench.experiment.files.toml_files import ExperimentFile
from workbench.experiment.language.rewards import RewardPart
from workbench.experiment.language.starter_settings import is_starter_data, suited_to_model
from workbench.experiment.registry import conditions, experiment_model, find_algorithm
from workbench.experiment.search.axes import Axis, description_at, read_axis
from workbench.experiment.search.settings import SweepSettings
from workbench.experiment.search.sweep import Sweep
from workbench.experiment.seeds import format_seeds, parse_seeds
from workbench.experiment.settings import Description, Document, describe
from workbench.experiment.validation import pairing, validate
from workbench.system.errors import InputError, Problem

# A name such as "CartPole with PPO" stops being true when one of these changes.
_NAMED_SETTINGS = ("task.env", "task.model", "task.dataset", "algorithm.name")
# These describe the task more than the algorithm, so they stay when one sampling algorithm replaces another.
_OF_THE_TASK = ("tools", "max_turns", "max_tool_tokens", "describe_tools", "max_length", "max_new_tokens")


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


_USUAL_ALGORITHM = {"text": "sft", "preference": "dpo", "prompt": "ppo", "qa": "ppo", "code": "ppo"}


class Draft:
    """Changes are measured from where it began: a preset, a file, a run or the defaults.

    Once a setting is varied it is a sweep, whose own settings have keys such as `sweep.method`.
    """

    def __init__(self, experiment: Experiment, seeds: Sequence[int] = ()) -> None:
        self._origin = self.document = experiment.document()
        self.seeds = format_seeds(seeds or [experiment.seed])
        self.varied: dict[str, str] = {}
        """The list or range typed for each varied setting."""
        self._sweep: Document = {"sweep": defaults_of(SweepSettings)}
        self._is_blank = False
        self._began = self.snapshot()

    @classmethod
    def of(cls, source: ExperimentFile | Sweep) -> "Draft":
        if isinstance(source, ExperimentFile):
            return cls(source.experiment, source.seeds)
        draft = cls(source.base, source.seeds)
        draft.varied = {axis.key: axis.text() for axis in source.axes}
        draft._sweep = {"sweep": source.settings.model_dump(exclude_none=True)}
        draft._began = draft.snapshot()
        return draft

    @classmethod
    def blank(cls, kind: str) -> "Draft":
        draft = cls(validate({"task": {"kind": kind}}))
        draft._is_blank = True
        return draft

    @classmethod
    def for_data(cls, current: "Draft | None", data_kind: str, settings: Mapping[str, Any]) -> "Draft":
        """The current language experiment, or a new one, set to train on a dataset of this kind.

        `verifier` among the settings is a reward for the rows, taken unless the user has chosen one.
        """
        draft = current if current and current.algorithm.kind == "language" else cls.blank("language")
        if not _reads(draft.algorithm, data_kind):
            draft.choose_algorithm(_USUAL_ALGORITHM[data_kind])
        # A new dataset resets how it is read, so it comes first.
        for key, value in sorted(settings.items(), key=lambda setting: setting[0] != "task.dataset"):
            if key == "verifier":
                if value and draft.value("task.reward") in ([], [defaults_of(RewardPart)]):
                    draft.set("task.reward", [defaults_of(RewardPart) | {"kind": value}])
            elif not key.startswith("algorithm.") or description_at(draft.model, key):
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
        return self.document != self._origin or self.snapshot()[1:] != self._began[1:]

    def snapshot(self) -> tuple[Document, Document, Document]:
        """Equal for as long as nothing but the seeds is edited."""
        return self.document, dict(self.varied), self._sweep

    def value(self, key: str) -> Any:
        return value_at(self._sweep if key.startswith("sweep.") else self.document, key)

    def first_value(self, key: str) -> Any:
        return value_at(self._origin, key)

    def original(self, key: str, description: Description) -> Any:
        """What resetting the setting gives."""
        same_algorithm = self.value("algorithm.name") == self.first_value("algorithm.name")
        value = self.first_value(key) if same_algorithm or not key.startswith("algorithm.") else None
        return default_of(description) if value is None else value

    def set(self, key: str, value: Any) -> None:
        """Give a setting one value. Whatever was varied within it is no longer."""
        if key.startswith("sweep."):
            self._sweep = with_settings(self._sweep, {key: value})
            return
        if value != (old := self.value(key)):
            self._drop_untrue_name(key)
            self._forget_reading(key)
            self._forget_what_suited_the_starter(key, value)
        only_grows = isinstance(value, list) and isinstance(old, list) and value[: len(old)] == old
        within = () if only_grows else (f"{key}.",)
        self.varied = {
            each: text for each, text in self.varied.items() if each != key and not each.startswith(within)
        }
        self.document = with_settings(self.document, {key: value})
        if key == "task.model":
            self._suit_model()

    def vary(self, key: str, text: str) -> None:
        """Give a setting a list or a range, as typed. The document takes the first value."""
        self.varied = self.varied | {key: text}
        self._drop_untrue_name(key)
        if key != "algorithm.name" and (axis := self.axis(key)):
            self.document = with_settings(self.document, {key: axis.values[0]})

    def axis(self, key: str) -> Axis | None:
        """None where the setting is not varied, or its text cannot be read."""
        try:
            return read_axis(key, description_at(self.model, key), self.varied[key])
        except (KeyError, InputError):
            return None

    def applies(self, key: str, description: Description) -> bool:
        """Whether a setting has any effect, given the others."""
        table = key.rpartition(".")[0]
        for name, wanted in conditions(description, self.algorithm.kind).items():
            other = name if "." in name else f"{table}.{name}"
            values = axis.values if (axis := self.axis(other)) else [self.value(other)]
            if not any(value in wanted for value in values):
                return False
        return True

    def choose_algorithm(self, name: str) -> None:
        algorithm = find_algorithm(self.algorithm.kind, name)
        earlier, varied = self.value("algorithm"), self.varied
        self.set("algorithm.name", name)
        original = self._origin["algorithm"]
        self.set("algorithm", original if original["name"] == name else defaults_of(algorithm.settings))
        if "tools" in earlier and "tools" in algorithm.settings.model_fields:
            kept = {each: earlier[each] for each in _OF_THE_TASK if each in earlier}
            self.set("algorithm", self.value("algorithm") | kept)
        starter = STARTER_SETS.get(str(self.value("task.dataset")))
        if starter and not _reads(algorithm, starter.kind):
            self.set("task.dataset", "starter")
        for key, value in flatten(algorithm.starting_point).items() if self._is_blank else ():
            if self.value(key) == self.first_value(key):
                self.set(key, value)
                self._origin = with_values(self._origin, {key: value})
        stages = describe(self.model)["stages"].type
        for stage, description in describe(stages).items():
            if self.value(f"stages.{stage}") is not None and not self.applies(f"stages.{stage}", description):
                self.set(f"stages.{stage}", None)
        shared = [key for key in varied if key.startswith("algorithm.") and description_at(self.model, key)]
        self.varied |= {key: varied[key] for key in shared if key != "algorithm.name"}
        self._suit_model()

    def resolve(self) -> ExperimentFile:
        """Raises InputError with every problem in the settings and the seeds."""
        problems: list[Problem] = []
        try:
            seeds = parse_seeds(self.seeds)
        except InputError as error:
            problems += error.problems
        for key, text in self._varied_in_effect().items():
            try:
                read_axis(key, description_at(self.model, key), text)
            except InputError as error:
                problems += error.problems
        unreadable = {problem.setting for problem in problems}
        try:
            experiment = anchor_paths(validate(self.document), [Path.cwd()])
        except InputError as error:
            problems += [problem for problem in error.problems if problem.setting not in unreadable]
        if problems:
            raise InputError.of(problems)
        return ExperimentFile(experiment, tuple(seeds))

    @property
    def is_sweep(self) -> bool:
        return bool(self._varied_in_effect())

    def resolve_whole(self) -> ExperimentFile | Sweep:
        """What Start starts."""
        file, varied = self.resolve(), self._varied_in_effect()
        return Sweep(file, self._sweep["sweep"], varied) if varied else file

    def _varied_in_effect(self) -> dict[str, str]:
        """Without the settings that the form hides, alone or with their group."""

        def is_shown(key: str) -> bool:
            description, table = description_at(self.model, key), key.rpartition(".")[0]
            return (not description or self.applies(key, description)) and (not table or is_shown(table))

        return {key: text for key, text in self.varied.items() if is_shown(key)}

    def _suit_model(self) -> None:
        suited = suited_to_model(self.document) if self._is_blank else {}
        self.document = with_settings(
            self.document, {key: suited[key] for key in suited if key not in self.varied}
        )

    def _forget_reading(self, key: str) -> None:
        """Columns and an encoding were said of one dataset, so another's are guessed afresh."""
        table, _, name = key.rpartition(".")
        if name == "dataset":
            fresh: Document = {f"{table}.columns": {}, f"{table}.encoding": "", f"{table}.rows": "auto"}
            self.document = with_settings(
                self.document, {each: fresh[each] for each in fresh if self.value(each)}
            )

    def _forget_what_suited_the_starter(self, key: str, value: Any) -> None:
        """A preset's keywords and lengths say nothing of the user's own data, which then decides them."""
        if key != "task.dataset" or not is_starter_data(self.value(key)) or is_starter_data(value):
            return
        if not self.algorithm.capabilities.samples_responses:
            return
        lengths = ("algorithm.max_length", "algorithm.max_new_tokens")
        changes: dict[str, Any] = {
            each: None for each in lengths if self.value(each) == self.first_value(each)
        }
        if self.value("task.reward") == self.first_value("task.reward") == [defaults_of(RewardPart)]:
            changes["task.reward"] = []
        self.document = with_settings(self.document, changes)

    def _drop_untrue_name(self, key: str) -> None:
        if key in _NAMED_SETTINGS and self.value("name") == self._origin["name"]:
            self.document = with_values(self.document, {"name": ""})


def _reads(algorithm: Algorithm, rows: str) -> bool:
    """Whether a language algorithm trains on such rows. Problems serve as prompts and as text alike."""
    own = getattr(algorithm.settings, "data_kind", None)
    return own == rows or (rows in ("qa", "code") and own in ("prompt", "text"))
