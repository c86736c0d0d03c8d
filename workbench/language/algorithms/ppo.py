"""Token-level PPO (Schulman et al., 2017), as RLHF uses it (Ziegler et al., 2019)."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import orjson
import torch
from safetensors.torch import load_file, save_file
from torch import Tensor

from workbench.experiment.language.online import PpoSettings
from workbench.language.context import LanguageContext
from workbench.language.curricula.fgo import ExecutedLines
from workbench.language.curricula.selection import check_curriculum, choose_curriculum
from workbench.language.episodes import Curriculum, LossMask, Tools
from workbench.language.generation.rollouts import episode_metrics
from workbench.language.recording.online import PpoRecorder
from workbench.language.trainers.online import MINIBATCHES, OnlineTrainer
from workbench.language.trainers.rollout import Rollout
from workbench.language.trainers.update_loop import Losses, Step
from workbench.language.trainers.value_head import new_value_head
from workbench.objectives.advantages import explained_variance, generalized_advantages
from workbench.objectives.policy import clipped_surrogate
from workbench.objectives.token_rewards import (
    clipped_value_loss,
    kl_penalties,
    last_actions,
    token_rewards,
    whiten,
)
from workbench.runs.checkpoints.store import Checkpoint
from workbench.runs.metrics.log import Metrics

_CURRICULUM_KEYS = ("algorithm.curriculum", "task.dataset", "task.held_out", "task.columns", "task.rows")


@dataclass(frozen=True)
class Targets:
    rewards: Tensor
    advantages: Tensor
    returns: Tensor


class Ppo(OnlineTrainer[PpoSettings]):
    """A method plugs in through `curriculum`, `tools` and `loss_mask`, and needs no trainer of its own."""

    def __init__(
        self,
        context: LanguageContext[PpoSettings],
        curriculum: Curriculum | None = None,
        tools: Tools | None = None,
        loss_mask: LossMask | None = None,
    ) -> None:
        super().__init__(context)
        self.curriculum = curriculum or choose_curriculum(context, self.prompts, self.policy)
        self.collector = replace(
            self.collector,
            tools=tools or self.collector.tools,
            loss_mask=loss_mask or (ExecutedLines(self.policy.renderer) if self.settings.fgo else None),
        )
        self.value_head = new_value_head(self.policy)
        self.loop.also_train(
            self.value_head, self.settings.value_learning_rate or self.settings.learning_rate
        )
        self.batch_recorder: PpoRecorder = PpoRecorder(self)

    @classmethod
    def check(cls, context: LanguageContext[PpoSettings]) -> None:
        super().check(context)
        check_curriculum(context)

    def iterate(self) -> Metrics:
        rollout = self.collect()
        targets = self.targets(rollout)
        self.batch_recorder.see(rollout, targets)
        metrics = self._describe(rollout, targets) | self.improve(rollout, targets) | self.finish(rollout)
        return metrics | self.curriculum.observe(rollout.episodes)

    def collect(self) -> Rollout:
        settings = self.settings
        episodes = self.play(self.curriculum.starts(self.updates, settings.batch_size))
        self._scorer = self.scorer(episodes, self.value_head)
        return self._scorer.measure_all(for_one_step=settings.step_size == settings.batch_size)

    def targets(self, rollout: Rollout) -> Targets:
        settings, mask = self.settings, rollout.action_mask
        scaled = [episode.score.total * episode.start.reward_scale for episode in rollout.episodes]
        scores = torch.tensor(scaled, device=mask.device)
        if settings.whiten_scores:
            scores = whiten(scores, mask.any(1))
        penalties = kl_penalties(
            settings.kl_penalty, rollout.logprobs, rollout.reference_logprobs, rollout.exact_kl
        )
        rewards = token_rewards(scores, penalties, self.beta, mask)
        # A response that was cut off has had its score too, so every last action is terminal.
        last, next_values = last_actions(mask), rollout.values.roll(-1, dims=1)
        advantages = mask * generalized_advantages(
            rewards, rollout.values, next_values, last, last, settings.gamma, settings.gae_lambda
        )
        returns = advantages + rollout.values
        if settings.whiten_advantages:
            advantages = whiten(advantages, rollout.loss_mask)
        return Targets(rewards, advantages, returns)

    def improve(self, rollout: Rollout, targets: Targets) -> Metrics:
        """`rollout` is the last that was collected."""
        steps = []
        for rows in self.loop.minibatches((self.seed, MINIBATCHES, self.updates)):
            if trained := sum(sum(rollout.episodes[row].loss_mask) for row in rows):
                steps.append(Step(rows, partial(self._losses, rollout, targets, trained)))
        return self.loop.descend(steps)

    def _losses(self, rollout: Rollout, targets: Targets, trained: int, rows: Sequence[int]) -> Losses:
        """Sums over these rows, divided by the whole minibatch's `trained` tokens, so that passes add up."""
        settings, now = self.settings, self._scorer.score(rows)
        old_values, returns = rollout.values[now.rows], targets.returns[now.rows]
        log_ratios = now.logprobs - rollout.logprobs[now.rows]
        ratios = log_ratios.exp()
        policy_loss = -clipped_surrogate(ratios, targets.advantages[now.rows], settings.clip_range)
        value_loss = clipped_value_loss(now.values, old_values, returns, settings.value_clip_range)
        per_token = {
            "loss/total": policy_loss + settings.value_coef * value_loss,
            "loss/policy": policy_loss,
            "loss/value": value_loss,
            "policy/clip_fraction": (ratios - 1).abs() > settings.clip_range,
            "kl/update": ratios - 1 - log_ratios,  # an unbiased estimate of KL(old, new), never negative
        }
        loss_mask = rollout.loss_mask[now.rows]
        return {name: (each * loss_mask).sum() / trained for name, each in per_token.items()}

    def _describe(self, rollout: Rollout, targets: Targets) -> Metrics:
        values, returns = rollout.values[rollout.action_mask], targets.returns[rollout.action_mask]
        metrics = episode_metrics(rollout.episodes) | {
            "reward/penalised": targets.rewards.sum(1).mean().item(),
            "value/mean": values.mean().item(),
        }
        if self.collector.loss_mask:
            metrics["fgo/masked"] = 1 - rollout.loss_mask[rollout.action_mask].float().mean().item()
        if (explained := explained_variance(values, returns)).isfinite():
            metrics["value/explained_variance"] = explained.item()
        return metrics

    def save(self, member: int, folder: Path) -> None:
        super().save(member, folder)
        save_file(self.value_head.state_dict(), folder / "value_head.safetensors")
        progress = {
            "updates": self.updates,
            "kl_coefficient": self.beta,
            "curriculum": self.curriculum.state(),
        }
        (folder / "ppo.json").write_bytes(orjson.dumps(progress))

    def restore(self, member: int, checkpoint: Checkpoint) -> None:
        """A fork that changes the curriculum or the data starts that afresh."""
        super().restore(member, checkpoint)
        folder = checkpoint.path
        self.value_head.load_state_dict(load_file(folder / "value_head.safetensors"))
        progress = orjson.loads((folder / "ppo.json").read_bytes())
        self.updates = progress["updates"]
        self.restore_beta(progress["kl_coefficient"])
        if not any(key.startswith(_CURRICULUM_KEYS) for key in self.context.changed):
            self.curriculum.restore(progress["curriculum"])
