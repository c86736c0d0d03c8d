"""A sweep: an experiment, the settings that vary, and the trials that follow from them."""

import json
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any, TypeVar

from pydantic import ValidationError

from workbench.experiment.base import Experiment
from workbench.experiment.control.wrappers import with_names
from workbench.experiment.documents import value_at, with_settings
from workbench.experiment.files.paths import anchored
from workbench.experiment.files.toml_files import ExperimentFile
from workbench.experiment.recommended.choosing import covered_settings, own_choices
from workbench.experiment.recommended.facts import Facts
from workbench.experiment.registry import KINDS, algorithms_for, conditions, experiment_model
from workbench.experiment.search.axes import Axis, description_at, read_axis
from workbench.experiment.search.naming import sweep_title, trial_title
from workbench.experiment.search.settings import MOST_RUNS, MOST_TRIALS, SweepSettings
from workbench.experiment.search.starts import NAMING, Starts
from workbench.experiment.settings import Description, Document, Settings
from workbench.experiment.validation import explain, pairing, validate
from workbench.system.errors import InputError, Problem
from workbench.system.translation import tr

Values = dict[str, Any]
"""One trial's varied settings, by dotted key."""

S = TypeVar("S", bound=Settings)

MOST_AXES = 20
_FIXED = ("name", "seed", "seeds", "task.kind")


class Sweep:
    """Making one checks it, and raises InputError with each problem under its setting's key."""

    def __init__(
        self, base: ExperimentFile, table: Document, varied: Mapping[str, Any], folders: Sequence[Path] = ()
    ) -> None:
        self.base, self.seeds = base.experiment, base.seeds
        self._document = self.base.document()
        self.settings = _checked(
            SweepSettings, {key: table[key] for key in table if key != "starts"}, "sweep"
        )
        self.starts = _checked(
            Starts, table.get("starts", {"keep": sorted(own_choices(base))}), "sweep.starts"
        )
        self._started: dict[str, Document] = {}
        self.axes = _axes(self.base, varied, [*folders, Path.cwd()])
        self.grid: list[Values] = []
        """The combinations that can be trained. Empty for a search."""
        self.left_out: list[Problem] = []
        """Why each of the other combinations cannot."""
        self.trial_count = 0
        self._plan()

    def _plan(self) -> None:
        if self.settings.method == "grid":
            self._build_grid()
            self.trial_count = len(self.grid)
        else:
            self._check_search()
            sizes = [math.inf if self.is_continuous(axis) else len(axis.values) for axis in self.axes]
            self.trial_count = int(min(self.settings.trials, math.prod(sizes)))
        if self.run_count > MOST_RUNS:
            raise InputError(
                "This is {count:,} runs, and the limit is {most:,}. Take fewer values or seeds.",
                "sweep",
                count=self.run_count,
                most=MOST_RUNS,
            )

    @property
    def title(self) -> str:
        return sweep_title(self.base, self.axes)

    @property
    def runs_per_trial(self) -> int:
        """One for each seed, and those of any earlier stages."""
        stages = sum(stage is not None for _, stage in self.base.stages)
        return len(self.seeds) + stages * (1 if KINDS[self.base.task.kind].shares_stages else len(self.seeds))

    @property
    def run_count(self) -> int:
        return self.trial_count * self.runs_per_trial

    @property
    def uses_recommendations(self) -> bool:
        return self.settings.recommended and any(axis.key in NAMING for axis in self.axes)

    def kept_settings(self) -> list[str]:
        """The user's own settings that stand in place of recommended ones."""
        varied = [axis.key for axis in self.axes]
        return [
            key for key in covered_settings(self._document) if key in self.starts.keep and key not in varied
        ]

    def unmeasured(self) -> list[Document]:
        """The tasks whose facts its recommendations still lack, for `measure_facts`."""
        environments = [value for axis in self.axes if axis.key == "task.env" for value in axis.values]
        return self.starts.unmeasured(self._document, environments) if self.uses_recommendations else []

    def add_facts(self, facts: Facts) -> None:
        """It is checked again, since they may show that an algorithm cannot train on an environment."""
        self.starts = self.starts.model_copy(update={"facts": self.starts.facts | facts})
        self._started.clear()
        self._plan()

    def is_continuous(self, axis: Axis) -> bool:
        return self.settings.method == "search" and axis.range is not None and axis.range.is_continuous

    def experiment_at(self, values: Values) -> Experiment:
        return validate(self._document_at(self.effective(values)))

    def trial_name(self, values: Values) -> str:
        return trial_title(self.base, self.axes, values)

    def effective(self, values: Values) -> Values:
        """Without the settings that the others make idle, so that no trial is trained twice."""
        return self._effective_in(self._document_at(values), values)

    def _effective_in(self, document: Document, values: Values) -> Values:
        name = document["algorithm"]["name"]
        if not isinstance(name, str) or name not in algorithms_for(self.base.task.kind):
            return values
        model, kept = experiment_model(self.base.task.kind, name), {}
        for axis in [axis for axis in self.axes if axis.key in values]:
            own = description_at(model, axis.key)
            if applies(document, axis.key, own) if own else axis.description is None:
                kept[axis.key] = values[axis.key]
        return kept

    def _document_at(self, values: Values) -> Document:
        if self.uses_recommendations:
            named = {key: values[key] for key in NAMING if key in values}
            if (pair := identity(named)) not in self._started:
                self._started[pair] = self.starts.document(self._document, named)
            return with_settings(self._started[pair], values)
        is_same = values.get("algorithm.name", self.base.algorithm.name) == self.base.algorithm.name
        return with_settings(self._document if is_same else self._document | {"algorithm": {}}, values)

    def _build_grid(self) -> None:
        if (size := math.prod(len(axis.values) for axis in self.axes)) > MOST_TRIALS:
            raise InputError(
                "The grid has {size:,} trials; the limit is {most:,}. Take fewer values, or search.",
                "sweep",
                size=size,
                most=MOST_TRIALS,
            )
        keys = [axis.key for axis in self.axes]
        points = [
            dict(zip(keys, each, strict=True)) for each in product(*(axis.values for axis in self.axes))
        ]
        self.grid, self.left_out = self._split_valid(points)

    def _check_search(self) -> None:
        def probes() -> Iterator[Values]:
            for end in (0, -1):
                others = {axis.key: axis.values[end] for axis in self.axes}
                for axis in self.axes:
                    yield from (others | {axis.key: value} for value in axis.values)

        if sum(len(axis.values) for axis in self.axes) > 2 * MOST_TRIALS:
            raise InputError("The lists are too long to search. Use plain ranges in their place.", "sweep")
        self._split_valid([*probes(), *({axis.key: value} for axis in self.axes for value in axis.values)])

    def _require_a_fit(self, document: Document) -> None:
        env, name = value_at(document, "task.env"), document["algorithm"]["name"]
        facts = self.starts.facts.environments.get(env) if self.uses_recommendations else None
        if facts and name in facts.unfit:
            raise InputError(
                "{algorithm} cannot train on {task}.",
                "algorithm.name",
                algorithm=algorithms_for(self.base.task.kind)[name].title,
                task=env,
            )

    def _split_valid(self, points: Sequence[Values]) -> tuple[list[Values], list[Problem]]:
        """The distinct points that are valid, and a cause for each other. Every value must be in one."""
        valid: dict[str, Values] = {}
        invalid: dict[str, Problem] = {}
        usable: set[str] = set()
        causes: dict[str, Problem] = {}
        for point in points:
            document = self._document_at(point)
            values = self._effective_in(document, point)
            try:
                validate(document if len(values) == len(point) else self._document_at(values))
                self._require_a_fit(document)
                valid.setdefault(identity(values), values)
                usable |= {identity({key: value}) for key, value in point.items()}
            except InputError as error:
                invalid[identity(values)] = error.problems[0]
                for key, value in point.items():
                    own = [each for each in error.problems if f"{each.setting}.".startswith(f"{key}.")]
                    causes.setdefault(identity({key: value}), (own or error.problems)[0])
        if problems := [cause for value, cause in causes.items() if value not in usable]:
            raise InputError.of(list(dict.fromkeys(problems))[:10])
        if idle := [axis.key for axis in self.axes if not any(axis.key in each for each in valid.values())]:
            message = tr("The other settings leave this one without effect. Change them, or do not vary it.")
            raise InputError.of(Problem(message, key) for key in idle)
        return list(valid.values()), list(invalid.values())


