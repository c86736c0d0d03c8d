"""Forward passes without needless work: none on padding, a shared prompt once, logits only where wanted.

Each saving is taken only if `checks.py` has found that it gives this model's own numbers.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from workbench.models.networks import Network, backbone, fast_paths, own_forward, unwrapped
from workbench.models.packing import pack

_LOGIT_SCALES = ("logit_scale", "output_multiplier", "lm_head_multiplier")


def logits_of(network: Network, hidden: Tensor) -> Tensor:
    """(..., hidden) to (..., vocabulary), with the scaling and capping that some models add, done in fp32.

    TRL's head for mixtures of experts reads the same settings, so the check of this one holds for both.
    """
    config = network.config.get_text_config()
    logits = network.get_output_embeddings()(hidden)
    scales = (getattr(config, name, None) for name in _LOGIT_SCALES)
    if scale := next(filter(None, scales), None):
        logits = logits.float() * scale
    elif scale := getattr(config, "logits_scaling", None):
        logits = logits.float() * scale if config.model_type == "hyperclovax" else logits.float() / scale
    if cap := getattr(config, "final_logit_softcapping", None):
        logits = cap * torch.tanh(logits.float() / cap)
    return logits


def pad_right(rows: Sequence[Sequence[int]], device: torch.device) -> Tensor:
    """Padded with zeros, which also serve as False."""
    return pad_sequence([torch.tensor(row) for row in rows], batch_first=True).to(device)


@dataclass(frozen=True)
class Outputs:
    """What a causal model has made of the wanted places of some texts, row by row."""

    network: Network
    states: Tensor
    """(places, hidden), of the last layer. Beside `whole_logits` it is empty, unless it was asked for."""
    whole_logits: Tensor | None = None
    """Only of a model whose head cannot be applied apart."""

    def logits(self, places: slice = slice(None)) -> Tensor:
        if self.whole_logits is None:
            return logits_of(self.network, self.states[places])
        return self.whole_logits[places]


def outputs_at(network: Network, tokens: Tensor, wanted: Tensor, with_states: bool = False) -> Outputs:
    """`tokens` and `wanted` are (rows, length), padded on the right.

    What follows a row's last wanted place cannot affect it. If both are left on the CPU, laying them out
    does not have to wait for the network's device.
    """
    if fast_paths(network).separate_head:
        return Outputs(network, hidden_states(network, tokens, wanted))
    states, logits, options = [], [], {"output_hidden_states": True} if with_states else {}
    for inputs, kept in _passes(network, tokens, wanted):
        output = own_forward(network, **inputs, **options)
        logits.append(output.logits[kept])
        states.append(output.hidden_states[-1][kept].flatten(1) if with_states else logits[-1].new_empty(0))
    return Outputs(network, torch.cat(states), torch.cat(logits))


def logits_at(network: Network, tokens: Tensor, wanted: Tensor) -> Tensor:
    """(wanted places, vocabulary), in fp32."""
    return outputs_at(network, tokens, wanted).logits().float()


def sequence_scores(network: Network, tokens: Tensor, lengths: Tensor) -> Tensor:
    """A reward model's (rows,) scores. A text's last place comes from `lengths`, never from the pad id."""
    model = unwrapped(network)
    last = torch.arange(tokens.shape[1], device=tokens.device) == lengths[:, None] - 1
    if fast_paths(network).separate_head:
        return model.score(hidden_states(network, tokens, last)).squeeze(-1).float()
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


def hidden_states(network: Network, tokens: Tensor, wanted: Tensor) -> Tensor:
    """The last layer's states at the wanted places. Only for a model with a separate head."""
    config = unwrapped(network).config
    windowed = getattr(config, "sliding_window", None) and config.sliding_window < tokens.shape[1]
    if not fast_paths(network).packing or windowed:
        passes = _passes(network, tokens, wanted)
        return torch.cat([backbone(network)(**inputs).last_hidden_state[kept] for inputs, kept in passes])
    device, wanted = network.device, wanted.cpu()
    texts = [row[:length] for row, length in zip(tokens.tolist(), _lengths(wanted).tolist(), strict=True)]
    packed = pack(texts, device)
    places = packed.places[wanted[:, : packed.places.shape[1]]].to(device)
    return backbone(network)(**packed.inputs, use_cache=False).last_hidden_state[0].index_select(0, places)
