"""What every language algorithm's trainer has, beyond the training loop's protocol."""

from abc import abstractmethod
from pathlib import Path
from typing import ClassVar, Generic

from workbench.language.context import LanguageContext, S
from workbench.language.trainers.optimizer_state import FRESH_OPTIMIZER, has_optimizer
from workbench.language.trainers.policy import load_policy, restore_policy
from workbench.models.networks import Head
from workbench.runs.checkpoints.store import Checkpoint
from workbench.runs.metrics.log import Metrics
from workbench.training.protocol import Trainer


class LanguageTrainer(Trainer, Generic[S]):
    evaluates_first = True
    head: ClassVar[Head] = "causal"
    keeps_reference: ClassVar[bool] = True

    def __init__(self, context: LanguageContext[S], saved: Path | None = None) -> None:
        """With `saved`, it is built only to evaluate that checkpoint."""
        self.context, self.experiment, self.settings = context, context.experiment, context.settings
        self.seed = context.seeds[0]
        self.policy = load_policy(context, self.head, self.keeps_reference, saved)
        self.device = self.policy.device

    @property
    def pass_size(self) -> int:
        """The most rows in one pass. Fewer are taken once the memory has run out."""
        training = self.experiment.training
        return self.settings.batch_size // (training.gradient_accumulation * training.processes)

    @classmethod
    def check(cls, context: LanguageContext[S]) -> None:
        """Raise InputError for what this algorithm alone needs. The device, model and data are checked."""

    @classmethod
    @abstractmethod
    def evaluate_saved(cls, context: LanguageContext[S], folder: Path, rows: int | None) -> Metrics:
        """The `eval/` metrics of the checkpoint in `folder`, on at most `rows` of the held-out rows."""

    def save(self, member: int, folder: Path) -> None:
        self.policy.save(folder)

    def restore(self, member: int, checkpoint: Checkpoint) -> None:
        restore_policy(self.policy, checkpoint.path, self.experiment.task.trust_remote_code)
        if not has_optimizer(checkpoint.path):
            self.context.notify(FRESH_OPTIMIZER)
