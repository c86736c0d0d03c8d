"""Finding and applying the wrappers of `task.wrappers`."""

import inspect
from collections.abc import Callable
from importlib import import_module
from typing import Any

import gymnasium as gym
import numpy as np

from workbench.control.envs.suites import ATARI, MINIGRID
from workbench.control.envs.wrappers.selecting import SelectObservation
from workbench.experiment.control.wrappers import Wrapper
from workbench.experiment.secrets import with_secrets
from workbench.system.errors import InputError, suggest
from workbench.system.translation import marked, tr
from workbench.system.user_code import import_user_module, names_code

_DRAWS = marked("Training draws nothing. Monitor plays any checkpoint, and saves it as a GIF.")
_CONVERTS = marked("Agents here take and give numpy arrays.")
_UNUSABLE = {
    "Autoreset": marked("Training begins each new episode by itself."),
    **dict.fromkeys(("HumanRendering", "RecordVideo", "RenderCollection"), _DRAWS),
    **dict.fromkeys(("ArrayConversion", "JaxToTorch", "NumpyToTorch"), _CONVERTS),
}
_EARLIER_NAMES = {
    "AtariWrapper": "AtariPreprocessing",
    "FrameStack": "FrameStackObservation",
    "VecFrameStack": "FrameStackObservation",
}


def library_name(wrapper: Wrapper) -> str:
    """Its class's name, if it is not the user's own."""
    if names_code(wrapper.name):
        return ""
    return wrapper.name.removeprefix("gymnasium.wrappers.").removeprefix("minigrid.wrappers.")


def apply_wrapper(environment: gym.Env, wrapper: Wrapper, setting: str, for_training: bool) -> gym.Env:
    """`setting` is its place in the experiment, such as task.wrappers.0."""
    make, name = _find(wrapper, f"{setting}.name"), library_name(wrapper)
    arguments = with_secrets(wrapper.arguments, setting)
    _check_arguments(wrapper, make, arguments, setting)
    if name:
        arguments = {key: _as_annotated(make, key, value) for key, value in arguments.items()}
    if name == "AtariPreprocessing":
        if not ATARI.has(environment):
            raise InputError(
                "AtariPreprocessing is for Atari games. For other pictures, use GrayscaleObservation and "
                "ResizeObservation.",
                setting,
            )
        if not for_training:  # A game's score is that of all its lives.
            arguments["terminal_on_life_loss"] = False
    try:
        wrapped = make(environment, **arguments)
    except Exception as error:
        if name and isinstance(error, gym.error.DependencyNotInstalled) and "opencv" in str(error).lower():
            raise ATARI.missing(name, setting) from error
        raise InputError(
            "The wrapper {name} failed with {kind}: {error}. Check its arguments, and its place in the list. "
            "It was given the observations {space}.",
            setting,
            name=wrapper.name,
            kind=type(error).__name__,
            error=str(error).rstrip("."),
            space=str(environment.observation_space)[:200],
        ) from error
    if not isinstance(wrapped, gym.Env):
        raise InputError(
            "{name} gave a {kind}, not an environment. Make it a subclass of gymnasium.Wrapper.",
            setting,
            name=wrapper.name,
            kind=type(wrapped).__name__,
        )
    return wrapped


def _find(wrapper: Wrapper, setting: str) -> Callable[..., Any]:
    if name := library_name(wrapper):
        return _find_in_libraries(name, setting)
    module_name, _, name = wrapper.name.rpartition(":")
    module = import_user_module(module_name, setting)
    if callable(found := getattr(module, name, None)):
        return found
    raise InputError(
        "{module_name} has no wrapper '{name}'. {advice}",
        setting,
        module_name=module_name,
        name=name,
        advice=suggest(name, _wrappers_in(vars(module))),
    )


def _find_in_libraries(name: str, setting: str) -> Callable[..., Any]:
    if name in _UNUSABLE:
        raise InputError("Remove {name}. {reason}", setting, name=name, reason=tr(_UNUSABLE[name]))
    if name == "JaxToNumpy":  # Gymnasium imports it only when it is asked for.
        return gym.wrappers.JaxToNumpy
    known = _wrappers_in(vars(gym.wrappers)) | {"SelectObservation": SelectObservation}
    if name not in known and MINIGRID.is_installed:
        known = _wrappers_in(vars(import_module("minigrid.wrappers"))) | known
    if name not in known:
        raise InputError(
            "There is no wrapper '{name}'. {advice} For your own, write file.py:Class.",
            setting,
            name=name,
            advice=suggest(_EARLIER_NAMES.get(name, name), [each for each in known if each not in _UNUSABLE]),
        )
    return known[name]


def _wrappers_in(members: dict[str, Any]) -> dict[str, Callable[..., Any]]:
    return {
        name: member
        for name, member in members.items()
        if isinstance(member, type)
        and issubclass(member, gym.Wrapper)
        and member.__module__ != "gymnasium.core"
    }


def _check_arguments(wrapper: Wrapper, make: Callable[..., Any], given: dict[str, Any], setting: str) -> None:
    parameters = list(inspect.signature(make).parameters.values())[1:]
    named = {each.name: each for each in parameters if each.kind not in _GATHERING}
    takes_any = any(each.kind is each.VAR_KEYWORD for each in parameters)
    if not takes_any and (unknown := [key for key in given if key not in named]):
        raise InputError(
            "{title} takes no argument '{name}'. {advice}",
            f"{setting}.{unknown[0]}",
            title=wrapper.name,
            name=unknown[0],
            advice=suggest(unknown[0], named) or tr("Remove it."),
        )
    if library_name(wrapper) and "func" in named:
        raise InputError(
            "{name} takes a function, which an experiment cannot hold. Write the wrapper as a class, and "
            "name it as file.py:Class.",
            setting,
            name=wrapper.name,
        )
    if lacking := [key for key, each in named.items() if each.default is each.empty and key not in given]:
        raise InputError(
            '{name} needs the argument {argument}. Write it as {{ name = "{name}", {argument} = … }}.',
            setting,
            name=wrapper.name,
            argument=lacking[0],
        )


_GATHERING = (inspect.Parameter.VAR_POSITIONAL, inspect.Parameter.VAR_KEYWORD)


def _as_annotated(make: Callable[..., Any], key: str, value: Any) -> Any:
    """TOML has only lists and text, where Gymnasium insists on a tuple, an array or a dtype."""
    parameter = inspect.signature(make).parameters.get(key)
    annotation = str(parameter.annotation) if parameter else ""
    if key == "dtype" and value in np.sctypeDict:
        return np.sctypeDict[value]
    if isinstance(value, list) and "ndarray" in annotation:
        return np.array(value)
    return tuple(value) if isinstance(value, list) and "tuple" in annotation else value
