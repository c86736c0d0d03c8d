"""What DPO and KTO share. An answer's implicit reward is beta * (log policy - log reference)."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import fmean
from typing import Any, TypeVar

import torch
from torch import Tensor

from workbench.experiment.language.offline import ImplicitRewardSettings
from workbench.language.context import LanguageContext
from workbench.language.episodes import RowOrder
from workbench.language.recording.fixed_prompts import FixedPrompts
from workbench.language.recording.offline import ImplicitRewardRecorder
from workbench.language.trainers.offline import OfflineTrainer, use_lean_forward
from workbench.models.networks import Network
from workbench.models.output_head import token_scores
from workbench.models.rendering import Example
from workbench.runs.behaviour.samples import Sample
from workbench.runs.metrics.log import Metrics
from workbench.training.protocol import Evaluation, Report

S = TypeVar("S", bound=ImplicitRewardSettings, covariant=True)

_KL_POINTS, _LEAST_KL_INTERVAL = 20, 5


class ImplicitRewardTrainer(OfflineTrainer[S]):
    keeps_reference = True
    batch_recorder: ImplicitRewardRecorder

    def __init__(self, context: LanguageContext[S], saved: Path | None = None) -> None:
        super().__init__(context, saved)
        self.answers_per_row = len(self.held_out[0].responses)
        self.fixed_prompts = FixedPrompts(self.policy, self.held_out, self.settings)
        self.samples: list[Sample] = []  # of the policy as it is now, or none
        self._reference_logprobs: dict[int, Tensor] = {}
        self._first_passes = self._passes_of_the_first_epoch()
        steps = self.experiment.training.steps
        self.kl_interval = self.settings.kl_every or max(_LEAST_KL_INTERVAL, steps // _KL_POINTS)
        self.batch_recorder = ImplicitRewardRecorder(self)

    def run(self, trainer: Any, report: Report, names: Mapping[str, str]) -> None:
        use_lean_forward(trainer, self.policy.network)
        # Each batch brings its reference log-probabilities, so TRL's copy of the adapter has no use.
        trainer.precompute_ref_logps = True
        if self.policy.frozen is None:
            self.policy.network.delete_adapter("ref")
        super().run(trainer, report, names)

    @torch.no_grad()
    def logprobs(self, network: Network, examples: Sequence[Example]) -> Tensor:
        """(answers, length - 1): of each token. Of pairs, all the chosen answers come first."""
        tokens, _, trained = self.tensors(examples)
        with self.policy.autocast():
            return token_scores(network, tokens, trained).logprobs

    def reference_logprobs(self, examples: Sequence[Example]) -> Tensor:
        """(rows, answers). The reference never changes, so a row passes through it only once."""
        known = self._reference_logprobs
        for example in examples:
            if id(example) not in known:
                self.in_passes(self._first_passes.get(id(example), examples), self._ask_the_reference)
        return torch.stack([known[id(example)] for example in examples])

    def _ask_the_reference(self, examples: Sequence[Example]) -> None:
        with self.policy.reference() as reference:
            logprobs = self.logprobs(reference, examples)
        self.batch_recorder.see_reference(examples, logprobs)
        self._reference_logprobs.update(zip(map(id, examples), self._sums(logprobs), strict=True))

    def _passes_of_the_first_epoch(self) -> dict[int, Sequence[Example]]:
        """Padding decides rounding, so a resumed run gives the reference each row in the same batch."""
        count, size = len(self.examples), self.pass_size
        order = [self.examples[row] for row in RowOrder(count, count, self.seed)] if count else []
        passes = (order[start : start + size] for start in range(0, count, size))
        return {id(example): together for together in passes for example in together}

    def held_out_log_ratios(self) -> Tensor:
        """(rows, answers): log policy - log reference, summed over each answer's tokens."""
        if self.is_untrained:  # Before the first update, the policy is its reference.
            return torch.zeros(len(self.held_out), self.answers_per_row)

        def log_ratios(examples: Sequence[Example]) -> Tensor:
            return self._sums(self.logprobs(self.policy.network, examples)) - self.reference_logprobs(
                examples
            )

        return torch.cat(self.over_held_out(log_ratios)).cpu()

    def _sums(self, logprobs: Tensor) -> Tensor:
        return logprobs.sum(dim=1).view(self.answers_per_row, -1).T

    def evaluate(self, members: Sequence[int], final: bool) -> Sequence[Evaluation]:
        return [Evaluation(self.held_out_metrics(), self._current_samples())]

    def measure(self, step: int, logged: Metrics) -> Metrics:
        """Nothing is sampled for training, so the KL from the reference has to be measured apart."""
        self.samples = []
        if step % self.kl_interval and step not in (1, self.experiment.training.steps):
            return {}
        return {"kl/reference": fmean(sample.scores["kl"] for sample in self._current_samples())}

    def _current_samples(self) -> list[Sample]:
        self.samples = self.samples or self.fixed_prompts.draw(self.seed, with_kl=True)
        return self.samples
