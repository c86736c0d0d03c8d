"""Making the environment that a task names, with its wrappers and a time limit."""

import inspect
import warnings
from collections.abc import Callable
from typing import Any

import gymnasium as gym
from gymnasium.envs.registration import EnvSpec, load_env_creator

from workbench.control.envs.graphics import mujoco_without_a_display, pygame_without_a_window
from workbench.control.envs.lookup import OWN, find_spec
from workbench.control.envs.masks import MaskInInfo, observes_mask, random_action
from workbench.control.envs.spaces import Spaces
from workbench.control.envs.suites import ATARI, suite_of, suite_of_id
from workbench.control.envs.wrappers.atari import EndFrozenGame, SeedEachGame
from workbench.control.envs.wrappers.layers import wrap_innermost, wrappers_of
from workbench.control.envs.wrappers.monitor import FallbackLimit, Monitor
from workbench.control.envs.wrappers.named import apply_wrapper, library_name
from workbench.experiment.control.experiment import FALLBACK_EPISODE_STEPS, ControlTask
from workbench.experiment.secrets import with_secrets
from workbench.system.errors import InputError, suggest
from workbench.system.translation import tr


def make_environment(
    task: ControlTask,
    draws: bool = False,
    for_training: bool = False,
    notify: Callable[[str], None] | None = None,
) -> Monitor:
    """With `draws`, `render` gives a picture if the environment can make one.

    Only `for_training` are rewards clipped or normalised as the wrappers ask. `notify` is told of values
    that are not finite or leave their space.
    """
    names = [library_name(wrapper) for wrapper in task.wrappers]
    draws = draws or "AddRenderObservation" in names
    # That wrapper skips frames itself. The game must then not, and a limit must count the agent's steps.
    skips_frames = "AtariPreprocessing" in names
    pygame_without_a_window(draws)
    environment = _make_bare(task, draws, skips_frames)
    if ATARI.has(environment):
        environment = wrap_innermost(environment, SeedEachGame if for_training else EndFrozenGame)
    if observes_mask(environment.unwrapped):
        environment = wrap_innermost(environment, MaskInInfo)
    if not _takes(environment.unwrapped.reset, "options"):
        environment = wrap_innermost(environment, _ResetWithoutOptions)
    if task.max_episode_steps and not skips_frames:
        environment = _with_limit(environment, task.max_episode_steps)
    elif not _declared_limit(environment) and "TimeLimit" not in names:
        environment = FallbackLimit(environment, FALLBACK_EPISODE_STEPS)
    with mujoco_without_a_display(environment):
        for index, wrapper in enumerate(task.wrappers):
            environment = apply_wrapper(environment, wrapper, f"task.wrappers.{index}", for_training)
    if task.max_episode_steps and skips_frames:
        environment = gym.wrappers.TimeLimit(environment, task.max_episode_steps)
    for layer in reversed(list(wrappers_of(environment))):
        if isinstance(layer, gym.wrappers.ClipAction):  # Its infinite bounds would hide the real ones.
            layer.action_space = layer.env.action_space
    return Monitor(environment, task.title(), for_training, notify)


def episode_limit(environment: gym.Env) -> int:
    """The most steps that an episode can last."""
    return _declared_limit(environment) or FALLBACK_EPISODE_STEPS


def probe(task: ControlTask) -> Spaces:
    """The task's spaces, after one trial step has shown that the environment keeps Gymnasium's API."""
    with warnings.catch_warnings(action="ignore"):
        try:
            with make_environment(task, notify=lambda notice: None) as environment:
                spaces = Spaces.of(environment)
                first, info = environment.reset(seed=0)
                environment.action_space.seed(0)
                observation, *_ = environment.step(random_action(environment, first, info))
                spaces.observations.pack([first, observation])
        except InputError:
            raise
        except Exception as error:
            raise InputError(
                "{title} failed on a trial step with {kind}: {error}. reset(seed=...) must return "
                "(observation, info), step(action) must return (observation, reward, terminated, "
                "truncated, info), and observations must fit observation_space.",
                "task.env",
                title=task.title(),
                kind=type(error).__name__,
                error=error,
            ) from error
    return spaces


class _ResetWithoutOptions(gym.Wrapper):
    """For a `reset(self, seed=None)`. Gymnasium's wrappers pass `options` on even when there are none."""

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> Any:
        return self.env.reset(seed=seed)


