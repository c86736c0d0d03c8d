"""What a job asks of a machine, judged from its settings alone."""

from collections.abc import Sequence
from itertools import pairwise

from pydantic import BaseModel, Field

from workbench.experiment.base import Experiment

_LARGE_NETWORK = 3e7
"""Multiply-adds in a forward pass, from which a control trainer takes a GPU or several threads."""


class Resources(BaseModel, frozen=True):
    processes: int = Field(default=1, ge=1)
    large: bool = False
    """Whether it gains from more than one core."""
    device: str = "cpu"
    """cpu, auto for a GPU where there is one, or the GPU that it names."""


def resources_of(experiments: Sequence[Experiment], seeds: int) -> Resources:
    """Of the job that trains these: the most that any of them needs."""
    large = [each for each in experiments if _is_large(each, seeds)]
    named = [each.training.device for each in experiments if each.training.device not in ("auto", "cpu")]
    automatic = any(each.training.device == "auto" for each in large)
    return Resources(
        processes=max((getattr(each.training, "processes", 1) for each in experiments), default=1),
        large=bool(large),
        device=named[0] if named else "auto" if automatic else "cpu",
    )


def _is_large(experiment: Experiment, seeds: int) -> bool:
    if experiment.task.kind != "control":
        return True
    settings = experiment.algorithm.model_dump()
    weights = sum(inputs * outputs for inputs, outputs in pairwise(settings.get("hidden_sizes", ())))
    batch = settings.get("minibatch_size") or settings.get("envs", 1) * settings.get("rollout_steps", 1)
    return bool(seeds * batch * weights >= _LARGE_NETWORK)
