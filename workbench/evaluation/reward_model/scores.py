"""A reward-model checkpoint's scores for held-out pairs, exactly as its own evaluation finds them."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, cast

import torch

from workbench.data.rows import PreferenceRow
from workbench.evaluation.reward_model.report import ScoredPair
from workbench.language.algorithms.reward_model import RewardModel
from workbench.language.family import saved_context
from workbench.runs import consent
from workbench.runs.run import Run
from workbench.system.errors import InputError

MOST_PAIRS = 2000
"""Of another dataset."""
_AT_ONCE = 16


def score_pairs(
    run: Run, checkpoint: str, dataset: str, trusted: bool
) -> Iterator[tuple[list[ScoredPair], float]]:
    """Yields some more pairs and the share done. Another `dataset` stands in for the run's held-out rows."""
    context = saved_context(run)
    if trusted:
        consent.allow_once(run)
    changes: dict[str, Any] = {"trust_remote_code": trusted}
    changes |= {"held_out": dataset, "held_out_rows": MOST_PAIRS} if dataset else {}
    task = context.experiment.task.model_copy(update=changes)
    context = replace(context, experiment=context.experiment.model_copy(update={"task": task}))
    context = replace(context, run=None) if dataset else context  # The run's split is of its own rows.
    model = RewardModel(context, run.checkpoints().find(checkpoint).path)
    examples = model.held_out
    for start in range(0, len(examples), _AT_ONCE):
        model.held_out = examples[start : start + _AT_ONCE]
        scores = model.held_out_scores()
        if not torch.isfinite(scores).all():
            raise InputError("This checkpoint gives scores that are not numbers. Choose an earlier one.")
        rows = (cast(PreferenceRow, example.row) for example in model.held_out)
        pairs = [ScoredPair(row, *both) for row, both in zip(rows, scores.tolist(), strict=True)]
        yield pairs, (start + len(pairs)) / len(examples)