def _make_bare(task: ControlTask, draws: bool, skips_frames: bool) -> gym.Env:
    """With the wrappers that its id or its function gives it."""
    spec, arguments = find_spec(task.env), with_secrets(task.env_args)
    try:
        creator = _creator(spec)
        if draws and _can_draw(spec, creator):
            arguments["render_mode"] = "rgb_array"
        elif spec.kwargs.get("render_mode"):
            arguments["render_mode"] = None
        if skips_frames and "frameskip" in spec.kwargs:
            arguments.setdefault("frameskip", 1)
        if spec.id == OWN and not (isinstance(creator, type) and issubclass(creator, gym.Env)):
            return _from_function(task, creator(**arguments), draws)
        return gym.make(spec, disable_env_checker=True, **arguments)
    except InputError:
        raise
    except (gym.error.DependencyNotInstalled, ImportError) as error:
        if suite := suite_of_id(spec.id):
            raise suite.missing(spec.id) from error
        raise InputError(
            "{title} needs a package that is not installed. {error}",
            "task.env",
            title=task.title(),
            error=error,
        ) from error
    except Exception as error:
        raise _creation_error(task, spec, error.__cause__ or error) from error


def _from_function(task: ControlTask, made: Any, draws: bool) -> gym.Env:
    if inspect.isfunction(made):  # A function that returns a function, as vector environments want.
        made = made()
    if not isinstance(made, gym.Env):
        raise InputError(
            "{title} gave a {kind}, and it must give one gymnasium.Env. Training makes the copies itself.",
            "task.env",
            title=task.title(),
            kind=f"{type(made).__module__}.{type(made).__name__}".removeprefix("builtins."),
        )
    if draws and "rgb_array" in made.metadata.get("render_modes", ()):
        made.unwrapped.render_mode = "rgb_array"
    elif made.unwrapped.render_mode == "human":  # It would hold training to the pace of its window.
        made.unwrapped.render_mode = None
    return made


def _with_limit(environment: gym.Env, steps: int) -> gym.Env:
    """In place of the limit that it has, which may be the shorter."""
    limits = [layer for layer in wrappers_of(environment) if isinstance(layer, gym.wrappers.TimeLimit)]
    for limit in limits:
        limit._max_episode_steps = steps
    for layer in wrappers_of(environment):
        layer._cached_spec = None  # TimeAwareObservation reads the limit from there.
    return environment if limits else gym.wrappers.TimeLimit(environment, steps)


def _declared_limit(environment: gym.Env) -> int | None:
    suite = suite_of(environment)
    limit = suite.own_limit(environment.unwrapped) if suite else None
    for layer in reversed(list(wrappers_of(environment))):
        if isinstance(layer, gym.wrappers.TimeLimit):
            limit = min(limit or layer._max_episode_steps, layer._max_episode_steps)
        elif isinstance(layer, gym.wrappers.AtariPreprocessing) and limit:
            limit //= layer.frame_skip
    return limit


def _creator(spec: EnvSpec) -> Any:
    return load_env_creator(spec.entry_point) if isinstance(spec.entry_point, str) else spec.entry_point


def _takes(function: Callable[..., Any], name: str) -> bool:
    parameters = inspect.signature(function).parameters
    return name in parameters or any(each.kind is each.VAR_KEYWORD for each in parameters.values())


def _can_draw(spec: EnvSpec, creator: Any) -> bool:
    metadata = getattr(creator, "metadata", None)
    if isinstance(metadata, dict) and "rgb_array" not in metadata.get("render_modes", ()):
        return False
    if spec.id == OWN and inspect.isfunction(creator):
        return "render_mode" in inspect.signature(creator).parameters  # Its **kwargs may go anywhere.
    return _takes(creator, "render_mode")


def _creation_error(task: ControlTask, spec: EnvSpec, error: BaseException) -> InputError:
    if isinstance(error, TypeError):
        for name in task.env_args:
            if f"unexpected keyword argument '{name}'" in str(error):
                known = [
                    each for each in inspect.signature(_creator(spec)).parameters if each != "render_mode"
                ]
                advice = suggest(name, known) or tr("Remove it.")
                return InputError(
                    "{title} takes no argument '{name}'. {advice}",
                    "task.env_args",
                    title=task.title(),
                    name=name,
                    advice=advice,
                )
    return InputError(
        "Making {title} failed with {kind}: {error}. Check {suspect}.",
        "task.env_args" if task.env_args else "task.env",
        title=task.title(),
        kind=type(error).__name__,
        error=error,
        suspect=tr("the arguments") if task.env_args else tr("its constructor"),
    )
