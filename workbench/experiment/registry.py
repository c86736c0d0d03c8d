"""The kinds of task and the algorithms that exist, and the settings model of each pairing."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pkgutil import resolve_name

from pydantic import create_model

from workbench.experiment.base import Algorithm, Experiment
from workbench.experiment.capabilities import Capabilities
from workbench.experiment.control import algorithms as control_algorithms
from workbench.experiment.control.experiment import ControlExperiment
from workbench.experiment.games import alphazero
from workbench.experiment.games.experiment import GameExperiment
from workbench.experiment.language import offline as language_offline
from workbench.experiment.language import online as language_online
from workbench.experiment.language.experiment import LanguageExperiment
from workbench.experiment.settings import Description
from workbench.system.errors import InputError, suggest
from workbench.system.plugins import installed
from workbench.system.translation import tr


@dataclass(frozen=True)
class Kind:
    title: str
    experiment: type[Experiment]
    family: str
    """The module that implements `workbench.training.protocol.Family` for it."""
    default_algorithm: str
    step_name: str
    shares_stages: bool
    """Whether an earlier stage is trained once for all the seeds, rather than once for each."""
    recommender: str
    """The module that measures its tasks, with `recommend_for` and `facts_of`."""
    preparation: str = ""
    """The module that implements `workbench.training.protocol.Preparation`, if its runs need any."""


KINDS = {
    "control": Kind(
        "Environment",
        ControlExperiment,
        "workbench.control.family",
        "ppo",
        "steps",
        True,
        "workbench.control.recommending",
    ),
    "language": Kind(
        "Language model",
        LanguageExperiment,
        "workbench.language.family",
        "dpo",
        "updates",
        False,
        "workbench.language.recommending",
        "workbench.language.preparation",
    ),
    "game": Kind("Board game", GameExperiment, "workbench.games.family", "alphazero", "moves", True, ""),
}
ALGORITHMS = (
    *control_algorithms.ALGORITHMS,
    *language_offline.ALGORITHMS,
    *language_online.ALGORITHMS,
    *alphazero.ALGORITHMS,
)


@cache
def _added() -> tuple[list[Algorithm], dict[str, str]]:
    """Other packages' algorithms, and why each of the rest did not load. A broken one harms no other."""
    algorithms, failures = [], {}
    for name, target in installed("algorithms").items():
        try:
            algorithm = resolve_name(target)
            if not isinstance(algorithm, Algorithm) or algorithm.name != name or algorithm.kind not in KINDS:
                raise TypeError(
                    tr("it must be an Algorithm of a known kind whose settings are named '{name}'", name=name)
                )
            algorithms.append(algorithm)
        except Exception as error:
            failures[name] = tr(
                "{target} did not load ({kind}: {error}). Fix or reinstall it.",
                target=target,
                kind=type(error).__name__,
                error=error,
            )
    return algorithms, failures


def algorithms_for(kind: str) -> dict[str, Algorithm]:
    """The built-in ones, then those of other packages, which cannot take a built-in's name."""
    fitting: dict[str, Algorithm] = {}
    for algorithm in (*ALGORITHMS, *_added()[0]):
        if algorithm.kind == kind:
            fitting.setdefault(algorithm.name, algorithm)
    return fitting


def find_algorithm(kind: str, name: str) -> Algorithm:
    if kind not in KINDS:
        raise InputError(
            "'{kind}' is not a kind of task. {hint}", "task.kind", kind=kind, hint=suggest(kind, KINDS)
        )
    fitting = algorithms_for(kind)
    if name in fitting:
        return fitting[name]
    if failure := _added()[1].get(name):
        raise InputError(failure, "algorithm.name")
    if other := next((algorithm for algorithm in ALGORITHMS if algorithm.name == name), None):
        raise InputError(
            "{title} trains on {kind} tasks, and this is a {task_kind} task. Choose from {fitting}.",
            "algorithm.name",
            title=other.title,
            kind=other.kind,
            task_kind=kind,
            fitting=", ".join(fitting),
        )
    raise InputError(
        "There is no algorithm '{name}'. {hint}", "algorithm.name", name=name, hint=suggest(name, fitting)
    )


def algorithm_of(experiment: Experiment) -> Algorithm:
    return find_algorithm(experiment.task.kind, experiment.algorithm.name)


def capabilities_of(kind: str, name: str) -> Capabilities:
    """For a stored run too, whose algorithm may be unknown here."""
    algorithm = algorithms_for(kind).get(name)
    return algorithm.capabilities if algorithm else Capabilities()


def conditions(setting: Description, kind: str) -> Mapping[str, Sequence[object]]:
    """The values that other settings must have for this one to apply."""
    if setting.only_for is None:
        return setting.when
    names = [name for name, each in algorithms_for(kind).items() if setting.only_for(each.capabilities)]
    return {**setting.when, "algorithm.name": names}


@cache
def experiment_model(kind: str, name: str) -> type[Experiment]:
    settings = find_algorithm(kind, name).settings
    return create_model("Experiment", __base__=KINDS[kind].experiment, algorithm=(settings, ...))
