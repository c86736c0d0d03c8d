"""What an experiment will take before it starts, and what to change if it will not fit."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, cast

from workbench.experiment.documents import with_values
from workbench.experiment.language.experiment import LanguageExperiment
from workbench.experiment.settings import Document
from workbench.experiment.validation import validate
from workbench.jobs.remote.ssh.calling import ask_once
from workbench.models.memory.cost import Machine, Workload, memory_parts, seconds
from workbench.runs.store import RunStore
from workbench.system.translation import marked, tr

_HEADROOM = 0.85  # a remedy has to fit with room to spare, since the estimate can be low
_SHORTEST = 64  # tokens; advice to cut rows shorter than this would spoil them


@dataclass(frozen=True)
class Remedy:
    advice: str
    changes: dict[str, Any]  # dotted settings; empty when no setting is enough
    memory: int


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


def estimate(document: Document, runs: Path) -> Estimate:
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
        machine = inputs.measure_machine(*asked)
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
    return cast(LanguageExperiment, validate(with_values(experiment.document(), changes)))


def _memory_savings(stages: Sequence[Workload]) -> Iterator[dict[str, Any]]:
    """Changes in rising order of harm: those that leave the update as it is, then LoRA, then shorter rows."""
    algorithm, training = stages[-1].experiment.algorithm, stages[-1].experiment.training
    sizes = [work.experiment.algorithm.batch_size for work in stages]
    sizes += filter(None, [getattr(algorithm, "minibatch_size", None)])
    splits: list[dict[str, Any]] = [{}]
    most = math.gcd(*sizes) // training.processes  # the passes have to divide every batch
    for passes in range(training.gradient_accumulation + 1, most + 1):
        if most % passes == 0:
            splits.append({"training.gradient_accumulation": passes})
    if not training.gradient_checkpointing:
        splits.append(splits[-1] | {"training.gradient_checkpointing": True})
    yield from splits
    lora = {} if training.lora else {"training.lora": True}
    yield from (lora | split for split in splits)
    length = algorithm.max_length // 2
    while length >= max(_SHORTEST, 2 * getattr(algorithm, "max_new_tokens", 0)):
        yield lora | splits[-1] | {"algorithm.max_length": length}
        length //= 2


def _in_words(changes: dict[str, Any]) -> str:
    words = {
        "training.lora": marked("turn on LoRA"),
        "training.gradient_accumulation": marked("set gradient accumulation to {value}"),
        "training.gradient_checkpointing": marked("turn on gradient checkpointing"),
        "algorithm.max_length": marked("lower the maximum length to {value}"),
    }
    *most, last = (tr(words[key], value=value) for key, value in changes.items())
    sentence = f"{', '.join(most)} and {last}" if most else last
    return f"{sentence[0].upper()}{sentence[1:]}."
