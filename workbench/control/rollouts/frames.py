"""A replay buffer's observations where they hold images: each frame once, and as bytes where it came so."""

from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

import numpy as np

from workbench.control.envs.spaces import Array, Observations, Part
from workbench.control.trainers.state import SavedState, State

Pieces = tuple[bytes, ...]
"""One observation, cut up. An image's planes are pieces of their own, so that stacks can share them."""
_SMALLEST_PLANE = 256
"""A smaller one would cost more to refer to than to repeat."""


class _Span(NamedTuple):
    """Columns of a packed observation, which lie as [groups, cells, channels]."""

    columns: slice
    dtype: type[np.uint8] | type[np.float32]
    groups: int
    channels: int

    @property
    def planes(self) -> int:
        return self.groups * self.channels

    @property
    def cells(self) -> int:
        return int(self.columns.stop - self.columns.start) // self.planes

    def cut(self, row: Array) -> Iterator[bytes]:
        planes = row[self.columns].astype(self.dtype).reshape(self.groups, self.cells, self.channels).mT
        return (plane.tobytes() for group in planes for plane in group)


def holds_frames(part: Part) -> bool:
    return bool(part.image_scale) or part.looks_like_image


class Frames:
    """Sharing follows from content alone, so it is right whichever way an environment stacks its frames."""

    def __init__(self, observations: Observations) -> None:
        self._observations, self._spans = observations, list(_spans(observations))
        self._steps: dict[int, tuple[Pieces, Pieces]] = {}
        """By its place in the ring, each step's observation and next observation."""
        self._latest: Pieces = ()

    def put(self, places: Array, observations: Array, next_observations: Array) -> None:
        for place, row, next_row in zip(places.tolist(), observations, next_observations, strict=True):
            self._steps[place] = self._share(row), self._share(next_row)

    def take(self, places: Array) -> tuple[Array, Array]:
        """The observations and the next observations, [places, columns]."""
        rows = [pieces for place in places.tolist() for pieces in self._steps[place]]
        packed = np.empty((2, len(places), self._observations.columns), self._observations.dtype)
        for span, own in self._pieces_by_span():
            values = np.frombuffer(b"".join(chain.from_iterable(row[own] for row in rows)), span.dtype)
            planes = values.reshape(len(places), 2, span.groups, span.channels, span.cells)
            packed[..., span.columns] = planes.mT.reshape(len(places), 2, -1).swapaxes(0, 1)
        return packed[0], packed[1]

    def state(self, places: Array) -> State:
        """For each span, its distinct planes and which of them make up each observation."""
        rows = [pieces for place in places.tolist() for pieces in self._steps[place]]
        state: State = {}
        for index, (span, own) in enumerate(self._pieces_by_span()):
            distinct: dict[bytes, int] = {}
            used = [distinct.setdefault(piece, len(distinct)) for row in rows for piece in row[own]]
            state[f"planes.{index}"] = np.frombuffer(b"".join(distinct), span.dtype).reshape(-1, span.cells)
            state[f"used.{index}"] = np.array(used, np.int32).reshape(-1, 2, span.planes)
        return state

    def restore(self, saved: SavedState, places: Array) -> None:
        """Its newest steps go to `places`."""
        planes: list[bytes] = []
        used = []
        for index, span in enumerate(self._spans):
            own = saved[f"used.{index}"]
            used.append(len(planes) + own[len(own) - len(places) :].reshape(len(places), 2, span.planes))
            stored = saved[f"planes.{index}"].astype(span.dtype, copy=False)
            planes += [plane.tobytes() for plane in stored.reshape(len(stored), span.cells)]
        for place, (first, second) in zip(
            places.tolist(), np.concatenate(used, axis=2).tolist(), strict=True
        ):
            self._latest = tuple(planes[at] for at in second)
            self._steps[place] = tuple(planes[at] for at in first), self._latest

    def _share(self, row: Array) -> Pieces:
        known = {piece: piece for piece in self._latest}
        self._latest = tuple(
            known.setdefault(piece, piece) for span in self._spans for piece in span.cut(row)
        )
        return self._latest

    def _pieces_by_span(self) -> Iterator[tuple[_Span, slice]]:
        first = 0
        for span in self._spans:
            yield span, slice(first, first := first + span.planes)


def _spans(observations: Observations) -> Iterator[_Span]:
    column = 0
    for part in observations.parts:
        groups = channels = 1
        if holds_frames(part) and (image := part.image).height * image.width >= _SMALLEST_PLANE:
            groups, channels = (image.frames, image.channels) if image.channels_last else (image.planes, 1)
        dtype = np.uint8 if part.is_bytes and holds_frames(part) else np.float32
        if part.size:
            yield _Span(slice(column, column := column + part.size), dtype, groups, channels)
    if column < observations.columns:
        yield _Span(slice(column, observations.columns), np.uint8, 1, 1)
