"""A problem with a checkable answer, rendered for the algorithm that reads it."""

from collections.abc import Iterable
from dataclasses import replace

from workbench.data.layouts.programs import posed
from workbench.data.rows import CodeRow, Kind, PromptRow, QaRow, Row, RowProblem, TextRow, prompt_text
from workbench.data.solutions.demonstrations import demonstration
from workbench.data.tokens import TokenCounts
from workbench.models.rendering import Example, Renderer
from workbench.system.translation import tr


def render_as(kind: Kind, row: Row, renderer: Renderer, max_length: int) -> Example:
    """A problem is a bare prompt to an algorithm that samples, and a text to one that imitates."""
    if not isinstance(row, QaRow | CodeRow):
        return renderer.render(row, max_length)
    row = posed(row) if isinstance(row, CodeRow) else row
    if kind == "prompt":
        return replace(renderer.render(PromptRow(row.prompt, number=row.number), max_length), row=row)
    text = demonstration(row) or (row.answers[0] if isinstance(row, QaRow) else "")
    if not text:
        excerpt = prompt_text(row.prompt)[-240:]
        problem = RowProblem(row.number, tr("it has no solution"), tr("no solution"), False, excerpt)
        return Example(row, [], problem=problem)
    return replace(renderer.render(TextRow(row.prompt, text, number=row.number), max_length), row=row)


def count_example(counts: TokenCounts, example: Example) -> None:
    if example.full_length:
        counts.lengths[example.full_length] += 1
    if example.problem:
        return
    counts.rows_cut += example.truncated
    counts.tokens_cut += example.full_length - example.length
    counts.prompts_cut += bool(example.prompt_cut)
    counts.responses_cut += example.response_cut > 0
    counts.quirks.update(example.quirks)
    counts.unprompted.update(filter(None, [example.unprompted]))


def rendering_notices(examples: Iterable[Example], max_length: int) -> list[str]:
    """What truncation and the chat template take from these rows, with counts."""
    counts = TokenCounts(max_length)
    for example in examples:
        count_example(counts, example)
    return counts.notices()
