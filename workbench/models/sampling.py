"""The one sampler: draws from exactly softmax(logits / temperature), whatever the checkpoint prefers.

`generate` is not used, because it inherits top-k, top-p, penalties and minimum lengths from the
checkpoint, and any of them makes the sampled distribution differ from the one that is scored.
"""

from collections.abc import Callable, Collection, Generator, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import takewhile
from operator import eq
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from workbench.models.cpu_products import packed_weights
from workbench.models.next_token import NextTokenReader, batches, next_token_reader
from workbench.models.slots import NewText, SlotReader

Seed = int | Sequence[int]
StopRule = Callable[[int, Sequence[int]], bool]
"""Given a row and its response so far, whether to stop there, as at a tool call."""


class Turn(NamedTuple):
    given: Sequence[int]
    """What follows the last turn without being drawn, such as a tool's output."""
    seed: int


NextTurn = Callable[[int, Sequence[int]], Turn | None]
"""Given a row and the turn that it has just ended, how it goes on, if it does."""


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
    next_turn: NextTurn | None = None,
) -> list[list[int]]:
    """The tokens drawn for each prompt, with its end token if it reached one.

    Each row draws from a random stream of its own, so its response does not depend on its batch mates,
    and torch's global generator is left alone.
    """
    responses: list[list[int]] = [[] for _ in prompts]
    for row, token in stream(model, prompts, decoding, seeds, batch_size, stop, next_turn):
        responses[row].append(token)
    return responses


def stream(
    model: nn.Module,
    prompts: Sequence[Sequence[int]],
    decoding: Decoding,
    seeds: Sequence[int],
    batch_size: int = 64,
    stop: StopRule | None = None,
    next_turn: NextTurn | None = None,
) -> Iterator[tuple[int, int]]:
    """Yields (row, token) as each is drawn. Close it, or just leave it, to cancel."""
    if not all(prompts):
        raise ValueError("A prompt needs at least one token.")
    sampler = _Sampler(model, decoding, batch_size, stop, next_turn)
    for index, (prompt, seed) in enumerate(zip(prompts, seeds, strict=True)):
        sampler.waiting += sampler.start(index, tuple(prompt), seed)
    was_training = model.training
    model.eval()
    try:
        with packed_weights(model):
            while sampler.waiting:
                yield from sampler.decode()
    finally:
        model.train(was_training)


@dataclass(frozen=True)
class _Row:
    """One turn of a response."""

    index: int
    prompt: tuple[int, ...]
    room: int
    random: np.random.Generator
    response: list[int]


@dataclass
class _Sampler:
    model: nn.Module
    decoding: Decoding
    batch_size: int
    stop: StopRule | None
    next_turn: NextTurn | None
    waiting: list[_Row] = field(default_factory=list)

    def start(self, index: int, prompt: tuple[int, ...], seed: int) -> list[_Row]:
        """One row, or none if there is no room for a token."""
        room = self.decoding.room(prompt)
        return [_Row(index, prompt, room, np.random.default_rng(seed), [])] if room > 0 else []

    @torch.no_grad()
    def decode(self) -> Iterator[tuple[int, int]]:
        """A batch of the waiting rows, and any that can join it as others end."""
        self.waiting.sort(key=lambda row: (len(row.prompt), row.prompt))
        lengths = [len(row.prompt) for row in self.waiting[: self.batch_size]]
        rows = self._take(next(batches(self.model, lengths, self.batch_size)).stop)
        reader = next_token_reader(self.model, [row.prompt for row in rows])
        while True:
            kept, resumed = yield from self._look(reader, rows)
            tokens = [rows[place].response[-1] for place in kept]
            if isinstance(reader, SlotReader):
                joining = resumed + self._refill(self.batch_size - len(kept) - len(resumed))
                if kept or joining:
                    reader.append(kept, tokens, [_as_new_text(row.prompt, rows) for row in joining])
            else:
                joining = []
                self.waiting += resumed
                if kept:
                    reader.append(kept, tokens)
            if not (rows := [rows[place] for place in kept] + joining):
                return

    def _look(
        self, reader: NextTokenReader, rows: Sequence[_Row]
    ) -> Generator[tuple[int, int], None, tuple[list[int], list[_Row]]]:
        """Draws a few tokens for every row, then looks at them. What a row drew after its end is thrown away.

        Returns the places of the rows that go on, and the next turns of those that have one.
        """
        count = min(_tokens_between_looks(reader.logits), *(row.room - len(row.response) for row in rows))
        kept, resumed = list(range(len(rows))), list[_Row]()
        for tokens in _draw_several(reader, rows, count, self.decoding.temperature).tolist():
            places, kept = kept, []
            for place in places:
                row, token = rows[place], tokens[place]
                row.response.append(token)
                yield row.index, token
                over = token in self.decoding.end_tokens or len(row.response) == row.room
                if not (over or (self.stop and self.stop(row.index, row.response))):
                    kept.append(place)
                elif self.next_turn and (turn := self.next_turn(row.index, row.response)):
                    resumed += self.start(row.index, (*row.prompt, *row.response, *turn.given), turn.seed)
        return kept, resumed

    def _refill(self, free: int) -> list[_Row]:
        """New prompts need a pass of their own, so they wait until a few can share it."""
        return self._take(free) if free >= self.batch_size // 8 else []

    def _take(self, count: int) -> list[_Row]:
        taken, self.waiting[:count] = self.waiting[:count], []
        return taken


def _tokens_between_looks(logits: Tensor) -> int:
    """Each look at the tokens makes the host wait for a GPU, which then waits for more work."""
    return 1 if logits.is_cpu else 8


def _as_new_text(prompt: tuple[int, ...], rows: Sequence[_Row]) -> NewText:
    """With the row whose cache it can take the most from. A row's last token has not been read."""
    shared = [sum(takewhile(bool, map(eq, prompt[:-1], (*row.prompt, *row.response[:-1])))) for row in rows]
    return NewText(prompt, shared.index(max(shared)), max(shared))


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
