"""Playing a few random episodes before training, to name what is wrong with an environment.

It plays a copy of its own, from seeds of its own, so training draws the same numbers with it as without.
"""

import time
import warnings
from collections.abc import Callable, Iterator
from copy import deepcopy
from dataclasses import dataclass, field
from statistics import median
from typing import Any

import numpy as np

from workbench.control.envs.checks.findings import Finding, Report
from workbench.control.envs.checks.values import name_of_number
from workbench.control.envs.factory import episode_limit, make_environment
from workbench.control.envs.masks import random_action
from workbench.control.envs.spaces import Array, Observations
from workbench.control.envs.suites import ATARI, is_from_a_library
from workbench.control.envs.wrappers.monitor import Monitor
from workbench.control.envs.wrappers.state import WrapperState, observation_statistics
from workbench.experiment.control.experiment import FALLBACK_EPISODE_STEPS, ControlTask
from workbench.system.translation import tr
from workbench.system.user_code import names_code

_EPISODES = 5
_STEPS = FALLBACK_EPISODE_STEPS
_SECONDS = 2.0
_STEPS_TO_TIME = 5
_STEPS_TO_REPEAT = 50
_FEWEST_STEPS_TO_JUDGE = 100
_SLOW_SECONDS = 0.002
"""Sending a step to another process and back takes about a tenth of this."""
_FIRST_SEED = 1234


@dataclass
class _Play:
    """The beginning of an episode, or all of it."""

    observations: list[Array] = field(default_factory=list)
    actions: list[Any] = field(default_factory=list)
    rewards: list[float] = field(default_factory=list)
    ended: bool = False
    own_seed: int | None = None
    """What Gymnasium's reset was in the end given."""


def check_environment(task: ControlTask, heartbeat: Callable[[], None] = lambda: None) -> Report:
    """`probe` comes first, and refuses what cannot be played at all."""
    faults: list[str] = []
    with (
        make_environment(task, notify=faults.append) as environment,
        warnings.catch_warnings(action="ignore"),
    ):
        trial, findings = _Trial(environment, task.title(), heartbeat), []
        is_known = is_from_a_library(environment) and not any(
            map(names_code, (task.env, *(wrapper.name for wrapper in task.wrappers)))
        )
        try:
            if is_known:
                trial.play(_FIRST_SEED, _STEPS_TO_TIME)
            else:
                findings += trial.examine()
        except Exception as error:  # Training may never meet it, and if it does, it saves the traceback.
            faults.append(
                tr(
                    "{title} failed under random actions. After {steps:,} steps it raised {kind}: {error}",
                    title=task.title(),
                    steps=len(trial.seconds),
                    kind=type(error).__name__,
                    error=str(error)[:300],
                )
            )
        findings += [*trial.speed(), *_hints(environment, task)]
    return Report(len(trial.plays), (*map(Finding, faults), *findings))


