"""Measuring a dataset's rows in tokens, for the lengths that suit it."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from heapq import nlargest

from workbench.data.rows import PromptRow, Row, prompt_text, responses
from workbench.data.solutions.demonstrations import demonstration
from workbench.experiment.language import automatic
from workbench.experiment.language.experiment import LanguageExperiment
from workbench.experiment.language.from_data import first_rows
from workbench.language.examples import render_row
from workbench.models.rendering import Renderer
from workbench.system.errors import InputError

_ROWS_SAMPLED, _LONGEST_PROMPTS_MEASURED = 1000, 100
_UNCUT = 1 << 40
_BYTES_A_TOKEN, _TEMPLATE_TOKENS = 3, 48  # on the generous side


def lengths_for_sampling(
    experiment: LanguageExperiment,
    rows: Sequence[Row],
    renderer: Renderer,
    instructions: str,
    context: int | None,
) -> dict[str, int]:
    """The values of whichever lengths the experiment leaves empty."""
    longest = nlargest(_LONGEST_PROMPTS_MEASURED, rows, key=lambda row: len(prompt_text(row.prompt).encode()))
    sample = _spread(rows)
    prompts = (render_row("prompt", row, renderer, _UNCUT, instructions) for row in (*longest, *sample))
    solutions = [len(renderer.tool_output_ids(text)) + 1 for text in _solutions(experiment, sample)]
    longest_prompt = max(len(example.prompt) for example in prompts)
    return automatic.from_lengths(experiment, longest_prompt, solutions, context)


def row_lengths(experiment: LanguageExperiment, rows: Sequence[Row], renderer: Renderer | None) -> list[int]:
    """Of a sample of the rows, each with its longest response. Without a renderer, they are estimates."""
    if renderer is None:
        texts = (
            prompt_text(row.prompt) + max(responses(row).values(), key=len, default="")
            for row in _spread(rows)
        )
        return [_TEMPLATE_TOKENS + len(text.encode()) // _BYTES_A_TOKEN for text in texts]
    kind = experiment.algorithm.data_kind
    examples = [render_row(kind, row, renderer, _UNCUT, "") for row in _spread(rows)]
    if all(example.problem for example in examples):
        raise InputError(
            "This model can use none of the rows: {problem}.", "task.dataset", problem=examples[0].problem
        )
    return [example.full_length for example in examples if not example.problem]


def _spread(rows: Sequence[Row]) -> Sequence[Row]:
    return rows[:: max(1, len(rows) // _ROWS_SAMPLED)]


def _solutions(experiment: LanguageExperiment, rows: Sequence[Row]) -> list[str]:
    """Rows that are read as bare prompts may still hold answers, which show how long one is."""
    if isinstance(rows[0], PromptRow):
        with suppress(InputError):
            answered = first_rows(replace(experiment.task.data_source("prompt"), kind="text"))
            rows = [row for row in answered if row.prompt]
    return [text for row in rows if (text := demonstration(row))]
