"""Running statistics that rescale observations and rewards."""

from dataclasses import replace

import numpy as np

from workbench.control.envs.spaces import Array, Observations
from workbench.control.rollouts.rollout import Rollout
from workbench.control.trainers.state import SavedState, State, copies, state_of_parts
from workbench.experiment.control.settings import NetworkSettings, RewardLearnerSettings

CLIP = 10.0
"""Normalised values are held within this many deviations."""


class RunningMoments:
    """Mean and variance, [size], merged batch by batch (Chan et al., 1979)."""

    def __init__(self, size: int) -> None:
        self.mean, self.variance = np.zeros(size), np.ones(size)
        # A prior too light to matter keeps the variance of a constant from being zero.
        self.count = np.array([1e-4])

    @property
    def deviation(self) -> Array:
        return np.sqrt(self.variance + 1e-8)

    def add(self, samples: Array) -> None:
        """`samples` is [samples, size]."""
        columns = np.ascontiguousarray(samples.T, np.float64)  # numpy sums along rows far faster.
        share = len(samples) / (self.count + len(samples))
        shift = columns.mean(1) - self.mean
        self.mean += share * shift
        self.variance = (1 - share) * (self.variance + share * shift**2) + share * columns.var(1)
        self.count += len(samples)

    def arrays(self) -> dict[str, Array]:
        return {"mean": self.mean, "variance": self.variance, "count": self.count}


def standardise(features: Array, mean: Array, deviation: Array) -> Array:
    """Images and masks, which follow the features that have statistics, stay as they are."""
    if features.shape[-1] > (count := len(mean)):
        return np.concatenate(
            [standardise(features[..., :count], mean, deviation), features[..., count:]], -1
        )
    return np.asarray(np.minimum(np.maximum((features - mean) / deviation, -CLIP), CLIP))


class ObservationScale:
    """Turns packed observations, [..., columns], into the features that networks read."""

    def __init__(self, space: Observations, normalise: bool) -> None:
        self.space = space
        self.normalises = normalise and space.feature_count > 0 and space.dtype is np.float32
        self._moments = RunningMoments(space.feature_count)
        self._one_hot = np.array(space.one_hot, bool)
        self._pending: Array | None = None
        self.mean = np.zeros(space.feature_count, np.float32)
        self.deviation = np.ones(space.feature_count, np.float32)

    def __call__(self, packed: Array) -> Array:
        features = self.space.features(packed)
        return standardise(features, self.mean, self.deviation) if self.normalises else features

    def observe(self, packed: Array) -> None:
        """The statistics move only at `catch_up`, so a policy learns from the very inputs that it acted on.

        The first observations cannot wait, and need not: an untrained policy ignores its inputs.
        """
        if self.normalises:
            self._pending = packed.reshape(-1, self.space.columns)
            if self.space.images:  # A checkpoint need not keep those.
                self._pending = self.space.features(self._pending)[:, : len(self.mean)].copy()
            if self._moments.count < 1:
                self.catch_up()

    def catch_up(self) -> None:
        if self._pending is not None:
            features = self._pending if self.space.images else self.space.features(self._pending)
            self._moments.add(features[:, : len(self.mean)])
            self._pending = None
            self._refresh()

    def tensors(self) -> dict[str, Array]:
        """The statistics as an agent names them."""
        return {"input_mean": self.mean, "input_deviation": self.deviation} if self.normalises else {}

    def state(self) -> State:
        return copies(self._moments.arrays() | ({} if self._pending is None else {"put_off": self._pending}))

    def restore(self, saved: SavedState) -> None:
        saved.copy_into(self._moments.arrays())
        self._pending = saved.arrays.get("put_off")
        self._refresh()

    def _refresh(self) -> None:
        # One-hot features are already of the right size, and a rare one would be blown up.
        self.mean[:] = np.where(self._one_hot, 0, self._moments.mean)
        self.deviation[:] = np.where(self._one_hot, 1, self._moments.deviation)


class RewardScale:
    """Divides rewards by the running deviation of the discounted return."""

    def __init__(self, gamma: float, normalise: bool) -> None:
        self._gamma, self._normalises = gamma, normalise
        self._moments = RunningMoments(1)
        self._returns: list[float] = []
        """Each environment's discounted return so far."""

    @property
    def unit(self) -> float:
        """What a scaled reward or value of 1 is in the environment's own units."""
        return float(np.float32(self._moments.deviation[0]))

    def __call__(self, rewards: Array) -> Array:
        return np.clip(rewards / self.unit, -CLIP, CLIP) if self._normalises else rewards

    def observe(self, rollout: Rollout) -> None:
        if not self._normalises:
            return
        if len(self._returns) != len(rollout.rewards):  # at first, and in a fork with more environments
            self._returns = [0.0] * len(rollout.rewards)
        returns, gamma = [], self._gamma
        for index, total in enumerate(self._returns):
            for reward, ended in zip(
                rollout.rewards[index].tolist(), rollout.ended[index].tolist(), strict=True
            ):
                returns.append(total := gamma * total + reward)
                if ended:
                    total = 0.0
            self._returns[index] = total
        self._moments.add(np.array(returns)[:, None])

    def state(self) -> State:
        return copies(self._moments.arrays()) | {"returns": np.array(self._returns)}

    def restore(self, saved: SavedState) -> None:
        saved.copy_into(self._moments.arrays())
        self._returns = saved["returns"].tolist()


class Normaliser:
    """Both scales. Each leaves its numbers as they are unless the settings turn it on."""

    def __init__(self, space: Observations, settings: NetworkSettings) -> None:
        self.observations = ObservationScale(space, settings.normalise_observations)
        if isinstance(settings, RewardLearnerSettings):
            self.rewards = RewardScale(settings.gamma, settings.normalise_rewards)
        else:
            self.rewards = RewardScale(1.0, normalise=False)

    def __call__(self, steps: Rollout) -> Rollout:
        """The steps as networks learn from them: with features for observations, and scaled rewards."""
        return replace(
            steps,
            observations=self.observations(steps.observations),
            next_observations=self.observations(steps.next_observations),
            rewards=self.rewards(steps.rewards),
        )

    def state(self) -> State:
        return state_of_parts({"observations": self.observations, "rewards": self.rewards})

    def restore(self, saved: SavedState) -> None:
        self.observations.restore(saved.part("observations"))
        if (rewards := saved.part("rewards")).arrays:  # An agent alone has none.
            self.rewards.restore(rewards)
