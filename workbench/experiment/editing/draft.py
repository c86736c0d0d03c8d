"""An experiment while it is being edited: possibly invalid, and aware of what was changed."""

from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import Any

from workbench.data.starter.sets import STARTER_SETS
from workbench.experiment.base import Algorithm, Experiment
from workbench.experiment.defaults import default_of, defaults_of
from workbench.experiment.documents import flatten, value_at, whole_setting, with_settings, with_values
from workbench.experiment.files.paths import anchor_paths
from workbench.experiment.files.toml_files import ExperimentFile
from workbench.experiment.language.rewards import RewardPart
from workbench.experiment.language.starter_settings import for_own_data
from workbench.experiment.recommended import choosing
from workbench.experiment.recommended.facts import Facts
from workbench.experiment.recommended.recommendation import Recommendation
from workbench.experiment.registry import conditions, experiment_model, find_algorithm
from workbench.experiment.search.axes import Axis, description_at, list_text, read_axis
from workbench.experiment.search.settings import SweepSettings
from workbench.experiment.search.starts import NAMING, Starts
from workbench.experiment.search.sweep import Sweep
from workbench.experiment.seeds import format_seeds, parse_seeds
from workbench.experiment.settings import Description, Document, describe
from workbench.experiment.validation import pairing, validate
from workbench.system.errors import InputError, Problem

# When one of these changes, a name such as "CartPole with PPO" stops being true, and other settings suit.
_NAMED_SETTINGS = (*NAMING, "task.model", "task.dataset")
_USUAL_ALGORITHM = {
    "text": "sft",
    "preference": "dpo",
    "feedback": "kto",
    "prompt": "ppo",
    "qa": "ppo",
    "code": "ppo",
}