class _Trial:
    def __init__(self, environment: Monitor, title: str, heartbeat: Callable[[], None]) -> None:
        self._environment, self._title, self._heartbeat = environment, title, heartbeat
        self._observations = Observations.of(environment.observation_space)
        self._deadline = time.perf_counter() + _SECONDS
        self.plays: list[_Play] = []
        self.seconds: list[float] = []
        """That each step took."""
        environment.action_space = deepcopy(environment.action_space)  # All copies may share the class's.
        environment.action_space.seed(_FIRST_SEED)

    def examine(self) -> list[Finding]:
        wrappers = WrapperState(self._environment)
        # Short episodes may all miss a rare reward, so it looks on for one.
        while len(self.plays) < _EPISODES or not self._has_earned():
            self.plays.append(self.play(_FIRST_SEED + len(self.plays), _STEPS))
            if len(self.seconds) >= _STEPS or time.perf_counter() > self._deadline:
                break
        wrappers.load({})
        first, self._deadline = self.plays[0], time.perf_counter() + _SECONDS / 2
        again = self.play(_FIRST_SEED, min(_STEPS_TO_REPEAT, len(first.actions)), first.actions)
        return [*self._seeding(first, again), *self._ending(), *self._rewards(), *self._scales()]

    def play(self, seed: int, steps: int, actions: list[Any] | None = None) -> _Play:
        environment, pack = self._environment, self._observations.pack_one
        observation, info = environment.reset(seed=seed)
        play = _Play([pack(observation)], own_seed=environment.unwrapped._np_random_seed)
        while len(play.actions) < steps and not play.ended:
            step = len(play.actions)
            # Once the episodes differ, the first one's action may be an illegal one.
            if actions and not np.array_equal(play.observations[-1], self.plays[0].observations[step], True):
                break
            play.actions.append(actions[step] if actions else random_action(environment, observation, info))
            began = time.perf_counter()
            observation, reward, terminated, truncated, info = environment.step(deepcopy(play.actions[-1]))
            self.seconds.append(time.perf_counter() - began)
            play.rewards.append(reward)
            play.ended = terminated or truncated
            if step < _STEPS_TO_REPEAT or self._observations.numbers <= 1024:  # Frames are large.
                play.observations.append(pack(observation))
            self._heartbeat()
            if time.perf_counter() > self._deadline:
                break
        return play

    def speed(self) -> Iterator[Finding]:
        if len(self.seconds) >= 3 and median(self.seconds) > _SLOW_SECONDS:
            text = tr(
                "{title} is slow to step. With training.parallel_envs = true, each copy of it steps in a "
                "process of its own.",
                title=self._title,
            )
            yield Finding(text, "slow")

    def _has_earned(self) -> bool:
        return any(any(play.rewards) for play in self.plays)

    def _seeding(self, first: _Play, again: _Play) -> Iterator[Finding]:
        pairs: list[tuple[Any, Any]] = [
            *zip(first.observations, again.observations, strict=False),
            *zip(first.rewards, again.rewards, strict=False),
        ]
        seeds = {play.own_seed for play in self.plays}
        if not all(np.allclose(one, other, atol=1e-6, equal_nan=True) for one, other in pairs):
            yield Finding(
                tr(
                    "{title} ignores its seed, or keeps state between episodes. The same seed and actions "
                    "gave a different episode, so runs may not repeat or resume exactly. Call "
                    "super().reset(seed=seed), and draw only from self.np_random.",
                    title=self._title,
                )
            )
        elif len(self.plays) > 1 and len(seeds) == 1 and (fixed := seeds.pop()) not in (None, -1):
            yield Finding(
                tr(
                    "{title} ignores its seed. It always seeds itself with {fixed}, so all runs and their "
                    "evaluations meet the same episodes. Call super().reset(seed=seed).",
                    title=self._title,
                    fixed=fixed,
                )
            )

    def _ending(self) -> Iterator[Finding]:
        """`Monitor` tells of an episode that meets the limit for environments that declare none."""
        first, limit = self.plays[0], episode_limit(self._environment)
        if not first.ended and len(first.actions) >= _STEPS and limit > 100 * _STEPS:
            text = tr(
                "An episode of {title} had not ended after {steps:,} steps, and may last {limit:,}. The "
                "reward curve and each evaluation wait for episodes to end. task.max_episode_steps cuts them "
                "sooner.",
                title=self._title,
                steps=_STEPS,
                limit=limit,
            )
            yield Finding(text, "hint")

    def _rewards(self) -> Iterator[Finding]:
        steps = sum(len(play.rewards) for play in self.plays)
        if not self._has_earned() and steps >= _FEWEST_STEPS_TO_JUDGE:
            text = tr(
                "The reward of {title} was always zero under random actions. That is normal where only a "
                "distant goal pays, and learning begins once the agent reaches it. Otherwise, check the "
                "reward that step returns.",
                title=self._title,
            )
            yield Finding(text, "hint")

    def _scales(self) -> Iterator[Finding]:
        rows = np.stack([row for play in self.plays for row in play.observations]).astype(float)
        sizes: dict[str, float] = {}
        column = 0
        for part in self._observations.parts:
            if not (part.ranges or part.looks_like_image):
                values = np.abs(rows[:, column : column + part.size])
                largest = np.where(np.isfinite(values), values, 0).max(0)
                sizes |= {name_of_number(part.path, part.shape, at): size for at, size in enumerate(largest)}
            column += part.size
        sizes = {name: size for name, size in sizes.items() if size > 1e-9}
        if not sizes:
            return
        large, small = max(sizes, key=sizes.__getitem__), min(sizes, key=sizes.__getitem__)
        # Physics often has a few tiny numbers beside ordinary ones, and that does little harm.
        if sizes[large] > (1e3 if sizes[large] > 100 else 1e5) * sizes[small]:
            text = tr(
                "The observations of {title} have very different scales. While {large} reached {most:.3g}, "
                "{small} reached only {least:.3g}, so a network will hardly notice it. Set "
                "algorithm.normalise_observations = true, or rescale them.",
                title=self._title,
                large=large,
                most=sizes[large],
                small=small,
                least=sizes[small],
            )
            yield Finding(text, "scales")


def _hints(environment: Monitor, task: ControlTask) -> Iterator[Finding]:
    if environment.fallback and is_from_a_library(environment):
        text = tr(
            "{title} declares no time limit, so episodes are cut after {steps:,} steps. "
            "task.max_episode_steps changes that.",
            title=task.title(),
            steps=FALLBACK_EPISODE_STEPS,
        )
        yield Finding(text, "hint")
    is_raw = ATARI.has(environment) and environment.observation_space.shape == (210, 160, 3)
    if is_raw and not task.wrappers:
        yield Finding(
            tr(
                "The agent sees single, full-size frames of {title}. Atari games are usually trained with "
                "the wrappers AtariPreprocessing and FrameStackObservation.",
                title=task.title(),
            ),
            "hint",
        )
    if any(wrapper.arguments.get("terminal_on_life_loss") for wrapper in task.wrappers):
        text = tr(
            "Training episodes end with the first life, so their reward is one life's. Evaluation plays "
            "whole games."
        )
        yield Finding(text, "hint")
    if observation_statistics(environment):
        text = tr(
            "NormalizeObservation keeps its statistics outside the network. Evaluation and playback use "
            "those of training, but an export only lists them. With algorithm.normalise_observations in "
            "its place, the export is complete."
        )
        yield Finding(text, "hint")
