"""A Bradley-Terry reward model, trained by TRL. The loss is -logsigmoid(chosen score - rejected score)."""

from collections.abc import Sequence
from types import MethodType
from typing import Any

import torch
from torch import Tensor
from transformers.modeling_outputs import SequenceClassifierOutput
from trl import RewardConfig, RewardTrainer

from workbench.data.rows import prompt_text, responses
from workbench.experiment.language.offline import RewardModelSettings
from workbench.language.preferences import preference_metrics
from workbench.language.recording.offline import RewardModelRecorder
from workbench.language.trainers.offline import Batch, OfflineTrainer
from workbench.models.forward import sequence_scores
from workbench.models.networks import Network, unwrapped
from workbench.models.rendering import Example
from workbench.runs.behaviour.samples import Sample
from workbench.runs.metrics.log import Metrics
from workbench.training.protocol import Evaluation, Report

_METRICS = {"margin": "reward/mean", "accuracy": "train/accuracy"}
_PAIRS_SHOWN = 4


class RewardModel(OfflineTrainer[RewardModelSettings]):
    head = "score"

    def train(self, report: Report) -> None:
        self.batch_recorder = RewardModelRecorder(self)
        trainer = self.build(RewardTrainer, self.arguments(RewardConfig))
        model = unwrapped(self.policy.network)
        model.forward = MethodType(_score_pairs, model)
        self.run(trainer, report, _METRICS)

    def collate(self, rows: Sequence[int]) -> Batch:
        tokens, real, _ = self.tensors([self.examples[row] for row in rows])
        return {"input_ids": tokens, "attention_mask": real}

    @torch.no_grad()
    def held_out_scores(self) -> Tensor:
        """(pairs, 2): of the chosen and the rejected answer."""
        if self.is_untrained and not self.policy.origin.is_scorer:
            return torch.zeros(len(self.held_out), 2)  # a new head is zero
        return torch.cat(self.over_held_out(self._scores)).cpu()

    def _scores(self, examples: Sequence[Example]) -> Tensor:
        tokens, real, _ = self.tensors(examples)
        with self.policy.autocast():
            return sequence_scores(self.policy.network, tokens, real.sum(dim=1)).view(2, -1).T

    def held_out_metrics(self) -> Metrics:
        return self._metrics(self.held_out_scores())

    def evaluate(self, members: Sequence[int], final: bool) -> Sequence[Evaluation]:
        scores = self.held_out_scores()
        samples = [
            Sample(prompt=prompt_text(example.row.prompt), response=text, scores={label: score})
            for example, pair in zip(self.held_out, scores[:_PAIRS_SHOWN].tolist(), strict=False)
            for (label, text), score in zip(responses(example.row).items(), pair, strict=True)
        ]
        return [Evaluation(self._metrics(scores), samples)]

    def _metrics(self, scores: Tensor) -> Metrics:
        margins = (scores[:, 0] - scores[:, 1]).tolist()
        return preference_metrics(margins, [example.row for example in self.held_out])


def _score_pairs(model: Network, input_ids: Tensor, attention_mask: Tensor, **_: Any) -> Any:
    """Stands in for the model's forward pass, which finds a text's end by comparing with the pad id."""
    scores = sequence_scores(model, input_ids, attention_mask.sum(dim=1))
    return SequenceClassifierOutput(logits=scores[:, None])
