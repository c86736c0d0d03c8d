"""What SFT, reward models, DPO and KTO share: TRL's trainer, fed our tokens and given our forward pass."""

from abc import abstractmethod
from collections.abc import Callable, Mapping, Sequence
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
from workbench.language.trainers.accumulation import my_share
from workbench.language.trainers.base import LanguageTrainer
from workbench.language.trainers.trl_bridge import TrlSession, trl_arguments
from workbench.language.trainers.trl_passes import Pass, Share
from workbench.models.forward import pad_right
from workbench.models.networks import Network, fast_paths, own_forward, unwrapped
from workbench.models.output_head import token_scores
from workbench.models.rendering import Example
from workbench.runs.checkpoints.store import Checkpoint
from workbench.runs.metrics.log import Metrics
from workbench.training.protocol import Report

S = TypeVar("S", bound=OfflineSettings, covariant=True)
T = TypeVar("T")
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
        self.session = TrlSession(self.policy, self.pass_size)

    @abstractmethod
    def collate(self, rows: Sequence[int]) -> Batch:
        """TRL's inputs for these training examples."""

    def begin_update(self, batch: Sequence[Example]) -> None:
        """Work out what depends on the whole batch, before it is split among passes and processes."""

    def loss_terms(self, examples: Sequence[Example]) -> int:
        """How many things TRL's loss of these examples is the mean of."""
        return len(examples)

    def metric_terms(self, examples: Sequence[Example]) -> dict[str, int]:
        """The same for each of TRL's metrics that is not a mean over the rows."""
        return dict.fromkeys(("entropy", "mean_token_accuracy"), count_trained(examples))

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
            per_device_train_batch_size=2,  # the loader only paces the updates, and KTO refuses fewer
            max_length=None,  # the renderer has cut the rows, and counted them
            remove_unused_columns=False,
            **own,
        )

    def build(self, trl_trainer: type, arguments: Any, **own: Any) -> Any:
        """TRL's trainer, whose dataset only paces the updates: `_share_of` chooses their rows."""
        overrides = {"_prepare_dataset": lambda _, dataset, *others: dataset}
        self.is_untrained = False
        return type(trl_trainer.__name__, (trl_trainer,), overrides)(
            model=self.policy.network,
            args=arguments,
            train_dataset=Dataset.from_dict({"row": range(1024)}),
            data_collator=lambda rows: {"rows": len(rows)},
            processing_class=self.policy.renderer.tokenizer,
            **own,
        )

    def run(self, trainer: Any, report: Report, names: Mapping[str, str]) -> None:
        """`names` turns TRL's metrics into ours."""
        self.session.run(
            trainer, report, names, lambda _: self._share_of(trainer.state.global_step), self.measure
        )

    def measure(self, step: int, logged: Metrics) -> Metrics:
        """Metrics to add to TRL's. It is called after each update."""
        return {}

    def _share_of(self, update: int) -> Share:
        size = self.settings.batch_size
        rows = list(RowOrder(len(self.examples), size, self.seed, skipped=update * size))
        batch = [self.examples[row] for row in rows]
        self.begin_update(batch)
        self.tokens += sum(len(each.prompt) + len(answer) for each in batch for answer in each.responses)
        mine, terms = my_share(rows), self.loss_terms(batch)

        def take(piece: slice) -> Pass:
            inputs, examples = self.collate(mine[piece]), my_share(batch)[piece]
            self.batch_recorder.expect(mine[piece], is_first=piece.start == 0)
            return Pass(inputs, self.loss_terms(examples) / max(1, terms), self.metric_terms(examples))

        return Share(len(mine), take)

    def in_passes(self, examples: Sequence[Example], function: Callable[[Sequence[Example]], T]) -> list[T]:
        """Each no larger than a training pass, so that whatever trains can also be scored."""
        return self.policy.micro_batches.map("scoring", examples, self.pass_size, function)

    def over_held_out(self, function: Callable[[Sequence[Example]], T]) -> list[T]:
        done = 0

        def announced(examples: Sequence[Example]) -> T:
            nonlocal done
            self.context.announce("Evaluating", done / len(self.held_out))
            result = function(examples)
            done += len(examples)
            return result

        return self.in_passes(self.held_out, announced)

    def tensors(self, examples: Sequence[Example]) -> tuple[Tensor, Tensor, Tensor]:
        """Tokens, which of them are real, and which are trained. Of pairs, all the chosen come first."""
        rows = [(example, which) for which in range(len(examples[0].responses)) for example in examples]
        device, tokens = self.device.torch, [example.tokens(which) for example, which in rows]
        return (
            pad_right(tokens, device),
            pad_right([[1] * len(row) for row in tokens], device),
            pad_right([example.trained(which) for example, which in rows], device),
        )


def count_trained(examples: Sequence[Example]) -> int:
    return sum(sum(each.trained(which)[1:]) for each in examples for which in range(len(each.responses)))


def use_lean_forward(trainer: Any, network: Network) -> None:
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
        scores = token_scores(model, inputs["input_ids"], trained)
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
