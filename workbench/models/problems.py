"""A problem with a checkable answer, rendered for the algorithm that reads it."""

from dataclasses import replace

from workbench.data.layouts.programs import posed
from workbench.data.rows import CodeRow, Kind, PromptRow, QaRow, Row, RowProblem, TextRow, prompt_text
from workbench.data.solutions.demonstrations import demonstration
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
