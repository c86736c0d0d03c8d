"""Judging a model by how it ranks held-out pairs."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from workbench.analysis.accuracy import accuracy_metrics
from workbench.data.rows import Row, responses
from workbench.runs.metrics.log import Metrics


def accuracy(margins: ArrayLike) -> float:
    """The share of margins above zero. A tie counts as half, so a model with no opinion scores 0.5."""
    return float(np.mean((np.sign(margins) + 1) / 2))


def length_gaps(rows: Sequence[Row]) -> list[int]:
    """How many more characters each chosen answer has than the rejected one."""
    return [len(texts["chosen"]) - len(texts["rejected"]) for texts in map(responses, rows)]


def preference_metrics(margins: Sequence[float], rows: Sequence[Row]) -> Metrics:
    longer_wins = accuracy(length_gaps(rows))
    return accuracy_metrics("eval/accuracy", accuracy(margins), len(margins)) | {
        "eval/length_baseline": max(longer_wins, 1 - longer_wins),
        "eval/margin": float(np.mean(margins)),
        "eval/loss": float(np.mean(np.logaddexp(0, -np.asarray(margins)))),
    }
