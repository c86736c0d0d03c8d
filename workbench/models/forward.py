"""Forward passes without needless work: none on padding, a shared prompt once, logits only where wanted.

Each saving is taken only if `checks.py` has found that it gives this model's own numbers.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile
from operator import eq
from typing import Any, NamedTuple

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence
from torch.utils.checkpoint import checkpoint

from workbench.models.networks import Network, backbone, fast_paths, own_forward, unwrapped

_LOGIT_SCALES = ("logit_scale", "output_multiplier", "lm_head_multiplier")
_MOST_LOGITS_KEPT = 2**27
_LOGITS_IN_CACHE = 2**19


def logits_of(network: Network, hidden: Tensor) -> Tensor:
    """(..., hidden) to (..., vocabulary) in fp32, with the scaling and capping that some models add.

    TRL's head for mixtures of experts reads the same settings, so the check of this one holds for both.
    """
    config = network.config.get_text_config()
    logits = network.get_output_embeddings()(hidden).float()
    scales = (getattr(config, name, None) for name in _LOGIT_SCALES)
    if scale := next(filter(None, scales), None):
        logits = logits * scale
    elif scale := getattr(config, "logits_scaling", None):
        logits = logits * scale if config.model_type == "hyperclovax" else logits / scale
    if cap := getattr(config, "final_logit_softcapping", None):
        logits = cap * torch.tanh(logits / cap)
    return logits


def pad_right(rows: Sequence[Sequence[int]], device: torch.device) -> Tensor:
    """Padded with zeros, which also serve as False."""
    return pad_sequence([torch.tensor(row) for row in rows], batch_first=True).to(device)


def logits_at(network: Network, tokens: Tensor, wanted: Tensor, paired: bool = False) -> Tensor:
    """A causal model's logits at the wanted places, row by row: (wanted, vocabulary), in fp32.

    `tokens` and `wanted` are (rows, length), padded on the right. What follows a row's last wanted
    place cannot affect it. With `paired`, each row of the first half begins like its twin in the second.
    If both are left on the CPU, laying them out does not have to wait for the network's device.
    """
    if fast_paths(network).separate_head:
        return logits_of(network, hidden_states(network, tokens, wanted, paired))
    passes = _passes(network, tokens, wanted)
    return torch.cat([own_forward(network, **inputs).logits[kept].float() for inputs, kept in passes])


def states_and_logits(network: Network, tokens: Tensor, wanted: Tensor) -> tuple[Tensor, Tensor]:
    """`logits_at`, and from the same pass the last layer's states, for a value head to read."""
    if fast_paths(network).separate_head:
        hidden = hidden_states(network, tokens, wanted)
        return hidden, logits_of(network, hidden)
    states, logits = [], []
    for inputs, kept in _passes(network, tokens, wanted):
        output = own_forward(network, **inputs, output_hidden_states=True)
        states.append(output.hidden_states[-1][kept].flatten(1))
        logits.append(output.logits[kept].float())
    return torch.cat(states), torch.cat(logits)


def sequence_scores(network: Network, tokens: Tensor, lengths: Tensor, paired: bool = False) -> Tensor:
    """A reward model's (rows,) scores. A text's last place comes from `lengths`, never from the pad id."""
    model = unwrapped(network)
    last = torch.arange(tokens.shape[1], device=tokens.device) == lengths[:, None] - 1
    if fast_paths(network).separate_head:
        return model.score(hidden_states(network, tokens, last, paired)).squeeze(-1).float()
    # An encoder, such as BERT, pools in its own way. A decoder reads the last token that is not its pad id,
    # so that is for now an id with which no text ends.
    config = model.config.get_text_config()
    unused = min(set(range(len(tokens) + 1)) - set(tokens[last].tolist()))
    tokens = tokens.masked_fill(last.cumsum(dim=1).bool() & ~last, unused)
    pad_id, config.pad_token_id = getattr(config, "pad_token_id", None), unused
    try:
        scores = [own_forward(model, **inputs).logits for inputs, _ in _passes(network, tokens, last)]
    finally:
        config.pad_token_id = pad_id
    return torch.cat(scores).squeeze(-1).float()


def _lengths(wanted: Tensor) -> Tensor:
    return (wanted * torch.arange(1, wanted.shape[1] + 1, device=wanted.device)).amax(dim=1)


