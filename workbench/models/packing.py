"""Texts laid end to end in one line, where a beginning that several share is there only once.

Only attention has to know where a text begins. Every other layer works on the line as it is, so a prompt is
computed once for all its responses, and its gradient is the sum of what they send back.
"""

from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from itertools import accumulate, takewhile
from operator import eq
from typing import Any, NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import scaled_dot_product_attention
from transformers import AttentionInterface
from transformers.integrations.sdpa_attention import sdpa_attention_forward

# What one more call of attention costs, in pairs of a query and a key. A GPU prefers padding to calls.
_CALL_ON_A_CPU, _CALL_ON_A_GPU = 2**15, 2**20
_PIECES_AHEAD = 16


class _Piece(NamedTuple):
    """The tokens of a text from `start` to `stop`. Its earlier ones are another text's too."""

    row: int
    start: int
    stop: int

    @property
    def length(self) -> int:
        return self.stop - self.start


@dataclass(frozen=True)
class Packed:
    places: Tensor
    """(texts, longest), on the CPU: where in the line each token is."""
    inputs: dict[str, Any]
    """For the model's backbone."""


def pack(texts: Sequence[list[int]], device: torch.device) -> Packed:
    tokens: list[int] = []
    positions: list[int] = []
    places = torch.zeros(len(texts), max(map(len, texts)), dtype=torch.long)
    pieces, before = [], None
    # Once they are sorted, each text shares the most with its neighbour.
    for row in sorted(range(len(texts)), key=texts.__getitem__):
        text, shared = texts[row], 0
        if before is not None:
            shared = sum(takewhile(bool, map(eq, texts[before], text)))
            places[row, :shared] = places[before, :shared]
        if shared < len(text):
            places[row, shared : len(text)] = torch.arange(len(text) - shared) + len(tokens)
            pieces.append(_Piece(row, shared, len(text)))
        tokens += text[shared:]
        positions += range(shared, len(text))
        before = row
    inputs = {
        "input_ids": torch.tensor([tokens], device=device),
        "position_ids": torch.tensor([positions], device=device),
        # Nothing reads it. It keeps transformers from making a mask over the whole line.
        "attention_mask": torch.ones(1, 1, 1, 1, dtype=torch.bool, device=device),
        "packed_attention": _PackedAttention(pieces, places, device),
    }
    return Packed(places, inputs)


class _PackedAttention:
    """Pieces of about one size are padded into a block, and each block is one call of torch's attention."""

    def __init__(self, pieces: list[_Piece], places: Tensor, device: torch.device) -> None:
        # Where little is shared, attending from the whole text is cheaper, because it needs no mask.
        whole = [piece._replace(start=0) for piece in pieces if 4 * piece.start <= piece.length]
        endings = [piece for piece in pieces if 4 * piece.start > piece.length]
        call = _CALL_ON_A_CPU if device.type == "cpu" else _CALL_ON_A_GPU
        blocks = [*_alike(whole, call), *_alike(endings, call)]
        self._blocks = [_Block(block, places, device) for block in blocks]
        # Where each token of the line is among the blocks' results.
        firsts, count = {}, 0
        for block in blocks:
            for piece in block:
                firsts[piece.row] = count - piece.start
                count += block[0].length
        results = [torch.arange(piece.start, piece.stop) + firsts[piece.row] for piece in pieces]
        self._results = torch.cat(results).to(device)

    def __call__(self, query: Tensor, key: Tensor, value: Tensor, **options: Any) -> Tensor:
        """Each is (tokens, heads, head size), like the result."""
        # A CPU's backward pass takes twice as long in bf16.
        dtype = torch.float32 if value.is_cpu else value.dtype
        with torch.autocast("cpu", enabled=False) if value.is_cpu else nullcontext():
            inputs = [each.to(dtype) for each in (query, key, value)]
            results = [block.attend(*inputs, **options).to(value.dtype) for block in self._blocks]
        return torch.cat(results).index_select(0, self._results)


def _alike(pieces: list[_Piece], call: int) -> Iterator[list[_Piece]]:
    """Longest first. A block ends where the next pieces would pay more for padding than for a call."""
    pieces, first = sorted(pieces, key=lambda piece: -piece.length), 0
    widths = [*accumulate((piece.stop for piece in reversed(pieces)), max)][::-1]  # of all from there on
    for at in range(1, len(pieces)):
        saved = pieces[first].length * widths[first] - pieces[at].length * widths[at]
        if saved * min(len(pieces) - at, _PIECES_AHEAD) > call:
            yield pieces[first:at]
            first = at
    if pieces:
        yield pieces[first:]


class _Block:
    def __init__(self, pieces: list[_Piece], places: Tensor, device: torch.device) -> None:
        rows, starts, stops = torch.tensor(pieces).T[:, :, None]
        self._count, self._is_causal = len(pieces), not starts.any()
        # A GPU would pad any other width of mask to a multiple of 8, in every layer.
        width = int(stops.max()) if self._is_causal else -(-int(stops.max()) // 8) * 8
        # Padding repeats a piece's last token.
        queries = (starts + torch.arange(pieces[0].length)).minimum(stops - 1)
        keys = torch.arange(width).minimum(stops - 1)
        self._queries, self._keys = (places[rows, each].flatten().to(device) for each in (queries, keys))
        self._positions = queries.to(device)
        self._mask: Tensor | None = None

    def attend(self, query: Tensor, key: Tensor, value: Tensor, **options: Any) -> Tensor:
        """From the whole line's (tokens, heads, head size), the result for each of its padded queries."""
        query = query.index_select(0, self._queries).unflatten(0, (self._count, -1))
        key, value = (
            each.index_select(0, self._keys).unflatten(0, (self._count, -1)).transpose(1, 2)
            for each in (key, value)
        )
        sharing = query.shape[2] // key.shape[1]  # heads of queries for each head of keys
        if self._is_causal:
            if sharing > 1:
                key, value = (each.repeat_interleave(sharing, dim=1) for each in (key, value))
            result = scaled_dot_product_attention(
                query.transpose(1, 2), key, value, is_causal=True, **options
            )
            return result.transpose(1, 2).flatten(0, 1)
        if self._mask is None:  # All the layers use this one.
            positions = self._positions.repeat_interleave(sharing, dim=1)[:, None, :, None]
            is_later = torch.arange(key.shape[2], device=key.device) > positions
            self._mask = torch.zeros_like(is_later, dtype=key.dtype).masked_fill_(is_later, -torch.inf)
        # The heads that share keys go in as more queries of one head, so the keys are not copied for each.
        query = query.unflatten(2, (-1, sharing)).transpose(1, 2).flatten(2, 3)
        result = scaled_dot_product_attention(query, key, value, self._mask, **options)
        return (
            result.unflatten(2, (-1, sharing)).transpose(1, 2).reshape(len(self._queries), -1, key.shape[3])
        )


def _attention(
    module: Any,
    query: Tensor,
    key: Tensor,
    value: Tensor,
    attention_mask: Tensor | None,
    *,
    packed_attention: _PackedAttention | None = None,
    **options: Any,
) -> tuple[Tensor, None]:
    """transformers hands a backbone's unknown arguments on to here. Other passes get its own attention."""
    if packed_attention is None:
        return sdpa_attention_forward(module, query, key, value, attention_mask, **options)
    line = (each.squeeze(0).transpose(0, 1) for each in (query, key, value))
    result = packed_attention(*line, scale=options.get("scaling"), dropout_p=options.get("dropout", 0.0))
    return result[None], None


AttentionInterface.register("sdpa", _attention)
