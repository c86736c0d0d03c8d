"""What an experiment will take before it starts, and what to change if it will not fit."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, cast

from workbench.experiment.documents import with_values
from workbench.experiment.language.experiment import LanguageExperiment
from workbench.experiment.language.online import OnlineAlgorithm
from workbench.experiment.settings import Document
from workbench.experiment.validation import validate
from workbench.jobs.remote.ssh.calling import ask_once
from workbench.models.memory.cost import Machine, Workload, memory_parts, seconds
from workbench.runs.store import RunStore
from workbench.system.translation import joined, marked, tr

_HEADROOM = 0.85  # a remedy has to fit with room to spare, since the estimate can be low
_SHORTEST = 64  # tokens; advice to cut rows shorter than this would spoil them
_SAMPLING = "algorithm.sampling_batch_size"


@dataclass(frozen=True)
class Remedy:
    advice: str
    changes: dict[str, Any]  # dotted settings; empty when no setting is enough
    memory: int

    @property
    def options(self) -> str:
        """The changes as the command line takes them."""
        return " ".join(f"--set {key}={str(value).lower()}" for key, value in self.changes.items())


@dataclass(frozen=True)
class Estimate:
    parts: dict[str, int]  # bytes, of the stage that needs the most
    seconds: float  # for one seed, of all stages
    machine: Machine
    notes: tuple[str, ...] = ()
    remedy: Remedy | None = None  # when it may not fit

    @property
    def memory(self) -> int:
        return sum(self.parts.values())

    @property
    def warning(self) -> str:
        """For a terminal or a run's notices. Empty if it fits."""
        if self.remedy is None:
            return ""
        text = tr(
            "This may not fit: it needs about {needed:.1f} GB, and {device} has {memory:.1f} GB. {advice}",
            needed=self.memory / 2**30,
            device=self.machine.label,
            memory=self.machine.memory / 2**30,
            advice=self.remedy.advice,
        )
        return text + f" ({self.remedy.options})" if self.remedy.changes else text


def estimate(document: Document, runs: Path, timed: bool = True) -> Estimate:
    """Unless it is `timed`, the device's speed is not measured, and the seconds mean nothing."""
    # Named rather than imported, so that the window can read an `Estimate` without torch.
    inputs = resolve_name("workbench.models.memory.inputs")
    final, store = cast(LanguageExperiment, validate(document)), RunStore(runs)
    stages = [stage.document(final.document()) for _, stage in final.stages if stage]
    if final.stages.reward_model:  # its reward model will be of the policy's size
        final = cast(LanguageExperiment, validate(final.stages.reward_model.feed(final.document(), "")))
    measured = [inputs.measure_workload(each, store) for each in (*map(validate, stages), final)]
    asked = (final.training.device, final.training.precision)
    if host := final.training.host:
        machine = ask_once(host, Machine, f"{inputs.__name__}:measure_machine", *asked)
        machine = replace(machine, label=tr("{device} on {host}", device=machine.label, host=host))
    else:
        machine = inputs.measure_machine(*asked, timed)
    notes = dict.fromkeys(note for _, notes in measured for note in notes)
    return replace(assess([work for work, _ in measured], machine), notes=tuple(notes))


def assess(stages: Sequence[Workload], machine: Machine) -> Estimate:
    """Stages train one after another, so their times add up and their memory does not."""
    parts = max((memory_parts(work, machine) for work in stages), key=lambda parts: sum(parts.values()))
    fits = sum(parts.values()) <= _HEADROOM * machine.memory
    total = sum(seconds(work, machine) for work in stages)
    return Estimate(parts, total, machine, remedy=None if fits else _remedy(stages, machine))


def _remedy(stages: Sequence[Workload], machine: Machine) -> Remedy:
    """The first of `_memory_savings` that fits."""
    memory = 0
    for changes in _memory_savings(stages):
        altered = [replace(work, experiment=_changed(work.experiment, changes)) for work in stages]
        memory = max(sum(memory_parts(work, machine).values()) for work in altered)
        if memory <= _HEADROOM * machine.memory:
            return Remedy(_in_words(changes), changes, memory)
    return Remedy(
        tr("Choose a smaller model or a device with more memory: no setting saves enough."), {}, memory
    )


def _changed(experiment: LanguageExperiment, changes: dict[str, Any]) -> LanguageExperiment:
    """An earlier stage samples nothing."""
    samples = isinstance(experiment.algorithm, OnlineAlgorithm)
    own = {key: value for key, value in changes.items() if samples or key != _SAMPLING}
    return cast(LanguageExperiment, validate(with_values(experiment.document(), own)))


def _memory_savings(stages: Sequence[Workload]) -> Iterator[dict[str, Any]]:
    """In rising order of harm: what leaves the update as it is, then LoRA, four bits and shorter rows."""
    algorithm, training = stages[-1].experiment.algorithm, stages[-1].experiment.training
    checkpointing = {} if training.gradient_checkpointing else {"training.gradient_checkpointing": True}
    lora = {} if training.lora else {"training.lora": True}
    four_bits = lora | ({} if training.load_in_4bit else {"training.load_in_4bit": True})
    splits = _smaller_passes(stages)
    for weights, recomputing, split in product(({}, lora, four_bits), ({}, checkpointing), splits):
        yield weights | split | recomputing
    length = algorithm.max_length // 2
    while length >= max(_SHORTEST, 2 * getattr(algorithm, "max_new_tokens", 0)):
        yield four_bits | splits[-1] | checkpointing | {"algorithm.max_length": length}
        length //= 2


def _smaller_passes(stages: Sequence[Workload]) -> list[dict[str, Any]]:
    """Micro-batches for training and for sampling, the largest first."""
    algorithm, training = stages[-1].experiment.algorithm, stages[-1].experiment.training
    sizes = [work.experiment.algorithm.batch_size for work in stages]
    sizes += filter(None, [getattr(algorithm, "minibatch_size", None)])
    most = math.gcd(*sizes) // training.processes  # the passes have to divide every batch
    counts = (count for count in range(training.gradient_accumulation + 1, most + 1) if most % count == 0)
    training_passes = [{}, *({"training.gradient_accumulation": count} for count in counts)]
    at_once = min(algorithm.batch_size, getattr(algorithm, "sampling_batch_size", 1))
    sampling = [{}, *({_SAMPLING: at_once >> halvings} for halvings in range(1, at_once.bit_length()))]
    return [first | second for first, second in product(training_passes, sampling)]


def _in_words(changes: dict[str, Any]) -> str:
    words = {
        "training.lora": marked("turn on LoRA"),
        "training.load_in_4bit": marked("hold the weights in four bits"),
        "training.gradient_accumulation": marked("set gradient accumulation to {value}"),
        _SAMPLING: marked("set the sampling batch size to {value}"),
        "training.gradient_checkpointing": marked("turn on gradient checkpointing"),
        "algorithm.max_length": marked("lower the maximum length to {value}"),
    }
    steps = joined(", ", (tr(words[key], value=value) for key, value in changes.items()))
    return tr("To make it fit: {steps}.", steps=steps)
