"""Playing a checkpoint's greedy policy frame by frame. It needs no torch."""

import math
import time
from collections.abc import Generator, Iterator
from contextlib import closing
from dataclasses import replace

import gymnasium as gym
import numpy as np

from workbench.control.agent import Agent
from workbench.control.checkpoints import SavedAgent, open_saved
from workbench.control.envs.conventions import action_names
from workbench.control.envs.masks import ILLEGAL
from workbench.control.envs.rendering import drawing_environment, take_picture, why_no_picture
from workbench.control.envs.spaces import Array
from workbench.control.envs.wrappers.state import use_statistics
from workbench.control.playback.records import Frame
from workbench.control.playback.timeline import EpisodeTrace
from workbench.runs.run import Run

_MOST_STEPS = 5000
_SECONDS_LOOKING_AHEAD = 1.0
_NUMBERS_SHOWN = 16
_DEFAULT_FPS = 10


def play(run: Run, checkpoint: str, seed: int) -> Iterator[Frame]:
    """One episode, as fast as it is asked for. Runs on the same task start alike from the same `seed`."""
    return _episode(open_saved(run, checkpoint), seed)


def watch(run: Run, checkpoint: str, seed: int, start: int) -> Iterator[EpisodeTrace | Frame]:
    """The episode's trace, and then its frames from `start` on, or its last if it ends before."""
    saved = open_saved(run, checkpoint)
    trace, deadline = EpisodeTrace(saved.step), time.monotonic() + _SECONDS_LOOKING_AHEAD
    with closing(_episode(saved, seed, drawn_from=math.inf)) as frames:
        for frame in frames:
            trace.follow(frame)
            if frame.step >= start and time.monotonic() > deadline:
                break
    yield trace
    yield from (frame for frame in _episode(saved, seed, start) if frame.step >= start or frame.ending)


def _episode(saved: SavedAgent, seed: int, drawn_from: float = 0) -> Generator[Frame, None, None]:
    agent, spaces = saved.agent, saved.agent.spaces
    with drawing_environment(saved.experiment.task) as environment:
        use_statistics(environment, agent.tensors)
        names, memory = _names(environment, agent), agent.blank_memory(1)
        no_picture = why_no_picture(environment)
        (observation, info), reward, total, ending = environment.reset(seed=seed), 0.0, 0.0, ""
        for step in range(_MOST_STEPS + 1):
            packed = spaces.read(environment, observation, info, is_first=step == 0, is_last=bool(ending))[
                None
            ]
            memory = agent.remember(packed, memory)
            (action,) = spaces.actions.for_environment(agent.act(packed, memory))
            values = agent.values(packed, memory)
            is_drawn = step >= drawn_from or (ending and math.isfinite(drawn_from))
            frame = Frame(
                picture=take_picture(environment) if is_drawn else None,
                step=step,
                observation=_numbers(packed[0, : min(spaces.observations.numbers, _NUMBERS_SHOWN)]),
                action=_numbers(np.asarray(action)),
                action_names=names,
                value=None if values is None else float(values[0]),
                reward=reward,
                episode_return=total,
                fps=float(environment.metadata.get("render_fps") or _DEFAULT_FPS),
                no_picture=no_picture,
            )
            frame = (_with_choices if agent.chooses else _with_spread)(frame, agent, packed, memory)
            if ending or step == _MOST_STEPS:
                # Nothing follows a terminal state, whatever an untrained corner of the critic says.
                value = 0.0 if ending == "terminated" and values is not None else frame.value
                yield replace(frame, action=None, value=value, ending=ending or "truncated")
                return
            yield frame
            observation, earned, terminated, truncated, info = environment.step(action)
            reward, total = float(earned), total + float(earned)
            ending = "terminated" if terminated else "truncated" if truncated else ""


def _with_choices(frame: Frame, agent: Agent, packed: Array, memory: Array) -> Frame:
    actions, outputs = agent.spaces.actions, agent.outputs(packed, memory)[0]
    best = actions.best(outputs)
    return replace(
        frame,
        action=_numbers(best + np.cumsum((0, *actions.counts[:-1]))) if actions.is_factored else int(best),
        probabilities=_numbers(agent.probabilities(packed, memory)),
        action_values=_numbers(np.where(outputs == ILLEGAL, np.nan, outputs)) if agent.has_q_values else None,
        masked=frozenset(np.flatnonzero(outputs == ILLEGAL).tolist()),
    )


def _with_spread(frame: Frame, agent: Agent, packed: Array, memory: Array) -> Frame:
    """In the environment's own units."""
    actions, stds = agent.spaces.actions, agent.stds(packed)
    centre, unit = actions.scale
    return replace(
        frame,
        mean=_numbers(centre + unit * agent.outputs(packed, memory)),
        spread=None if stds is None else _numbers(unit * stds),
        bounds=tuple(zip(actions.low, actions.high, strict=True)) if actions.is_bounded else (),
    )


def _names(environment: gym.Env, agent: Agent) -> tuple[str, ...]:
    """One for each of the agent's outputs."""
    actions = agent.spaces.actions
    if actions.is_factored:
        return tuple(
            f"action {index} = {start + value}"
            for index, (start, count) in enumerate(zip(actions.starts, actions.counts, strict=True))
            for value in range(count)
        )
    if actions.joint or (agent.chooses and not actions.discrete):
        choices = (
            actions.for_environment(np.arange(actions.size)) if actions.joint else agent.tensors["choices"]
        )
        return tuple(", ".join(f"{level:.3g}" for level in choice.flat) for choice in choices)
    return action_names(environment, actions)


def _numbers(array: Array) -> tuple[float, ...]:
    return tuple(array.ravel().tolist())
