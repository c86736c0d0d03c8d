"""A run's dataset as tokens, with every row that is cut or left out counted."""

from collections.abc import Sequence
from dataclasses import replace
from typing import cast

from workbench.data.layouts.programs import posed
from workbench.data.loading import Split, count_causes
from workbench.data.rows import CodeRow, Kind, Row, RowProblem
from workbench.experiment.language.experiment import LanguageAlgorithm
from workbench.experiment.language.offline import SftSettings
from workbench.experiment.language.online import OnlineAlgorithm
from workbench.language.context import LanguageContext
from workbench.language.episodes import Problem, Start
from workbench.language.generation.tool_turns import described
from workbench.language.splits import split_rows
from workbench.models.problems import render_as, rendering_notices
from workbench.models.rendering import Example, Renderer
from workbench.rewards.tools.toolbox import load_tools
from workbench.system.errors import InputError
from workbench.system.translation import joined, tr

_ROWS_NAMED = 5


def load_examples(
    context: LanguageContext, renderer: Renderer, max_length: int, held_out_only: bool = False
) -> tuple[list[Example], list[Example]]:
    """The training and held-out examples. Without a response, `max_length` limits the prompt."""
    context.announce("Reading the dataset", None)
    kind = context.settings.data_kind
    split = split_rows(context.experiment, context.run)
    instructions = tool_instructions(context.settings)
    if (
        instructions
        and (needed := len(renderer.prompt_ids(described("?", instructions, renderer)))) > max_length
    ):
        raise InputError(
            "Describing the tools takes {needed:,} tokens, and a prompt has room for {longest:,}. "
            "Raise this, or turn describe_tools off.",
            "algorithm.max_length",
            needed=needed,
            longest=max_length,
        )
    rows = [*split.held_out, *([] if held_out_only else split.train)]
    rendered: list[Example] = []
    for row in rows:
        context.announce("Tokenising the dataset", len(rendered) / len(rows))
        rendered.append(render_row(kind, row, renderer, max_length, instructions))
    held_out = _usable(rendered[: len(split.held_out)], "held-out")
    train = [] if held_out_only else _usable(rendered[len(split.held_out) :], "training")
    left_out = split.left_out + [example.problem for example in rendered if example.problem]
    context.notify(Split([e.row for e in train], [e.row for e in held_out], left_out).summary() + ".")
    for notice in split.notices:
        context.notify(notice)
    if left_out:
        context.notify(_name_some(left_out))
    for notice in (*renderer.notices, *rendering_notices((*train, *held_out), max_length)):
        context.notify(notice)
    return train, held_out


def tool_instructions(settings: LanguageAlgorithm) -> str:
    """What is said of the tools ahead of each prompt, alike in an SFT stage and in the stage after it."""
    tools = settings.described_tools if isinstance(settings, SftSettings) else ()
    if isinstance(settings, OnlineAlgorithm) and settings.describe_tools:
        tools = settings.tools
    return load_tools(tools).instructions() if tools else ""


def render_row(kind: Kind, row: Row, renderer: Renderer, max_length: int, instructions: str) -> Example:
    """The model reads the tools' description, but a reward is given the row's own prompt."""
    if not (instructions and row.prompt):
        return render_as(kind, row, renderer, max_length)
    asked = replace(row, prompt=described(row.prompt, instructions, renderer))
    own = posed(row) if isinstance(row, CodeRow) else row
    return replace(render_as(kind, asked, renderer, max_length), row=own)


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
