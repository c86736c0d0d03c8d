"""Settings for a language model: the learning rate by its size, and lengths and epochs by its data."""

import math
from collections.abc import Sequence
from dataclasses import replace

from workbench.data.starter.sets import BLANK_MODELS
from workbench.experiment.base import Algorithm
from workbench.experiment.defaults import defaults_of
from workbench.experiment.documents import value_at
from workbench.experiment.language.automatic import rounded, usual_length
from workbench.experiment.language.experiment import LanguageExperiment
from workbench.experiment.language.from_data import proposed_reward, rows_to_imitate
from workbench.experiment.language.rewards import RewardPart
from workbench.experiment.recommended.facts import Facts
from workbench.experiment.recommended.recommendation import Advice, Recommendation
from workbench.experiment.registry import algorithm_of, find_algorithm
from workbench.experiment.settings import Document
from workbench.experiment.validation import pairing
from workbench.system.errors import InputError
from workbench.system.translation import tr

LORA_FROM = 1e9
"""Parameters. From here on, adapters are advised even where all the weights could be trained."""
_RATE = "algorithm.learning_rate"
_REFERENCE_SIZE = 135e6
_MOST_SCALING = 10  # The rate stops growing for models of about a million parameters.
_LORA_FACTOR, _HIGHEST_LORA_RATE = 10, 5e-4
_STARTER_RATE = 2e-4
_LONGEST_ROW = 4096
_MOST_EPOCHS, _SAMPLING_UPDATES = 3, 100


def is_starter_model(model: object) -> bool:
    return model in ("starter", *BLANK_MODELS)


def recommend_rate(given: Document, facts: Facts) -> Recommendation:
    """Nothing is advised for a model whose size is not known yet."""
    algorithm, model = find_algorithm(*pairing(given)), value_at(given, "task.model") or "starter"
    if is_starter_model(model):
        own = algorithm.for_the_starter or {"learning_rate": _STARTER_RATE}
        reason = tr("The starter model is tiny, so it takes larger steps than a model from the hub.")
        return Recommendation().plus(reason, {f"algorithm.{name}": value for name, value in own.items()})
    if not (parameters := facts.parameters.get(str(model))):
        return Recommendation()
    rate = _rate_at_the_reference_size(algorithm) * min(
        _MOST_SCALING, math.sqrt(_REFERENCE_SIZE / parameters)
    )
    size = f"{parameters / 1e9:.2g}B" if parameters >= 1e9 else f"{parameters / 1e6:.3g}M"
    if value_at(given, "training.lora"):
        rate = max(rate, min(_LORA_FACTOR * rate, _HIGHEST_LORA_RATE))
        reason = tr(
            "The learning rate is for LoRA on {size} parameters. It falls with the square root of the "
            "model's size, and adapters take up to ten times more than whole weights.",
            size=size,
        )
    else:
        reason = tr(
            "The learning rate is for training all {size} parameters. It falls with the square root of the "
            "model's size.",
            size=size,
        )
    return Recommendation().plus(reason, {_RATE: float(f"{rate:.0e}")})


def _rate_at_the_reference_size(algorithm: Algorithm) -> float:
    if algorithm.capabilities.imitates:
        return 1e-4
    return 5e-5 if algorithm.capabilities.trains_reward_model else 2e-5


def with_reading(found: Recommendation, experiment: LanguageExperiment) -> Recommendation:
    """With the reward that can check the rows, or the part of them to imitate. It reads the first rows."""
    task, capabilities = experiment.task, algorithm_of(experiment).capabilities
    if capabilities.samples_responses and not (task.reward or experiment.stages.reward_model):
        try:
            kind = proposed_reward(task)
        except InputError as error:
            return replace(found, missing=error.problems)
        reason = tr(
            "The reward {kind} suits the dataset's rows. Make sure that it is what you want.", kind=kind
        )
        return found.plus(reason, {"task.reward": [defaults_of(RewardPart) | {"kind": kind}]})
    if capabilities.imitates and task.rows == "auto" and (rows := rows_to_imitate(task)) != "auto":
        reason = (
            tr("The rows are pairs, so it imitates their chosen answers.")
            if rows == "preference"
            else tr("The rows are problems, so it imitates their solutions.")
        )
        return found.plus(reason, {"task.rows": rows})
    return found


def row_length(lengths: Sequence[int], context: int | None) -> Advice:
    """For an algorithm that trains on given text, from its rows' lengths in tokens."""
    usual, longest = usual_length(lengths), max(lengths)
    # A few more tokens are a small price for cutting nothing.
    limit = min(rounded(longest if longest <= 1.5 * usual else usual), context or _LONGEST_ROW, _LONGEST_ROW)
    reason = tr(
        "Half of the rows have at most {median:,} tokens, and {share:.0%} fit in this length.",
        median=sorted(lengths)[len(lengths) // 2],
        share=math.floor(100 * sum(length <= limit for length in lengths) / len(lengths)) / 100,
    )
    return Advice(reason, {"algorithm.max_length": limit})


def duration(algorithm: Algorithm, rows: int, rows_per_update: int) -> Advice:
    """One pass over a large dataset, and a few over one that would otherwise give too few updates."""
    if algorithm.capabilities.samples_responses:
        reason = tr(
            "Each update samples for {prompts:,} of the {rows:,} prompts. This many updates usually show "
            "whether it learns, and a finished run can be trained further.",
            prompts=rows_per_update,
            rows=rows,
        )
        return Advice(reason, {"training.steps": _SAMPLING_UPDATES})
    enough = 500 if algorithm.capabilities.imitates else 200
    passes = min(_MOST_EPOCHS, math.ceil(enough * rows_per_update / rows))
    reason = tr(
        "With {rows:,} rows to train on, this makes {updates:,} updates. A small dataset gets up to three "
        "passes. More would teach its rows by heart.",
        rows=rows,
        updates=math.ceil(passes * rows / rows_per_update),
    )
    return Advice(reason, {"training.epochs": float(passes)})
