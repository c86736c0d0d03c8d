"""Whether a model of some size can be trained here, for a list of models. It looks only at their weights."""

from typing import Literal

Fit = Literal["whole", "lora", "four-bit", "no"]

_RESERVE = 1.5 * 2**30
"""For the libraries and a small batch."""
_HEADROOM = 0.85
_BYTES_A_WEIGHT: dict[Fit, float] = {"whole": 20, "lora": 4.5, "four-bit": 1.25}
"""Trained whole, a weight has a gradient, two moments and a reference copy, all in fp32."""


def how_it_fits(parameters: int, memory: int) -> Fit:
    room = _HEADROOM * memory - _RESERVE
    return next((fit for fit, size in _BYTES_A_WEIGHT.items() if parameters * size <= room), "no")
