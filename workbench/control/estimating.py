"""Estimating what a control run needs before it starts, and whether this machine has it."""

import shutil
from dataclasses import replace
from pathlib import Path
from typing import cast

from workbench.control.envs.spaces import Spaces
from workbench.control.needs import Needs, rough_size
from workbench.control.trainers.adapting import agent_spaces
from workbench.control.trainers.footprint import footprint
from workbench.experiment.control.experiment import ControlExperiment
from workbench.experiment.settings import Document
from workbench.experiment.validation import validate
from workbench.jobs.queue.machine import total_memory
from workbench.system.errors import Problem
from workbench.system.translation import tr

_LIBRARIES = 400 * 2**20
"""With torch. The compiled back end needs about half."""
_STEPPING_PROCESS = 70 * 2**20
_CURVES_AND_LOG = 2**20
_MOST_SAMPLED = 50


def estimate_for_set_up(document: Document, runs: Path) -> Needs:
    """It makes the environment, so it runs a user's own module."""
    experiment = cast(ControlExperiment, validate(document))
    needs = estimate(experiment, agent_spaces(experiment))
    return needs if experiment.training.host else replace(needs, shortage=shortage(needs, runs))


def estimate(experiment: ControlExperiment, spaces: Spaces) -> Needs:
    training, held = experiment.training, footprint(experiment, spaces)
    memory = dict(held.memory)
    if training.parallel_envs and (copies := _copies(experiment)) > 1:
        memory["training.parallel_envs"] = copies * _STEPPING_PROCESS
    return Needs(held.parameters, memory, _LIBRARIES, _CURVES_AND_LOG + _checkpoint_bytes(experiment, spaces))


def shortage(needs: Needs, runs: Path, is_resumed: bool = False) -> Problem | None:
    """Only what plainly cannot fit, where the system would kill the process without a word."""
    largest = needs.largest
    if needs.memory > (memory := total_memory()):
        message = tr(
            "This needs about {needed} of memory, and the machine has {present}. Lower this setting, which "
            "accounts for {part}.",
            needed=rough_size(needs.memory),
            present=rough_size(memory),
            part=rough_size(needs.memory_by_setting.get(largest, 0)),
        )
        return Problem(message, largest)
    existing = next(folder for folder in (runs.absolute(), *runs.absolute().parents) if folder.exists())
    # A resumed run already holds part of what it needs.
    if needs.is_large and not is_resumed and needs.disk > (free := shutil.disk_usage(existing).free):
        message = tr(
            "The checkpoints need about {needed}, and the disk of {folder} has {free} free. Make room, or "
            "lower this setting or {largest}.",
            needed=rough_size(needs.disk),
            folder=runs,
            free=rough_size(free),
            largest=largest,
        )
        return Problem(message, "training.keep_checkpoints")
    return None


def _checkpoint_bytes(experiment: ControlExperiment, spaces: Spaces) -> int:
    """Of those that are kept at the end. The earlier ones hold less of a replay buffer."""
    training = experiment.training
    interval = training.evaluation_interval() or training.steps
    kept = min(-(-training.steps // interval), training.keep_checkpoints * 5 // 4 + 1)
    sizes = []
    for age in range(0, kept, -(-kept // _MOST_SAMPLED)):
        shorter = training.model_copy(update={"steps": training.steps - age * interval})
        held = footprint(experiment.model_copy(update={"training": shorter}), spaces)
        sizes.append(held.agent_bytes + held.state_bytes)
    return kept * sum(sizes) // len(sizes)


def _copies(experiment: ControlExperiment) -> int:
    settings = dict(experiment.algorithm)
    return int(settings.get("envs") or settings.get("episodes") or 1)
