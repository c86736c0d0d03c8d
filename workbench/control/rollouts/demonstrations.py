"""An expert's steps: recording them from a run, and reading them from a file.

A file is JSON Lines, one step to a line, with the observation and action as the environment has them:
`{"episode": 0, "observation": [0.01, 0.2, -0.03, 0.1], "action": 1, "reward": 1.0}`.
`episode` and `reward` may be left out; they serve only to show the expert's return. Where the environment
masks its actions, `action_mask` holds the step's mask.
"""

import gzip
import os
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import orjson

from workbench.control.agent import Agent
from workbench.control.checkpoints import open_saved
from workbench.control.envs.factory import make_environment
from workbench.control.envs.masks import find_mask, split_mask
from workbench.control.envs.spaces import Array, Spaces
from workbench.control.envs.wrappers.state import use_statistics
from workbench.control.rollouts.random_streams import reset_seeds
from workbench.experiment.control.experiment import ControlExperiment, ControlTask
from workbench.experiment.control.settings import CloningSettings, GailSettings, ImitationSettings
from workbench.runs.run import Run
from workbench.runs.store import RunStore
from workbench.system.errors import InputError
from workbench.system.translation import tr
from workbench.training.protocol import Context

SETTING = "algorithm.demonstrations"


@dataclass(frozen=True)
class Demonstrations:
    observations: Array
    """Packed, [steps, columns]."""
    actions: Array
    mean_return: float | None

    def summary(self) -> str:
        if self.mean_return is None:
            return tr("The demonstrations hold {count:,} steps.", count=len(self.actions))
        return tr(
            "The demonstrations hold {count:,} steps, with a mean return of {mean_return:.4g}.",
            count=len(self.actions),
            mean_return=self.mean_return,
        )

    def metrics(self) -> dict[str, float]:
        return {} if self.mean_return is None else {"imitation/expert_return": self.mean_return}

    def sample(self, size: int, random: np.random.Generator) -> tuple[Array, Array]:
        """Observations and actions, [size, ...]."""
        rows = random.integers(len(self.actions), size=size)
        return self.observations[rows], self.actions[rows]


def record(agent: Agent, task: ControlTask, episodes: int) -> Iterator[bytes]:
    """The lines of a file of the agent's greedy episodes."""
    spaces = agent.spaces
    with make_environment(task) as environment:
        use_statistics(environment, agent.tensors)
        for episode, start in enumerate(reset_seeds(episodes, 0, "recording")):
            (observation, info), memory, ended = environment.reset(seed=start), agent.blank_memory(1), False
            while not ended:
                packed = spaces.read(environment, observation, info, is_first=False)[None]
                memory = agent.remember(packed, memory)
                (action,) = spaces.actions.for_environment(agent.act(packed, memory))
                step = {"episode": episode, "observation": _plain(observation), "action": _plain(action)}
                if (
                    spaces.observations.mask
                    and (mask := find_mask(environment, observation, info)) is not None
                ):
                    groups = split_mask(mask, spaces.actions.counts or (spaces.actions.size,))
                    step["action_mask"] = np.concatenate(groups).astype(int).tolist()
                observation, reward, terminated, truncated, info = environment.step(action)
                yield orjson.dumps(step | {"reward": float(reward)}, option=orjson.OPT_APPEND_NEWLINE)
                ended = terminated or truncated


def find_source(settings: ImitationSettings, store: RunStore) -> Run | Path:
    name = settings.demonstrations
    if not name:
        raise InputError(
            "There is nothing to imitate. Name a run or a recorded file, or train an expert first.",
            SETTING,
        )
    if run := store.lookup(name):
        return run
    if os.path.isfile(name):  # noqa: PTH113 - pathlib raises on odd text
        return Path(name)
    raise InputError(
        "'{name}' is neither a run in {folder} nor a file. Check the id or path.",
        SETTING,
        name=name,
        folder=store.folder,
    )


def load(
    context: Context[ControlExperiment, CloningSettings | GailSettings], spaces: Spaces
) -> Demonstrations:
    context.announce("Reading the demonstrations", None)
    source, episodes = find_source(context.settings, context.store), context.settings.demonstration_episodes
    expert = read_file(source, spaces) if isinstance(source, Path) else _record_run(source, episodes, spaces)
    context.notify(expert.summary())
    return expert


