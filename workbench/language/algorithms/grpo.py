"""Group relative policy optimisation (Shao et al., 2024), trained by TRL.

A response's advantage is its score relative to the other responses to the same prompt. TRL computes
advantages, the loss and the update. Responses and scores come from the collector that PPO uses.
"""

from collections.abc import Sequence
from functools import wraps
from pathlib import Path
from statistics import fmean
from types import MethodType
from typing import Any

import torch
from accelerate.utils import gather_object
from datasets import Dataset
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence
from trl import GRPOConfig, GRPOTrainer

from workbench.experiment.language.online import GrpoSettings
from workbench.language.context import LanguageContext
from workbench.language.episodes import Episode, ShuffledPrompts
from workbench.language.generation.rollouts import episode_metrics
from workbench.language.recording.online import GrpoRecorder
from workbench.language.trainers.online import SAMPLING, OnlineTrainer
from workbench.language.trainers.trl_bridge import TrlSession, trl_arguments
from workbench.language.trainers.trl_passes import Pass, Share
from workbench.models.logprobs import TokenBatch, action_logits
from workbench.models.networks import Network, unwrapped
from workbench.models.sampling import row_seeds
from workbench.objectives.token_distributions import chosen_logprobs, entropies
from workbench.runs.checkpoints.store import Checkpoint
from workbench.runs.metrics.log import Metrics
from workbench.training.protocol import Report

_METRICS = {"frac_reward_zero_std": "reward/tied_groups"}


