"""REINFORCE (Williams, 1992): one policy-gradient step on each batch of whole episodes."""

from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor

from workbench.control.envs.spaces import Array
from workbench.control.networks.normalisation import RewardScale
from workbench.control.networks.optimizers import Adam
from workbench.control.rollouts.collector import BLOCK, Rollout
from workbench.control.trainers.base import ControlContext
from workbench.control.trainers.network import Measures, averaged
from workbench.control.trainers.policy import PolicyTrainer
from workbench.experiment.control.settings import ReinforceSettings
from workbench.objectives.advantages import generalized_advantages, standardised

_CRITIC_STEPS = 8
_CRITIC_MINIBATCH = 64


class Reinforce(PolicyTrainer[ReinforceSettings]):
    """Tensors are [members, episodes, steps], padded to the stack's longest episode.

    Networks read them one block of steps at a time. Whole blocks of padding then add exact zeros, and
    the length of one member's episodes cannot change even the rounding of another's gradient.
    """

    def __init__(self, context: ControlContext[ReinforceSettings]) -> None:
        settings = context.settings
        super().__init__(context, settings.episodes, settings.episodes * BLOCK)
        self.optimizer = Adam([self.actor], settings.max_gradient_norm)
        self.reward_scale = RewardScale(len(self.seeds), settings.gamma, settings.normalise_rewards)
        self.critic = self.network("critic", 1, head_gain=1.0) if settings.baseline == "learned" else None
        self.critic_optimizer = Adam([self.critic], settings.max_gradient_norm) if self.critic else None

    def iterate(self) -> Measures:
        rollout = self.collect(self.behaviour(), steps=None)
        self.reward_scale.observe(rollout)
        played = self.tensor(rollout.played)
        values, returns = self.values(rollout.observations), self.returns_to_go(rollout)
        measures = self.improve_policy(rollout, self.advantages(returns, values, played))
        if self.critic:
            measures |= self.fit_baseline(rollout, returns)
            measures["value/mean"] = _each(torch.mean, values, played) * self.tensor(self.reward_scale.unit)
        return measures | {"loss/total": measures["loss/policy"] + measures.get("loss/value", 0)}

    def returns_to_go(self, rollout: Rollout) -> Tensor:
        """A learned baseline also stands in for the rewards that a time limit cut off."""
        rewards = self.tensor(self.reward_scale(rollout.rewards))
        cut_off = self.values(rollout.next_observations) * self.tensor(rollout.ended)
        ends = self.tensor(rollout.terminated), self.tensor(rollout.ended)
        return generalized_advantages(
            rewards, torch.zeros_like(rewards), cut_off, *ends, self.settings.gamma, 1.0
        )

    def advantages(self, returns: Tensor, values: Tensor, played: Tensor) -> Tensor:
        settings = self.settings
        advantages = returns - values
        if settings.returns == "whole":
            advantages = advantages[..., :1].expand_as(returns)
        if settings.baseline == "mean":
            advantages = advantages - _each(torch.mean, advantages, played)[:, None, None]
        advantages = advantages * played
        if settings.normalise_returns:
            for own, mask in zip(advantages, played, strict=True):
                own[mask] = standardised(own[mask])
        return advantages

    def improve_policy(self, rollout: Rollout, advantages: Tensor) -> Measures:
        played = self.tensor(rollout.played)
        shares = _blocks(played / played.sum((1, 2), keepdim=True).clamp(min=1))
        features = self._feature_blocks(rollout.observations)
        old_policies, loss = [], torch.zeros(len(self.seeds), device=played.device)
        for inputs, actions, advantage, share in zip(
            features, _blocks(self.tensor(rollout.actions)), _blocks(advantages), shares, strict=True
        ):
            policy = self.policy(inputs)
            gains = advantage * policy.log_prob(actions) + self.settings.entropy_coef * policy.entropy()
            loss = loss - (share * gains).sum(1)
            old_policies.append(policy.map(Tensor.detach))
        norm, loss = self.optimizer.minimize(loss, self.rates()), loss.detach()

        kl, entropy = torch.zeros_like(loss), torch.zeros_like(loss)
        with torch.no_grad():
            for inputs, old_policy, share in zip(features, old_policies, shares, strict=True):
                kl += (share * old_policy.kl(self.policy(inputs))).sum(1)
                entropy += (share * old_policy.entropy()).sum(1)
        return {
            "loss/policy": loss,
            "kl/update": kl.clamp(min=0),
            "entropy": entropy,
            "optimiser/gradient_norm": norm,
        }

    def fit_baseline(self, rollout: Rollout, returns: Tensor) -> Measures:
        assert self.critic and self.critic_optimizer
        features, members = self.features(rollout.observations), np.arange(len(self.seeds))[:, None]
        # A member that has left has played nothing, and draws its padding.
        choices = [np.flatnonzero(played) if played.any() else [0] for played in rollout.played]
        steps = []
        for _ in range(_CRITIC_STEPS):
            drawn = [
                random.choice(own, _CRITIC_MINIBATCH)
                for random, own in zip(self.random, choices, strict=True)
            ]
            samples = self.tensor(members), self.tensor(np.stack(drawn))
            loss = (self.critic(features[samples]).squeeze(-1) - returns.flatten(1)[samples]).square().mean(1)
            self.critic_optimizer.minimize(loss, self.rates())
            steps.append({"loss/value": loss.detach()})
        return averaged(steps)

    @torch.no_grad()
    def values(self, observations: Array) -> Tensor:
        """The learned baseline, or zeros where there is none."""
        if self.critic is None:
            return torch.zeros(observations.shape[:3], device=self.device.torch)
        blocks = [
            self.critic(inputs).reshape(len(self.seeds), -1, BLOCK)
            for inputs in self._feature_blocks(observations)
        ]
        return torch.cat(blocks, dim=2)

    def _feature_blocks(self, observations: Array) -> list[Tensor]:
        return _blocks(self.features(observations).unflatten(1, observations.shape[1:3]))


def _blocks(tensor: Tensor) -> list[Tensor]:
    return [block.flatten(1, 2).contiguous() for block in tensor.split(BLOCK, dim=2)]


def _each(statistic: Callable[[Tensor], Tensor], tensor: Tensor, played: Tensor) -> Tensor:
    """A statistic of each member's played steps."""
    return torch.stack([statistic(own[mask]) for own, mask in zip(tensor, played, strict=True)])