class Draft:
    """Changes are measured from where it began: a preset, a file, a run or the defaults.

    Once a setting is varied it is a sweep, whose own settings have keys such as `sweep.method`.

    A blank draft follows the recommended settings. Any other is offered them once its task changes, and
    follows them from when the offer is taken or its algorithm changes. What the user typed always stays.
    """

    def __init__(self, experiment: Experiment, seeds: Sequence[int] = ()) -> None:
        self._origin = self.document = experiment.document()
        self.seeds = format_seeds(seeds or [experiment.seed])
        self.varied: dict[str, str] = {}
        """The list or range typed for each varied setting."""
        self.recommendation: Recommendation | None = None
        """For its present task and algorithm. None while they are those of its preset, file or run."""
        self.follows = False
        self.facts = Facts()
        self._typed: set[str] = set()
        self._written = set(choosing.own_choices(ExperimentFile(experiment, ())))
        """The user's choices in the file or run that it began as."""
        self._filled: dict[str, Any] = {}
        """What the recommendation that it follows has set, or would have set."""
        self._sweep: Document = {"sweep": defaults_of(SweepSettings)}
        self._is_blank = False
        self._began = self.snapshot()

    @classmethod
    def of(cls, source: ExperimentFile | Sweep) -> "Draft":
        if isinstance(source, ExperimentFile):
            draft = cls(source.experiment, source.seeds)
            draft._written = set(choosing.own_choices(source))
            return draft
        draft = cls(source.base, source.seeds)
        draft._written, draft.facts = set(source.starts.keep), source.starts.facts
        draft.varied = {axis.key: axis.text() for axis in source.axes}
        draft._sweep = {"sweep": source.settings.model_dump(exclude_none=True)}
        draft._began = draft.snapshot()
        return draft

    @classmethod
    def blank(cls, kind: str) -> "Draft":
        draft = cls(validate({"task": {"kind": kind}}))
        draft._is_blank = draft.follows = True
        draft._recommend_afresh()
        draft._origin = draft.document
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
        if (whole := whole_setting(key)) in self._filled:
            filled = value_at(with_values({}, {whole: self._filled[whole]}), key)
            return default_of(description) if filled is None else filled
        same_algorithm = self.value("algorithm.name") == self.first_value("algorithm.name")
        value = self.first_value(key) if same_algorithm or not key.startswith("algorithm.") else None
        return default_of(description) if value is None else value

    def set(self, key: str, value: Any) -> None:
        """The user gives a setting one value. Whatever was varied within it is no longer."""
        if key.startswith("sweep."):
            self._sweep = with_settings(self._sweep, {key: value})
            return
        is_new = value != (old := self.value(key))
        if is_new:
            self._drop_untrue_name(key)
            self._forget_reading(key)
        if is_new and whole_setting(key) in ("task.env_args", "task.wrappers"):  # They may change the spaces.
            self.facts = Facts(parameters=self.facts.parameters)
        if is_new and key == "task.dataset":
            self._forget(for_own_data(self.document, value, self._typed))
        only_grows = isinstance(value, list) and isinstance(old, list) and value[: len(old)] == old
        within = () if only_grows else (f"{key}.",)
        self.varied = {
            each: text for each, text in self.varied.items() if each != key and not each.startswith(within)
        }
        self.document = with_settings(self.document, {key: value})
        self._typed.add(whole_setting(key))
        if is_new and key in _NAMED_SETTINGS:
            self._recommend_afresh()

    def unchoose(self, key: str) -> None:
        """The user has reset it, so a recommendation may decide it again."""
        if key == whole_setting(key):
            self._typed.discard(key)

    @property
    def chosen(self) -> frozenset[str]:
        """The whole settings that are the user's own."""
        return frozenset(self._typed | self._written)

    def given(self) -> Document:
        """What a recommendation is made for."""
        return choosing.given_part(self.document, self._kept_from_an_offer(), self._filled)

    def take(self, recommendation: Recommendation) -> None:
        """One that was made for the present `given`."""
        self.recommendation = recommendation
        self.facts |= recommendation.facts
        if self.follows:
            values = choosing.defaults_for(self.document, self._filled) | recommendation.values
            self._filled = recommendation.values
            self.document = with_settings(self.document, self._changes(values, self.chosen))

    def offer(self) -> dict[str, Any]:
        """The changes that `accept_offer` would make."""
        values = self.recommendation.values if self.recommendation else {}
        return self._changes(values, self._kept_from_an_offer())

    def accept_offer(self) -> None:
        if self.recommendation:
            self._written -= self.offer().keys()
            self.follows = True
            self.take(self.recommendation)

    def overruled(self) -> list[str]:
        """The settings for which the user's own value stands in place of a recommended one."""
        values = self.recommendation.advised if self.recommendation else {}
        return [key for key in self._changes(values, ()) if key in self._kept_from_an_offer()]

    def vary(self, key: str, text: str) -> None:
        """Give a setting a list or a range, as typed. The document takes the first value."""
        self.varied = self.varied | {key: text}
        self._drop_untrue_name(key)
        if key != "algorithm.name" and (axis := self.axis(key)) and axis.values[0] != self.value(key):
            self.document = with_settings(self.document, {key: axis.values[0]})
            # Every other trial gets its recommended settings, so the first must not keep another task's.
            self.follows |= key in NAMING and bool(self.value("sweep.recommended"))
            if key in _NAMED_SETTINGS:
                self._recommend_afresh()

    def picked(self, key: str) -> list[Any]:
        """The values that a setting has: those that it is varied over, or else its one."""
        return list(axis.values) if (axis := self.axis(key)) else [self.value(key)]

    def pick(self, key: str, values: Sequence[str], is_varied: bool = False) -> None:
        """Choose tasks or algorithms, each with its recommended settings."""
        if key == "algorithm.name" and self.value(key) not in values:
            self.choose_algorithm(values[0])
        elif key != "algorithm.name":
            self.follows |= self.value(key) != values[0]
            self.set(key, values[0])
        if is_varied:
            self.vary(key, list_text(description_at(self.model, key), list(values)))
        else:
            self.varied = {each: text for each, text in self.varied.items() if each != key}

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
        """The earlier algorithm's settings cannot stay, so it gets the recommended ones at once."""
        algorithm = find_algorithm(self.algorithm.kind, name)
        self._drop_untrue_name("algorithm.name")
        self.document, self._typed = choosing.with_algorithm(self.document, name, self._typed)
        self._written = {key for key in self._written if not key.startswith(("algorithm.", "stages."))}
        changes: dict[str, Any] = {}
        starter = STARTER_SETS.get(str(self.value("task.dataset")))
        if starter and not _reads(algorithm, starter.kind):
            changes["task.dataset"] = "starter"
        for key, value in flatten(algorithm.starting_point).items() if self._is_blank else ():
            if key not in self._typed:
                changes[key], self._origin = value, with_values(self._origin, {key: value})
        for stage, description in describe(describe(self.model)["stages"].type).items():
            if not self.applies(f"stages.{stage}", description):
                changes[f"stages.{stage}"] = None
        self.document = with_settings(self.document, changes)
        self.varied = {
            key: text
            for key, text in self.varied.items()
            if key != "algorithm.name"
            and (description_at(self.model, key) or not key.startswith("algorithm."))
        }
        self.follows = True
        self._recommend_afresh()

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

    @property
    def is_benchmark(self) -> bool:
        """Whether it tries every pair of some tasks and algorithms, and varies nothing else."""
        varied = self._varied_in_effect()
        return bool(varied) and set(varied) <= set(NAMING) and self.value("sweep.method") == "grid"

    def resolve_whole(self) -> ExperimentFile | Sweep:
        """What Start starts."""
        file, varied = self.resolve(), self._varied_in_effect()
        starts = Starts(keep=tuple(sorted(key for key in self.chosen if "." in key)), facts=self.facts)
        return Sweep(file, self._sweep["sweep"] | {"starts": starts}, varied) if varied else file

    def _varied_in_effect(self) -> dict[str, str]:
        """Without the settings that the form hides, alone or with their group."""

        def is_shown(key: str) -> bool:
            description, table = description_at(self.model, key), key.rpartition(".")[0]
            return (not description or self.applies(key, description)) and (not table or is_shown(table))

        return {key: text for key, text in self.varied.items() if is_shown(key)}

    def _recommend_afresh(self) -> None:
        """From what is known already. Back at its first task and algorithm, it has its own settings again."""
        if self._is_blank or any(self.value(key) != self.first_value(key) for key in _NAMED_SETTINGS):
            self.take(choosing.recommend(self.given(), self.facts))
            return
        if self.follows:
            own = [f"algorithm.{name}" for name in self.algorithm.settings.model_fields]
            first = {
                key: self.first_value(key) for key in (*own, *self._filled) if description_at(self.model, key)
            }
            self.document = with_settings(self.document, self._changes(first, self._typed))
        self.recommendation, self.follows, self._filled = None, False, {}

    def _kept_from_an_offer(self) -> frozenset[str]:
        """Taking an offer replaces a file's tuning, but not what the file says of the task itself."""
        return frozenset(self._typed | {key for key in self._written if key.startswith("task.")})

    def _changes(self, values: Mapping[str, Any], kept: Collection[str]) -> dict[str, Any]:
        return {
            key: value
            for key, value in values.items()
            if key not in kept and key not in self.varied and value != self.value(key)
        }

    def _forget_reading(self, key: str) -> None:
        """Columns and an encoding were said of one dataset, so another's are guessed afresh."""
        table, _, name = key.rpartition(".")
        if name == "dataset":
            fresh: Document = {f"{table}.columns": {}, f"{table}.encoding": "", f"{table}.rows": "auto"}
            self._forget({each: fresh[each] for each in fresh if self.value(each)})

    def _forget(self, changes: Mapping[str, Any]) -> None:
        """After these changes, the settings are nobody's choice."""
        self.document = with_settings(self.document, changes)
        self._typed -= changes.keys()
        self._written -= changes.keys()

    def _drop_untrue_name(self, key: str) -> None:
        if key in _NAMED_SETTINGS and self.value("name") == self._origin["name"]:
            self.document = with_values(self.document, {"name": ""})


def _reads(algorithm: Algorithm, rows: str) -> bool:
    """Whether a language algorithm trains on such rows. Problems serve as prompts and as text alike."""
    own = getattr(algorithm.settings, "data_kind", None)
    as_pairs = (own, rows) == ("feedback", "preference")  # A pair is one good response and one bad.
    return own == rows or as_pairs or (rows in ("qa", "code") and own in ("prompt", "text"))
