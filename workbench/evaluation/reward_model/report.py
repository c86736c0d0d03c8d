"""How far a reward model can be trusted: its accuracy, margins, calibration and bias for length."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from workbench.data.rows import PreferenceRow
from workbench.language.preferences import accuracy, length_gaps, preference_metrics
from workbench.system.translation import tr

_BINS = 5


@dataclass(frozen=True)
class ScoredPair:
    row: PreferenceRow
    chosen: float
    rejected: float

    @property
    def margin(self) -> float:
        return self.chosen - self.rejected


@dataclass(frozen=True)
class CalibrationBin:
    confidence: float  # the mean probability that the model gave to the answer that it preferred
    accuracy: float  # how often that answer was the chosen one
    pairs: int


@dataclass(frozen=True)
class RewardReport:
    margins: np.ndarray
    length_gaps: np.ndarray  # characters, chosen less rejected
    accuracy: float
    interval: tuple[float, float]  # 95%
    length_baseline: float  # the accuracy of always picking the longer answer, or always the shorter
    calibration: list[CalibrationBin]

    @classmethod
    def of(cls, pairs: Sequence[ScoredPair]) -> "RewardReport":
        margins, rows = [pair.margin for pair in pairs], [pair.row for pair in pairs]
        metrics = preference_metrics(margins, rows)
        return cls(
            np.array(margins),
            np.array(length_gaps(rows)),
            metrics["eval/accuracy"],
            (metrics["eval/accuracy_low"], metrics["eval/accuracy_high"]),
            metrics["eval/length_baseline"],
            calibrate(np.array(margins)),
        )

    @property
    def calibration_error(self) -> float:
        """The mean gap between confidence and accuracy, over bins of equal width (ECE)."""
        return sum(abs(b.confidence - b.accuracy) * b.pairs for b in self.calibration) / len(self.margins)

    @property
    def model_prefers_longer(self) -> float:
        return accuracy(self.margins * self.length_gaps)

    @property
    def labels_prefer_longer(self) -> float:
        return accuracy(self.length_gaps)

    def verdict(self) -> tuple[str, bool]:
        """What the figures mean for training against this model, and whether they are good."""
        low = self.interval[0]
        if low <= 0.5:
            text = tr("On these pairs it cannot be told from chance. Train it for longer, or on more pairs.")
            return text, False
        if low <= self.length_baseline:
            return tr("It beats chance, but not clearly a rule that picks by length alone."), False
        bias = self.model_prefers_longer - self.labels_prefer_longer
        if abs(bias) >= 0.15:
            text = tr(
                "It favours {side} answers more than the labels do, and a policy will exploit that.",
                side="longer" if bias > 0 else "shorter",
            )
            return text, False
        return tr("It clearly beats both chance and a rule that picks by length alone."), True


def calibrate(margins: np.ndarray) -> list[CalibrationBin]:
    """Bradley-Terry gives the preferred answer the probability sigmoid(|margin|). Empty bins are left out."""
    confidence = 1 / (1 + np.exp(-np.abs(margins)))
    bins = np.minimum(((confidence - 0.5) * 2 * _BINS).astype(int), _BINS - 1)
    members = (bins == index for index in np.unique(bins))
    return [CalibrationBin(float(confidence[m].mean()), accuracy(margins[m]), int(m.sum())) for m in members]
