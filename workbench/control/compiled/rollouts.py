"""The one compiled rollout loop: a network playing a twin."""

from typing import NamedTuple

import numpy as np

from workbench.control.compiled.acting import Behaviour, Encoding, choose
from workbench.control.compiled.envs.episodes import TwinEpisodes
from workbench.control.compiled.envs.stepping import Copies, Transitions, finish, step
from workbench.control.compiled.envs.twins import Twin
from workbench.control.compiled.kernels import Doubles, Flags, Flags2, Floats2, Floats3, kernel
from workbench.control.compiled.mlp import Mlp
from workbench.control.envs.spaces import Array
from workbench.control.rollouts.collector import Playable
from workbench.control.rollouts.parallel import python_environments
from workbench.control.rollouts.rollout import Rollout
from workbench.control.trainers.setup import Setup
from workbench.control.trainers.state import SavedState, State, within

_STEPS_BETWEEN_HEARTBEATS = 8192


class _Record(NamedTuple):
    """A `Rollout` for a kernel. Every twin's action is one number."""

    observations: Floats3
    actions: Floats2
    rewards: Floats2
    next_observations: Floats3
    terminated: Flags2
    ended: Flags2


@kernel
def _play(
    mlp: Mlp, encoding: Encoding, rule: int, amount: float, actions: Floats2,
    copies: Copies, table: Transitions, finished: Doubles,
    noise: Floats3, first_step: int, playing: Flags, once: bool, record: _Record,
) -> None:  # fmt: skip
    envs, columns = copies.observations.shape
    for at in range(first_step, first_step + len(noise)):
        choose(mlp, encoding, rule, amount, copies.observations, noise[at - first_step], actions)
        for env in range(envs):
            if not playing[env]:
                continue
            for column in range(columns):
                record.observations[env, at, column] = copies.observations[env, column]
            reward, terminated, ended = step(copies, table, env, np.float64(actions[env, 0]))
            for column in range(columns):
                record.next_observations[env, at, column] = copies.observations[env, column]
            record.actions[env, at], record.rewards[env, at] = actions[env, 0], reward
            record.terminated[env, at], record.ended[env, at] = terminated, ended
            if ended:
                finish(copies, table, env, finished)
                playing[env] = not once


class TwinEnvironments:
    """`Environments`, for a twin."""

    def __init__(self, setup: Setup, twin: Twin, envs: int) -> None:
        self._setup, self._envs, self._episodes = setup, envs, TwinEpisodes(setup, twin, envs)
        self.episode_metrics = self._episodes.episode_metrics

    def play(self, behaviour: Behaviour, noise: Array, playing: Array, once: bool) -> Rollout:
        episodes, spaces = self._episodes, self._setup.spaces
        rollout = Rollout.blank(spaces, self._envs, len(noise))
        record = _Record(**vars(rollout) | {"actions": np.zeros_like(rollout.rewards)})
        policy = behaviour.mlp, behaviour.encoding, behaviour.rule, behaviour.amount, behaviour.actions
        world = episodes.copies(len(noise)), episodes.table, episodes.finished
        at_once = max(1, _STEPS_BETWEEN_HEARTBEATS // self._envs)
        for start in range(0, len(noise), at_once):
            _play(*policy, *world, noise[start : start + at_once], start, playing, once, record)
            self._setup.heartbeat()
        rollout.actions[...] = record.actions.reshape(rollout.actions.shape)
        return rollout

    def state(self) -> State:
        states = [within(str(index), self._episodes.state_of(index)) for index in range(self._envs)]
        return {name: array for state in states for name, array in state.items()}

    def restore(self, saved: SavedState) -> None:
        for index in range(self._envs):
            self._episodes.restore_one(index, saved.part(str(index)))

    def close(self) -> None:
        """It holds nothing but arrays."""


def fastest_environments(setup: Setup, envs: int) -> Playable:
    """Twins where the task has one. Any other environment steps in Python."""
    twin = Twin.of(setup.task)
    return TwinEnvironments(setup, twin, envs) if twin else python_environments(setup, envs)
