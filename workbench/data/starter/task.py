"""What a generated task consists of: its datasets, and the blank model that is to learn them."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from workbench.data.rows import Kind


@dataclass(frozen=True)
class StarterSet:
    """`rows()` gives the same rows every time, in TRL's column names."""

    kind: Kind
    description: str
    rows: Callable[[], Iterable[dict[str, Any]]]


@dataclass(frozen=True)
class BlankModel:
    """A small Llama with random weights and a tokenizer fitted to one task. An SFT stage trains it."""

    name: str
    """What `task.model` calls it. It begins with `starter-`."""
    title: str
    texts: Callable[[], Iterable[str]]
    """What the tokenizer is fitted to. Any other text is spelt in bytes."""
    words: str = r"</?\w+>| ?[^\W\d]+| ?\d|\n| ?[^\s\w]|\s"
    """A regular expression for the pieces that may become one token. By default digits stay apart."""
    layers: int = 2
    width: int = 128
    heads: int = 4
    version: int = 1
    """Raise it whenever the texts or the pieces change, since the model is cached."""


@dataclass(frozen=True)
class StarterTask:
    sets: Mapping[str, StarterSet]
    """By name, which begins with `starter-`."""
    model: BlankModel
