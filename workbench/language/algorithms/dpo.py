"""Direct preference optimisation (Rafailov et al., 2023), trained by TRL.

An answer's implicit reward is beta * (log policy - log reference), summed over its tokens.
The loss is -logsigmoid(reward of the chosen answer - reward of the rejected one).
"""

from collections.abc import Sequence

from trl import DPOConfig, DPOTrainer

from workbench.experiment.language.offline import DpoSettings
from workbench.language.preferences import preference_metrics
from workbench.language.trainers.implicit_reward import ImplicitRewardTrainer
from workbench.language.trainers.offline import Batch
from workbench.runs.metrics.log import Metrics
from workbench.training.protocol import Report

_METRICS = {
    "rewards/margins": "reward/mean",
    "rewards/chosen": "reward/chosen",
    "rewards/rejected": "reward/rejected",
    "rewards/accuracies": "train/accuracy",
    "entropy": "entropy",
}


class Dpo(ImplicitRewardTrainer[DpoSettings]):
    def train(self, report: Report) -> None:
        settings = self.settings
        arguments = self.arguments(
            DPOConfig,
            beta=settings.beta,
            loss_type=["robust" if settings.label_smoothing else settings.loss],
            label_smoothing=settings.label_smoothing,
        )
        self.run(self.build(DPOTrainer, arguments, ref_model=self.policy.frozen), report, _METRICS)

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

    def held_out_metrics(self) -> Metrics:
        chosen, rejected = self.held_out_log_ratios().unbind(dim=1)
        margins = (self.settings.beta * (chosen - rejected)).tolist()
        return preference_metrics(margins, [example.row for example in self.held_out])
