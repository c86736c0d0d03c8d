"""About how long a control run takes on one core: its environment is timed, and its arithmetic counted.

The constants are chosen from the presets' times in docs/benchmarks.md.
"""

import time
from functools import cache
from itertools import islice
from typing import cast

import numpy as np

from workbench.control.envs.factory import make_environment
from workbench.control.envs.gallery import random_steps
from workbench.control.envs.spaces import Spaces
from workbench.control.trainers.adapting import agent_spaces
from workbench.control.trainers.footprint import footprint, network_size
from workbench.experiment.control import settings as kinds
from workbench.experiment.control.algorithms import ControlAlgorithm
from workbench.experiment.control.experiment import ControlExperiment, ControlTask
from workbench.experiment.registry import algorithm_of

_MULTIPLY_ADDS_A_SECOND = 2e10
_TO_START = {"compiled": 3.0, "torch": 6.0}
_TO_ACT = {"compiled": 2e-6, "torch": 1.5e-4}
_TO_UPDATE = {"compiled": 1e-5, "torch": 7e-4}
"""The seconds of overhead in a gradient step, for each network that learns."""
_TIMED_STEPS, _TIMED_SECONDS = 200, 0.1


def seconds_for(experiment: ControlExperiment) -> float:
    """Of one seed, without earlier stages. It makes the environment, so it runs a user's own module."""
    settings, steps = experiment.algorithm, experiment.training.steps
    stepping = _step_seconds(experiment.task.model_dump_json())
    if not isinstance(settings, kinds.NetworkSettings):
        return _TO_START["compiled"] + steps * stepping
    spaces = agent_spaces(experiment)
    backend, one = _backend(experiment, settings, spaces), network_size(settings, spaces)
    networks = footprint(experiment, spaces).parameters / one.parameters
    forward = one.multiply_adds / _MULTIPLY_ADDS_A_SECOND
    # The backward pass costs twice the forward one.
    update = networks * (_TO_UPDATE[backend] + 3 * forward * settings.samples_per_step())
    playing = stepping + forward + _TO_ACT[backend] / getattr(settings, "envs", 1)
    if algorithm_of(experiment).capabilities.imitates:  # Its steps are recorded ones.
        playing = 0.0
    return _TO_START[backend] + steps * (playing + update * _updates_a_step(settings))


def _updates_a_step(settings: kinds.NetworkSettings) -> float:
    if isinstance(settings, kinds.ReplaySettings):
        return settings.gradient_steps / settings.rollout_steps
    return getattr(settings, "epochs", 1) / settings.samples_per_step()


def _backend(experiment: ControlExperiment, settings: kinds.NetworkSettings, spaces: Spaces) -> str:
    """Choosing the real one may import torch, to look for a device."""
    is_mlp = settings.network in ("auto", "mlp") and not spaces.observations.images
    has_kernels = is_mlp and cast(ControlAlgorithm, algorithm_of(experiment)).compiled
    return "compiled" if has_kernels and experiment.training.backend != "torch" else "torch"


@cache
def _step_seconds(task: str) -> float:
    """The median, which a busy machine's interruptions do not move."""
    with make_environment(ControlTask.model_validate_json(task), notify=lambda notice: None) as environment:
        moments: list[float] = []
        for _ in islice(random_steps(environment), _TIMED_STEPS):
            moments.append(time.perf_counter())
            if len(moments) > 3 and moments[-1] - moments[0] > _TIMED_SECONDS:
                break
    return float(np.median(np.diff(moments)))
