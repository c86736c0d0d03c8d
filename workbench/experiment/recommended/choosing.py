"""Recommending for any experiment, and telling the user's own choices from what a recommendation may set.

A recommendation is made for the *given* settings: the task, the algorithm's name, and whatever the user has
chosen. It has values for those too, but they are never applied over the user's.
"""

from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from workbench.experiment.defaults import default_of, defaults_of
from workbench.experiment.documents import value_at, with_settings
from workbench.experiment.files.toml_files import ExperimentFile
from workbench.experiment.language.experiment import LanguageExperiment
from workbench.experiment.language.starter_settings import is_starter_data
from workbench.experiment.recommended.control import recommend_for_environment
from workbench.experiment.recommended.facts import Facts
from workbench.experiment.recommended.game import recommend_for_game
from workbench.experiment.recommended.language import is_starter_model, recommend_rate, with_reading
from workbench.experiment.recommended.recommendation import Recommendation
from workbench.experiment.registry import KINDS, experiment_model, find_algorithm
from workbench.experiment.search.axes import description_at
from workbench.experiment.settings import Document
from workbench.experiment.validation import pairing, validate
from workbench.system.errors import InputError

_OF_AN_ENVIRONMENT = (
    *("task.env_args", "task.wrappers", "task.max_episode_steps", "stages.expert"),
    *("training.steps", "training.eval_every", "training.eval_episodes", "training.stop_at"),
)
_OF_A_MODEL = ("algorithm.learning_rate", "algorithm.value_learning_rate")
_OF_ITS_DATA = (
    *("algorithm.batch_size", "algorithm.max_length", "algorithm.max_new_tokens"),
    *("algorithm.kl_coefficient", "algorithm.unfinished_penalty"),
    *("training.steps", "training.epochs", "training.eval_every", "training.lora", "training.load_in_4bit"),
    *("training.updates_per_epoch", "training.gradient_accumulation", "training.gradient_checkpointing"),
)
# These describe the task more than the algorithm, so they stay when a like algorithm replaces another.
_OF_THE_TASK = ("tools", "max_turns", "max_tool_tokens", "describe_tools", "max_length", "max_new_tokens")


def recommend(given: Document, facts: Facts) -> Recommendation:
    """At once, from the names alone and any facts that are known."""
    if (kind := pairing(given)[0]) == "control":
        found, covered = recommend_for_environment(given, facts), covered_settings(given)
    elif kind == "game":
        found, covered = recommend_for_game(given), covered_settings(given)
    else:
        found, covered = recommend_rate(given, facts), _of_a_model(given)
    return replace(found, defaults=defaults_for(given, covered), facts=facts)


def needs_measuring(given: Document) -> bool:
    """Nothing is to be found out about a game, or about a starter model on starter data."""
    task = given["task"]
    is_starter = is_starter_model(task.get("model", "starter")) and is_starter_data(
        task.get("dataset", "starter")
    )
    return {"control": True, "language": not is_starter}.get(pairing(given)[0], False)


def measure_and_recommend(given: Document, runs: Path, may_download: bool = False) -> Recommendation:
    """It makes the environment or reads the data, so the window calls it in another process."""
    if not needs_measuring(given):
        known, experiment = recommend(given, Facts()), validate(given)
        return with_reading(known, experiment) if isinstance(experiment, LanguageExperiment) else known
    found: Recommendation = resolve_name(f"{_recommender(given)}:recommend_for")(given, runs, may_download)
    return replace(found, defaults=defaults_for(given, covered_settings(given)))


def measure_facts(givens: Iterable[Document], runs: Path) -> Facts:
    """Of the tasks that can be made here. The others are left to say what is wrong when they train."""
    facts = Facts()
    for given in filter(needs_measuring, givens):
        with suppress(InputError):
            facts |= resolve_name(f"{_recommender(given)}:facts_of")(given, runs)
    return facts


def _recommender(given: Document) -> str:
    return KINDS[pairing(given)[0]].recommender


def covered_settings(document: Document) -> list[str]:
    """The dotted keys that a recommendation decides, if only by leaving them at their defaults."""
    algorithm = find_algorithm(*pairing(document))
    if algorithm.kind != "language":
        own = [f"algorithm.{name}" for name in algorithm.settings.model_fields if name != "name"]
        return _declared(document, [*own, *_OF_AN_ENVIRONMENT])
    return _declared(document, [*_of_a_model(document), *_OF_ITS_DATA])


def _of_a_model(document: Document) -> list[str]:
    own = [f"algorithm.{name}" for name in find_algorithm(*pairing(document)).for_the_starter]
    return _declared(document, [*_OF_A_MODEL, *own])


def _declared(document: Document, keys: Iterable[str]) -> list[str]:
    model = experiment_model(*pairing(document))
    return [key for key in dict.fromkeys(keys) if description_at(model, key)]


def defaults_for(document: Document, keys: Iterable[str]) -> dict[str, Any]:
    model = experiment_model(*pairing(document))
    return {key: default_of(found) for key in keys if (found := description_at(model, key))}


def given_part(document: Document, chosen: Collection[str], filled: Iterable[str] = ()) -> Document:
    """Without what a recommendation decides or has `filled` in, unless the user has `chosen` it."""
    open_ = [key for key in (*covered_settings(document), *filled) if key not in chosen]
    tables = {name: table for name, table in document.items() if isinstance(table, dict)}
    return with_settings(tables, dict.fromkeys(open_))


def recommended_document(document: Document, chosen: Collection[str], facts: Facts) -> Document:
    values = recommend(given_part(document, chosen), facts).values
    return with_settings(document, {key: value for key, value in values.items() if key not in chosen})


def own_choices(file: ExperimentFile) -> frozenset[str]:
    """Of the settings that are covered, those that the user wrote, and did not take from a recommendation."""
    document = file.experiment.document()
    defaults = defaults_for(document, covered_settings(document))
    # Where every setting is written out, as in a saved file or a run, a default was no choice.
    changed = {key for key, default in defaults.items() if value_at(document, key) != default}
    written = changed if file.written is None else file.written
    advised = recommend(given_part(document, ()), Facts()).advised
    names_the_length = {"training.steps"} & (file.written or set())
    return frozenset(
        {key for key in written if key not in advised or value_at(document, key) != advised[key]}
        | names_the_length
    )


def with_algorithm(document: Document, name: str, chosen: Collection[str]) -> tuple[Document, set[str]]:
    """With another algorithm at its defaults, and the `chosen` settings that hold for it too.

    A setting holds where it means the same: a table's learning rate is not a network's.
    """
    kind, earlier_name = pairing(document)
    earlier, algorithm = find_algorithm(kind, earlier_name), find_algorithm(kind, name)
    before, after = experiment_model(kind, earlier_name), experiment_model(kind, name)

    def holds(key: str) -> bool:
        old, new = description_at(before, key), description_at(after, key)
        return not key.startswith("algorithm.") or bool(old and new and old.help == new.help)

    kept = {key for key in chosen if holds(key)}
    carried = {key for key in kept if key.startswith("algorithm.")}
    if earlier.capabilities.samples_responses == algorithm.capabilities.samples_responses:
        carried |= {key for key in (f"algorithm.{each}" for each in _OF_THE_TASK) if holds(key)}
    values = {key: value_at(document, key) for key in carried} | {"algorithm.name": name}
    return with_settings(document | {"algorithm": defaults_of(algorithm.settings)}, values), kept
