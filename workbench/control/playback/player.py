"""Playing a checkpoint's greedy policy frame by frame. It needs no torch."""

import math
import time
from collections.abc import Generator, Iterator
from contextlib import closing
from dataclasses import replace

import numpy as np

from workbench.control.checkpoints import SavedAgent, open_saved
from workbench.control.envs.conventions import action_names
from workbench.control.envs.rendering import drawing_environment, take_picture
from workbench.control.envs.spaces import Array
from workbench.control.playback.records import Frame
from workbench.control.playback.timeline import EpisodeTrace
from workbench.runs import stored_names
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
    log_std = agent.tensors.get(stored_names.LOG_STD)
    with drawing_environment(saved.experiment.task) as environment:
        names = action_names(environment, spaces.actions)
        if agent.chooses and not spaces.actions.discrete:
            names = tuple(
                ", ".join(f"{level:.3g}" for level in choice) for choice in agent.tensors["choices"]
            )
        observation, reward, total, ending = environment.reset(seed=seed)[0], 0.0, 0.0, ""
        for step in range(_MOST_STEPS + 1):
            packed = spaces.observations.pack([observation])
            (action,) = spaces.actions.for_environment(agent.act(packed))
            outputs, values = agent.outputs(packed)[0], agent.values(packed)
            is_drawn = step >= drawn_from or (ending and math.isfinite(drawn_from))
            frame = Frame(
                picture=take_picture(environment) if is_drawn else None,
                step=step,
                observation=_numbers(packed[0, :_NUMBERS_SHOWN]),
                action=int(outputs.argmax()) if agent.chooses else _numbers(action),
                action_names=names,
                probabilities=_numbers(agent.probabilities(packed)) if agent.chooses else None,
                action_values=None if agent.spec.kind == "policy" else _numbers(outputs),
                mean=None if agent.chooses else _numbers(outputs),
                spread=None if log_std is None else _numbers(np.exp(log_std)),
                value=None if values is None else float(values[0]),
                reward=reward,
                episode_return=total,
                fps=float(environment.metadata.get("render_fps") or _DEFAULT_FPS),
            )
            if ending or step == _MOST_STEPS:
                # Nothing follows a terminal state, whatever an untrained corner of the critic says.
                value = 0.0 if ending == "terminated" and values is not None else frame.value
                yield replace(frame, action=None, value=value, ending=ending or "truncated")
                return
            yield frame
            observation, earned, terminated, truncated, _ = environment.step(action)
            reward, total = float(earned), total + float(earned)
            ending = "terminated" if terminated else "truncated" if truncated else ""


def _numbers(array: Array) -> tuple[float, ...]:
    return tuple(array.ravel().tolist())