def _record_run(source: Run, episodes: int, spaces: Spaces) -> Demonstrations:
    """A run's best checkpoint is recorded in its own environment, which must have the same spaces."""
    try:
        expert = open_saved(source, "best")
    except InputError as error:
        raise InputError(error.problems[0].message, SETTING) from error
    task = expert.experiment.task
    if not expert.agent.spaces.matches(spaces):
        raise InputError(
            "Run {id} trained on {title}, whose observations or actions differ from this task's. Choose a "
            "run on the same environment.",
            SETTING,
            id=source.id,
            title=task.title(),
        )
    return parse(record(expert.agent, task, episodes), spaces, f"Run {source.id}")


def read_file(path: Path, spaces: Spaces) -> Demonstrations:
    try:
        with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as file:
            return parse(file, spaces, str(path))
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(
            "{path} cannot be read: {error}. Record it again.", SETTING, path=path, error=error
        ) from None


def parse(lines: Iterable[bytes], spaces: Spaces, source: str) -> Demonstrations:
    observations, actions = [], []
    returns: dict[str, float] = defaultdict(float)
    for number, line in enumerate(lines, start=1):
        if not line.strip():
            continue
        try:
            step = _step(line)
            observations.append(_observation(step["observation"], spaces))
            actions.append(_action(step["action"], spaces))
            if spaces.observations.mask and "action_mask" in step:
                spaces.observations.mask_of(observations[-1])[:] = _mask(
                    step["action_mask"], actions[-1], spaces
                )
        except ValueError as error:
            raise InputError(
                "{source}, line {number}: {error}.", SETTING, source=source, number=number, error=error
            ) from None
        if "episode" in step and isinstance(step.get("reward"), int | float):
            returns[str(step["episode"])] += step["reward"]
    if not actions:
        raise InputError(
            "{source} holds no steps. Record some with `workbench record`.", SETTING, source=source
        )
    mean_return = sum(returns.values()) / len(returns) if returns else None
    return Demonstrations(np.stack(observations), np.stack(actions), mean_return)


def _step(line: bytes) -> dict[str, Any]:
    try:
        step = orjson.loads(line.removeprefix(b"\xef\xbb\xbf"))
    except ValueError:
        step = None
    if not isinstance(step, dict) or not {"observation", "action"} <= step.keys():
        raise ValueError(tr('each line must be a JSON object with an "observation" and an "action"'))
    return step


def _observation(value: Any, spaces: Spaces) -> Array:
    observations = spaces.observations
    try:
        packed = observations.pack([value])
        # A Discrete out of its range has no one-hot feature set.
        lit = observations.features(packed)[0, np.flatnonzero(observations.one_hot)].sum()
        if np.isfinite(packed).all() and lit == sum(len(part.ranges) for part in observations.parts):
            return np.asarray(packed[0])
    except (ValueError, TypeError, LookupError, OverflowError):
        pass
    raise ValueError(
        tr(
            '"observation" must fit this environment, with {columns} finite numbers in range',
            columns=observations.numbers,
        )
    )


def _action(value: Any, spaces: Spaces) -> Array:
    actions = spaces.actions
    if actions.is_factored:
        with suppress(ValueError, TypeError, OverflowError):
            choices = np.array(value, float).reshape(len(actions.counts)) - actions.starts
            if ((choices >= 0) & (choices < actions.counts) & (choices == choices.round())).all():
                return np.asarray(choices, np.int64)
        raise ValueError(
            tr('"action" must be a list of {size} whole numbers in range', size=len(actions.counts))
        )
    if actions.discrete:
        if value not in range(actions.start, actions.start + actions.size):
            raise ValueError(
                tr(
                    '"action" must be a whole number from {first} to {last}',
                    first=actions.start,
                    last=actions.start + actions.size - 1,
                )
            )
        return np.array(value - actions.start, np.int64)
    try:
        if np.isfinite(action := np.array(value, np.float32).reshape(actions.size)).all():
            return actions.from_environment(action)
    except (ValueError, TypeError):
        pass
    raise ValueError(tr('"action" must be a list of {size} finite numbers', size=actions.size))


def _mask(value: Any, action: Array, spaces: Spaces) -> Array:
    with suppress(InputError, ValueError, TypeError):
        allowed = spaces.actions.allowed(value)
        if allowed[action + np.cumsum((0, *spaces.actions.counts[:-1]))].all():
            return allowed
    raise ValueError(
        tr(
            '"action_mask" must be a list of {size} zeros and ones that allows the action',
            size=spaces.actions.size,
        )
    )


def _plain(value: Any) -> Any:
    if isinstance(value, dict):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, tuple | list):
        return [_plain(item) for item in value]
    return np.asarray(value).tolist()
