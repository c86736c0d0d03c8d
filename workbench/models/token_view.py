"""A dataset through a model's renderer, for the Data page: its token lengths, and a row token by token."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import groupby
from pathlib import Path

from workbench.data.browsing import ROWS_SHOWN, in_batches
from workbench.data.checks import checked_rows
from workbench.data.prompting import Prompting
from workbench.data.reading import Reading
from workbench.data.rows import Row, RowProblem, responses
from workbench.data.solutions.demonstrations import demonstration
from workbench.data.source import DataSource
from workbench.data.tokens import Piece, RowView, TokenCounts, TokenProgress, Use
from workbench.models.chat_template import ADDS_NO_END
from workbench.models.loading import context_length, find_renderer
from workbench.models.problems import count_example, render_as
from workbench.models.rendering import Example, Renderer
from workbench.models.sources import STARTERS, Locator
from workbench.runs.store import RunStore
from workbench.system.errors import InputError

UNCUT = 1 << 40
_CONTEXT = 4  # tokens before one that decide whether it begins with a space


@lru_cache(maxsize=2)
def cached_renderer(runs: Path, model: str, prompting: Prompting) -> Renderer:
    store = RunStore(runs)
    if model not in STARTERS and not Locator(store).check(model):  # finding it would download all its weights
        raise InputError(
            "'{model}' is not on this machine yet. Pick it under Tokenizer, to download it.", model=model
        )
    return find_renderer(model, store, prompting)


def readable_length(runs: Path, model: str, max_length: int) -> int:
    """Training cuts rows to the model's context where that is shorter than `max_length`."""
    files = Locator(RunStore(runs)).check(model)
    return min(max_length, (files and context_length(files)) or max_length)


def count_tokens(
    runs: Path,
    model: str,
    prompting: Prompting,
    max_length: int,
    source: DataSource,
    held_out: str,
    room: int = 0,
) -> Iterator[TokenProgress]:
    """`room` is kept free for a response that is still to be sampled."""
    max_length = max(2, readable_length(runs, model, max_length) - room)
    renderer = cached_renderer(runs, model, prompting)
    reading, counts = Reading(source), TokenCounts(max_length, prompting_notices=renderer.notices)
    usable = (row for row in checked_rows(source, held_out, reading) if not isinstance(row, RowProblem))
    for batch in in_batches(render_shown(renderer, row, max_length) for row in usable):
        cut = []
        for example in batch:
            count_example(counts, example)
            cut += (
                [example.row]
                if example.truncated and not example.problem and counts.rows_cut <= ROWS_SHOWN
                else []
            )
        problems = [example.problem for example in batch if example.problem]
        yield TokenProgress(counts, cut, problems, reading.fraction())


def view_row(
    runs: Path, model: str, prompting: Prompting, max_length: int, row: Row, room: int = 0
) -> RowView:
    max_length = max(2, readable_length(runs, model, max_length) - room)
    renderer = cached_renderer(runs, model, prompting)
    whole, kept = render_shown(renderer, row, UNCUT), render_shown(renderer, row, max_length)
    start, prompt, answers = len(whole.prompt), list[Piece](), {}
    for which, name in enumerate(responses(row) or ["completion"]):
        uses: list[Use] = ["trained" if learnt else "read" for learnt in kept.trained(which)]
        uses[kept.prompt_cut.start : kept.prompt_cut.start] = ["cut"] * len(kept.prompt_cut)
        uses += ["cut"] * (len(whole.tokens(which)) - len(uses))
        prompt = _pieces(renderer, [], whole.prompt, uses[:start])
        if whole.responses:
            answers[name] = _pieces(renderer, whole.prompt, whole.responses[which], uses[start:])
    return RowView(prompt, answers, kept.problem.cause if kept.problem else "")


def as_text(renderer: Renderer, example: Example, response: int = 0) -> tuple[str, list[str]]:
    """An example's whole text, and its pieces that are in the loss."""
    tokens, trained, tail = example.tokens(response), example.trained(response), ""
    if example.tails and not example.response_cut:
        tail = example.tails[response]
        if ADDS_NO_END in example.quirks:  # That token is only predicted, and never read.
            tokens, trained = tokens[:-1], trained[:-1]
    pieces, start = [], 0
    for learnt, run in groupby(trained):
        end = start + len(list(run))
        pieces += [_decoded(renderer, tokens, start, end)] if learnt else []
        start = end
    return _decoded(renderer, tokens, 0, len(tokens)) + tail, pieces


def render_shown(renderer: Renderer, row: Row, max_length: int) -> Example:
    """A problem with a worked solution is shown as SFT reads it, and any other as a bare prompt."""
    return render_as("text" if demonstration(row) else "prompt", row, renderer, max_length)


def _decoded(renderer: Renderer, tokens: Sequence[int], first: int, end: int) -> str:
    for lead in (max(0, first - _CONTEXT), first):
        known, more = (
            renderer.tokenizer.decode(tokens[lead:stop], clean_up_tokenization_spaces=False)
            for stop in (first, end)
        )
        if more.startswith(known) and "\ufffd" not in known:
            break
    return str(more[len(known) :])


def _pieces(
    renderer: Renderer, before: Sequence[int], ids: Sequence[int], uses: Sequence[Use]
) -> list[Piece]:
    tokens, start = [*before, *ids], len(before)

    pieces = []
    for use, run in groupby(uses):
        last = start + len(list(run))
        for end in [last] if use == "cut" else range(start + 1, last + 1):
            # A byte-level token can be part of a character, which shows only once it is whole.
            if not (piece := _decoded(renderer, tokens, start, end)).endswith("\ufffd") or end == last:
                pieces.append(Piece(piece, use, end - start))
                start = end
    return pieces
