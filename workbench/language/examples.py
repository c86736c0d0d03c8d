"""A run's dataset as tokens, with every row that is cut or left out counted."""

from collections.abc import Sequence
from typing import cast

from workbench.data.loading import Split, count_causes, load_split
from workbench.data.rows import Kind, Row, RowProblem
from workbench.experiment.language.experiment import LanguageTask
from workbench.language.context import LanguageContext
from workbench.language.episodes import Problem, Start
from workbench.models.problems import render_as
from workbench.models.rendering import Example, Renderer
from workbench.system.errors import InputError
from workbench.system.translation import joined, tr

_ROWS_NAMED = 5


def split_rows(task: LanguageTask, kind: Kind) -> Split[Row]:
    return load_split(task.data_source(kind), task.held_out, task.held_out_fraction, task.held_out_rows)


def load_examples(
    context: LanguageContext, renderer: Renderer, max_length: int, held_out_only: bool = False
) -> tuple[list[Example], list[Example]]:
    """The training and held-out examples. Without a response, `max_length` limits the prompt."""
    context.announce("Reading the dataset", None)
    kind = context.settings.data_kind
    split = split_rows(context.experiment.task, kind)
    rows = [*split.held_out, *([] if held_out_only else split.train)]
    rendered: list[Example] = []
    for row in rows:
        context.announce("Tokenising the dataset", len(rendered) / len(rows))
        rendered.append(render_as(kind, row, renderer, max_length))
    held_out = _usable(rendered[: len(split.held_out)], "held-out")
    train = [] if held_out_only else _usable(rendered[len(split.held_out) :], "training")
    left_out = split.left_out + [example.problem for example in rendered if example.problem]
    context.notify(Split([e.row for e in train], [e.row for e in held_out], left_out).summary() + ".")
    if left_out:
        context.notify(_name_some(left_out))
    if truncated := sum(example.truncated for example in (*train, *held_out)):
        context.notify(tr("Rows cut to {length:,} tokens: {count:,}.", length=max_length, count=truncated))
    return train, held_out


def bare_starts(examples: Sequence[Example]) -> list[Start]:
    """Each example's prompt, with none of the response given. The rows must be problems."""
    return [Start(cast(Problem, example.row), example.prompt) for example in examples]


def _usable(examples: Sequence[Example], split: str) -> list[Example]:
    problems = [example.problem for example in examples if example.problem]
    if len(problems) == len(examples):
        raise InputError(
            "No {split} row is left ({causes}). The first is {problem}. Raise max_length, or fix the rows.",
            "algorithm.max_length",
            split=split,
            causes=count_causes(problems),
            problem=problems[0],
        )
    return [example for example in examples if not example.problem]


def _name_some(problems: Sequence[RowProblem]) -> str:
    named = joined("; ", map(str, problems[:_ROWS_NAMED]))
    more = len(problems) - _ROWS_NAMED
    return tr("Left out: {named}", named=named) + (
        tr("; and {others:,} more, which the Data page lists.", others=more) if more > 0 else "."
    )
