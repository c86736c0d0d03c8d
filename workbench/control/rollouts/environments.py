"""Stepping Gymnasium environments, and remembering their unfinished episodes for a checkpoint."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from workbench.control.envs.factory import make_environment
from workbench.control.envs.spaces import Array
from workbench.control.envs.wrappers.monitor import Summary, info_means
from workbench.control.envs.wrappers.state import WrapperState, observation_statistics, use_statistics
from workbench.control.rollouts.episode_state import EpisodeSetup, EpisodeState, checksums, random_state
from workbench.control.rollouts.random_streams import reset_seeds
from workbench.control.rollouts.rollout import Rollout
from workbench.control.trainers.setup import Setup
from workbench.control.trainers.state import SavedState, State, state_of_parts, within
from workbench.runs.metrics.log import Metrics

Behaviour = Callable[[Array, Array], Array]
"""Picks each environment's action from packed observations, [envs, columns], and noise, [envs, actions].

The noise is Gumbel for discrete actions, where argmax(logits + noise) is a sample, and normal otherwise.
"""


def first_seeds(setup: Setup, envs: int) -> list[int]:
    return reset_seeds(envs, setup.seed, "environments")


def episode_means(finished: Sequence[Summary]) -> Metrics:
    if not finished:
        return {}
    returns, lengths, numbers, trained = zip(*finished, strict=True)
    metrics = {"reward/mean": sum(returns) / len(finished), "episode/length": sum(lengths) / len(finished)}
    if None not in trained:
        metrics["reward/wrapped"] = sum(trained) / len(finished)
    return metrics | info_means(numbers, "info/")


class Episode:
    """One environment, and the episode that it is in. Observations are packed, [columns]."""

    def __init__(self, setup: EpisodeSetup, seed: int) -> None:
        self._setup, self._first_seed = setup, seed
        self._environment = make_environment(setup.task, for_training=True, notify=setup.notify)
        self._wrappers = WrapperState(self._environment)
        # For a fork that begins new episodes. Any other resume goes on to `restore`.
        use_statistics(self._environment, setup.saved_tensors, seen=setup.first_step)
        self._read, self._actions = setup.spaces.read, setup.spaces.actions
        self._start = self._actions.start if self._actions.is_one_choice else None
        self._begin(seed)

    def step(self, action: Any) -> tuple[float, bool, bool]:
        """The reward, and whether the episode terminated and whether it ended."""
        self._taken.append(action)
        if self._start is None:
            (given,) = self._actions.for_environment(np.array(action, self._actions.dtype))
        else:
            given = int(action) + self._start
        observation, reward, terminated, truncated, info = self._environment.step(given)
        self.observation = self._read(self._environment, observation, info, False, terminated or truncated)
        self._earned += reward
        return reward, terminated, terminated or truncated

    def finish(self) -> Summary:
        """Begin the next episode, and sum up this one."""
        finished = self._environment.summary()
        self._begin()
        return finished

    def state(self) -> State:
        episode = EpisodeState.of(self._beginning, self.observation, self._earned, self._checksums())
        return episode.arrays(self._taken, self._actions) | within("wrappers", self._wrappers_at_beginning)

    def restore(self, saved: SavedState) -> None:
        """Play the saved episode again."""
        episode, wrappers = EpisodeState.read(saved), saved.part("wrappers").arrays
        self._wrappers.load(wrappers)
        self._begin(self._first_seed)
        if episode.beginning is not None:
            with suppress(ValueError, TypeError, KeyError):  # It has another kind of generator now.
                self._environment.unwrapped.np_random.bit_generator.state = episode.beginning
            self._wrappers.load(wrappers)
            self._begin()
        ended = any(not self._allows(action) or self.step(action)[2] for action in saved["actions"].tolist())
        replayed = EpisodeState.of(None, self.observation, self._earned, self._checksums())
        if not episode.is_restored(None if ended else replayed, self._setup):
            self._begin()

    def observation_statistics(self) -> State:
        return observation_statistics(self._environment)

    def close(self) -> None:
        self._environment.close()

    def _begin(self, seed: int | None = None) -> None:
        self._beginning = random_state(self._environment) if seed is None else None
        self._wrappers_at_beginning = self._wrappers.save()
        self.observation = self._read(self._environment, *self._environment.reset(seed=seed), True)
        self._earned = 0.0
        self._taken: list[Any] = []

    def _allows(self, action: Any) -> bool:
        """Where an episode does not repeat, a saved action may be an illegal one now."""
        space, actions = self._setup.spaces.observations, self._actions
        firsts = np.cumsum((0, *actions.counts[:-1])) if actions.is_factored else 0
        return not space.mask or bool(space.mask_of(self.observation)[np.add(action, firsts)].all())

    def _checksums(self) -> dict[str, int]:
        return dict(checksums(self._environment))


class Environments:
    """Copies of one environment. Each begins a new episode as soon as it ends one."""

    def __init__(self, setup: Setup, envs: int) -> None:
        self._setup = setup
        self._episodes = [Episode(setup, seed) for seed in first_seeds(setup, envs)]
        self._finished: list[Summary] = []

    def play(self, behaviour: Behaviour, noise: Array, playing: Array, once: bool) -> Rollout:
        """A step for each row of `noise`. With `once`, each leaves `playing` when its episode ends."""
        rollout = Rollout.blank(self._setup.spaces, len(self._episodes), len(noise))
        by_step = rollout.map(lambda array: array.swapaxes(0, 1))
        current = np.stack([episode.observation for episode in self._episodes])
        active = [(index, episode) for index, episode in enumerate(self._episodes) if playing[index]]
        for step, step_noise in enumerate(noise):
            by_step.observations[step] = current
            by_step.actions[step] = actions = behaviour(current, step_noise)
            chosen = actions.tolist()
            for index, episode in active:
                by_step.rewards[step, index], terminated, ended = episode.step(chosen[index])
                by_step.next_observations[step, index] = episode.observation
                if ended:
                    by_step.terminated[step, index], by_step.ended[step, index] = terminated, True
                    self._finished.append(episode.finish())
                    playing[index] = not once
                current[index] = episode.observation
            if once and not (active := [(index, episode) for index, episode in active if playing[index]]):
                break
            self._setup.heartbeat()
        return rollout

    def episode_metrics(self) -> Metrics:
        finished, self._finished = self._finished, []
        return episode_means(finished)

    def state(self) -> State:
        return state_of_parts({str(index): episode for index, episode in enumerate(self._episodes)})

    def restore(self, saved: SavedState) -> None:
        for index, episode in enumerate(self._episodes):
            episode.restore(saved.part(str(index)))

    def observation_statistics(self) -> State:
        return self._episodes[0].observation_statistics()

    def close(self) -> None:
        for episode in self._episodes:
            episode.close()
