"""Stepping each copy of an environment in a process of its own, through Gymnasium's `AsyncVectorEnv`.

Each process holds the same `Episode` that would otherwise step in turn, so the numbers and the checkpoints
are the same. Messages between the processes are pickled, and both ends are this run's own.
"""

import atexit
import math
import multiprocessing
import os
import threading
import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import gymnasium as gym
import numpy as np
from gymnasium.vector import AsyncVectorEnv, AutoresetMode

from workbench.control.envs.spaces import Array, Spaces
from workbench.control.envs.wrappers.monitor import Summary
from workbench.control.rollouts.environments import (
    Behaviour,
    Environments,
    Episode,
    episode_means,
    first_seeds,
)
from workbench.control.rollouts.rollout import Rollout
from workbench.control.trainers.setup import Setup
from workbench.control.trainers.state import SavedState, State, within
from workbench.experiment.control.experiment import ControlTask
from workbench.runs.metrics.log import Metrics
from workbench.system.processes import describe_error, kill_tree, on_request_to_stop
from workbench.training.reproducibility import seed_shared_generators

_SECONDS_TO_CLOSE = 5


class WorkerError(RuntimeError):
    """Whatever went wrong in a copy's process, as text. The exception itself might not pickle."""


def python_environments(setup: Setup, envs: int) -> "Environments | ParallelEnvironments":
    is_parallel = setup.context.experiment.training.parallel_envs and envs > 1
    return ParallelEnvironments(setup, envs) if is_parallel else Environments(setup, envs)


class ParallelEnvironments:
    """`Environments`, whose copies all step at once."""

    def __init__(self, setup: Setup, envs: int) -> None:
        self._setup, self._envs = setup, envs
        self._finished: list[Summary] = []
        shared = _CopySetup(setup.task, setup.spaces, setup.saved_tensors, setup.first_step)
        copies = [partial(_Copy, shared, index, seed) for index, seed in enumerate(first_seeds(setup, envs))]
        # By default it would reset on the next step, which makes a false transition. And forking is not safe
        # in a process with threads.
        self._vector: AsyncVectorEnv[Any, Any] = AsyncVectorEnv(
            copies, shared_memory=False, context="spawn", daemon=False, autoreset_mode=AutoresetMode.SAME_STEP
        )
        atexit.register(self.close)
        with self._watching():
            self._current, infos = self._vector.reset()
        self._pass_on_notices(infos)

    def play(self, behaviour: Behaviour, noise: Array, playing: Array, once: bool) -> Rollout:
        rollout = Rollout.blank(self._setup.spaces, self._envs, len(noise))
        by_step = rollout.map(lambda array: array.swapaxes(0, 1))
        for step, step_noise in enumerate(noise):
            by_step.observations[step] = self._current
            by_step.actions[step] = actions = behaviour(self._current, step_noise)
            orders = np.column_stack([playing, actions.reshape(self._envs, -1)]).astype(np.float64)
            with self._watching():
                self._current, rewards, terminated, truncated, infos = self._vector.step(orders)
            ended = terminated | truncated
            by_step.rewards[step], by_step.terminated[step], by_step.ended[step] = rewards, terminated, ended
            by_step.next_observations[step][playing] = self._current[playing]
            for index in np.flatnonzero(ended):
                by_step.next_observations[step, index] = infos["final_obs"][index]
                self._finished.append(infos["finished"][index])
                playing[index] = not once
            self._pass_on_notices(infos)
            if not playing.any():
                break
            self._setup.heartbeat()
        return rollout

    def episode_metrics(self) -> Metrics:
        finished, self._finished = self._finished, []
        return episode_means(finished)

    def state(self) -> State:
        with self._watching():
            states = [within(str(index), state) for index, state in enumerate(self._vector.call("saved"))]
        return {name: array for state in states for name, array in state.items()}

    def restore(self, saved: SavedState) -> None:
        with self._watching():
            self._vector.call("restore", [saved.part(str(index)) for index in range(self._envs)])
            self._current, infos = self._vector.reset()
        self._pass_on_notices(infos)

    def observation_statistics(self) -> State:
        with self._watching():
            return dict(self._vector.call("observation_statistics")[0])

    def close(self) -> None:
        """Each environment gets a moment to close by itself."""
        atexit.unregister(self.close)
        vector = self._vector
        if not vector.closed:
            vector.closed = True  # Its own way to close would wait for ever for a process that hangs.
            for pipe in filter(None, vector.parent_pipes):
                with suppress(OSError):
                    pipe.send(("close", None))
            for process in vector.processes:
                process.join(_SECONDS_TO_CLOSE)
                if process.is_alive() and process.pid:
                    kill_tree(process.pid)
                    process.join()

    def _pass_on_notices(self, infos: dict[str, Any]) -> None:
        for notices in filter(None, infos.get("notices", ())):
            for notice in notices:
                self._setup.notify(notice)

    @contextmanager
    def _watching(self) -> Iterator[None]:
        """Names a process that has died, and leaves none behind after an error."""
        try:
            yield
        except (EOFError, OSError):
            self.close()
            codes = [(index, each.exitcode) for index, each in enumerate(self._vector.processes)]
            index, code = next((pair for pair in codes if pair[1]), codes[0])
            raise WorkerError(
                f"The process of copy {index} of {self._setup.task.title()} ended with status {code}. It may "
                "have crashed or run out of memory, and the run's log may say more."
            ) from None
        except WorkerError:
            self.close()
            raise


