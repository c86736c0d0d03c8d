"""Turning a batch's tokens and tensors into the spans that a run records, and choosing whose to record."""

import math
from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import Any

from numpy.typing import NDArray

from workbench.models.rendering import Renderer
from workbench.runs.behaviour.batches import Rank, Role, Span

Columns = Mapping[str, NDArray[Any]]
"""Each quantity, for every token of one text that has numbers."""

_LONGEST_PROMPT = 1024
_BROKEN = "\ufffd"
_MOST_BYTES = 4


def ranked(scores: Sequence[float], higher_is_better: bool = True) -> dict[int, Rank]:
    """The places of the best, the median and the worst. A score that is not a number is the worst."""
    sign = -1 if higher_is_better else 1
    order = sorted(
        range(len(scores)), key=lambda at: math.inf if math.isnan(scores[at]) else sign * scores[at]
    )
    places: dict[int, Rank] = {order[0]: "best"}
    if len(order) > 2:
        places[order[len(order) // 2]] = "typical"
    places.setdefault(order[-1], "worst")
    return places


class SpanBuilder:
    """Gives each token its text, as it reads after another. Special tokens are spelt out."""

    def __init__(self, renderer: Renderer) -> None:
        self._tokenizer = renderer.tokenizer
        self._lead = self._tokenizer.encode("a", add_special_tokens=False)
        self._lead_length = len(self._decode(self._lead))
        self._known: dict[int, str] = {}

    def prompt(self, tokens: Sequence[int]) -> str:
        return ("…" if len(tokens) > _LONGEST_PROMPT else "") + self._decode(tokens[-_LONGEST_PROMPT:])

    def spans(self, tokens: Sequence[int], roles: Sequence[Role], columns: Columns) -> list[Span]:
        spans, start, counted = [], 0, 0
        for role, run in groupby(roles):
            own = tokens[start : start + len(list(run))]
            start += len(own)
            if role in ("trained", "masked"):
                # Lists of float32, which are written in their shortest exact form.
                values = {name: list(each[counted : counted + len(own)]) for name, each in columns.items()}
                spans.append(Span(role, self._pieces(own), values))
                counted += len(own)
            else:
                spans.append(Span(role, [self._following(own)]))
        return spans

    def _pieces(self, tokens: Sequence[int]) -> list[str]:
        pieces, waiting = [], 0
        for end, token in enumerate(tokens, 1):
            if token not in self._known:
                self._known[token] = self._following([token])
            piece = self._following(tokens[end - 1 - waiting : end]) if waiting else self._known[token]
            is_partial = piece.endswith(_BROKEN) and end < len(tokens) and waiting < 2 * _MOST_BYTES
            pieces.append("" if is_partial else piece)
            waiting = waiting + 1 if is_partial else 0
        return pieces

    def _following(self, tokens: Sequence[int]) -> str:
        return self._decode([*self._lead, *tokens])[self._lead_length :]

    def _decode(self, tokens: Sequence[int]) -> str:
        return str(self._tokenizer.decode(list(tokens), clean_up_tokenization_spaces=False))
