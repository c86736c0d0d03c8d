"""Token-level PPO (Schulman et al., 2017), as RLHF uses it (Ziegler et al., 2019)."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import compress
from pathlib import Path
from statistics import fmean

import numpy as np
import orjson
import torch
from accelerate.utils import gather_object
from safetensors.torch import load_file, save_file
from torch import Tensor, nn

from workbench.experiment.language.online import PpoSettings
from workbench.language.context import LanguageContext
from workbench.language.curricula.fgo import ExecutedLines
from workbench.language.curricula.selection import check_curriculum, choose_curriculum
from workbench.language.episodes import Curriculum, Episode, LossMask, Tools
from workbench.language.generation.rollouts import episode_metrics
from workbench.language.recording.online import PpoRecorder
from workbench.language.trainers.accumulation import my_share
from workbench.language.trainers.online import MINIBATCHES, SAMPLING, OnlineTrainer
from workbench.language.trainers.optimizer_state import restore_optimizer, save_optimizer
from workbench.language.trainers.ppo_optimizer import SharedOptimizer
from workbench.language.trainers.value_head import ActorCritic
from workbench.models.forward import pad_right
from workbench.models.logprobs import TokenBatch, action_logits
from workbench.models.sampling import row_seeds
from workbench.objectives.advantages import explained_variance, generalized_advantages
from workbench.objectives.policy import clipped_surrogate
from workbench.objectives.token_distributions import chosen_logprobs, entropies, exact_kl
from workbench.objectives.token_rewards import (
    adapted_beta,
    clipped_value_loss,
    kl_penalties,
    last_actions,
    token_rewards,
    whiten,
)
from workbench.runs.checkpoints.store import Checkpoint
from workbench.runs.metrics.log import Metrics
from workbench.training.protocol import Report, Update

_CURRICULUM_KEYS = ("algorithm.curriculum", "task.dataset", "task.held_out", "task.columns", "task.rows")


@dataclass(frozen=True)
class Rollout:
    """A batch of episodes, as the policy that sampled it saw it. Tensors are [responses, actions]."""

    episodes: Sequence[Episode]
    action_mask: Tensor
    loss_mask: Tensor
    logprobs: Tensor
    reference_logprobs: Tensor
    exact_kl: Tensor
    entropy: Tensor
    values: Tensor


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
        self.model = ActorCritic(self.policy, self.settings.temperature).eval()
        self.optimizer = SharedOptimizer(self.model, self.policy, self.settings, self.experiment.training)
        assert self.settings.kl_coefficient is not None, "It is filled in before a run trains."
        self.beta = self.settings.kl_coefficient
        self.updates = 0
        self.batch_recorder: PpoRecorder = PpoRecorder(self)

    @classmethod
    def check(cls, context: LanguageContext[PpoSettings]) -> None:
        super().check(context)
        check_curriculum(context)

    def train(self, report: Report) -> None:
        while True:
            metrics = self.iterate()
            if not report({0: Update(self.updates, metrics)}):
                return

    def iterate(self) -> Metrics:
        settings = self.settings
        rollout = self.collect()
        targets = self.targets(rollout)
        self.batch_recorder.see(rollout, targets)
        metrics = self._describe(rollout, targets) | self.improve(rollout, targets)
        if settings.kl_control == "adaptive":
            kl = metrics["kl/reference"]
            self.beta = adapted_beta(
                self.beta, kl, settings.kl_target, settings.batch_size, settings.kl_horizon
            )
        self.updates += 1
        return metrics | self.curriculum.observe(rollout.episodes)

    def collect(self) -> Rollout:
        """Each process plays its share of the batch, and all end up with the whole."""
        count = self.settings.batch_size
        starts = self.curriculum.starts(self.updates, count)
        seeds = row_seeds((self.seed, SAMPLING, self.updates), count)
        progress = (self.updates, self.context.experiment.training.steps)
        mine = self.collector.collect(my_share(starts), my_share(seeds), progress)
        passes = self.policy.micro_batches.map("scoring", mine, self.optimizer.pass_size, self._measure)
        measured = torch.cat(gather_object(passes), dim=1)
        episodes, device = gather_object(mine), self.device.torch
        self.tokens += sum(len(each.start.prompt) + len(each.response) for each in episodes)
        action_mask = pad_right([[True] * sum(each.action_mask) for each in episodes], device)
        loss_mask = pad_right([list(compress(each.loss_mask, each.action_mask)) for each in episodes], device)
        blank = torch.zeros(action_mask.shape, device=device)
        columns = (blank.masked_scatter(action_mask, column) for column in measured.to(device))
        return Rollout(episodes, action_mask, loss_mask, *columns)

    @torch.no_grad()
    def _measure(self, episodes: Sequence[Episode]) -> Tensor:
        """[5, actions]: the rollout's tensors from `logprobs` on."""
        batch = self._tokens(episodes)
        logits, values = self.model(batch)
        with self.policy.reference() as reference, self.policy.autocast():
            reference_logits = action_logits(reference, batch, self.settings.temperature)
        actions = batch.actions.to(logits.device)
        logprobs = [chosen_logprobs(each, actions) for each in (logits, reference_logits)]
        return torch.stack([*logprobs, exact_kl(logits, reference_logits), entropies(logits), values]).cpu()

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
        random = np.random.default_rng((self.seed, MINIBATCHES, self.updates))
        count = len(rollout.episodes)
        size = self.settings.minibatch_size or count
        results, norms = [], []
        # With the masks on the host, no minibatch waits for the device to count their tokens.
        rollout = replace(rollout, action_mask=rollout.action_mask.cpu(), loss_mask=rollout.loss_mask.cpu())
        for _ in range(self.settings.epochs):
            order = random.permutation(count).tolist()
            for rows in (order[start : start + size] for start in range(0, count, size)):
                if trained := int(rollout.loss_mask[rows].sum()):
                    sums, norm = self.optimizer.step(rows, partial(self._losses, rollout, targets, trained))
                    results.append(sums)
                    norms.append(norm)
        if not results:
            return {}
        names = ("loss/total", "loss/policy", "loss/value", "policy/clip_fraction", "kl/update")
        means = torch.stack(results).mean(0).tolist()
        mean_norm = fmean(torch.stack(norms).tolist())
        return dict(zip(names, means, strict=True)) | {"optimiser/gradient_norm": mean_norm}

    def _losses(
        self, rollout: Rollout, targets: Targets, trained: int, model: nn.Module, rows: Sequence[int]
    ) -> Tensor:
        """Sums over these rows, divided by the whole minibatch's `trained` tokens, so that passes add up."""
        settings, batch = self.settings, self._tokens([rollout.episodes[row] for row in rows])
        old_logprobs, old_values, advantages, returns, loss_mask = (
            tensor[rows][rollout.action_mask[rows]]
            for tensor in (
                rollout.logprobs,
                rollout.values,
                targets.advantages,
                targets.returns,
                rollout.loss_mask,
            )
        )
        logits, values = model(batch)
        log_ratios = chosen_logprobs(logits, batch.actions.to(logits.device)) - old_logprobs
        ratios = log_ratios.exp()
        policy_loss = -clipped_surrogate(ratios, advantages, settings.clip_range)
        value_loss = clipped_value_loss(values, old_values, returns, settings.value_clip_range)
        per_token = (
            policy_loss + settings.value_coef * value_loss,
            policy_loss,
            value_loss,
            ((ratios - 1).abs() > settings.clip_range).float(),
            ratios - 1 - log_ratios,  # an unbiased estimate of KL(old, new) that is never negative
        )
        return torch.stack(per_token)[:, loss_mask].sum(1) / trained

    def _tokens(self, episodes: Sequence[Episode]) -> TokenBatch:
        return TokenBatch.of(
            [episode.start.prompt for episode in episodes],
            [episode.response for episode in episodes],
            torch.device("cpu"),  # The forward pass lays them out, and moves them.
            [episode.action_mask for episode in episodes],
        )

    def _describe(self, rollout: Rollout, targets: Targets) -> Metrics:
        values, returns = rollout.values[rollout.action_mask], targets.returns[rollout.action_mask]
        metrics = episode_metrics(rollout.episodes) | {
            "reward/penalised": targets.rewards.sum(1).mean().item(),
            "kl/reference": rollout.exact_kl.sum(1).mean().item(),
            "kl/coefficient": self.beta,
            "entropy": rollout.entropy[rollout.action_mask].mean().item(),
            "value/mean": values.mean().item(),
        }
        if self.collector.loss_mask:
            metrics["fgo/masked"] = 1 - rollout.loss_mask[rollout.action_mask].float().mean().item()
        if (explained := explained_variance(values, returns)).isfinite():
            metrics["value/explained_variance"] = explained.item()
        return metrics

    def save(self, member: int, folder: Path) -> None:
        """Every random stream derives from the seed and the count of updates, so none needs saving."""
        super().save(member, folder)
        save_file(self.model.value_head.state_dict(), folder / "value_head.safetensors")
        save_optimizer(folder, self.optimizer.adam, self.optimizer.scaler)
        progress = {
            "updates": self.updates,
            "kl_coefficient": self.beta,
            "curriculum": self.curriculum.state(),
        }
        (folder / "ppo.json").write_bytes(orjson.dumps(progress))

    def restore(self, member: int, checkpoint: Checkpoint) -> None:
        """A fork that changes beta, the curriculum or the data starts that afresh."""
        super().restore(member, checkpoint)
        folder = checkpoint.path
        self.model.value_head.load_state_dict(load_file(folder / "value_head.safetensors"))
        restore_optimizer(folder, self.optimizer.adam, self.optimizer.scaler)
        progress = orjson.loads((folder / "ppo.json").read_bytes())
        self.updates = progress["updates"]
        if not self.context.changed & {"algorithm.kl_coefficient", "algorithm.kl_control"}:
            self.beta = progress["kl_coefficient"]
        if not any(key.startswith(_CURRICULUM_KEYS) for key in self.context.changed):
            self.curriculum.restore(progress["curriculum"])
