"""What follows from an image's shape: where its channels are, and the layers of the CNN that reads it."""

import math
from typing import NamedTuple

SMALLEST_FRAME = 36
"""The least side that the CNN for frames can take. A smaller image is a *grid*."""


class Convolution(NamedTuple):
    channels: int
    kernel: int
    stride: int
    padding: int


class ImageShape(NamedTuple):
    frames: int
    """How many are stacked along a first axis of their own."""
    channels: int
    height: int
    width: int
    channels_last: bool

    @classmethod
    def of(cls, shape: tuple[int, ...]) -> "ImageShape":
        """`shape` has two, three or four axes."""
        if len(shape) == 2:
            return cls(1, 1, shape[0], shape[1], channels_last=False)
        frames, (first, middle, last) = shape[0] if len(shape) == 4 else 1, shape[-3:]
        # Two equal sides are the height and the width. Otherwise the shorter end holds the channels.
        if first == middle or (middle != last and last <= first):
            return cls(frames, last, first, middle, channels_last=True)
        return cls(frames, first, middle, last, channels_last=False)

    @property
    def planes(self) -> int:
        """The channels of all its frames."""
        return self.frames * self.channels

    @property
    def side(self) -> int:
        return min(self.height, self.width)

    @property
    def is_grid(self) -> bool:
        return self.side < SMALLEST_FRAME

    @property
    def convolutions(self) -> list[Convolution]:
        """The CNN of Mnih et al. (2015) for frames. A grid is halved until few cells are left."""
        if not self.is_grid:
            return [Convolution(32, 8, 4, 0), Convolution(64, 4, 2, 0), Convolution(64, 3, 1, 0)]
        halvings = max(1, math.ceil(math.log2(math.sqrt(self.height * self.width) / 6)))
        return [Convolution(16, 3, 1, 1), *[Convolution(32, 3, 2, 1)] * halvings]

    @property
    def feature_maps(self) -> list[tuple[int, int, int]]:
        """The channels, height and width of the image, and then of each convolution's result."""
        maps = [(self.planes, self.height, self.width)]
        for channels, kernel, stride, padding in self.convolutions:
            height, width = ((side + 2 * padding - kernel) // stride + 1 for side in maps[-1][1:])
            maps.append((channels, height, width))
        return maps

    @property
    def encoded_size(self) -> int:
        """The width of the layer that ends its CNN."""
        return 128 if self.is_grid else 512