@dataclass(frozen=True)
class _CopySetup:
    task: ControlTask
    spaces: Spaces
    saved_tensors: State
    first_step: int
    notices: list[str] = field(default_factory=list)

    def notify(self, notice: str) -> None:
        self.notices.append(notice)


class _Copy(gym.Env):
    """An `Episode` in the form that a vector environment steps.

    Its observation is the packed one. Its action is 1 and the agent's action, or 0 while it waits.
    """

    def __init__(self, setup: _CopySetup, index: int, seed: int) -> None:
        self._setup, self._index, self._seed = setup, index, seed
        observations, self._actions = setup.spaces.observations, setup.spaces.actions
        self.observation_space = gym.spaces.Box(0, 1, (observations.columns,), observations.dtype)
        self.action_space = gym.spaces.Box(0, 1, (1 + math.prod(self._actions.stored_shape),), np.float64)
        self._made: Episode | None = None
        self._has_ended = False

    @property
    def _episode(self) -> Episode:
        """Made at first use, because the vector environment also makes a `_Copy` in the run's own process."""
        if self._made is None:
            on_request_to_stop(lambda: None)  # The run needs its state for the last checkpoint.
            threading.Thread(target=_exit_with_the_run, daemon=True).start()
            seed_shared_generators(self._seed, 0)
            self._made = Episode(self._setup, self._seed)
        return self._made

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> Any:
        """It leaves an episode that has not ended as it is."""
        with self._naming_errors():
            info = {"finished": self._episode.finish()} if self._has_ended else {}
            self._has_ended = False
            return self._episode.observation, info | self._notices()

    def step(self, order: Array) -> Any:
        if not order[0]:
            return self._episode.observation, 0.0, False, False, {}
        action = order[1:].astype(self._actions.dtype).reshape(self._actions.stored_shape)
        with self._naming_errors():
            reward, terminated, self._has_ended = self._episode.step(action.tolist())
        info = {} if self._has_ended else self._notices()
        return self._episode.observation, reward, terminated, self._has_ended and not terminated, info

    def saved(self) -> State:
        return self._episode.state()

    def restore(self, of_each: Sequence[SavedState]) -> None:
        with self._naming_errors():
            self._episode.restore(of_each[self._index])

    def observation_statistics(self) -> State:
        return self._episode.observation_statistics()

    def close(self) -> None:
        if self._made:
            self._made.close()

    def _notices(self) -> dict[str, Any]:
        notices, self._setup.notices[:] = list(self._setup.notices), []
        return {"notices": notices} if notices else {}

    @contextmanager
    def _naming_errors(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            traceback.print_exc()
            title = self._setup.task.title()
            raise WorkerError(f"Copy {self._index} of {title} failed with {describe_error(error)}") from None


def _exit_with_the_run() -> None:
    if run := multiprocessing.parent_process():
        run.join()
        os._exit(1)