def identity(values: Values) -> str:
    return json.dumps(values, sort_keys=True)


def applies(document: Document, key: str, description: Description) -> bool:
    """Whether a setting has any effect, given the others. One that is left out has its default."""
    table, wanted = key.rpartition(".")[0], conditions(description, pairing(document)[0])
    found = {other: value_at(document, other if "." in other else f"{table}.{other}") for other in wanted}
    return all(found[other] is None or found[other] in values for other, values in wanted.items())


def _checked(model: type[S], table: object, key: str) -> S:
    try:
        return model.model_validate(table)
    except ValidationError as error:
        problems = explain(model, error).problems
        raise InputError.of(replace(each, setting=f"{key}.{each.setting}") for each in problems) from None


def _axes(base: Experiment, varied: Mapping[str, Any], folders: Sequence[Path]) -> list[Axis]:
    if not 1 <= len(varied) <= MOST_AXES:
        raise InputError(
            "A sweep varies from 1 to {most} settings. Name them under [sweep.vary], "
            "as in algorithm.gamma = [0.9, 0.99].",
            "sweep",
            most=MOST_AXES,
        )
    kind = base.task.kind
    others = algorithms_for(kind) if "algorithm.name" in varied else ()
    models = [type(base), *(experiment_model(kind, name) for name in others)]
    axes: list[Axis] = []
    problems: list[Problem] = []
    # A whole table comes before its own keys, or it would overwrite them.
    for key in sorted(varied, key=lambda key: not any(other.startswith(f"{key}.") for other in varied)):
        description = next(filter(None, (description_at(model, key) for model in models)), None)
        try:
            if key in _FIXED or "." not in key:
                raise InputError("This cannot be varied. For several seeds, set seeds.", key)
            axes.append(_anchored(read_axis(key, description, varied[key]), folders))
        except InputError as error:
            problems += error.problems
    if problems:
        raise InputError.of(problems)
    return axes


def _anchored(axis: Axis, folders: Sequence[Path]) -> Axis:
    if axis.key == "task.wrappers":
        anchor = partial(anchored, picker="wrapper", folders=folders)
        return replace(axis, values=tuple(with_names(value, anchor) for value in axis.values))
    if not axis.description or not (picker := axis.description.picker):
        return axis
    values = (anchored(value, picker, folders) if isinstance(value, str) else value for value in axis.values)
    return replace(axis, values=tuple(values))