def _passes(network: Network, tokens: Tensor, wanted: Tensor) -> Iterator[tuple[dict[str, Any], Tensor]]:
    """The inputs and the wanted places of one padded batch, or of each row if padding changes the numbers."""
    lengths = _lengths(wanted)
    uncached = {"use_cache": False} if hasattr(network.config.get_text_config(), "use_cache") else {}
    batches = [slice(None)]
    if not fast_paths(network).padding:
        batches = [slice(row, row + 1) for row, length in enumerate(lengths.tolist()) if length]
    for rows in batches:
        width = int(lengths[rows].max())
        real = torch.arange(width, device=tokens.device) < lengths[rows, None]
        inputs = {"input_ids": tokens[rows, :width], "attention_mask": real.long()}
        yield (
            {name: each.to(network.device) for name, each in inputs.items()} | uncached,
            wanted[rows, :width],
        )


def hidden_states(network: Network, tokens: Tensor, wanted: Tensor, paired: bool = False) -> Tensor:
    """The last layer's states, as `logits_at` gives logits. Only for a model with a separate head."""
    config = unwrapped(network).config
    windowed = getattr(config, "sliding_window", None) and config.sliding_window < tokens.shape[1]
    if not fast_paths(network).packing or windowed:
        passes = _passes(network, tokens, wanted)
        return torch.cat([backbone(network)(**inputs).last_hidden_state[kept] for inputs, kept in passes])
    device, wanted = network.device, wanted.cpu()
    packed = _pack(tokens.cpu(), wanted, paired, config.hidden_size)
    output = backbone(network)(
        input_ids=packed.tokens.to(device),
        position_ids=packed.positions.to(device),
        attention_mask=packed.attention_mask(device),
        use_cache=False,
    )
    return output.last_hidden_state.flatten(0, 1).index_select(0, packed.places[wanted].to(device))


@dataclass(frozen=True)
class _Packed:
    """Sequences laid end to end in a few lines. In a group, each leaves out what it shares with the last."""

    tokens: Tensor  # (lines, width), like the next two
    positions: Tensor
    last_readers: Tensor  # the last place in its line that attends to a token
    places: Tensor  # (rows, length): where each token went, counted through all the lines

    def attention_mask(self, device: torch.device) -> Tensor:
        readers = torch.arange(self.tokens.shape[1], device=device)[:, None]
        return (readers <= self.last_readers.to(device)[:, None, :]).tril()[:, None]


class _Piece(NamedTuple):
    """A row's tokens from `start` to `stop`. Its earlier ones are those of the piece before it."""

    row: int
    start: int
    stop: int


def _pack(tokens: Tensor, wanted: Tensor, paired: bool, hidden_size: int) -> _Packed:
    texts = [row[:length] for row, length in zip(tokens.tolist(), _lengths(wanted).tolist(), strict=True)]
    layouts = []
    for grouping in _groupings(texts, wanted, paired):
        groups = [_pieces(texts, rows) for rows in grouping]
        sizes = [sum(piece.stop - piece.start for piece in group) for group in groups]
        layouts.append((*_arrange(sizes, hidden_size), groups))
    _, lines, width, groups = min(layouts)
    packed, positions = torch.zeros(2, len(lines) * width, dtype=torch.long)
    last_readers, places = torch.arange(width).repeat(len(lines)), torch.zeros_like(tokens)
    for number, line in enumerate(lines):
        at, before = number * width, 0
        for row, start, stop in (piece for group in line for piece in groups[group]):
            span = slice(at, at + stop - start)
            packed[span], positions[span] = tokens[row, start:stop], torch.arange(start, stop)
            places[row, :stop] = torch.cat([places[before, :start], torch.arange(span.start, span.stop)])
            last_readers[places[row, :stop]] = span.stop - 1 - number * width
            at, before = span.stop, row
    return _Packed(packed.view(-1, width), positions.view(-1, width), last_readers.view(-1, width), places)


def _groupings(texts: list[list[int]], wanted: Tensor, paired: bool) -> list[list[list[int]]]:
    """The ways to group the rows. Long responses to one prompt are cheaper apart, in shorter lines."""
    if paired:
        half = len(texts) // 2
        return [[[row, row + half] for row in range(half)]]
    by_prompt = defaultdict(list)
    for row, first in enumerate(wanted.int().argmax(dim=1).tolist()):
        by_prompt[tuple(texts[row][: first + 1])].append(row)
    apart = [[row] for row in range(len(texts))]
    if len(by_prompt) == len(texts):
        return [apart]
    # Once they are sorted, all the rows that begin alike are neighbours.
    return [apart, [sorted(rows, key=texts.__getitem__) for rows in by_prompt.values()]]


