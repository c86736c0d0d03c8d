"""Direct preference optimisation (Rafailov et al., 2023), trained by TRL.

An answer's implicit reward is beta * (log policy - log reference), summed over its tokens.
The loss is -logsigmoid(reward of the chosen answer - reward of the rejected one).
"""

from collections.abc import Sequence
from pathlib import Path
from statistics import fmean

import torch
from torch import Tensor
from trl import DPOConfig, DPOTrainer

from workbench.experiment.language.offline import DpoSettings
from workbench.language.context import LanguageContext
from workbench.language.episodes import RowOrder
from workbench.language.preferences import preference_metrics
from workbench.language.recording.fixed_prompts import FixedPrompts
from workbench.language.recording.offline import DpoRecorder
from workbench.language.trainers.offline import Batch, OfflineTrainer, use_lean_forward
from workbench.models.forward import token_scores
from workbench.models.networks import Network
from workbench.models.rendering import Example
from workbench.runs.behaviour.samples import Sample
from workbench.runs.metrics.log import Metrics
from workbench.training.protocol import Evaluation, Report

_METRICS = {
    "rewards/margins": "reward/mean",
    "rewards/chosen": "reward/chosen",
    "rewards/rejected": "reward/rejected",
    "rewards/accuracies": "train/accuracy",
    "entropy": "entropy",
}
_KL_POINTS, _LEAST_KL_INTERVAL = 20, 5


class Dpo(OfflineTrainer[DpoSettings]):
    keeps_reference = True
    batch_recorder: DpoRecorder

    def __init__(self, context: LanguageContext[DpoSettings], saved: Path | None = None) -> None:
        super().__init__(context, saved)
        self.fixed_prompts = FixedPrompts(self.policy, self.held_out, self.settings)
        self.samples: list[Sample] = []  # of the policy as it is now, or none
        self._reference_logprobs: dict[int, Tensor] = {}
        self._first_passes = self._passes_of_the_first_epoch()
        steps = self.experiment.training.steps
        self.kl_interval = self.settings.kl_every or max(_LEAST_KL_INTERVAL, steps // _KL_POINTS)
        self.batch_recorder = DpoRecorder(self)

    def train(self, report: Report) -> None:
        settings, network = self.settings, self.policy.network
        arguments = self.arguments(
            DPOConfig,
            beta=settings.beta,
            loss_type=["robust" if settings.label_smoothing else settings.loss],
            label_smoothing=settings.label_smoothing,
        )
        trainer = self.build(DPOTrainer, arguments, ref_model=self.policy.frozen)
        use_lean_forward(trainer, network, paired=True)
        # Each batch brings its reference log-probabilities, so TRL's copy of the adapter has no use.
        trainer.precompute_ref_logps = True
        if self.policy.frozen is None:
            network.delete_adapter("ref")
        self.session.run(trainer, report, _METRICS, self._measure_kl)

    def collate(self, rows: Sequence[int]) -> Batch:
        examples = [self.examples[row] for row in rows]
        tokens, real, trained = self.tensors(examples)
        chosen, rejected = self.reference_logprobs(examples).unbind(dim=1)
        return {
            "input_ids": tokens,
            "attention_mask": real,
            "completion_mask": trained.long(),
            "ref_chosen_logps": chosen,
            "ref_rejected_logps": rejected,
        }

    @torch.no_grad()
    def logprobs(self, network: Network, examples: Sequence[Example]) -> Tensor:
        """(2 × pairs, length - 1): of each token, with all the chosen answers first."""
        tokens, _, trained = self.tensors(examples)
        with self.policy.autocast():
            return token_scores(network, tokens, trained, paired=True).logprobs

    def reference_logprobs(self, examples: Sequence[Example]) -> Tensor:
        """The reference never changes, so a pair passes through it once however often it is used."""
        known = self._reference_logprobs
        for example in examples:
            if id(example) not in known:
                together = self._first_passes.get(id(example), examples)
                with self.policy.reference() as reference:
                    logprobs = self.logprobs(reference, together)
                self.batch_recorder.see_reference(together, logprobs)
                known.update(zip(map(id, together), _pair_sums(logprobs), strict=True))
        return torch.stack([known[id(example)] for example in examples])

    def _passes_of_the_first_epoch(self) -> dict[int, Sequence[Example]]:
        """Padding decides rounding, so a resumed run gives the reference each pair in the same batch."""
        count, size = len(self.examples), self.pass_size
        order = [self.examples[row] for row in RowOrder(count, count, self.seed)] if count else []
        passes = (order[start : start + size] for start in range(0, count, size))
        return {id(example): together for together in passes for example in together}

    def held_out_metrics(self) -> Metrics:
        # Before the first update the policy is its reference, so every margin is zero.
        margins = [0.0] * len(self.held_out) if self.is_untrained else self._held_out_margins()
        return preference_metrics(margins, [example.row for example in self.held_out])

    def evaluate(self, members: Sequence[int], final: bool) -> Sequence[Evaluation]:
        return [Evaluation(self.held_out_metrics(), self._current_samples())]

    def _held_out_margins(self) -> list[float]:
        margins = []
        for examples in self.held_out_batches():
            logprobs = _pair_sums(self.logprobs(self.policy.network, examples))
            log_ratios = logprobs - self.reference_logprobs(examples)
            margins += (self.settings.beta * (log_ratios[:, 0] - log_ratios[:, 1])).tolist()
        return margins

    def _current_samples(self) -> list[Sample]:
        self.samples = self.samples or self.fixed_prompts.draw(self.seed, with_kl=True)
        return self.samples

    def _measure_kl(self, step: int) -> Metrics:
        """DPO samples nothing as it trains, so its KL has to be measured apart. Called after each update."""
        self.samples = []
        if step % self.kl_interval and step not in (1, self.experiment.training.steps):
            return {}
        return {"kl/reference": fmean(sample.scores["kl"] for sample in self._current_samples())}


def _pair_sums(logprobs: Tensor) -> Tensor:
    """(pairs, 2): of the chosen and the rejected answer, each summed over its tokens."""
    return logprobs.sum(dim=1).view(2, -1).T
