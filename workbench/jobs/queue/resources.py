"""What a job asks of a machine, judged from its settings alone."""

from collections.abc import Sequence
from itertools import pairwise

from pydantic import BaseModel, Field

from workbench.experiment.base import Experiment
from workbench.experiment.documents import with_settings
from workbench.experiment.validation import validate
from workbench.runs.record import Record
from workbench.runs.run import Run

_LARGE_NETWORK = 3e7
"""Multiply-adds in a forward pass, from which a control trainer takes a GPU or several threads."""
_USES_OF_A_CONVOLUTION = 3 * 3 * 50
"""Multiply-adds for each pair of channels, on a game's board of a usual size."""


class Resources(BaseModel, frozen=True):
    processes: int = Field(default=1, ge=1)
    large: bool = False
    """Whether it gains from more than one core."""
    device: str = "cpu"
    """cpu, auto for a GPU where there is one, or the GPU that it names."""
    seeds: int = Field(default=1, ge=1)
    """How many of its runs could train side by side, on a core each."""


def resources_of_runs(runs: Sequence[Run]) -> Resources:
    records = {run: run.stored_record() for run in runs}
    one_of_each = {record.group: run for run, record in records.items()}
    stages = {id for record in records.values() for id in record.parents.values()}
    experiments = [_to_train(run, records[run]) for run in one_of_each.values()]
    return resources_of(experiments, sum(run.id not in stages for run in runs))


def resources_of(experiments: Sequence[Experiment], seeds: int) -> Resources:
    """Of the job that trains these: the most that any of them needs."""
    large = [each for each in experiments if is_large(each)]
    named = [each.training.device for each in experiments if each.training.device not in ("auto", "cpu")]
    automatic = any(each.training.device == "auto" for each in large)
    return Resources(
        processes=max((getattr(each.training, "processes", 1) for each in experiments), default=1),
        large=bool(large),
        device=named[0] if named else "auto" if automatic else "cpu",
        seeds=1 if large or named else max(1, seeds),
    )


def host_of(runs: Sequence[Run]) -> str:
    """The ssh host that is to train a job's runs, which all name the same. Empty for this machine."""
    return _to_train(runs[-1], runs[-1].stored_record()).training.host or ""


def _to_train(run: Run, record: Record) -> Experiment:
    """A resumed run may be asking for another device."""
    changes = record.resumption.changes if record.resumption else {}
    return validate(with_settings(run.document(), changes))


def is_large(experiment: Experiment) -> bool:
    if experiment.task.kind == "language":
        return True
    settings = experiment.algorithm.model_dump()
    weights = sum(inputs * outputs for inputs, outputs in pairwise(settings.get("hidden_sizes", ())))
    convolutions = settings.get("channels", ()) if settings.get("network") in ("auto", "cnn") else ()
    weights += _USES_OF_A_CONVOLUTION * sum(inputs * outputs for inputs, outputs in pairwise(convolutions))
    batch = settings.get("minibatch_size") or settings.get("envs", 1) * settings.get("rollout_steps", 1)
    return bool(batch * weights >= _LARGE_NETWORK)
