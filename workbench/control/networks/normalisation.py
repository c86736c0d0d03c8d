"""Running statistics that rescale observations and rewards, kept apart for each member."""

from collections.abc import Mapping

import numpy as np

from workbench.control.envs.spaces import Array, Observations
from workbench.control.rollouts.collector import Rollout
from workbench.control.trainers.state import SavedState, State, copies

CLIP = 10.0
"""Normalised values are held within this many deviations."""


class RunningMoments:
    """Mean and variance, [members, size], merged batch by batch (Chan et al., 1979)."""

    def __init__(self, members: int, size: int) -> None:
        self.mean, self._variance = np.zeros((members, size)), np.ones((members, size))
        # A prior too light to matter keeps the variance of a constant from being zero.
        self._count = np.full(members, 1e-4)

    @property
    def deviation(self) -> Array:
        return np.sqrt(self._variance + 1e-8)

    def add(self, member: int, samples: Array) -> None:
        if not len(samples):
            return
        samples = samples.astype(np.float64)
        share = len(samples) / (self._count[member] + len(samples))
        shift = samples.mean(0) - self.mean[member]
        self.mean[member] += share * shift
        earlier = self._variance[member] + share * shift**2
        self._variance[member] = (1 - share) * earlier + share * samples.var(0)
        self._count[member] += len(samples)

    def rows(self, member: int) -> dict[str, Array]:
        """Views of all that it holds of a member."""
        return {
            "mean": self.mean[member],
            "variance": self._variance[member],
            "count": self._count[member, None],
        }


def standardise(features: Array, mean: Array, deviation: Array) -> Array:
    return np.asarray(np.minimum(np.maximum((features - mean) / deviation, -CLIP), CLIP))


class Inputs:
    """Turns packed observations [members, ..., columns] into what the networks read."""

    def __init__(self, observations: Observations, members: int, normalise: bool) -> None:
        self._observations, self.normalises = observations, normalise
        self._moments = RunningMoments(members, observations.feature_count)
        self._one_hot = np.array(observations.one_hot)
        self._pending: dict[int, Array] = {}
        self._refresh()

    def __call__(self, packed: Array) -> Array:
        """[members, samples, features]"""
        features = self._observations.features(packed.reshape(len(packed), -1, packed.shape[-1]))
        return standardise(features, self.mean, self.deviation) if self.normalises else features

    def observe(self, packed: Array, played: Array) -> None:
        self.observe_later(packed, played)
        self.observe_pending()

    def observe_later(self, packed: Array, played: Array) -> None:
        if self.normalises:
            self._pending = {member: own[played[member]] for member, own in enumerate(packed)}

    def observe_pending(self) -> None:
        if self._pending:
            for member, observations in self._pending.items():
                self._moments.add(member, self._observations.features(observations))
            self._pending = {}
            self._refresh()

    def state(self, member: int) -> State:
        pending = {"put_off": self._pending[member]} if member in self._pending else {}
        return copies(self._moments.rows(member) | pending)

    def restore(self, member: int, saved: SavedState) -> None:
        saved.copy_into(self._moments.rows(member))
        if "put_off" in saved.arrays:
            self._pending[member] = saved["put_off"]
        self._refresh()

    def tensors(self, member: int) -> dict[str, Array]:
        """A member's normaliser as a checkpoint names it."""
        tensors = {"input_mean": self.mean[member, 0], "input_deviation": self.deviation[member, 0]}
        return tensors if self.normalises else {}

    def load_weights(self, member: int, tensors: Mapping[str, Array], count: int) -> None:
        """Take an agent's normaliser, as though it had seen `count` observations."""
        if self.normalises:
            moments = {"mean": tensors["input_mean"], "variance": tensors["input_deviation"] ** 2}
            self.restore(member, SavedState(moments | {"count": np.array([max(1, count)])}))

    def _refresh(self) -> None:
        # One-hot features are already of the right size, and a rare one would be blown up.
        self.mean = np.where(self._one_hot, 0, self._moments.mean)[:, None].astype(np.float32)
        self.deviation = np.where(self._one_hot, 1, self._moments.deviation)[:, None].astype(np.float32)


class RewardScale:
    """Divides rewards by the running deviation of the discounted return."""

    def __init__(self, members: int, gamma: float, normalise: bool) -> None:
        self._gamma, self._normalises = gamma, normalise
        self._moments = RunningMoments(members, 1)
        self._returns: Array = np.zeros((members, 1))
        self.unit: Array = np.ones(members, np.float32)
        """What a scaled reward or value of 1 is in the environment's own units."""

    def __call__(self, rewards: Array) -> Array:
        if not self._normalises:
            return rewards
        return np.clip(rewards / self.unit.reshape(-1, *[1] * (rewards.ndim - 1)), -CLIP, CLIP)

    def observe(self, rollout: Rollout) -> None:
        if not self._normalises:
            return
        returns: Array = np.empty(rollout.rewards.shape)
        if self._returns.shape != returns.shape[:2]:  # at first, and in a fork with more environments
            self._returns = np.zeros(returns.shape[:2])
        for step in range(returns.shape[-1]):
            returns[..., step] = self._gamma * self._returns + rollout.rewards[..., step]
            self._returns = returns[..., step] * ~rollout.ended[..., step]
        for member, played in enumerate(rollout.played):
            self._moments.add(member, returns[member][played, None])
        self.unit = self._moments.deviation[:, 0].astype(np.float32)

    def state(self, member: int) -> State:
        return copies(self._rows(member))

    def restore(self, member: int, saved: SavedState) -> None:
        if self._returns.shape[1] != len(saved["returns"]):
            self._returns = np.zeros((len(self.unit), len(saved["returns"])))
        saved.copy_into(self._rows(member))

    def _rows(self, member: int) -> dict[str, Array]:
        return self._moments.rows(member) | {
            "returns": self._returns[member],
            "unit": self.unit[member, None],
        }
