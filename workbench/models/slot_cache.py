"""The keys and values of several texts, each in a slot of its own that is written in place."""

from collections.abc import Sequence

import torch
from torch import Tensor


class SlotCache:
    """Stands in for transformers' cache, whose attention layers only call `update`.

    A text starts at place 0 of its slot. What lies after its end is left over, and is masked out.
    """

    def __init__(self, device: torch.device) -> None:
        self._device = device
        self._layers: list[Tensor] = []
        """Each is (2, slots, heads, capacity, head size): the keys, and the values."""
        self.slots = self.capacity = 0

    def resize(self, slots: int, capacity: int) -> None:
        """One layer at a time, so that two whole caches are never held."""
        more = (0, 0, 0, capacity - self.capacity, 0, 0, 0, slots - self.slots)
        for number, layer in enumerate(self._layers):
            self._layers[number] = torch.nn.functional.pad(layer, more)
        self.slots, self.capacity = slots, capacity

    def copy(self, sources: Sequence[int], targets: Sequence[int]) -> None:
        """All at once, so a slot may be in both lists."""
        moves = [
            (source, target) for source, target in zip(sources, targets, strict=True) if source != target
        ]
        if moves:
            read, written = torch.tensor(moves, device=self._device).T
            for layer in self._layers:
                layer[:, written] = layer[:, read]

    def prepare(self, positions: Tensor, width: int, slots: Tensor | None = None) -> Tensor:
        """For a pass over tokens at `positions`, (texts, tokens), all below `width`. Returns its mask.

        The texts are in `slots`, or else in the first ones, which are then read without a copy.
        """
        self._positions, self._width = positions, width
        self._written = torch.arange(len(positions), device=self._device) if slots is None else slots
        self._read = slice(len(positions)) if slots is None else slots
        return (torch.arange(width, device=self._device) <= positions[..., None])[:, None]

    def update(self, keys: Tensor, values: Tensor, number: int, **_: object) -> tuple[Tensor, Tensor]:
        """Stores a layer's new keys and values, (texts, heads, tokens, head size). Returns old and new."""
        if number == len(self._layers):
            heads, size = values.shape[1], values.shape[3]
            self._layers.append(values.new_zeros(2, self.slots, heads, self.capacity, size))
        layer = self._layers[number]
        new = torch.stack([keys.to(layer.dtype), values.to(layer.dtype)]).permute(1, 3, 0, 2, 4)
        layer.permute(1, 3, 0, 2, 4)[self._written[:, None], self._positions] = new
        keys, values = layer[:, self._read, :, : self._width]
        return keys, values
