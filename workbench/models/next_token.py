"""The logits for the next token of some growing texts: from the model's cache, or by reading them again."""

import inspect
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import groupby
from typing import Any, Protocol

import torch
from torch import Tensor, nn
from transformers import DynamicCache

from workbench.models.forward import logits_at, pad_right
from workbench.models.networks import Network, fast_paths, unwrapped
from workbench.models.slots import SlotReader

Prompts = Sequence[tuple[int, ...]]


class NextTokenReader(Protocol):
    logits: Tensor
    """(texts, vocabulary)"""

    def append(self, kept: list[int], tokens: list[int] | Tensor) -> None:
        """Drop all but the `kept` texts, and add a token to each of those."""


def next_token_reader(network: Network, prompts: Prompts) -> NextTokenReader:
    """`prompts` is one of `batches`."""
    caching, model = fast_paths(network).caching, unwrapped(network)
    if caching == "slots":
        return SlotReader(model, prompts)
    return _Rereading(model, prompts) if caching == "none" else _Cached(model, prompts)


def batches(network: Network, lengths: Sequence[int], size: int) -> Iterator[slice]:
    """Which prompts can be read together, given their lengths in order."""
    caching, start = fast_paths(network).caching, 0
    size = 1 if caching == "one row" else size
    for _, alike in groupby(lengths, lambda length: caching == "equal lengths" and length):
        stop = start + len(list(alike))
        yield from (slice(first, min(first + size, stop)) for first in range(start, stop, size))
        start = stop


class _Rereading:
    def __init__(self, model: Network, prompts: Prompts) -> None:
        self._model, self._texts = model, prompts
        self._read()

    def append(self, kept: list[int], tokens: list[int] | Tensor) -> None:
        added = tokens.tolist() if isinstance(tokens, Tensor) else tokens
        self._texts = [(*self._texts[place], token) for place, token in zip(kept, added, strict=True)]
        self._read()

    def _read(self) -> None:
        device = self._model.device
        last = pad_right([[False] * (len(text) - 1) + [True] for text in self._texts], device)
        self.logits = logits_at(self._model, pad_right(self._texts, device), last)


class _Cached:
    """Prompts are padded on the left. Equal ones, as in a GRPO group, share their first pass."""

    def __init__(self, model: Network, prompts: Prompts) -> None:
        self._model, self._device = model, model.device
        places = {prompt: place for place, prompt in enumerate(dict.fromkeys(prompts))}
        width = max(map(len, places))
        self._tokens = self._tensor([(0,) * (width - len(prompt)) + prompt for prompt in places])
        self._mask = self._tensor([(0,) * (width - len(prompt)) + (1,) * len(prompt) for prompt in places])
        self._past: dict[str, Any] = {}
        if model._supports_default_dynamic_cache():
            self._past["cache"] = DynamicCache(config=model.config.get_text_config(decoder=True))
        # Where each text's past is in the cache.
        self._slots = [places[prompt] for prompt in prompts]
        logits = self._read(first=True)
        self.logits = logits[self._slots] if len(places) < len(prompts) else logits

    def append(self, kept: list[int], tokens: list[int] | Tensor) -> None:
        slots, self._slots = [self._slots[place] for place in kept], list(range(len(kept)))
        if slots != list(range(len(self._mask))):
            chosen = self._tensor(slots)
            self._past["cache"].reorder_cache(chosen)
            self._tokens, self._mask = self._tokens[chosen], self._mask[chosen]
        self._tokens = torch.cat([self._tokens, self._tensor(tokens)[:, None]], dim=1)
        self._mask = nn.functional.pad(self._mask, (0, 1), value=1)
        self.logits = self._read(first=False)

    def _read(self, first: bool) -> Tensor:
        """As in `generate`, the model prepares its own inputs: a recurrent one drops the mask, for one."""
        optional = {"position_ids": (self._mask.cumsum(1) - 1).clamp(min=0), "logits_to_keep": 1}
        accepted = _arguments(type(self._model).forward)
        inputs = self._model.prepare_inputs_for_generation(
            self._tokens,
            next_sequence_length=None if first else 1,
            is_first_iteration=first,
            attention_mask=self._mask,
            use_cache=True,
            **self._past,
            **{name: value for name, value in optional.items() if name in accepted},
        )
        output = self._model(**inputs)
        self._past = self._model._update_model_kwargs_for_generation(
            output, self._past, is_encoder_decoder=False
        )
        return output.logits[:, -1]

    def _tensor(self, values: Sequence[Any] | Tensor) -> Tensor:
        return torch.as_tensor(values, device=self._device)


@cache
def _arguments(forward: Callable[..., Any]) -> frozenset[str]:
    return frozenset(inspect.signature(forward).parameters)
