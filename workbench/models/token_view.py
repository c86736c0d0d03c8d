"""A dataset through a model's renderer, for the Data page: its token lengths, and a row token by token."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import groupby
from pathlib import Path

from workbench.data.browsing import ROWS_SHOWN, in_batches
from workbench.data.checks import checked_rows
from workbench.data.reading import Reading
from workbench.data.rows import Row, RowProblem, responses
from workbench.data.solutions.demonstrations import demonstration
from workbench.data.source import DataSource
from workbench.data.tokens import Piece, RowView, TokenCounts, TokenProgress, Use
from workbench.models.loading import context_length, find_renderer
from workbench.models.problems import render_as
from workbench.models.rendering import Example, Renderer
from workbench.models.sources import STARTERS, Locator
from workbench.runs.store import RunStore
from workbench.system.errors import InputError

_UNCUT = 1 << 40
_CONTEXT = 4  # tokens before one that decide whether it begins with a space


@lru_cache(maxsize=2)
def cached_renderer(runs: Path, model: str, chat_template: bool) -> Renderer:
    store = RunStore(runs)
    if model not in STARTERS and not Locator(store).check(model):  # finding it would download all its weights
        raise InputError(
            "'{model}' is not on this machine yet. Pick it under Tokenizer, to download it.", model=model
        )
    return find_renderer(model, store, chat_template)


def readable_length(runs: Path, model: str, max_length: int) -> int:
    """Training cuts rows to the model's context where that is shorter than `max_length`."""
    files = Locator(RunStore(runs)).check(model)
    return min(max_length, (files and context_length(files)) or max_length)


def count_tokens(
    runs: Path,
    model: str,
    chat_template: bool,
    max_length: int,
    source: DataSource,
    held_out: str,
    room: int = 0,
) -> Iterator[TokenProgress]:
    """`room` is kept free for a response that is still to be sampled."""
    max_length = max(2, readable_length(runs, model, max_length) - room)
    renderer = cached_renderer(runs, model, chat_template)
    reading, counts = Reading(source), TokenCounts(max_length)
    usable = (row for row in checked_rows(source, held_out, reading) if not isinstance(row, RowProblem))
    for batch in in_batches(_render(renderer, row, max_length) for row in usable):
        cut = []
        for example in batch:
            if example.full_length:
                counts.lengths[example.full_length] += 1
            if example.truncated and not example.problem:
                lost = example.full_length - example.length
                from_prompt = len(renderer.prompt_ids(example.row.prompt)) - len(example.prompt)
                counts.rows_cut += 1
                counts.tokens_cut += lost
                counts.prompts_cut += from_prompt > 0
                counts.responses_cut += lost > from_prompt
                cut += [example.row] if counts.rows_cut <= ROWS_SHOWN else []
        problems = [example.problem for example in batch if example.problem]
        yield TokenProgress(counts, cut, problems, reading.fraction())


def view_row(
    runs: Path, model: str, chat_template: bool, max_length: int, row: Row, room: int = 0
) -> RowView:
    max_length = max(2, readable_length(runs, model, max_length) - room)
    renderer = cached_renderer(runs, model, chat_template)
    whole, kept = _render(renderer, row, _UNCUT), _render(renderer, row, max_length)
    uses = _uses(kept.trained()[: len(kept.prompt)])
    # A prompt keeps its end, and any token that has to open it.
    lost = len(whole.prompt) - len(kept.prompt)
    opening = next(n for n in range(len(uses) + 1) if kept.prompt[n:] == whole.prompt[n + lost :])
    uses[opening:opening] = ["cut"] * lost
    answers = {}
    names = responses(row) or ["completion"]
    for which, (name, full, short) in enumerate(zip(names, whole.responses, kept.responses, strict=False)):
        marks = _uses(kept.trained(which)[len(kept.prompt) :])
        marks[-1:-1] = ["cut"] * (len(full) - len(short))  # a response keeps its end token
        answers[name] = _pieces(renderer, whole.prompt, full, marks)
    return RowView(
        _pieces(renderer, [], whole.prompt, uses), answers, kept.problem.cause if kept.problem else ""
    )


def _uses(trained: Sequence[bool]) -> list[Use]:
    return ["trained" if learnt else "read" for learnt in trained]


def _render(renderer: Renderer, row: Row, max_length: int) -> Example:
    """A problem with a worked solution is shown as SFT reads it, and any other as a bare prompt."""
    return render_as("text" if demonstration(row) else "prompt", row, renderer, max_length)


def _pieces(
    renderer: Renderer, before: Sequence[int], ids: Sequence[int], uses: Sequence[Use]
) -> list[Piece]:
    tokens, start = [*before, *ids], len(before)

    def text(first: int, end: int) -> str:
        for lead in (max(0, first - _CONTEXT), first):
            known, more = (
                renderer.tokenizer.decode(tokens[lead:stop], clean_up_tokenization_spaces=False)
                for stop in (first, end)
            )
            if more.startswith(known) and "\ufffd" not in known:
                break
        return str(more[len(known) :])

    pieces = []
    for use, run in groupby(uses):
        last = start + len(list(run))
        for end in [last] if use == "cut" else range(start + 1, last + 1):
            # A byte-level token can be part of a character, which shows only once it is whole.
            if not (piece := text(start, end)).endswith("\ufffd") or end == last:
                pieces.append(Piece(piece, use, end - start))
                start = end
    return pieces
