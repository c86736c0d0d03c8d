"""Supervised fine-tuning, trained by TRL: cross-entropy on the answer's tokens, or on all of a plain text."""

from collections.abc import Sequence

import torch
from trl import SFTConfig, SFTTrainer

from workbench.analysis.accuracy import grouped_accuracy
from workbench.experiment.language.offline import SftSettings
from workbench.language.generation.held_out import solving_metrics
from workbench.language.recording.fixed_prompts import FixedPrompts
from workbench.language.recording.offline import SftRecorder
from workbench.language.trainers.offline import Batch, OfflineTrainer, count_trained, use_lean_forward
from workbench.models.output_head import token_scores
from workbench.models.rendering import Example
from workbench.runs.behaviour.samples import Sample
from workbench.runs.metrics.log import Metrics
from workbench.training.protocol import Evaluation, Report

_METRICS = {"entropy": "entropy", "mean_token_accuracy": "train/token_accuracy"}


class Sft(OfflineTrainer[SftSettings]):
    def train(self, report: Report) -> None:
        self.batch_recorder = SftRecorder(self)
        trainer = self.build(SFTTrainer, self.arguments(SFTConfig))
        use_lean_forward(trainer, self.policy.network)
        self.run(trainer, report, _METRICS)

    def collate(self, rows: Sequence[int]) -> Batch:
        tokens, real, trained = self.tensors([self.examples[row] for row in rows])
        return {"input_ids": tokens, "attention_mask": real, "labels": tokens.masked_fill(~trained, -100)}

    def loss_terms(self, examples: Sequence[Example]) -> int:
        return count_trained(examples)

    @torch.no_grad()
    def _score(self, examples: Sequence[Example]) -> tuple[float, list[int], list[int]]:
        """The summed loss, and for each row how many tokens were the likeliest, and of how many."""
        tokens, _, trained = self.tensors(examples)
        with self.policy.autocast():
            scores = token_scores(self.policy.network, tokens, trained)
        right, counts = (each.sum(dim=1).tolist() for each in (scores.is_likeliest, trained))
        return -float(scores.logprobs.sum()), right, counts

    def held_out_metrics(self) -> Metrics:
        loss, right, counts = 0.0, list[float](), list[float]()
        for own_loss, own_right, own_counts in self.over_held_out(self._score):
            loss += own_loss
            right += own_right
            counts += own_counts
        imitation = {"eval/loss": loss / sum(counts)} | grouped_accuracy("eval/token_accuracy", right, counts)
        return imitation | solving_metrics(self.policy, self.held_out, self.context)

    def evaluate(self, members: Sequence[int], final: bool) -> Sequence[Evaluation]:
        return [Evaluation(self.held_out_metrics(), self.sample_answers())]

    def sample_answers(self) -> list[Sample]:
        return FixedPrompts(self.policy, self.held_out, self.settings).draw(self.seed, with_kl=False)
