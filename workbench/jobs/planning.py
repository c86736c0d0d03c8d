"""Laying out the run folders for experiments, their seeds and their earlier stages."""

import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from workbench.experiment.base import Experiment
from workbench.experiment.documents import with_settings
from workbench.experiment.files.paths import anchor_paths
from workbench.experiment.files.toml_files import write_experiment
from workbench.experiment.registry import KINDS, algorithm_of
from workbench.experiment.secrets import refuse_tokens
from workbench.experiment.settings import walk
from workbench.experiment.validation import validate
from workbench.jobs.remote.ssh.addresses import require_one_host
from workbench.runs import consent
from workbench.runs.record import Record
from workbench.runs.run import Run
from workbench.runs.store import RunStore, new_run_id
from workbench.system.errors import InputError


@dataclass(frozen=True)
class _Planned:
    id: str
    experiment: Experiment
    stage: str = ""


def create_runs(
    store: RunStore, experiments: Sequence[Experiment], seeds: Sequence[int], lesson: str = ""
) -> list[Run]:
    """Queued runs, in the order in which they train."""
    for experiment in experiments:
        refuse_tokens(experiment.document())
    require_one_host(experiments)
    shared: list[_Planned] | None = [] if lesson else None
    stacks = [
        (index, stack) for index, item in enumerate(experiments) for stack in _stacks(item, seeds, shared)
    ]
    job = [planned.id for _, stack in stacks for planned in stack]
    created, first_colour = time.time(), next_colour(store)
    groups: dict[tuple[int, str], tuple[str, int]] = {}
    runs = [Run(store.folder / id) for id in job]
    with store.creating([run.path for run in runs]):
        for number, (index, stack) in enumerate(stacks):
            for planned in stack:
                run, experiment = Run(store.folder / planned.id), planned.experiment
                write_experiment(run.experiment_file, experiment)
                algorithm = algorithm_of(experiment)
                group, colour = groups.setdefault(
                    (index, planned.stage), (planned.id, first_colour + len(groups))
                )
                parents = _parents(store, experiment)
                task = _task_title(experiment, parents.values())
                record = Record(
                    created=created,
                    name=experiment.name or f"{task} with {algorithm.title}",
                    kind=experiment.task.kind,
                    algorithm=algorithm.name,
                    task=task,
                    seed=experiment.seed,
                    score=algorithm.score,
                    group=group,
                    colour=colour,
                    job=job,
                    stack=number,
                    parents={key: parent.id for key, parent in parents.items()},
                    lesson=lesson,
                    total_steps=experiment.training.steps,
                )
                run.write_record(record)
                consent.give(run)
    return runs


def _stacks(
    experiment: Experiment, seeds: Sequence[int], shared: list[_Planned] | None
) -> Iterator[list[_Planned]]:
    """Each list holds runs that may train side by side: a stage, or the seeds that build on it.

    A lesson's variants also share a stage that would come out the same. `shared` collects those.
    """
    experiment = anchor_paths(experiment, [Path.cwd()])
    together = [seeds] if KINDS[experiment.task.kind].shares_stages else [[seed] for seed in seeds]
    for stack in together:
        final = experiment.document()
        final.pop("stages", None)
        for name, stage in experiment.stages:
            if stage is not None:
                # A stage that a stack shares takes the experiment's own seed, not one of the stack's.
                seed = experiment.seed if KINDS[experiment.task.kind].shares_stages else stack[0]
                document = stage.document(final) | {"seed": seed}
                document = with_settings(document, {"training.host": experiment.training.host})
                if shared is not None:
                    document["name"] = f"{algorithm_of(validate(document)).title} stage"
                planned = _Planned(new_run_id(), validate(document), name)
                if same := [each for each in shared or () if each.experiment == planned.experiment]:
                    planned = same[0]
                else:
                    yield [planned]
                    if shared is not None:
                        shared.append(planned)
                final = stage.feed(final, planned.id)
        yield [_Planned(new_run_id(), validate(final | {"seed": seed})) for seed in stack]


def next_colour(store: RunStore) -> int:
    colours = []
    for run in sorted(store.runs(), key=lambda run: run.id)[-50:]:
        with suppress(InputError):
            colours.append(run.stored_record().colour)
    return max(colours, default=-1) + 1


def _task_title(experiment: Experiment, parents: Iterable[Run]) -> str:
    """An id means nothing to a reader, so an earlier run goes by the model that it began from."""
    title = experiment.task.title()
    for parent in parents:
        with suppress(InputError):
            title = title.replace(parent.id, parent.stored_record().task.partition(" on ")[0])
    return title


def _parents(store: RunStore, experiment: Experiment) -> dict[str, Run]:
    return {
        key: parent
        for key, description, table in walk(type(experiment), experiment.document())
        if description.picker in ("model", "run") and (parent := store.lookup(str(table[description.name])))
    }
