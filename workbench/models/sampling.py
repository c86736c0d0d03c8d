"""The one sampler: draws from exactly softmax(logits / temperature), whatever the checkpoint prefers.

`generate` is not used, because it inherits top-k, top-p, penalties and minimum lengths from the
checkpoint, and any of them makes the sampled distribution differ from the one that is scored.
"""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn

from workbench.models.next_token import NextTokenReader, batches, next_token_reader

Seed = int | Sequence[int]
StopRule = Callable[[int, Sequence[int]], bool]
"""Given a row and its response so far, whether to stop there, as at a tool call."""

_TOKENS_BETWEEN_LOOKS = 8
"""On a GPU. Each look at the tokens makes the host wait for the GPU, which then waits for more work."""


@dataclass(frozen=True)
class Decoding:
    max_new_tokens: int
    end_tokens: Collection[int]
    temperature: float = 1.0
    """0 takes the likeliest token."""
    max_length: int | None = None
    """Of prompt and response together."""

    def room(self, prompt: Sequence[int]) -> int:
        if self.max_length is None:
            return self.max_new_tokens
        return min(self.max_new_tokens, self.max_length - len(prompt))

    def ends(self, response: Sequence[int]) -> bool:
        return bool(response) and response[-1] in self.end_tokens


def row_seeds(seed: Seed, count: int) -> list[int]:
    """A seed for each of `count` rows, from a number or from several, such as (seed, step)."""
    return np.random.SeedSequence(seed).generate_state(count, np.uint64).tolist()


def sample(
    model: nn.Module,
    prompts: Sequence[Sequence[int]],
    decoding: Decoding,
    seeds: Sequence[int],
    batch_size: int = 64,
    stop: StopRule | None = None,
) -> list[list[int]]:
    """A response to each prompt, with its end token if it reached one.

    Each row draws from a random stream of its own, so its response does not depend on its batch mates,
    and torch's global generator is left alone.
    """
    responses: list[list[int]] = [[] for _ in prompts]
    for row, token in stream(model, prompts, decoding, seeds, batch_size, stop):
        responses[row].append(token)
    return responses


def stream(
    model: nn.Module,
    prompts: Sequence[Sequence[int]],
    decoding: Decoding,
    seeds: Sequence[int],
    batch_size: int = 64,
    stop: StopRule | None = None,
) -> Iterator[tuple[int, int]]:
    """Yields (row, token) as each is drawn. Close it, or just leave it, to cancel."""
    if not all(prompts):
        raise ValueError("A prompt needs at least one token.")
    rows = [
        _Row(index, tuple(prompt), decoding.room(prompt), np.random.default_rng(seed), [])
        for index, (prompt, seed) in enumerate(zip(prompts, seeds, strict=True))
        if decoding.room(prompt) > 0
    ]
    rows.sort(key=lambda row: (len(row.prompt), row.prompt))
    was_training = model.training
    model.eval()
    try:
        for batch in batches(model, [len(row.prompt) for row in rows], batch_size):
            yield from _decode(model, rows[batch], decoding, stop)
    finally:
        model.train(was_training)


@dataclass(frozen=True)
class _Row:
    index: int
    prompt: tuple[int, ...]
    room: int
    random: np.random.Generator
    response: list[int]


@torch.no_grad()
def _decode(
    model: nn.Module, rows: list[_Row], decoding: Decoding, stop: StopRule | None
) -> Iterator[tuple[int, int]]:
    """Draws a few tokens for every row, then looks at them. What a row drew after its end is thrown away."""
    reader = next_token_reader(model, [row.prompt for row in rows])
    at_once = 1 if reader.logits.is_cpu else _TOKENS_BETWEEN_LOOKS
    while True:
        count = min(at_once, *(row.room - len(row.response) for row in rows))
        drawn = _draw_several(reader, rows, count, decoding.temperature)
        continuing = list(range(len(rows)))
        for tokens in drawn.tolist():
            places, continuing = continuing, []
            for place in places:
                row, token = rows[place], tokens[place]
                row.response.append(token)
                yield row.index, token
                over = token in decoding.end_tokens or len(row.response) == row.room
                if not (over or (stop and stop(row.index, row.response))):
                    continuing.append(place)
        if not continuing:
            return
        rows = [rows[place] for place in continuing]
        reader.append(continuing, [row.response[-1] for row in rows])


def _draw_several(reader: NextTokenReader, rows: Sequence[_Row], count: int, temperature: float) -> Tensor:
    """(count, rows), without waiting for the device. The reader has then read all but the last."""
    # In (0, 1], so that a token of probability 0 is never drawn.
    uniforms = [[[1 - row.random.random()] for row in rows] for _ in range(count)]
    drawn: list[Tensor] = []
    for thresholds in torch.tensor(uniforms, device=reader.logits.device):
        if drawn:
            reader.append(list(range(len(rows))), drawn[-1])
        drawn.append(_draw(reader.logits, temperature, thresholds))
    return torch.stack(drawn)


def _draw(logits: Tensor, temperature: float, thresholds: Tensor) -> Tensor:
    """Inverts each row's cumulative distribution: one random number a row, not one for every word."""
    if temperature == 0:
        return logits.argmax(-1)
    logits = logits.float()
    cumulative = (logits if temperature == 1 else logits / temperature).softmax(-1).cumsum_(-1)
    drawn = torch.searchsorted(cumulative, thresholds * cumulative[:, -1:])
    return drawn.clamp_(max=logits.shape[-1] - 1)[:, 0]
