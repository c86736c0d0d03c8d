"""Forward passes without needless work: none on padding, a shared prompt once, logits only where wanted."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence
from torch.utils.checkpoint import checkpoint

from workbench.models.loading import Network

# Their attention takes any mask and any positions. Others, such as those with ALiBi, get padded rows.
PACKABLE = frozenset({"gpt2", "gpt_neox", "llama", "mistral", "qwen2", "qwen3"})
_MOST_LOGITS_KEPT = 2**27
_LOGITS_IN_CACHE = 2**19


def backbone(network: Network) -> Network:
    """The transformer without its head. LoRA's layers are inside it, and still apply."""
    return unwrapped(network).base_model


def unwrapped(network: Network) -> Network:
    return network.get_base_model() if hasattr(network, "get_base_model") else network


def logits_of(network: Network, hidden: Tensor) -> Tensor:
    """(..., hidden) to (..., vocabulary) in fp32, with the scaling and capping that some models add."""
    config = network.config.get_text_config()
    logits = network.get_output_embeddings()(hidden).float()
    if scale := getattr(config, "logit_scale", None) or getattr(config, "lm_head_multiplier", None):
        logits = logits * scale
    if divisor := getattr(config, "logits_scaling", None):
        logits = logits / divisor
    if cap := getattr(config, "final_logit_softcapping", None):
        logits = cap * torch.tanh(logits / cap)
    return logits


def pad_right(rows: Sequence[Sequence[int]], device: torch.device) -> Tensor:
    """Padded with zeros, which also serve as False."""
    return pad_sequence([torch.tensor(row) for row in rows], batch_first=True).to(device)


def hidden_states(network: Network, tokens: Tensor, wanted: Tensor, paired: bool = False) -> Tensor:
    """The last layer's states of a causal model at the wanted places, row by row: (wanted, hidden).

    `tokens` and `wanted` are (rows, length), padded on the right. What follows a row's last wanted
    place cannot affect it. With `paired`, each row of the first half begins like its twin in the second.
    """
    lengths = (wanted * torch.arange(1, wanted.shape[1] + 1, device=wanted.device)).amax(dim=1)
    config = network.config
    windowed = getattr(config, "sliding_window", None) and config.sliding_window < tokens.shape[1]
    if config.model_type not in PACKABLE or config._attn_implementation != "sdpa" or windowed:
        width = int(lengths.max())
        real = torch.arange(width, device=tokens.device) < lengths[:, None]
        output = backbone(network)(input_ids=tokens[:, :width], attention_mask=real.long(), use_cache=False)
        return output.last_hidden_state[wanted[:, :width]]
    packed = _pack(tokens.cpu(), lengths.tolist(), paired, config.hidden_size)
    output = backbone(network)(
        input_ids=packed.tokens.to(tokens.device),
        position_ids=packed.positions.to(tokens.device),
        attention_mask=packed.attention_mask(tokens.device),
        use_cache=False,
    )
    return output.last_hidden_state.flatten(0, 1).index_select(0, packed.places.to(tokens.device)[wanted])


@dataclass(frozen=True)
class _Packed:
    """Sequences laid end to end in a few lines. A pair is its shared beginning, then both endings."""

    tokens: Tensor  # (lines, width), like the next three
    positions: Tensor
    groups: Tensor  # which sequence or pair a token belongs to
    endings: Tensor  # 0 in the shared beginning, else 1 or 2
    places: Tensor  # (rows, length): where each token went, counted through all the lines

    def attention_mask(self, device: torch.device) -> Tensor:
        groups, endings = self.groups.to(device), self.endings.to(device)
        same_group = groups[:, :, None] == groups[:, None, :]
        same_path = (endings[:, :, None] == endings[:, None, :]) | (endings[:, None, :] == 0)
        return (same_group & same_path).tril()[:, None]


def _pack(tokens: Tensor, lengths: list[int], paired: bool, hidden_size: int) -> _Packed:
    count = len(lengths) // 2 if paired else len(lengths)
    shared = lengths
    if paired:
        agreeing = (tokens[:count] == tokens[count:]).cumprod(dim=1).sum(dim=1).tolist()
        shared = [min(agreeing[row], lengths[row], lengths[row + count]) for row in range(count)]
    sizes = [lengths[row] + (lengths[row + count] - shared[row] if paired else 0) for row in range(count)]
    lines, width = _arrange(sizes, hidden_size)
    packed, positions, groups, endings = torch.zeros(4, len(lines) * width, dtype=torch.long)
    places = torch.zeros_like(tokens)
    for number, line in enumerate(lines):
        at = number * width
        for row in line:
            pieces = [(row, 0, shared[row])]
            if paired:
                pieces += [(twin, shared[row], lengths[twin]) for twin in (row, row + count)]
                places[row + count, : shared[row]] = torch.arange(at, at + shared[row])
            for ending, (source, start, stop) in enumerate(pieces):
                span = slice(at, at + stop - start)
                packed[span], positions[span] = tokens[source, start:stop], torch.arange(start, stop)
                groups[span], endings[span] = row + 1, ending
                places[source, start:stop] = torch.arange(span.start, span.stop)
                at = span.stop
    packed, positions, groups, endings = (x.view(-1, width) for x in (packed, positions, groups, endings))
    return _Packed(packed, positions, groups, endings, places)


def _arrange(sizes: list[int], hidden_size: int) -> tuple[list[list[int]], int]:
    """Which groups share a line, and the longest line. Few lines waste less padding, many less attention."""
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
    return min(options)[1:]


class TokenScores(NamedTuple):
    """Each is (rows, length - 1), for the tokens from the second on, and zero where none is trained."""

    logprobs: Tensor
    entropy: Tensor
    is_likeliest: Tensor


def token_scores(network: Network, tokens: Tensor, trained: Tensor, paired: bool = False) -> TokenScores:
    """How the model rates the `trained` tokens. Both are (rows, length), padded on the right."""
    wanted = trained[:, 1:]
    hidden, targets = hidden_states(network, tokens[:, :-1], wanted, paired), tokens[:, 1:][wanted]

    def score(hidden: Tensor, targets: Tensor) -> tuple[Tensor, ...]:
        logits = logits_of(network, hidden)
        return _RateTokens.apply(logits, targets, logits.requires_grad)

    at_once = max(1, _MOST_LOGITS_KEPT // network.get_output_embeddings().weight.shape[0])
    if len(targets) <= at_once:
        scores = score(hidden, targets)
    else:
        # Too many logits to keep: the backward pass computes them again, a part at a time.
        parts = zip(hidden.split(at_once), targets.split(at_once), strict=True)
        results = [checkpoint(score, *part, use_reentrant=False) for part in parts]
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
