"""One split, by prompt, for all the stages of a pipeline and for the earlier runs that they build on.

Before a run trains, its plan is worked out with theirs and stored in its folder. From then on the file
decides, so a resumed run does not depend on any other run or dataset.
"""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path

from workbench.data.loading import SplitPlan
from workbench.data.prompt_keys import asked_keys
from workbench.experiment.language.experiment import LanguageExperiment
from workbench.experiment.settings import walk
from workbench.language.context import LanguageContext
from workbench.language.splits import open_dataset, split_rows, store_plan, stored_plan
from workbench.runs.run import Run
from workbench.runs.store import RunStore
from workbench.system.errors import InputError
from workbench.system.translation import tr

DATA_SETTINGS = (
    "task.dataset",
    "task.held_out",
    "task.columns",
    "task.find_labels",
    "task.rows",
    "task.reward",
)
"""How the keys begin of the settings that can change which rows are read."""


def plan_splits(contexts: Mapping[Run, LanguageContext]) -> None:
    """Store a plan for each of a job's runs that starts on its data now. They come in training order."""
    dataset = cache(lambda run: open_dataset(contexts[run].experiment))
    for run, context in contexts.items():
        if context.checkpoints and not _is_fork_to_plan(run, context):
            continue
        context.announce("Reading the dataset", None)
        sources = [*_builds_on(context.experiment, context.store), *_fork_parent(run, context)]
        earlier = {each: plan_of(each) for each in sources}
        trained = frozenset[int]().union(*(plan.trained for plan in earlier.values()))
        reserved = frozenset[int]().union(*(plan.reserved for plan in earlier.values()))
        own, record = dataset(run), run.stored_record()
        if own.keys <= reserved and not any(each.id in (record.first_job or record.job) for each in earlier):
            # The user has chosen these very prompts, as when training on a blind test's choices.
            context.notify(tr("An earlier run held out all of these prompts, and this run trains on them."))
            reserved -= own.keys
        # The last stage chooses first, since its score is the pipeline's.
        needed_later = frozenset[int]()
        for later in reversed(later_stages(run, contexts)):
            reserved = (
                dataset(later).plan(SplitPlan(reserved=reserved, trained=trained), needed_later).reserved
            )
            needed_later |= dataset(later).keys
        plan = own.plan(SplitPlan(reserved=reserved, trained=trained), needed_later)
        own.split(plan)  # It refuses a plan that leaves either side empty.
        if plan.held_out & trained:
            context.notify(
                tr(
                    "An earlier run trained on every prompt that could be held out, so the held-out scores "
                    "are optimistic. For true ones, set task.held_out to other rows."
                )
            )
        store_plan(run, plan)
        context.announce("", None)


def plan_of(run: Run) -> SplitPlan:
    """An earlier run's. One that stored none is read from its data, or is empty if that is gone."""
    with suppress(InputError):
        if plan := stored_plan(run):
            return plan
        if isinstance(experiment := run.experiment(), LanguageExperiment):
            split = split_rows(experiment, run)
            keys = asked_keys([*split.held_out, *split.train])
            held_out = frozenset(each[0] for each in keys[: len(split.held_out)])
            return SplitPlan(held_out, held_out, frozenset[int]().union(*keys[len(split.held_out) :]))
    return SplitPlan()


def _is_fork_to_plan(run: Run, context: LanguageContext) -> bool:
    """At its first step a fork may take up other data. One of a run without a plan keeps that run's rows."""
    fork = run.stored_record().fork
    if fork is None or fork.step != context.checkpoints[0].step:
        return False
    return run.split_file.exists() or any(key.startswith(DATA_SETTINGS) for key in context.changed)


def _fork_parent(run: Run, context: LanguageContext) -> list[Run]:
    """A fork begins with a copy of its parent's plan."""
    if (fork := run.stored_record().fork) is None:
        return []
    parent = run if run.split_file.exists() else context.store.lookup(fork.run)
    return [parent] if parent else []


def _builds_on(experiment: LanguageExperiment, store: RunStore) -> Iterator[Run]:
    """The runs that gave it its model and its reward models. Their plans cover the runs before them."""
    for key, description, table in walk(type(experiment), experiment.document()):
        if description.picker in ("model", "run") and not key.startswith("task.judge."):
            name = str(table[description.name])
            # A checkpoint's folder is RUN/checkpoints/STEP.
            in_run = str(Path(name).parent.parent) if Path(name).parent.name == "checkpoints" else name
            if run := store.lookup(in_run):
                yield run


def later_stages(run: Run, contexts: Mapping[Run, LanguageContext]) -> list[Run]:
    """The job's runs that build on this one, in the order in which they train."""
    found = [run]
    for other, context in contexts.items():
        if any(each in found for each in _builds_on(context.experiment, context.store)):
            found.append(other)
    return found[1:]