class Grpo(OnlineTrainer[GrpoSettings]):
    batch_recorder: GrpoRecorder

    def __init__(self, context: LanguageContext[GrpoSettings]) -> None:
        super().__init__(context)
        self._order = ShuffledPrompts(self.prompts, self.seed)
        self._metrics: Metrics = {}
        self._session, self.batch_recorder = TrlSession(self.policy, self.pass_size), GrpoRecorder(self)

    def train(self, report: Report) -> None:
        trainer = _TrlGrpo(self)
        self._session.run(trainer, report, _METRICS, trainer.next_share, lambda step, logged: self._metrics)

    def save(self, member: int, folder: Path) -> None:
        super().save(member, folder)
        self._session.save(folder)

    def restore(self, member: int, checkpoint: Checkpoint) -> None:
        super().restore(member, checkpoint)
        self._session.checkpoint = checkpoint

    def collect(self, update: int, share: slice) -> tuple[list[Episode], list[Tensor]]:
        """This process's share of an update's responses, and their log-probabilities under the reference."""
        settings = self.settings
        prompts = self._order.starts(update, settings.batch_size // settings.group_size)
        starts = [start for start in prompts for _ in range(settings.group_size)]
        seeds = row_seeds((self.seed, SAMPLING, update), len(starts))
        progress = (update, self.context.experiment.training.steps)
        mine = self.collector.collect(starts[share], seeds[share], progress)
        drift = self.collector.drift(mine, self.pass_size)
        self.batch_recorder.see(mine, drift)
        episodes = gather_object(mine)
        self.tokens += sum(len(each.start.prompt) + len(each.response) for each in episodes)
        self._metrics = episode_metrics(episodes) | {
            "kl/reference": fmean(gather_object(drift.kl)),
            "entropy": sum(gather_object(drift.entropy)) / sum(sum(each.action_mask) for each in episodes),
        }
        # TRL wants a number for a tool's tokens too, though it leaves them out of the loss.
        masks = [episode.action_mask for episode in mine]
        return mine, [
            own.new_zeros(len(mask)).masked_scatter(torch.tensor(mask, device=own.device), own)
            for own, mask in zip(drift.reference_logprobs, masks, strict=True)
        ]


class _TrlGrpo(GRPOTrainer):
    """TRL's own sampling inherits the checkpoint's settings, and its scoring pads on the left without
    positions, which moves a GPT-2's text. So both are ours here, and the two see one distribution."""

    def __init__(self, owner: Grpo) -> None:
        settings, policy = owner.settings, owner.policy
        arguments = trl_arguments(
            GRPOConfig,
            owner.context,
            policy,
            num_generations=settings.group_size,
            max_completion_length=settings.max_new_tokens,
            loss_type=settings.loss_type,
            scale_rewards=settings.scale_rewards,
            beta=0.0,  # Or TRL loads its own reference, without earlier stages' adapters.
            router_aux_loss_coef=0.0,
            pad_to_multiple_of=None,
            lr_scheduler_type="constant",
        )
        super().__init__(
            model=policy.network,
            args=arguments,
            reward_funcs=_score,
            # It only paces the updates: `collect` chooses the prompts.
            train_dataset=Dataset.from_dict({"prompt": [""] * (settings.batch_size // settings.group_size)}),
            processing_class=policy.renderer.tokenizer,
        )
        self.rollout_func = self._roll_out
        self._owner = owner
        self._reference_logprobs: list[Tensor] = []
        _let_it_score_actions(unwrapped(policy.network), settings.temperature)

    def next_share(self, drawn: Any) -> Share:
        """Samples and scores it. TRL sorts it by length, so each pass has little padding."""
        inputs, processes = self._prepare_inputs(drawn), self.accelerator.num_processes
        rows = len(inputs["advantages"])

        def take(piece: slice) -> Pass:
            own = {name: each[piece] if each.dim() else each for name, each in inputs.items()}
            # The loss dapo is divided by a process's share of the batch's tokens. The others are means.
            share = 1.0 if self.loss_type == "dapo" else len(own["advantages"]) / rows
            return Pass(own, share / processes)

        return Share(rows, take)

    def _roll_out(self, prompts: Sequence[str], _: object) -> dict[str, Any]:
        first = self.accelerator.process_index * len(prompts)
        episodes, self._reference_logprobs = self._owner.collect(
            self.state.global_step, slice(first, first + len(prompts))
        )
        return {
            "prompt_ids": [episode.start.prompt for episode in episodes],
            "completion_ids": [episode.response for episode in episodes],
            "logprobs": None,
            "env_mask": [list(map(int, episode.action_mask)) for episode in episodes],
            "score": [episode.score.total for episode in episodes],
        }

    def _generate_and_score_completions(self, inputs: Any) -> dict[str, Any]:
        """Beta is 0 meanwhile, so that TRL does not repeat the pass through the reference."""
        self.beta = 0.0
        batch = super()._generate_and_score_completions(inputs)
        self.beta = self._owner.settings.kl_coefficient
        self._owner.batch_recorder.see_advantages(batch["advantages"])
        return batch | {"ref_per_token_logps": pad_sequence(self._reference_logprobs, batch_first=True)}

    def _get_per_token_logps_and_entropies(
        self, model: Network, tokens: Tensor, attention_mask: Tensor, width: int, **_: Any
    ) -> tuple[Tensor, Tensor, None]:
        """The last `width` columns hold the responses."""
        real = attention_mask.bool()
        prompts, responses = (
            [row[mask].tolist() for row, mask in zip(tokens[:, side], real[:, side], strict=True)]
            for side in (slice(None, -width), slice(-width, None))
        )
        with self._owner.policy.autocast():
            per_action = model(actions_of=TokenBatch.of(prompts, responses, tokens.device))
        blank = torch.zeros(len(tokens), width, device=tokens.device)
        logprobs, entropy = (blank.masked_scatter(real[:, -width:], each) for each in per_action)
        return logprobs, entropy, None


def _score(score: list[float], **_: Any) -> list[float]:
    return score


def _let_it_score_actions(model: Network, temperature: float) -> None:
    """It happens within `forward`, to which the trainer adds its mixed precision."""
    plain = model.forward

    @wraps(type(model).forward)
    def forward(model: Network, *others: Any, actions_of: TokenBatch | None = None, **inputs: Any) -> Any:
        if actions_of is None:
            return plain(*others, **inputs)
        logits = action_logits(model, actions_of, temperature)
        return chosen_logprobs(logits, actions_of.actions), entropies(logits)

    model.forward = MethodType(forward, model)
