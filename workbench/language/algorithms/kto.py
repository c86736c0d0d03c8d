"""Kahneman-Tversky optimisation (Ethayarajh et al., 2024), trained by TRL.

An answer's implicit reward r is beta * (log policy - log reference), summed over its tokens. The loss is
weight * (1 - sigmoid(r - beta * z)) for a good answer, and weight * (1 - sigmoid(beta * z - r)) for a bad
one. The reference point z estimates the policy's KL from the reference, and has no gradient.
"""

from collections.abc import Sequence
from pathlib import Path
from statistics import fmean
from typing import cast

import torch
from accelerate.utils import gather_object
from trl import KTOConfig, KTOTrainer

from workbench.data.rows import FeedbackRow
from workbench.experiment.language.offline import KtoSettings
from workbench.language.context import LanguageContext
from workbench.language.examples import load_examples
from workbench.language.feedback import feedback_metrics, label_notices, label_weights
from workbench.language.trainers.accumulation import my_share
from workbench.language.trainers.implicit_reward import ImplicitRewardTrainer
from workbench.language.trainers.offline import Batch
from workbench.models.rendering import Example
from workbench.runs.metrics.log import Metrics
from workbench.training.protocol import Report

_METRICS = {
    "rewards/chosen": "reward/chosen",
    "rewards/rejected": "reward/rejected",
    "kl": "kl/reference_point",
    "entropy": "entropy",
}


class Kto(ImplicitRewardTrainer[KtoSettings]):
    def __init__(self, context: LanguageContext[KtoSettings], saved: Path | None = None) -> None:
        super().__init__(context, saved)
        # The held-out loss weighs the labels as training did, so a checkpoint needs the training rows too.
        rows = _rows(self.examples or load_examples(context, self.policy.renderer, self.policy.max_length)[0])
        self.weights = label_weights(rows, self.settings)
        self._has_both_labels = len({row.good for row in rows}) == 2
        self._batch_log_ratio = 0.0
        for notice in label_notices(rows, _rows(self.held_out), self.weights):
            context.notify(notice)

    def train(self, report: Report) -> None:
        arguments = self.arguments(
            KTOConfig,
            beta=self.settings.beta,
            desirable_weight=self.weights.good,
            undesirable_weight=self.weights.bad,
        )
        trainer = self.build(KTOTrainer, arguments, ref_model=self.policy.frozen)
        # TRL takes z from each pass, as this less `ref_KL_logps`. A batch's must not depend on its passes.
        trainer._compute_kl_logps = lambda model, inputs: torch.zeros_like(inputs["ref_KL_logps"])
        self.run(trainer, report, _METRICS)

    def begin_update(self, batch: Sequence[Example]) -> None:
        mine = self._log_ratios(my_share(self._mismatched(batch, shift=1)))
        self._batch_log_ratio = fmean(gather_object(mine))

    def collate(self, rows: Sequence[int]) -> Batch:
        examples = [self.examples[row] for row in rows]
        tokens, real, trained = self.tensors(examples)
        reference = self.reference_logprobs(examples)[:, 0]
        return {
            "input_ids": tokens,
            "attention_mask": real,
            "completion_mask": trained.long(),
            "label": torch.tensor([row.good for row in _rows(examples)], device=tokens.device),
            "ref_logps": reference,
            "ref_KL_logps": torch.full_like(reference, -self._batch_log_ratio),
        }

    def _mismatched(self, examples: Sequence[Example], shift: int) -> list[Example]:
        """Each prompt with an earlier row's answer. Their mean log-ratio, or 0 if that is more, is z."""
        room = [self.policy.max_length - len(example.prompt) for example in examples]
        return [
            Example(example.row, example.prompt, (examples[place - shift].responses[0][: room[place]],))
            for place, example in enumerate(examples)
        ]

    def _log_ratios(self, examples: Sequence[Example]) -> list[float]:
        def of_one_pass(some: Sequence[Example]) -> torch.Tensor:
            with self.policy.reference() as reference:
                before = self.logprobs(reference, some).sum(dim=1)
            return self.logprobs(self.policy.network, some).sum(dim=1) - before

        return torch.cat(self.in_passes(examples, of_one_pass)).tolist()

    def metric_terms(self, examples: Sequence[Example]) -> dict[str, int]:
        good = sum(row.good for row in _rows(examples))
        return super().metric_terms(examples) | {
            "rewards/chosen": good,
            "rewards/rejected": len(examples) - good,
        }

    def measure(self, step: int, logged: Metrics) -> Metrics:
        """A batch that happens to lack one of the labels has no margin."""
        metrics = super().measure(step, logged)
        if not self._has_both_labels or {"reward/chosen", "reward/rejected"} <= logged.keys():
            return {
                **metrics,
                "reward/mean": logged.get("reward/chosen", 0) - logged.get("reward/rejected", 0),
            }
        return metrics

    def held_out_metrics(self) -> Metrics:
        beta, point = self.settings.beta, 0.0
        if not self.is_untrained:
            # Held-out rows with the same prompt are neighbours, so answers are taken from further away.
            point = max(
                0.0, fmean(self._log_ratios(self._mismatched(self.held_out, len(self.held_out) // 2)))
            )
        rewards = (beta * self.held_out_log_ratios()[:, 0]).tolist()
        return feedback_metrics(rewards, _rows(self.held_out), beta * point, self.weights)


def _rows(examples: Sequence[Example]) -> list[FeedbackRow]:
    return [cast(FeedbackRow, example.row) for example in examples]
