"""From a blind test's choices to a preference dataset, and to an experiment that trains on it."""

import hashlib
import math
from collections.abc import Iterable
from pathlib import Path
from typing import Literal

import orjson

from workbench.data.layouts.conversion import trl_columns
from workbench.data.rows import PreferenceRow
from workbench.evaluation.blind_test.candidates import experiment_behind
from workbench.evaluation.blind_test.records import Candidate, Choice
from workbench.evaluation.blind_test.store import BlindTestStore
from workbench.evaluation.chat.records import BEFORE_TRAINING
from workbench.experiment.base import Experiment
from workbench.experiment.registry import algorithm_of
from workbench.experiment.validation import validate
from workbench.models.sources import STARTERS
from workbench.runs.store import RunStore
from workbench.system.atomic import replace_file
from workbench.system.errors import InputError, writing
from workbench.system.translation import tr

Learner = Literal["dpo", "reward-model"]

FEWEST_PAIRS = 5
_BATCH, _EPOCHS, _FEWEST_STEPS = 8, 3, 20
_SHARE_HELD_OUT = 0.2
_LORA_FACTOR = 10
_MOST_ANCESTORS = 20
_INHERITED = {
    *("lora", "lora_rank", "lora_alpha", "lora_target_modules", "load_in_4bit"),
    *("device", "precision", "gradient_checkpointing"),
}
_PROMPTING = {"chat_template", "system_prompt", "template_args"}


def preference_rows(choices: Iterable[Choice]) -> list[PreferenceRow]:
    """Ties and skips rank nothing, and an empty answer cannot be trained on."""
    return [
        PreferenceRow(choice.pair.prompt, *texts, number=choice.pair.number + 1)
        for choice in choices
        if (texts := choice.ranked()) and all(map(str.strip, texts))
    ]


def why_untrainable(rows: list[PreferenceRow]) -> str:
    if len(rows) < FEWEST_PAIRS:
        return tr("Training needs at least {count} pairs with a winner.", count=FEWEST_PAIRS)
    if len({row.prompt for row in rows}) < 2:
        return tr("Training needs pairs for two prompts or more, so that one can be held out.")
    return ""


def save_pairs(choices: Iterable[Choice], file: Path) -> None:
    """As JSON Lines in TRL's columns."""
    with writing(file):
        replace_file(file, _as_lines(preference_rows(choices)))


def experiment_on(
    store: RunStore, test_store: BlindTestStore, learner: Learner, start: Candidate
) -> Experiment:
    """Its dataset is a copy of the pairs as they are now, so later choices never change a run's data."""
    rows = preference_rows(list(test_store.choices.values()))
    if reason := why_untrainable(rows):
        raise InputError(reason)
    content = _as_lines(rows)
    dataset = test_store.file.with_name(f"pairs-{len(rows)}-{hashlib.sha256(content).hexdigest()[:8]}.jsonl")
    with writing(dataset):
        replace_file(dataset, content)
    task = {"kind": "language", "model": start.model, "checkpoint": start.checkpoint}
    trained_on = len(rows) * (1 - _SHARE_HELD_OUT)
    steps = max(_FEWEST_STEPS, math.ceil(_EPOCHS * trained_on / _BATCH))
    document: dict = {
        "task": task | {"dataset": str(dataset), "held_out_fraction": _SHARE_HELD_OUT},
        "algorithm": {"name": learner, "batch_size": _BATCH},
        "training": {"steps": steps},
    }
    if parent := experiment_behind(store, start.model):
        if start.checkpoint == BEFORE_TRAINING:
            document["task"] |= parent.task.model_dump(include={"model", "checkpoint"})
        document["task"] |= parent.task.model_dump(include=_PROMPTING, exclude_none=True)
        document["training"] |= parent.training.model_dump(include=_INHERITED)
    plain = validate(document)
    if _descends_from_a_starter(store, start.model):
        document["algorithm"] |= algorithm_of(plain).for_the_starter
    elif document["training"].get("lora"):
        document["algorithm"]["learning_rate"] = _LORA_FACTOR * plain.document()["algorithm"]["learning_rate"]
    name = tr(
        "{algorithm} on {count:,} blind choices", algorithm=tr(algorithm_of(plain).title), count=len(rows)
    )
    return validate(document | {"name": name})


def _descends_from_a_starter(store: RunStore, model: str) -> bool:
    for _ in range(_MOST_ANCESTORS):
        if (parent := experiment_behind(store, model)) is None:
            break
        model = parent.task.model
    return model in STARTERS


def _as_lines(rows: Iterable[PreferenceRow]) -> bytes:
    return b"".join(orjson.dumps(trl_columns(row), option=orjson.OPT_APPEND_NEWLINE) for row in rows)
