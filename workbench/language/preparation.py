"""What a job's language runs take from their data before the first one trains.

Each value is written into the run's stored experiment and said in a notice, so the run never depends on
how it was found.
"""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from workbench.data.starter.sets import STARTER_SETS
from workbench.experiment.documents import with_values
from workbench.experiment.files.toml_files import write_experiment
from workbench.experiment.language import automatic
from workbench.experiment.language.experiment import LanguageExperiment, LanguageTask
from workbench.experiment.language.from_data import proposed_reward
from workbench.experiment.language.online import OnlineAlgorithm
from workbench.experiment.language.rewards import RewardPart
from workbench.experiment.validation import validate
from workbench.language.context import LanguageContext
from workbench.language.examples import load_examples, tool_instructions
from workbench.language.lengths import lengths_for_sampling
from workbench.language.split_planning import later_stages, plan_splits
from workbench.language.splits import split_rows
from workbench.models.listing import count_parameters
from workbench.models.loading import context_length, load_renderer
from workbench.models.memory.estimate import estimate
from workbench.models.sources import Locator, ModelFiles
from workbench.runs.record import ACTIVE
from workbench.runs.run import Run
from workbench.system.errors import InputError
from workbench.system.translation import joined, tr

_UNCUT = 1 << 40
_FEWEST_PARAMETERS_ESTIMATED = 10**7


def before_checks(contexts: Mapping[Run, LanguageContext]) -> bool:
    """The reward and the split, which need only the rows."""
    settled = dict(contexts)
    for run, context in _sampling(contexts):
        if not context.experiment.task.reward:
            context.announce("Reading the dataset", None)
            kind = proposed_reward(context.experiment.task)
            settled[run] = _store(run, context, {"task.reward": [{"kind": kind}]})
            context.notify(
                tr("No reward was set, so the reward is {kind}, which suits the dataset's rows.", kind=kind)
            )
            task = settled[run].experiment.task
            for stage in _stages_of(run, contexts):
                own = settled[stage].experiment
                if own.algorithm.data_kind == "text" and own.task.dataset == task.dataset:
                    # It has to read the rows as this run does, or it would teach other prompts.
                    settled[stage] = _store(
                        stage, settled[stage], {"task.rows": task.problem_kind() or "auto"}
                    )
        elif _has_only_the_starters_keywords(context.experiment.task):
            context.notify(
                tr(
                    "The reward counts the starter's keywords: helpful, accurate and clear. To have the "
                    "reward proposed from this dataset, set task.reward to []."
                )
            )
        if values := automatic.from_reward(settled[run].experiment):
            settled[run] = _store(run, settled[run], values)
            if said := {key: value for key, value in values.items() if value}:
                context.notify(tr("Set to suit the reward: {settings}.", settings=_listed(said)))
    plan_splits(settled)
    return any(settled[run] is not contexts[run] for run in contexts)


def after_checks(contexts: Mapping[Run, LanguageContext]) -> bool:
    """The lengths of rows and of training, which need the tokenizer, and so perhaps a download."""
    settled = dict(contexts)
    is_changed = _measure_lengths(settled) | _count_epochs(settled)
    _warn_of_memory(settled)
    return is_changed


def _warn_of_memory(contexts: Mapping[Run, LanguageContext]) -> None:
    """Before the model loads, since a system that runs out of memory may kill the run without a word."""
    estimated = set()
    for context in contexts.values():
        if (
            context.checkpoints
            or (key := repr((context.settings, context.experiment.task.dataset))) in estimated
        ):
            continue
        estimated.add(key)  # once for all the seeds
        with suppress(InputError):  # Some models' settings do not give their size.
            if count_parameters(_first_model(context).weights) < _FEWEST_PARAMETERS_ESTIMATED:
                continue
            # If it names a host, this process is on that host.
            here = with_values(context.experiment.document(), {"training.host": None})
            if warning := estimate(here, context.store.folder, timed=False).warning:
                context.notify(warning)


def _measure_lengths(contexts: dict[Run, LanguageContext]) -> bool:
    is_changed = False
    for run, context in _sampling(contexts):
        if None not in (context.settings.max_length, context.settings.max_new_tokens):
            continue
        values, is_changed = _measured_lengths(context), True
        contexts[run] = _store(run, context, values)
        context.notify(tr("Set to suit the dataset's lengths: {settings}.", settings=_listed(values)))
        for stage in _stages_of(run, contexts):
            if (longest := values.get("algorithm.max_length", 0)) > contexts[stage].settings.max_length:
                contexts[stage] = _store(stage, contexts[stage], {"algorithm.max_length": longest})
        context.announce("", None)
    return is_changed


