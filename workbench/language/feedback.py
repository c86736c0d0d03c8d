"""Answers labelled good or bad: how much each label weighs, and how well a model tells them apart."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from workbench.analysis.accuracy import accuracy_metrics
from workbench.data.rows import FeedbackRow
from workbench.experiment.language.offline import KtoSettings
from workbench.language.preferences import accuracy
from workbench.runs.metrics.log import Metrics
from workbench.system.translation import tr

_MOST_IMBALANCE = 4 / 3  # as in equation 8 of the KTO paper


class LabelWeights(NamedTuple):
    good: float = 1.0
    bad: float = 1.0


def label_weights(rows: Sequence[FeedbackRow], settings: KtoSettings) -> LabelWeights:
    """The user's, or those that give each label half of the loss and have a mean of 1."""
    if settings.desirable_weight or settings.undesirable_weight:
        return LabelWeights(settings.desirable_weight or 1.0, settings.undesirable_weight or 1.0)
    good, bad = _counts(rows)
    if not (good and bad) or _is_balanced(good, bad):
        return LabelWeights()
    return LabelWeights(len(rows) / (2 * good), len(rows) / (2 * bad))


def label_notices(
    train: Sequence[FeedbackRow], held_out: Sequence[FeedbackRow], weights: LabelWeights
) -> Iterator[str]:
    good, bad = _counts(train)
    yield tr(
        "Good answers: {good:,}, with the weight {good_weight:.3g}. Bad answers: {bad:,}, with the weight "
        "{bad_weight:.3g}.",
        good=good,
        bad=bad,
        good_weight=weights.good,
        bad_weight=weights.bad,
    )
    if not (good and bad):
        yield tr("Every answer has the same label, so there is no difference to learn.")
    elif not _is_balanced(good * weights.good, bad * weights.bad):
        yield tr("With these weights, one label outweighs the other. Leave both out to have them balanced.")
    if not all(_counts(held_out)):
        yield tr(
            "The held-out answers all have one label, so their accuracy says only whether their rewards move "
            "the right way. Hold out more rows."
        )


def _counts(rows: Sequence[FeedbackRow]) -> tuple[int, int]:
    good = sum(row.good for row in rows)
    return good, len(rows) - good


def _is_balanced(first: float, second: float) -> bool:
    return max(first, second) <= _MOST_IMBALANCE * min(first, second)


def share_above(good: ArrayLike, bad: ArrayLike) -> float:
    """Of all pairs of a good and a bad answer, the share whose good one is higher. A tie counts as half."""
    ordered = np.sort(bad)
    below, not_above = np.searchsorted(ordered, good, "left"), np.searchsorted(ordered, good, "right")
    return float(np.mean(below + not_above) / 2 / len(ordered))


def feedback_metrics(
    rewards: Sequence[float], rows: Sequence[FeedbackRow], reference_point: float, weights: LabelWeights
) -> Metrics:
    """Accuracy is the area under the ROC curve, which a common label cannot inflate.

    Its variance is at most that of as many independent trials as the rarer label has rows.
    """
    values, is_good = np.asarray(rewards), np.array([row.good for row in rows])
    signs, lengths = np.where(is_good, 1, -1), np.array([len(row.completion) for row in rows])
    losses = np.exp(-np.logaddexp(0, signs * (values - reference_point)))  # 1 - sigmoid
    loss = {"eval/loss": float(np.mean(losses * np.where(is_good, weights.good, weights.bad)))}
    if not (fewer := min(_counts(rows))):
        return accuracy_metrics("eval/accuracy", accuracy(signs * values), len(rows)) | loss
    longer_wins = share_above(lengths[is_good], lengths[~is_good])
    return accuracy_metrics("eval/accuracy", share_above(values[is_good], values[~is_good]), fewer) | {
        "eval/length_baseline": max(longer_wins, 1 - longer_wins),
        "eval/margin": float(values[is_good].mean() - values[~is_good].mean()),
        **loss,
    }
