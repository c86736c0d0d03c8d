"""What every language algorithm's trainer has, beyond the training loop's protocol."""

from abc import abstractmethod
from pathlib import Path
from typing import ClassVar

from workbench.models.loading import Head
from workbench.runs.metrics.log import Metrics
from workbench.training.protocol import Context, Trainer


class LanguageTrainer(Trainer):
    evaluates_first = True
    head: ClassVar[Head] = "causal"

    @classmethod
    def check(cls, context: Context) -> None:
        """Raise InputError for what this algorithm alone needs. The device, model and data are checked."""

    @classmethod
    @abstractmethod
    def evaluate_saved(cls, context: Context, folder: Path, rows: int | None) -> Metrics:
        """The `eval/` metrics of the checkpoint in `folder`, on at most `rows` of the held-out rows."""
