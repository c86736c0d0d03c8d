"""Playing every seed's environments in step, and recording what happened."""

from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from workbench.control.envs.factory import make_environment
from workbench.control.envs.spaces import Array, Spaces
from workbench.control.rollouts.episode_state import EpisodeState, RandomState, Replayer, random_state
from workbench.control.rollouts.random_streams import reset_seeds, stream
from workbench.control.trainers.state import SavedState, State, as_array, copies, within
from workbench.experiment.control.experiment import ControlTask
from workbench.runs.metrics.log import Metrics

Behaviour = Callable[[Array, Array], Array]
"""Picks actions from packed observations and noise, all [members, envs, ...].

The noise is Gumbel for discrete actions, where argmax(logits + noise) is a sample, and normal otherwise.
"""

BLOCK = 64
"""Whole episodes are padded to a multiple of this many steps."""


@dataclass(frozen=True)
class Rollout:
    """Arrays of [members, envs, steps, ...]. No step spans two episodes."""

    observations: Array
    actions: Array
    rewards: Array
    next_observations: Array
    """Where an episode ends, its final observation and not the next one's first."""
    terminated: Array
    ended: Array
    """Terminated, or cut short by the time limit."""
    played: Array
    """False for padding."""


class Collector:
    """Holds `envs` environments for each member, and resets one as soon as its episode ends."""

    def __init__(
        self,
        task: ControlTask,
        spaces: Spaces,
        seeds: Sequence[int],
        envs: int,
        heartbeat: Callable[[], None],
    ) -> None:
        self._spaces, self._shape, self._heartbeat = spaces, (len(seeds), envs), heartbeat
        self._random = [stream(seed, "actions") for seed in seeds]
        self._environments = [make_environment(task) for _ in range(len(seeds) * envs)]
        self._starts = starts = [start for seed in seeds for start in reset_seeds(envs, seed, "environments")]
        resets = zip(self._environments, starts, strict=True)
        self._observations = np.concatenate(
            [spaces.observations.pack([environment.reset(seed=start)[0]]) for environment, start in resets]
        )
        self._returns = [0.0] * len(starts)
        self._lengths = [0] * len(starts)
        self._beginnings: list[RandomState | None] = [None] * len(starts)
        self._recent_actions = deque([self._blank_actions(0)])
        """Blocks of [steps, environments, ...], as far back as the longest unfinished episode."""
        self._recent_steps = 0
        self._finished: list[list[tuple[float, int]]] = [[] for _ in seeds]
        self.active = np.ones(len(seeds), bool)
        """The members that still train; the others' environments rest."""
        self.steps = np.zeros(len(seeds), np.int64)

    def collect(self, behaviour: Behaviour, steps: int) -> Rollout:
        """`steps` steps in each environment, continuing from where the last call left off."""
        return self._play(behaviour, steps, self._active_environments(), once=False)

    def collect_episodes(self, behaviour: Behaviour) -> Rollout:
        """One whole episode in each environment."""
        playing, blocks = self._active_environments(), []
        while playing:
            blocks.append(self._play(behaviour, BLOCK, playing, once=True))
        arrays = zip(*(vars(block).values() for block in blocks), strict=True)
        return Rollout(*(np.concatenate(pieces, axis=2) for pieces in arrays))

    def episode_metrics(self, member: int) -> Metrics:
        """Means over the episodes that the member has finished since the last call."""
        finished, self._finished[member] = self._finished[member], []
        if not finished:
            return {}
        returns, lengths = zip(*finished, strict=True)
        return {"reward/mean": sum(returns) / len(finished), "episode/length": sum(lengths) / len(finished)}

    def save_episodes(self, member: int) -> State:
        """Its random stream, and the episode that each of its environments is in."""
        envs, state = self._shape[1], {"random": as_array(self._random[member].bit_generator.state)}
        for place, index in enumerate(range(member * envs, (member + 1) * envs)):
            environment, observation = self._environments[index], self._observations[index]
            episode = EpisodeState.of(environment, self._beginnings[index], observation, self._returns[index])
            actions = np.concatenate([block[:, index] for block in self._recent_actions])
            own = {"actions": actions[len(actions) - self._lengths[index] :], "observation": observation}
            state |= within(str(place), copies(own) | episode.arrays())
        return state

    def restore_episodes(self, member: int, saved: SavedState, replayer: Replayer) -> None:
        envs, random = self._shape[1], self._random[member]
        random.bit_generator.state = saved.plain("random")
        for place, index in enumerate(range(member * envs, (member + 1) * envs)):
            own, environment = saved.part(str(place)), self._environments[index]
            episode, actions = EpisodeState.read(own), own["actions"]
            taken = self._spaces.actions.for_environment(actions) if len(actions) else []
            if replayer.replay(environment, self._starts[index], episode, taken) is not None:
                self._observations[index], self._beginnings[index] = own["observation"], episode.beginning
                self._returns[index], self._lengths[index] = episode.earned, len(actions)
                self._restore_actions(index, actions)
            else:
                self._reset(index)

    def close(self) -> None:
        for environment in self._environments:
            environment.close()

    def _active_environments(self) -> list[int]:
        return np.flatnonzero(self.active.repeat(self._shape[1])).tolist()

    def _play(self, behaviour: Behaviour, steps: int, playing: list[int], once: bool) -> Rollout:
        """With `once`, an environment leaves `playing` when its episode ends."""
        (members, envs), actions = self._shape, self._spaces.actions
        size = (steps, members * envs)
        record = Rollout(
            observations=np.zeros((steps, *self._observations.shape), np.float32),
            actions=self._blank_actions(steps),
            rewards=np.zeros(size, np.float32),
            next_observations=np.zeros((steps, *self._observations.shape), np.float32),
            terminated=np.zeros(size, bool),
            ended=np.zeros(size, bool),
            played=np.zeros(size, bool),
        )
        noise = self._noise(steps, {index // envs for index in playing})
        for step in range(steps):
            record.observations[step] = self._observations
            chosen = behaviour(self._observations.reshape(members, envs, -1), noise[step])
            record.actions[step] = chosen.reshape(record.actions.shape[1:])
            ended = self._step(record, step, playing, actions.for_environment(chosen))
            if once and ended:
                playing[:] = [index for index in playing if index not in ended]
                if not playing:
                    break
            if step % BLOCK == BLOCK - 1:
                self._heartbeat()
        self.steps += record.played.reshape(steps, members, envs).sum((0, 2))
        self._keep_actions(record.actions)
        by_member = (
            array.swapaxes(0, 1).reshape(members, envs, steps, *array.shape[2:])
            for array in vars(record).values()
        )
        return Rollout(*map(np.ascontiguousarray, by_member))

    def _step(self, record: Rollout, step: int, playing: list[int], actions: list[object]) -> list[int]:
        """Take one step in each playing environment, and return those whose episode ended."""
        returns, lengths, pack = self._returns, self._lengths, self._spaces.observations.pack
        observations, rewards, ended = [], [], []
        for index in playing:
            observation, reward, terminated, truncated, _ = self._environments[index].step(actions[index])
            observations.append(observation)
            rewards.append(reward := float(reward))
            returns[index] += reward
            lengths[index] += 1
            if terminated or truncated:
                record.terminated[step, index], record.ended[step, index] = terminated, True
                ended.append(index)
        where = slice(None) if len(playing) == len(returns) else playing
        record.next_observations[step, where] = self._observations[where] = pack(observations)
        record.rewards[step, where], record.played[step, where] = rewards, True
        for index in ended:
            self._finished[index // self._shape[1]].append((returns[index], lengths[index]))
            self._reset(index)
        return ended

    def _reset(self, index: int) -> None:
        environment = self._environments[index]
        self._returns[index], self._lengths[index] = 0.0, 0
        self._beginnings[index] = random_state(environment)
        self._observations[index] = self._spaces.observations.pack([environment.reset()[0]])[0]

    def _blank_actions(self, steps: int) -> Array:
        size, actions = (steps, len(self._environments)), self._spaces.actions
        return np.zeros(size, np.int64) if actions.discrete else np.zeros((*size, actions.size), np.float32)

    def _keep_actions(self, actions: Array) -> None:
        recent, needed = self._recent_actions, max(self._lengths)
        recent.append(actions)
        self._recent_steps += len(actions)
        while len(recent) > 1 and self._recent_steps - len(recent[0]) >= needed:
            self._recent_steps -= len(recent.popleft())

    def _restore_actions(self, index: int, actions: Array) -> None:
        """Put a restored episode's actions among the recent ones, for the next checkpoint."""
        if (missing := len(actions) - self._recent_steps) > 0:
            padded = np.concatenate([self._blank_actions(missing), *self._recent_actions])
            self._recent_actions = deque([padded])
            self._recent_steps = len(actions)
        if len(actions):
            self._recent_actions[0][-len(actions) :, index] = actions

    def _noise(self, steps: int, members: set[int]) -> Array:
        actions = self._spaces.actions
        size = (steps, self._shape[1], actions.size)
        noise = np.zeros((steps, *self._shape, actions.size), np.float32)
        for member in members:
            random = self._random[member]
            noise[:, member] = random.gumbel(size=size) if actions.discrete else random.standard_normal(size)
        return noise
