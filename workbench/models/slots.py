"""The fastest reader of next tokens: a text that ends leaves its slot in the cache to the next one.

A new text takes over what it shares with one that is there: its group's prompt, or its own turns before a
tool's answer. On a GPU, every step has the same shapes and tensors, so it can be replayed.
"""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor

from workbench.models.forward import logits_of, pad_right
from workbench.models.networks import Network, backbone
from workbench.models.replaying import Replayer
from workbench.models.slot_cache import SlotCache

_TOKENS_AT_ONCE = 512
"""Of each new text. A longer one is read in parts, which bounds the attention mask."""
_SPARE_PLACES = 128
"""The cache grows by about this, or a quarter. Room for the longest allowed response could be too much."""


class NewText(NamedTuple):
    tokens: tuple[int, ...]
    source: int = 0
    """The place of a text that is being read, and that begins like this one."""
    shared: int = 0
    """With so many tokens. The last of `tokens` is never among them."""


def suits_slots(network: Network) -> bool:
    """Of a model that takes any mask. Some rotary embeddings wait for the device, to see the longest text."""
    rotation = (getattr(network.config, "rope_parameters", None) or {}).get("rope_type")
    return not getattr(network.config, "sliding_window", None) and rotation not in ("dynamic", "longrope")


def _has_fixed_shapes(device: torch.device) -> bool:
    return device.type != "cpu"


class SlotReader:
    def __init__(self, model: Network, prompts: Sequence[tuple[int, ...]]) -> None:
        self._model, self._device = model, model.device
        self._cache = SlotCache(self._device)
        self._slots: list[int] = []  # of each text, like the next; together they are the first ones
        self._lengths: list[int] = []
        self.append([], [], [NewText(prompt) for prompt in prompts])

    def append(self, kept: list[int], tokens: list[int] | Tensor, new: Sequence[NewText] = ()) -> None:
        """As `NextTokenReader.append`, and the `new` texts come after the kept ones."""
        is_changed = bool(new) or kept != list(range(len(self._slots)))
        sources = [self._slots[place] for place in kept]
        self._lengths = [self._lengths[place] + 1 for place in kept] + [len(text.tokens) for text in new]
        if max(self._lengths) > self._cache.capacity or len(self._lengths) > self._cache.slots:
            self._grow()
            is_changed = True
        last = torch.as_tensor(tokens, dtype=torch.long, device=self._device)
        if is_changed:
            self._rearrange(sources, new)
            last = torch.cat([last, self._tensor([text.tokens[-1] for text in new])])
        else:
            self._positions[: len(kept)] += 1
        self._tokens[self._order, 0] = last
        self.logits = logits_of(self._model, self._step()[self._order])

    def _grow(self) -> None:
        longest = max(self._lengths)
        slots = max(self._cache.slots, len(self._lengths))
        # A GPU's attention is fastest over a multiple of 16.
        capacity = (longest + max(_SPARE_PLACES, longest // 4)) // 16 * 16
        self._cache.resize(slots, max(self._cache.capacity, capacity))
        self._tokens, self._positions = torch.zeros(2, slots, 1, dtype=torch.long, device=self._device)
        self._replayer = Replayer()

    def _rearrange(self, sources: list[int], new: Sequence[NewText]) -> None:
        """Gives each text a slot with all its tokens but the last. `sources` are the kept ones' slots."""
        free = set(range(len(self._lengths)))
        origins = [*sources, *(self._slots[text.source] if text.shared else -1 for text in new)]
        staying = []
        for origin in origins:
            staying.append(origin in free)
            free.discard(origin)
        self._slots = [
            origin if stays else free.pop() for origin, stays in zip(origins, staying, strict=True)
        ]
        self._cache.copy(
            [slot if origin < 0 else origin for origin, slot in zip(origins, self._slots, strict=True)],
            self._slots,
        )
        self._read_new(dict(zip(self._slots[len(sources) :], new, strict=True)))
        self._order = self._tensor(self._slots)
        self._positions.zero_()[self._order, 0] = self._tensor(self._lengths) - 1

    def _read_new(self, texts: dict[int, NewText]) -> None:
        """`texts` is by slot. Equal ones, as in a GRPO group, are read once."""
        readers = {text: slot for slot, text in texts.items()}
        starts = {text: text.shared for text in readers}
        while starts := {text: start for text, start in starts.items() if start < len(text.tokens) - 1}:
            parts = [text.tokens[:-1][start : start + _TOKENS_AT_ONCE] for text, start in starts.items()]
            tokens = pad_right(parts, self._device)
            # Padding goes to the place of the text's last token, which the next step writes again.
            ends = [len(text.tokens) - 1 for text in starts]
            positions = self._tensor(list(starts.values()))[:, None] + self._tensor(range(tokens.shape[1]))
            positions = positions.minimum(self._tensor(ends)[:, None])
            width = min(max(ends) + 1, max(starts.values()) + tokens.shape[1])
            self._pass(tokens, positions, width, self._tensor([readers[text] for text in starts]))
            starts = {text: start + _TOKENS_AT_ONCE for text, start in starts.items()}
        self._cache.copy([readers[text] for text in texts.values()], list(texts))

    def _step(self) -> Tensor:
        """The state after each slot's last token. A CPU is spared the empty slots and the unused places."""
        if not _has_fixed_shapes(self._device):
            count = len(self._slots)
            return self._pass(self._tokens[:count], self._positions[:count], max(self._lengths))
        return self._replayer(lambda: self._pass(self._tokens, self._positions, self._cache.capacity))

    def _pass(self, tokens: Tensor, positions: Tensor, width: int, slots: Tensor | None = None) -> Tensor:
        mask = self._cache.prepare(positions, width, slots)
        output = backbone(self._model)(
            input_ids=tokens, position_ids=positions, attention_mask=mask, cache=self._cache, use_cache=False
        )
        return output.last_hidden_state[:, -1]

    def _tensor(self, values: Sequence[int]) -> Tensor:
        return torch.tensor(values, dtype=torch.long, device=self._device)
