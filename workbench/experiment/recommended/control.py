"""Settings for an environment: the RL Baselines3 Zoo's, this project's own, or rules from the spaces."""

import re
from functools import cache
from typing import Any

from workbench.experiment.base import Algorithm
from workbench.experiment.documents import value_at, with_settings
from workbench.experiment.files.presets import list_presets
from workbench.experiment.recommended.entries import Entry, Source, read_entries
from workbench.experiment.recommended.facts import EnvironmentFacts, Facts
from workbench.experiment.recommended.recommendation import Recommendation
from workbench.experiment.registry import KINDS, find_algorithm
from workbench.experiment.settings import Document
from workbench.experiment.validation import pairing
from workbench.system.translation import marked, tr

_USUAL = EnvironmentFacts(observation="numbers", numbers=4)
"""What is assumed until the environment has been made."""
_MANY_NUMBERS, _MANY_ACTIONS = 16, 2
_TABLE_ROWS = 5000
_TUNED_ON_IMAGES = ("CarRacing", "Snake")
_WITHOUT = {
    "gsde": marked(
        "The Zoo explores with gSDE here. This project adds independent noise to each action instead, "
        "so it may score lower, or not learn."
    ),
    "correlated-noise": marked(
        "The Zoo explores with Ornstein-Uhlenbeck noise here. This project's noise is independent from step "
        "to step, so scores may be lower."
    ),
    "default-initialisation": marked(
        "The Zoo starts from PyTorch's default weights here. This project's first weights are orthogonal."
    ),
    "episodic-life": marked(
        "The Zoo also ends an episode at each lost life, and presses Fire to start a game. This project's "
        "episodes are whole games."
    ),
    "gelu": marked("The Zoo's network has GELU here, where this project's has ReLU."),
}


def recommend_for_environment(given: Document, facts: Facts) -> Recommendation:
    algorithm, env = find_algorithm(*pairing(given)), str(value_at(given, "task.env"))
    spaces, network = facts.environments.get(env), value_at(given, "algorithm.network")
    recommendation = _known(algorithm, env, spaces)
    if not recommendation or (network == "cnn" and _flattens(recommendation)):
        recommendation = _by_rules(algorithm, spaces or _USUAL)
    is_small = not (spaces and (spaces.has_images or _is_large(spaces)))
    if is_small and network != recommendation.advised.get("algorithm.network"):
        for entry in _entries("rules", algorithm, f"network {network}"):
            recommendation = recommendation.plus(tr(entry.why), entry.values)
    if algorithm.capabilities.uses_demonstrations:
        if value_at(given, "algorithm.demonstrations"):
            return recommendation.plus(
                tr("The demonstrations are named, so no expert is trained."), {"stages.expert": None}
            )
        return _with_expert(recommendation, given, facts)
    return recommendation


def _known(algorithm: Algorithm, env: str, spaces: EnvironmentFacts | None) -> Recommendation | None:
    """The Zoo's settings with this project's changes to them, or else a preset's."""
    names = _names(env, spaces)
    zoo, tuned = (
        next((entry for name in names for entry in _entries(source, algorithm, name)), None)
        for source in ("zoo", "tuned")
    )
    found = _from_the_zoo(zoo, env) if zoo else Recommendation()
    if tuned:
        found = found.plus(tr(tuned.why), tuned.values)
    elif zoo:
        for lack in zoo.without:
            found = found.plus(tr(_WITHOUT[lack]))
    elif names and (preset := _presets().get((algorithm.name, names[0]))):
        name, values = preset
        found = found.plus(
            tr("From the preset {name}, which was tuned on this environment.", name=name), values
        )
    return found if found.advice else None


def _flattens(recommendation: Recommendation) -> bool:
    """As the Zoo does with MiniGrid, which leaves a CNN nothing to read."""
    return {"name": "FlatObsWrapper"} in recommendation.advised.get("task.wrappers", ())


