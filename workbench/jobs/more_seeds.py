"""Laying out further seeds of a group that has been trained."""

from collections.abc import Sequence

from workbench.experiment.documents import with_values
from workbench.experiment.registry import KINDS
from workbench.experiment.validation import validate
from workbench.jobs.planning import create_runs
from workbench.runs import consent
from workbench.runs.record import Labels, SequentialTest
from workbench.runs.run import Run
from workbench.runs.store import Entry, RunStore
from workbench.system.errors import InputError


def more_seeds(
    entries: Sequence[Entry],
    count: int,
    tests: Sequence[SequentialTest] = (),
    store: RunStore | None = None,
) -> list[Run]:
    """Queued runs of one job, with unused seeds, that join the group of `entries`. Earlier stages come first.

    They go into `store`, or else beside the group.
    """
    last = entries[-1]
    if last.record.fork:
        raise InputError("A fork goes on from its own checkpoint, so it cannot have other seeds.")
    store, models = store or RunStore(last.run.path.parent), [*earlier_stages(last.run), last.run]
    consent.settle(models, trusted=False)
    first_seed = 1 + max(entry.record.seed for entry in (*entries, *_of_the_same(last, store)))
    shared_tags = [tag for tag in last.labels.tags if all(tag in entry.labels.tags for entry in entries)]
    stacks: list[list[Run]] = []
    for model in models:
        stacks.append([])
        for at in range(count):
            # Each seed builds on its own earlier stages, as the group's first seeds did.
            copies = {original.id: stack[at].id for original, stack in zip(models, stacks[:-1], strict=False)}
            parents = {key: copies[id] for key, id in model.stored_record().parents.items() if id in copies}
            experiment = validate(with_values(model.experiment().document(), parents))
            stacks[-1] += create_runs(store, [experiment], [first_seed + at])
    runs = [run for stack in stacks for run in stack]
    for number, (model, stack) in enumerate(zip(models, stacks, strict=True)):
        theirs = model.stored_record()
        joining = {"name": theirs.name, "group": theirs.group or model.id, "colour": theirs.colour}
        joining |= {"job": [run.id for run in runs], "stack": number, "lesson": theirs.lesson}
        joining |= {"sequential_tests": list(tests) if model == last.run else []}
        for run in stack:
            run.write_labels(Labels(name=model.labels().name, tags=shared_tags if model == last.run else []))
            run.write_record(run.stored_record().model_copy(update=joining))
    return runs


def earlier_stages(run: Run) -> list[Run]:
    """Those that were trained for this seed alone, in the order in which they train."""
    record = run.stored_record()
    if record.imported_from or KINDS[record.kind].shares_stages:
        return []
    own = [
        Run(run.path.with_name(id))
        for id in record.parents.values()
        if id in (record.first_job or record.job)
    ]
    return list(dict.fromkeys(stage for parent in own for stage in (*earlier_stages(parent), parent)))


def _of_the_same(entry: Entry, store: RunStore) -> list[Entry]:
    """Also the seeds that are not being compared, which must not be trained twice."""
    return [
        other
        for other in store.listing().entries
        if other.config_hash == entry.config_hash or other.record.group == (entry.record.group or None)
    ]