def _count_epochs(contexts: dict[Run, LanguageContext]) -> bool:
    """A resumed run keeps its count. A clone's or a fork's may be of other rows or batches."""
    is_changed = False
    for run, context in contexts.items():
        training = context.experiment.training
        if context.checkpoints and not context.changed and training.is_length_known:
            continue
        if not training.epochs:
            if training.updates_per_epoch:
                _store(run, context, {"training.updates_per_epoch": None})
            continue
        rows, size = _count_training_rows(context), context.settings.rows_per_update
        counted = type(training).model_validate(training.model_dump() | {"updates_per_epoch": rows / size})
        if context.checkpoints and counted.steps <= context.checkpoints[0].step:
            raise InputError(
                "That is {steps:,} updates, and the run has already taken {step:,}. Set more epochs.",
                "training.epochs",
                steps=counted.steps,
                step=context.checkpoints[0].step,
            )
        contexts[run] = _store(run, context, {"training.updates_per_epoch": rows / size})
        context.notify(
            tr(
                "Epochs: {epochs:g}. With {rows:,} rows, {size:,} at a time, that is {steps:,} updates.",
                epochs=counted.epochs,
                rows=rows,
                size=size,
                steps=counted.steps,
            )
        )
        context.announce("", None)
        is_changed = True
    return is_changed


def _count_training_rows(context: LanguageContext) -> int:
    """Without those that the model cannot use, which only tokenising shows."""
    task, files = context.experiment.task, _first_model(context)
    renderer = load_renderer(files, task.trust_remote_code, task.prompting)
    longest = min(context.settings.max_length, context_length(files) or _UNCUT)
    return len(load_examples(replace(context, notify=lambda notice: None), renderer, longest)[0])


def _sampling(contexts: Mapping[Run, LanguageContext]) -> list[tuple[Run, LanguageContext[Any]]]:
    return [item for item in contexts.items() if isinstance(item[1].settings, OnlineAlgorithm)]


def _stages_of(run: Run, contexts: Mapping[Run, LanguageContext]) -> list[Run]:
    """Those that have not begun."""
    return [
        each for each in contexts if not contexts[each].checkpoints and run in later_stages(each, contexts)
    ]


def _store(run: Run, context: LanguageContext, values: Mapping[str, Any]) -> LanguageContext:
    """The context may hold changes that are not to be stored until training resumes."""
    changed = validate(with_values(context.experiment.document(), values))
    write_experiment(run.experiment_file, validate(with_values(run.document(), values)))
    assert isinstance(changed, LanguageExperiment)
    return replace(context, experiment=changed)


def _listed(values: Mapping[str, float]) -> str:
    return joined(", ", (f"{key} = {value:g}" for key, value in values.items()))


def _has_only_the_starters_keywords(task: LanguageTask) -> bool:
    """On the user's own data, as when a preset is given another dataset."""
    return task.reward == (RewardPart(),) and task.data_source("prompt").name not in STARTER_SETS


def _measured_lengths(context: LanguageContext[OnlineAlgorithm]) -> dict[str, int]:
    experiment, files = context.experiment, _first_model(context)
    context.announce("Measuring the rows' lengths", None)
    renderer = load_renderer(files, experiment.task.trust_remote_code, experiment.task.prompting)
    split, instructions = split_rows(experiment, context.run), tool_instructions(context.settings)
    rows = [*split.train, *split.held_out]
    return lengths_for_sampling(experiment, rows, renderer, instructions, context_length(files))


def _first_model(context: LanguageContext) -> ModelFiles:
    """A stage that is still to train has the tokenizer of the model that it begins from."""
    name, checkpoint, seen = context.experiment.task.model, context.experiment.task.checkpoint, set()
    while (run := context.store.lookup(name)) and run.record().status in ACTIVE and run not in seen:
        seen.add(run)
        name, checkpoint = (run.document()["task"][key] for key in ("model", "checkpoint"))
    return Locator(context.store, context.announce).find(name, checkpoint)
