"""Making the environment that a task names, with a time limit and with errors that say what to change."""

import inspect
import warnings
from typing import cast

import gymnasium as gym
from gymnasium.envs.registration import (
    EnvCreator,
    EnvSpec,
    find_highest_version,
    get_env_id,
    load_env_creator,
)

from workbench.control.envs.plugins import register_added_environments
from workbench.control.envs.spaces import Spaces
from workbench.experiment.control.experiment import FALLBACK_EPISODE_STEPS, ControlTask
from workbench.experiment.secrets import with_secrets
from workbench.system.errors import InputError, suggest
from workbench.system.translation import tr
from workbench.system.user_code import import_user_module


def make_environment(task: ControlTask, draws: bool = False) -> gym.Env:
    """With `draws`, `render` gives a picture if the environment can make one."""
    spec = find_spec(task.env)
    arguments = with_secrets(task.env_args)
    try:
        if draws and _can_draw(spec):
            arguments["render_mode"] = "rgb_array"
        elif spec.kwargs.get("render_mode"):
            arguments["render_mode"] = None
        return gym.make(spec, episode_limit(task), disable_env_checker=True, **arguments)
    except (gym.error.DependencyNotInstalled, ImportError) as error:
        raise InputError(
            "{title} needs a package that is not installed. {error}",
            "task.env",
            title=task.title(),
            error=error,
        ) from error
    except Exception as error:
        raise _creation_error(task, spec, error.__cause__ or error) from error


def episode_limit(task: ControlTask) -> int:
    return task.max_episode_steps or find_spec(task.env).max_episode_steps or FALLBACK_EPISODE_STEPS


def find_spec(name: str) -> EnvSpec:
    register_added_environments()
    module_name, colon, name = name.strip().rpartition(":")
    module = import_user_module(module_name, "task.env") if colon else None
    if isinstance(found := getattr(module, name, None), type) and issubclass(found, gym.Env):
        return EnvSpec("Custom", cast(EnvCreator, found))
    namespace, _, bare = name.rpartition("/")
    newest = get_env_id(namespace or None, bare, find_highest_version(namespace or None, bare))
    if spec := gym.registry.get(name) or gym.registry.get(newest):
        return spec
    members = vars(module).items() if module else ()
    classes = [key for key, value in members if isinstance(value, type) and issubclass(value, gym.Env)]
    advice = suggest(name, [*classes, *gym.registry])
    if module:
        raise InputError(
            "{module_name} has no environment id or Env class '{name}'. {advice}",
            "task.env",
            module_name=module_name,
            name=name,
            advice=advice,
        )
    raise InputError(
        "There is no environment '{name}'. {advice} For your own, write file.py:Id.",
        "task.env",
        name=name,
        advice=advice,
    )


def probe(task: ControlTask) -> Spaces:
    """The task's spaces, after one trial step has shown that the environment keeps Gymnasium's API."""
    with make_environment(task) as environment, warnings.catch_warnings(action="ignore"):
        try:
            checked = gym.wrappers.PassiveEnvChecker(environment)
            spaces = Spaces.of(environment)
            started = checked.reset(seed=0)
            if not (isinstance(started, tuple) and len(started) == 2 and isinstance(started[1], dict)):
                raise TypeError(tr("reset must return (observation, info)"))
            environment.action_space.seed(0)
            observation, reward, *_ = checked.step(environment.action_space.sample())
            spaces.observations.pack([started[0], observation])
            float(reward)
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


def _creator(spec: EnvSpec) -> object:
    return load_env_creator(spec.entry_point) if isinstance(spec.entry_point, str) else spec.entry_point


def _parameters(spec: EnvSpec) -> list[str]:
    creator = _creator(spec)
    return list(inspect.signature(creator).parameters) if callable(creator) else []


def _can_draw(spec: EnvSpec) -> bool:
    metadata = getattr(_creator(spec), "metadata", None)
    if isinstance(metadata, dict) and "rgb_array" not in metadata.get("render_modes", ()):
        return False
    return bool({"render_mode", "kwargs"} & set(_parameters(spec)))


def _creation_error(task: ControlTask, spec: EnvSpec, error: BaseException) -> InputError:
    if isinstance(error, TypeError):
        for name in task.env_args:
            if f"unexpected keyword argument '{name}'" in str(error):
                known = [parameter for parameter in _parameters(spec) if parameter != "render_mode"]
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