def _names(env: str, spaces: EnvironmentFacts | None) -> list[str]:
    """What the files may call it: its id without the version, then its suite."""
    module, _, id = env.strip().rpartition(":")
    name = _without_version(id)
    if module.endswith(".py") and name == id:
        return []  # The user's own class, whatever it is called.
    has_images = spaces.has_images if spaces else None
    if name.startswith("ALE/") or name.endswith("NoFrameskip") or (spaces and spaces.is_atari):
        return [] if has_images is False else ["Atari"]
    if name.startswith(("MiniGrid-", "BabyAI-")):
        return [name, "MiniGrid"]
    # A wrapper or an argument may have turned the numbers that it was tuned on into pictures, or the reverse.
    return [name] if has_images in (None, name in _TUNED_ON_IMAGES) else []


def _without_version(id: str) -> str:
    return re.sub(r"-v\d+$", "", id)


def _entries(source: Source, algorithm: Algorithm, subject: str) -> list[Entry]:
    return [
        entry
        for entry in read_entries(source)
        if entry.algorithm == algorithm.name and subject in map(_without_version, entry.subjects)
    ]


def _from_the_zoo(entry: Entry, env: str) -> Recommendation:
    name = _without_version(env.strip().rpartition(":")[2])
    subject = next((each for each in entry.subjects if _without_version(each) == name), entry.subjects[0])
    reason = tr("From the RL Baselines3 Zoo's settings for {subject} (MIT licence).", subject=subject)
    return Recommendation().plus(reason, entry.values)


@cache
def _presets() -> dict[tuple[str, str], tuple[str, dict[str, Any]]]:
    """Each control preset's name and settings, by its algorithm and its environment."""
    return {
        (preset.algorithm, _without_version(preset.task)): (preset.name, preset.tuning())
        for preset in reversed(list_presets())
        if preset.kind == "control"
    }


def _is_large(spaces: EnvironmentFacts) -> bool:
    return spaces.numbers > _MANY_NUMBERS or spaces.continuous_actions > _MANY_ACTIONS


def _by_rules(algorithm: Algorithm, spaces: EnvironmentFacts) -> Recommendation:
    kinds = ["any", spaces.observation]
    if not spaces.has_images:
        if spaces.continuous_actions:
            kinds.append("continuous actions")
        if _is_large(spaces):
            kinds.append("large")
    found = Recommendation()
    for entry in (entry for kind in kinds for entry in _entries("rules", algorithm, kind)):
        found = found.plus(tr(entry.why), entry.values)
    if spaces.is_atari and spaces.has_images:
        (usual,) = _entries("zoo", find_algorithm("control", KINDS["control"].default_algorithm), "Atari")
        reason = tr("The frames are prepared as usual for Atari.")
        found = found.plus(reason, {"task.wrappers": usual.values["task.wrappers"]})
    if algorithm.capabilities.is_tabular and not algorithm.capabilities.needs_transitions:
        found = _with_bins(found, spaces)
    return found if found.advice else found.plus(tr("These are the algorithm's own defaults."))


def _with_bins(found: Recommendation, spaces: EnvironmentFacts) -> Recommendation:
    if spaces.numbers:
        bins = max(2, min(20, int(_TABLE_ROWS ** (1 / spaces.numbers))))
        reason = tr("As many bins as keep the table small enough for each state to be seen often.")
        found = found.plus(reason, {"algorithm.bins": bins})
    if count := spaces.continuous_actions:
        levels = {1: 11, 2: 5}.get(count, 3 if count < 6 else 2)
        reason = tr("Every combination of levels is an action, so more actions get fewer levels each.")
        found = found.plus(reason, {"algorithm.action_bins": levels})
    return found


def _with_expert(found: Recommendation, given: Document, facts: Facts) -> Recommendation:
    teacher = {"name": KINDS["control"].default_algorithm}
    if value_at(given, "algorithm.network") == "cnn":  # The pupil gets its expert's wrappers.
        teacher["network"] = "cnn"
    advised = recommend_for_environment({"task": given["task"], "algorithm": teacher}, facts).advised
    expert = with_settings({}, advised)
    stage = {"steps": expert["training"]["steps"], "algorithm": expert["algorithm"]}
    reason = tr("No demonstrations are named, so PPO first trains an expert, with its recommended settings.")
    task = {key: value for key, value in advised.items() if key.startswith("task.")}
    return found.plus(reason, {"stages.expert": stage} | task)
