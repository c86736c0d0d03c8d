"""Deciding how an agent uses its environment's spaces: images, action masks, bounds and memory."""

import math
from collections.abc import Callable
from contextlib import closing
from functools import cache, partial

import gymnasium as gym
import numpy as np

from workbench.control.envs.factory import make_environment
from workbench.control.envs.masks import find_mask, random_action
from workbench.control.envs.spaces import Actions, Array, Leaf, Observations, Part, Spaces, leaves, text_paths
from workbench.experiment.control.experiment import ControlExperiment
from workbench.experiment.control.settings import AgentSettings, NetworkSettings
from workbench.experiment.registry import algorithm_of
from workbench.system.errors import InputError
from workbench.system.translation import tr

_SURVEY_STEPS = 64
_LARGEST_CODE = 32
"""A grid that never goes above this holds codes, as MiniGrid's does, whatever its space declares."""
_UNBOUNDED = 1e6
_SMALLEST_BOARD = 6


def agent_spaces(experiment: ControlExperiment) -> Spaces:
    with closing(make_environment(experiment.task)) as environment:
        return adapt(environment, experiment)


def adapt(environment: gym.Env, experiment: ControlExperiment) -> Spaces:
    """It resets and steps the environment."""
    spaces, settings = Spaces.of(environment), experiment.algorithm
    if not isinstance(settings, AgentSettings):
        return spaces
    actions, capabilities = spaces.actions, algorithm_of(experiment).capabilities
    if actions.counts and capabilities.learns_q_values:
        actions = Actions.model_validate(
            actions.model_dump() | {"joint": True, "size": math.prod(actions.counts)}
        )
    elif not actions.discrete and settings.scales_actions:
        actions = Actions.model_validate(actions.model_dump() | {"scaled": True})

    parts, has_memory = spaces.observations.parts, False
    if isinstance(settings, NetworkSettings):
        if settings.network == "lstm" and not capabilities.recurrent:
            raise InputError(
                "{title} cannot train an LSTM. Choose PPO, or give this algorithm a short memory by stacking "
                "frames in task.wrappers.",
                "algorithm.network",
                title=algorithm_of(experiment).title,
            )
        parts, has_memory = (
            _with_images(environment, spaces.observations, settings),
            settings.network == "lstm",
        )
    has_mask = actions.discrete and settings.action_masks and _gives_masks(environment, spaces.actions)
    observations = Observations(parts=parts, mask=actions.size * has_mask, marks_starts=has_memory)
    return Spaces(observations=observations, actions=actions)


def continued(spaces: Spaces, saved: Spaces) -> Spaces:
    """A network that has begun to learn keeps reading images at the scale that it began with."""
    if not saved.observations.images:
        return spaces
    observations = spaces.observations.model_dump() | {"parts": saved.observations.parts}
    return Spaces(observations=Observations.model_validate(observations), actions=spaces.actions)


def announce_choices(
    environment: gym.Env, spaces: Spaces, settings: AgentSettings, notify: Callable[[str], None]
) -> None:
    """Tell the user what was decided for them."""
    if texts := text_paths(environment.observation_space):
        names = ", ".join(".".join(map(str, path)) for path in texts)
        notify(
            tr(
                "The observation's text ({names}) is left out, since agents here read only numbers.",
                names=names,
            )
        )
    if isinstance(settings, NetworkSettings) and settings.network in ("auto", "lstm"):
        for part in spaces.observations.images:
            notify(
                tr(
                    "A CNN reads {part} as an image of {height} × {width} with {planes} channels. "
                    "algorithm.network changes that.",
                    part=_title(part),
                    height=part.image.height,
                    width=part.image.width,
                    planes=part.image.planes,
                )
            )
        for part in spaces.observations.vectors:
            if part.could_be_image and part.image.side >= _SMALLEST_BOARD:
                notify(
                    tr(
                        "An MLP reads {part} as {count:,} separate numbers. If it is a picture or a board, "
                        "set algorithm.network to cnn.",
                        part=_title(part),
                        count=part.size,
                    )
                )
    if spaces.observations.mask:
        notify(tr("The agent takes only the actions that the environment's mask allows."))


def _title(part: Part) -> str:
    return ".".join(map(str, part.path)) or tr("the observation")


def _gives_masks(environment: gym.Env, actions: Actions) -> bool:
    observation, info = environment.reset(seed=0)
    if (mask := find_mask(environment, observation, info)) is None:  # Some give none until the first step.
        environment.action_space.seed(0)
        observation, *_, info = environment.step(environment.action_space.sample())
        mask = find_mask(environment, observation, info)
    return mask is not None and bool(actions.allowed(mask).any())


def _with_images(
    environment: gym.Env, observations: Observations, settings: NetworkSettings
) -> tuple[Part, ...]:
    parts = observations.parts
    if settings.network == "mlp":
        return parts
    chosen = [part.looks_like_image for part in parts]
    if settings.network == "cnn" and not any(chosen := [part.could_be_image for part in parts]):
        raise InputError(
            "A CNN needs an observation with rows and columns. Choose auto or mlp, or remove a wrapper "
            "that flattens it.",
            "algorithm.network",
        )
    survey = cache(partial(_greatest_seen, environment, observations))
    adapted, column = [], 0
    for part, (_, leaf), is_image in zip(parts, leaves(environment.observation_space), chosen, strict=True):
        columns = slice(column, column := column + part.size)
        scale = _image_scale(part, leaf, survey, columns) if is_image else 0.0
        adapted.append(Part.model_validate(part.model_dump() | {"image_scale": scale}))
    return tuple(adapted)


def _image_scale(part: Part, leaf: Leaf, survey: Callable[[], Array], columns: slice) -> float:
    """What brings its values to about 1: its bound, or what random play reaches where that says more."""
    scale = (
        float(np.abs(np.array([leaf.low, leaf.high], float)).max())
        if isinstance(leaf, gym.spaces.Box)
        else 1.0
    )
    if scale > _UNBOUNDED:
        scale = float(survey()[columns].max())
    elif part.is_bytes and part.image.is_grid and scale > _LARGEST_CODE:
        seen = float(survey()[columns].max())
        scale = seen if 0 < seen <= _LARGEST_CODE else scale
    return scale if 0 < scale < math.inf else 1.0


def _greatest_seen(environment: gym.Env, observations: Observations) -> Array:
    """For each column. A fixed seed gives every run of an experiment the same."""
    environment.action_space.seed(0)
    observation, info = environment.reset(seed=0)
    greatest = np.abs(observations.pack_one(observation))
    for _ in range(_SURVEY_STEPS):
        observation, _, terminated, truncated, info = environment.step(
            random_action(environment, observation, info)
        )
        greatest = np.fmax(greatest, np.abs(observations.pack_one(observation)))
        if terminated or truncated:
            observation, info = environment.reset()
    return np.asarray(greatest)