def _pieces(texts: list[list[int]], rows: list[int]) -> list[_Piece]:
    pieces, before = [], list[int]()
    for row in rows:
        shared = sum(takewhile(bool, map(eq, before, texts[row])))
        pieces.append(_Piece(row, shared, len(texts[row])))
        before = texts[row]
    return pieces


def _arrange(sizes: list[int], hidden_size: int) -> tuple[float, list[list[int]], int]:
    """The cost, each line's groups, and the width. Few lines waste less padding, many less attention."""
    longest_first = sorted(range(len(sizes)), key=lambda group: -sizes[group])
    options = []
    for count in {min(len(sizes), round(1.4**power)) for power in range(24)}:
        lines: list[list[int]] = [[] for _ in range(count)]
        filled = [0] * count
        for group in longest_first:
            emptiest = filled.index(min(filled))
            lines[emptiest].append(group)
            filled[emptiest] += sizes[group]
        width = max(filled)
        # Per token, a layer's matrices cost 24 h² and its attention 4 h × width, at a lower rate.
        options.append((count * width * (1 + width / (4 * hidden_size)), lines, width))
    return min(options)


class TokenScores(NamedTuple):
    """Each is (rows, length - 1), for the tokens from the second on, and zero where none is trained."""

    logprobs: Tensor
    entropy: Tensor
    is_likeliest: Tensor


def token_scores(network: Network, tokens: Tensor, trained: Tensor, paired: bool = False) -> TokenScores:
    """How the model rates the `trained` tokens. Both are (rows, length), padded on the right."""
    wanted = trained[:, 1:]
    context, targets = tokens[:, :-1], tokens[:, 1:][wanted]

    def rate(logits: Tensor, targets: Tensor) -> tuple[Tensor, ...]:
        return _RateTokens.apply(logits, targets, logits.requires_grad)

    def rate_states(hidden: Tensor, targets: Tensor) -> tuple[Tensor, ...]:
        return rate(logits_of(network, hidden), targets)

    at_once = len(targets)
    if fast_paths(network).separate_head:
        at_once = max(1, _MOST_LOGITS_KEPT // network.get_output_embeddings().weight.shape[0])
    if len(targets) <= at_once:
        scores = rate(logits_at(network, context, wanted, paired), targets)
    else:
        # Too many logits to keep: the backward pass computes them again, a part at a time.
        hidden = hidden_states(network, context, wanted, paired)
        parts = zip(hidden.split(at_once), targets.split(at_once), strict=True)
        results = [checkpoint(rate_states, *part, use_reentrant=False) for part in parts]
        scores = tuple(map(torch.cat, zip(*results, strict=True)))
    return TokenScores(*(values.new_zeros(wanted.shape).masked_scatter(wanted, values) for values in scores))


class _RateTokens(torch.autograd.Function):
    """Log-softmax read at the targets. It makes one (tokens, vocabulary) tensor, not autograd's three."""

    @staticmethod
    def forward(ctx: Any, logits: Tensor, targets: Tensor, learning: bool) -> tuple[Tensor, ...]:
        kept = torch.empty_like(logits) if learning else None
        # On a CPU, a few rows at a time stay in its cache.
        at_once = max(1, _LOGITS_IN_CACHE // logits.shape[1]) if logits.is_cpu else len(logits)
        parts = []
        for start in range(0, len(logits), at_once):
            rows = slice(start, start + at_once)
            logprobs = logits[rows].log_softmax(dim=-1)
            taken = logprobs.gather(1, targets[rows, None]).squeeze(1)
            is_likeliest = taken >= logprobs.amax(dim=-1)
            probabilities = torch.exp(logprobs, out=None if kept is None else kept[rows])
            parts.append((taken, -logprobs.mul_(probabilities).sum(dim=-1), is_likeliest))
        taken, entropy, is_likeliest = map(torch.cat, zip(*parts, strict=True))
        ctx.save_for_backward(kept, targets)
        ctx.mark_non_differentiable(entropy, is_likeliest)
        return taken, entropy, is_likeliest

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor, None, None]:
        """The gradient of log p(target) by the logits is one-hot(target) - p."""
        (probabilities, targets), weights = ctx.saved_tensors, gradients[0][:, None]
        return probabilities.mul_(-weights).scatter_add_(1, targets[:, None], weights), None, None
