"""The random streams of a seed. Each purpose has its own, so that using one never shifts another."""

from typing import Literal
from zlib import crc32

import numpy as np

Purpose = Literal[
    "environments", "actions", "minibatches", "actor", "critic", "discriminator", "evaluation", "recording"
]


def stream(seed: int, purpose: Purpose, *keys: int) -> np.random.Generator:
    return np.random.default_rng(np.random.SeedSequence(seed, spawn_key=(crc32(purpose.encode()), *keys)))


def reset_seeds(count: int, seed: int, purpose: Purpose, *keys: int) -> list[int]:
    """Seeds for `Env.reset`. A longer list begins with the shorter one."""
    return list(stream(seed, purpose, *keys).integers(2**31, size=count).tolist())
