"""What SFT, reward models and DPO share: TRL's trainer, fed our tokens and given our forward pass."""

from abc import abstractmethod
from collections.abc import Callable, Iterator, Sequence
from functools import wraps
from pathlib import Path
from types import MethodType
from typing import Any, TypeVar

import torch
from datasets import Dataset
from torch import Tensor
from trl.trainer.utils import FusedCausalLMOutput

from workbench.experiment.language.offline import OfflineSettings
from workbench.language.context import LanguageContext
from workbench.language.episodes import RowOrder
from workbench.language.examples import load_examples
from workbench.language.recording.offline import OfflineRecorder
from workbench.language.trainers.base import LanguageTrainer
from workbench.language.trainers.trl_bridge import TrlSession, trl_arguments
from workbench.models.forward import pad_right, token_scores
from workbench.models.networks import Network, fast_paths, own_forward, unwrapped
from workbench.models.rendering import Example
from workbench.runs.checkpoints.store import Checkpoint
from workbench.runs.metrics.log import Metrics

S = TypeVar("S", bound=OfflineSettings, covariant=True)
Batch = dict[str, Tensor]

_SCHEDULES = {"linear": "linear", "cosine": "cosine", "constant": "constant_with_warmup"}


class OfflineTrainer(LanguageTrainer[S]):
    keeps_reference = False
    batch_recorder: "OfflineRecorder[OfflineTrainer[OfflineSettings]]"

    def __init__(self, context: LanguageContext[S], saved: Path | None = None) -> None:
        super().__init__(context, saved)
        self.examples, self.held_out = load_examples(
            context, self.policy.renderer, self.policy.max_length, held_out_only=saved is not None
        )
        self.is_untrained = saved is None
        self.session = TrlSession()

    @abstractmethod
    def collate(self, rows: Sequence[int]) -> Batch:
        """TRL's inputs for these training examples."""

    @abstractmethod
    def held_out_metrics(self) -> Metrics: ...

    @classmethod
    def evaluate_saved(cls, context: LanguageContext[S], folder: Path, rows: int | None) -> Metrics:
        trainer = cls(context, folder)
        trainer.held_out = trainer.held_out[:rows]
        return trainer.held_out_metrics()

    def save(self, member: int, folder: Path) -> None:
        super().save(member, folder)
        self.session.save(folder)

    def restore(self, member: int, checkpoint: Checkpoint) -> None:
        super().restore(member, checkpoint)
        self.session.checkpoint, self.is_untrained = checkpoint, False

    def arguments(self, config: Callable[..., Any], **own: Any) -> Any:
        return trl_arguments(
            config,
            self.context,
            self.policy,
            lr_scheduler_type=_SCHEDULES[self.settings.schedule],
            warmup_steps=int(self.settings.warmup * self.experiment.training.steps),
            max_length=None,  # the renderer has cut the rows, and counted them
            remove_unused_columns=False,
            **own,
        )

    def build(self, trl_trainer: type, arguments: Any, **own: Any) -> Any:
        """TRL's trainer, whose dataset is only the examples' numbers: `collate` looks their tokens up."""
        size, first = self.settings.batch_size, self.session.checkpoint.step if self.session.checkpoint else 0
        drawn = (self.experiment.training.steps - first) * size
        order = RowOrder(len(self.examples), drawn, self.seed, skipped=first * size)
        overrides = {
            "_prepare_dataset": lambda _, dataset, *others: dataset,
            "_get_train_sampler": lambda *_: order,
        }
        self.is_untrained = False
        return type(trl_trainer.__name__, (trl_trainer,), overrides)(
            model=self.policy.network,
            args=arguments,
            train_dataset=Dataset.from_dict({"row": range(len(self.examples))}),
            data_collator=lambda rows: self.collate(self.batch_recorder.expect([row["row"] for row in rows])),
            processing_class=self.policy.renderer.tokenizer,
            **own,
        )

    @property
    def pass_size(self) -> int:
        training = self.experiment.training
        return self.settings.batch_size // (training.gradient_accumulation * training.processes)

    def held_out_batches(self) -> Iterator[list[Example]]:
        """No larger than one training pass, so that whatever trains can also be evaluated."""
        size = self.pass_size
        for start in range(0, len(self.held_out), size):
            self.context.announce("Evaluating", start / len(self.held_out))
            yield self.held_out[start : start + size]

    def tensors(self, examples: Sequence[Example]) -> tuple[Tensor, Tensor, Tensor]:
        """Tokens, which of them are real, and which are trained. Of pairs, all the chosen come first."""
        rows = [(example, which) for which in range(len(examples[0].responses)) for example in examples]
        device, tokens = self.device.torch, [example.tokens(which) for example, which in rows]
        return (
            pad_right(tokens, device),
            pad_right([[1] * len(row) for row in tokens], device),
            pad_right([example.trained(which) for example, which in rows], device),
        )


def use_lean_forward(trainer: Any, network: Network, paired: bool) -> None:
    """Answer TRL's requests for token log-probabilities with `token_scores`."""
    model, paths = unwrapped(network), fast_paths(network)
    if trainer.aux_loss_enabled and paths.padding and paths.separate_head and model.base_model is not model:
        return  # a mixture of experts also needs its routers' loss, which TRL's own pass gives
    plain = model.forward

    @wraps(type(model).forward)
    def forward(model: Network, *others: Any, fused_lm_head: bool = False, **inputs: Any) -> Any:
        if not fused_lm_head:
            return plain(*others, **inputs)
        trained = inputs["labels"] != -100
        scores = token_scores(model, inputs["input_ids"], trained, paired)
        routers = None
        if trainer.aux_loss_enabled:
            text = {name: inputs[name] for name in ("input_ids", "attention_mask")}
            routers = own_forward(model, **text, output_router_logits=True, logits_to_keep=1).get("aux_loss")
        return FusedCausalLMOutput(
            aux_loss=scores.entropy.new_zeros(()) if routers is None else routers,
            log_probs=scores.logprobs,
            entropy=scores.entropy,
            is_top1=scores.is_likeliest,
            label_mask=trained[:, 1:],
            mean_logits=torch.zeros_like(scores.entropy),  # TRL reads it for a metric that we do not keep
        )

    model.forward = MethodType(forward, model)
