"""The rows that an evaluation asks: a dataset's test part, or those that a run held out."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import PureWindowsPath
from typing import NamedTuple, cast

from workbench.data.layouts.columns import ROLES
from workbench.data.layouts.proposals import propose_reward
from workbench.data.loading import load_rows
from workbench.data.reading import Reading
from workbench.data.rows import PromptRow, QaRow, Row, RowProblem, TextRow, responses
from workbench.data.scan import column_names
from workbench.data.source import DataSource
from workbench.data.splits import split_named
from workbench.evaluation.dataset.records import REWARD_NEEDED
from workbench.evaluation.dataset.request import Request
from workbench.experiment.language.experiment import LanguageExperiment, LanguageTask
from workbench.experiment.language.from_data import first_rows
from workbench.experiment.language.rewards import RewardPart
from workbench.experiment.registry import algorithm_of
from workbench.language.episodes import Problem
from workbench.language.splits import split_rows
from workbench.runs.run import Run
from workbench.runs.store import Entry
from workbench.system.errors import InputError
from workbench.system.translation import tr

Notify = Callable[[str], None]


class Questions(NamedTuple):
    title: str
    rows: list[Problem]
    left_out: list[RowProblem]
    reward: tuple[RewardPart, ...]


def read_questions(request: Request, run: Run | None, notify: Notify) -> Questions:
    """`run` supplies the rows and the reward where the request names none."""
    experiment = cast(LanguageExperiment, run.experiment()) if run else None
    reward = request.reward or (_reward_of(experiment) if experiment else ())
    if request.dataset:
        found = _from_dataset(request, reward, experiment, notify)
    elif run and experiment:
        found = _held_out(run, experiment, reward)
    else:
        raise InputError("None of these models is a run with held-out rows. Name a dataset.")
    if not found.reward:
        raise InputError(
            "No reward is named, and the rows hold no short answers to check responses by. Name one, such as "
            "llm-judge, code, a reward-model run or your own function.",
            REWARD_NEEDED,
        )
    if not request.reward:
        notify(
            tr("No reward was named, so the run's own is used.")
            if reward
            else tr(
                "No reward was set, so the reward is {kind}, which suits the dataset's rows.",
                kind=found.reward[0].kind,
            )
        )
    return found


def _reward_of(experiment: LanguageExperiment) -> tuple[RewardPart, ...]:
    """Version 0.1 saved the starter's keywords into every run that chose no reward."""
    reward = experiment.task.reward
    return (
        reward if algorithm_of(experiment).capabilities.samples_responses or reward != (RewardPart(),) else ()
    )


def _held_out(run: Run, experiment: LanguageExperiment, reward: tuple[RewardPart, ...]) -> Questions:
    held_out = sorted(split_rows(experiment, run).held_out, key=lambda row: row.number)
    rows: list[Problem] = []
    left_out, asked = [], set()
    for row in held_out:
        if not row.prompt:
            left_out.append(RowProblem(row.number, tr("it has no prompt"), ""))
        elif isinstance(row, Problem) or row.prompt not in asked:
            rows.append(_as_problem(row))
            asked.add(row.prompt)
        else:
            left_out.append(RowProblem(row.number, tr("an earlier row has the same prompt"), ""))
    # Running the tests in a run's dataset has to be the user's own choice.
    if not reward and (kind := propose_reward(rows)) not in ("", "code", "by-source"):
        reward = (RewardPart.model_validate(kind),)
    return Questions(tr("Held-out rows of {run}", run=Entry.read(run).name), rows, left_out, reward)


def _as_problem(row: Row) -> Problem:
    if isinstance(row, Problem):
        return row
    if isinstance(row, TextRow):
        return QaRow(row.prompt, (row.completion,), row.completion, number=row.number)
    return PromptRow(row.prompt, responses(row), row.number)


def _from_dataset(
    request: Request, reward: tuple[RewardPart, ...], experiment: LanguageExperiment | None, notify: Notify
) -> Questions:
    settings = request.settings
    task = LanguageTask(
        dataset=request.dataset,
        reward=reward,
        rows=settings.rows,
        columns=settings.columns,
        encoding=settings.encoding,
        skip_broken_rows=True,
    )
    source = replace(task.data_source("prompt"), setting="")
    if not reward and (kind := _proposed_reward(source, experiment)):
        return _from_dataset(request, (RewardPart.model_validate(kind),), experiment, notify)
    if (borrowed := _with_columns_of(experiment, source)) != source:
        columns = ", ".join(f"{role} = '{name}'" for role, name in borrowed.columns.items())
        notify(tr("The columns are read as the run read them: {columns}.", columns=columns))
    reading = Reading(borrowed)
    rows, left_out = _test_part(reading, notify)
    for notice in reading.notices():
        notify(notice)
    return Questions(PureWindowsPath(source.name).name, cast(list[Problem], rows), left_out, reward)


def _proposed_reward(source: DataSource, experiment: LanguageExperiment | None) -> str:
    for kind in (source.kind,) if source.kind != "prompt" else ("code", "qa"):
        with suppress(InputError):  # It has no such columns.
            rows = first_rows(_with_columns_of(experiment, replace(source, kind=kind)))
            if reward := propose_reward(rows):
                return reward
    return ""


def _with_columns_of(experiment: LanguageExperiment | None, source: DataSource) -> DataSource:
    """A test file is usually laid out as the training file was."""
    if source.columns or not (experiment and experiment.task.columns):
        return source
    present = {"", *column_names(Reading(source))}
    columns = {role: name for role, name in experiment.task.columns.items() if role in ROLES[source.kind]}
    return replace(source, columns=columns) if present.issuperset(columns.values()) else source


def _test_part(reading: Reading, notify: Notify) -> tuple[list[Row], list[RowProblem]]:
    """The dataset's own test rows, or else its validation rows, or else all."""
    rows, left_out = load_rows(reading.source, reading)
    for split in ("test", "validation"):
        if chosen := [row for row in rows if row.split == split]:
            notify(
                tr(
                    "The dataset's own {split} split is used: {count:,} of its {total:,} rows.",
                    split=tr("test") if split == "test" else tr("validation"),
                    count=len(chosen),
                    total=len(rows),
                )
            )
            # Where the split is a column of one file, a row that cannot be read may belong to either.
            by_file = reading.has_held_out_parts
            return chosen, [each for each in left_out if not by_file or split_named(each.file) == split]
    return rows, left_out
